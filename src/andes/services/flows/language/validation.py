"""Every reason why a definition cannot be published."""

from contextlib import suppress
from typing import Any

from andes.services.flows.language import structure
from andes.services.flows.language.budget import metered
from andes.services.flows.language.catalogue import Catalogue
from andes.services.flows.language.checks import actions, decisions, graph, senders, tasks, timers, updates, visibility
from andes.services.flows.language.checks.draft import Draft, each, salvaged
from andes.services.flows.language.report import Code, Error, Report, ReportIsFull
from andes.services.flows.language.scope import Scope
from andes.services.flows.language.shapes import weigh
from andes.shared.phrases import phrase

MAX_VALUES = 100_000


def validate(document: Any, catalogue: Catalogue) -> list[Error]:
    """Returns the errors of a definition, which may be any value that `strict_json.decode` gave."""
    report = Report()
    with suppress(ReportIsFull), metered():
        if weigh(document, MAX_VALUES) > MAX_VALUES:
            report.add(
                (),
                Code.LIMIT_EXCEEDED,
                phrase("The definition holds more than {limit} values. Split it.", limit=MAX_VALUES),
            )
            return report.errors
        broken = []
        for place, code, message in structure.faults("flow-definition", document):
            broken.append(place)
            if place == ("schemaVersion",):
                report.add(
                    place, Code.UNSUPPORTED_SCHEMA_VERSION, phrase('Write "schemaVersion": 1, the only version so far.')
                )
            else:
                report.add(place, code, message)
        if isinstance(document, dict):
            _check_meaning(Draft(salvaged(document, broken), catalogue, report))
    return report.errors


def _check_meaning(draft: Draft) -> None:
    senders.check(draft)
    visibility.check(draft)
    graph.check(draft)
    timers.check(draft)
    writes = updates.Writes(draft)
    deciding = []
    for place, transition in each(draft.definition, "transitions"):
        scope = Scope({("data",): draft.data, ("event",): draft.payload(transition, place)})
        scope = actions.check(draft, transition, place, scope)
        updates.check(draft, transition, place, scope)
        deciding.append((transition, place, scope))
    writes.check_provider_data()
    tasks.check(draft)
    decisions.check(draft, deciding, writes)
