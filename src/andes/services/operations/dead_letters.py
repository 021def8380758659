"""Replays or discards a dead letter, and records in the audit trail which row it was."""

from andes.services.operations.audit import Audit
from andes.services.operations.fan_out import FanOut
from andes.services.operations.inspector import Inspector
from andes.services.operations.rpc_errors import LONG_SECONDS, errors_as_problems, refusal
from andes.shared.errors import UserError
from andes.shared.phrase_wire import read_phrase
from andes.shared.phrases import Phrase, joined, phrase
from andes.shared.problems import Problem
from andes_contracts.problems import Code
from andes_contracts.rpc.andes.inspection import v1


async def resolve(inspector: Inspector, audit: Audit, actor: str, service: str, number: int, *, discard: bool) -> None:
    action, about = "DISCARD" if discard else "REPLAY", await _about(inspector, service, number)
    audited = audit.record(actor, action, f"{service}:{number}", about=about)
    async with audited, errors_as_problems(service, seconds=LONG_SECONDS):
        try:
            failure = await inspector.replay_dead_letter(service, number, discard=discard)
        except UserError:
            raise Problem(Code.NOT_FOUND) from None
        if failure:
            raise refusal("number", phrase("it failed again, and is still a dead letter: {reason}", reason=failure))


async def _about(inspector: Inspector, service: str, number: int) -> Phrase | None:
    request = v1.ListDeadLettersRequest(service=service, id=number, with_phrases=True)
    asked = {
        names: queue.list_dead_letters(request) for names, queue in inspector.queues.items() if service in names.split()
    }
    for letter in await FanOut().collect(asked):
        row = read_phrase(letter.row_phrase) if letter.row_phrase else None
        # Only an order's id or a row's key is kept. Any other may be a customer's id, which the trail could not erase.
        key = letter.key if letter.key and (row or letter.key.startswith("ord_")) else None
        return joined([letter.topic, key, row], " · ")
    return None
