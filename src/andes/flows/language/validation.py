"""Every reason why a definition cannot be published."""

from contextlib import suppress
from typing import Any

from andes.flows.language import structure
from andes.flows.language.catalogue import Catalogue
from andes.flows.language.report import Error, Report, ReportIsFull


def validate(document: Any, catalogue: Catalogue) -> list[Error]:
    """Takes whatever `strict_json.decode` gave."""
    report = Report()
    with suppress(ReportIsFull):
        for fault in structure.faults("flow-definition", document):
            report.add(*fault)
    return report.errors
