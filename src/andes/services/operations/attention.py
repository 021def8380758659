"""The one list of what needs a person, gathered from every process."""

from collections.abc import Iterable

from andes.services.operations.fan_out import FanOut
from andes.services.operations.inspector import Inspector
from andes.shared.attention import KINDS, sentence
from andes_contracts.enums import AttentionKind
from andes_contracts.models import AttentionItem, OrderName
from andes_contracts.rpc.andes.inspection import v1


async def gather_concerns(inspector: Inspector, fan_out: FanOut) -> list[v1.Concern]:
    """Collects every process's concerns. Services that could not answer are noted in `fan_out`."""
    request = v1.ListConcernsRequest()
    answers = await fan_out.ask_all({names: stub.list_concerns(request) for names, stub in inspector.attention.items()})
    fan_out.note_silent(name for answer in answers for name in answer.unavailable)
    return [concern for answer in answers for concern in answer.concerns]


def attention_list(concerns: Iterable[v1.Concern], unavailable: Iterable[str]) -> list[AttentionItem]:
    """One item for each kind and subject, the gravest first."""
    alike: dict[tuple[str, str | None], list[v1.Concern]] = {}
    for concern in [*concerns, *(v1.Concern(AttentionKind.SERVICE_DOWN, 1, name) for name in unavailable)]:
        alike.setdefault((concern.kind, concern.subject), []).append(concern)
    return [_item(kind, subject, found) for kind in KINDS for (its, subject), found in alike.items() if its == kind]


def _item(kind: AttentionKind, subject: str | None, concerns: list[v1.Concern]) -> AttentionItem:
    count = sum(concern.count for concern in concerns)
    return AttentionItem(
        kind=kind,
        severity=KINDS[kind].severity,
        count=count,
        subject=subject,
        orders=[OrderName.model_validate(order, from_attributes=True) for x in concerns for order in x.orders],
        text=sentence(kind, count, subject),
    )
