"""Checks the fields that a flow hides from partners, since a misspelt name would hide nothing."""

from andes.services.flows.language.checks.draft import Draft
from andes.services.flows.language.report import Code, choose, quoted
from andes.shared.phrases import phrase


def check(draft: Draft) -> None:
    for index, name in enumerate(draft.definition.get("staffOnlyData") or ()):
        if draft.data and not draft.data.field(name):
            message = phrase(
                "{name} is not a field here. {advice}", name=quoted(name), advice=choose(name, draft.data.fields)
            )
            draft.add(("staffOnlyData", index), Code.UNKNOWN_REFERENCE, message)
