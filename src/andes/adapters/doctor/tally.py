"""Translates one kind of row, keeps some samples, and counts those that would be set aside."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from pydantic import ValidationError

from andes.adapters.doctor.codes import EXAMPLES, Matches
from andes.adapters.kit import Undeliverable
from andes.adapters.kit.probe import Finding, ProbeReport, RowCount, Sample
from andes.adapters.kit.row_faults import FaultyRow, RowFault
from andes.adapters.sources.port import Selection, SourceRow, Subject
from andes_contracts.base import Model

M = TypeVar("M", bound=Model)
# Real tables have a few bad rows, which are safely set aside. A larger share than this suggests a wrong mapping.
_FEW = 0.05


class _Remedy(NamedTuple):
    mend: str
    is_the_mappings_fault: bool = True


_REMEDIES = {
    RowFault.REPEATED_COUNT: _Remedy(
        "The key is repeated. If these are bins or lots, list the columns that tell them apart in {setting}.parts, "
        "and they are added up. Otherwise read only the right row."
    ),
    RowFault.REPEATED_PRICE: _Remedy(
        "The key is repeated. Map the column that tells the rows apart as valid_from, valid_to, channel or segment in "
        "{setting}, or read only the right row with a query."
    ),
    RowFault.REPEATED_PRODUCT: _Remedy(
        "The key is repeated. Correct {setting}.sku, or read one row for each with a query."
    ),
    RowFault.UNMAPPED_DATE: _Remedy(
        "Map the dates as valid_from and valid_to in {setting}, or list the column in ignore_columns."
    ),
    RowFault.AMBIGUOUS_DATE: _Remedy('Set {setting}.date_order to "dmy" or "mdy".'),
    RowFault.UNLISTED_FLAG_VALUE: _Remedy("Add the value to that column's yes or no in {setting}."),
    RowFault.ZERO_PRICE: _Remedy(
        "Price these rows or, if they are free, set {setting}.sell_at_zero.", is_the_mappings_fault=False
    ),
}
_GENERAL_REMEDY = _Remedy(
    "Correct these rows, or check that {setting} names the right column.", is_the_mappings_fault=False
)


@dataclass
class _Fault:
    remedy: _Remedy
    subjects: int = 0
    rows: int = 0
    examples: list[str] = field(default_factory=list)


class Tally:
    def __init__(self, selection: Selection, report: ProbeReport) -> None:
        self._selection = selection
        self._report = report
        self._rows = 0
        self._translated = 0
        self._faults: dict[str, _Fault] = {}

    def add(self, subject: Subject, rows: Sequence[SourceRow], translate: Callable[[], M]) -> M | None:
        """Takes all the rows about one subject. Returns their translation, unless they would be set aside."""
        self._rows += len(rows)
        try:
            event = translate()
        except FaultyRow as error:
            self._set_aside(subject, rows, error.summary, _REMEDIES[error.fault])
        except Undeliverable as error:
            self._set_aside(subject, rows, str(error))
        except ValidationError as error:
            self._set_aside(subject, rows, f"{error.errors()[0]['loc'][0]} is out of range")
        else:
            self._translated += 1
            if self._translated <= EXAMPLES:
                self._report.samples.append(Sample(self._selection.entity, _shown(rows), [event]))
            return event
        return None

    def finish(self) -> None:
        selection, set_aside = self._selection, sum(fault.rows for fault in self._faults.values())
        self._report.counts.append(RowCount(selection.entity, self._rows, set_aside))
        if not self._rows:
            self._report.unchecked.append(f"{selection.entity}: the system gave no rows to translate")
        # A warehouse also holds old parcels, and those of other systems' orders, which may be of any shape.
        are_few = set_aside <= _FEW * self._rows if selection.is_state else self._translated > 0
        for reason, fault in self._faults.items():
            examples = Matches(fault.subjects, fault.examples)
            text = f"{fault.rows:,} of {self._rows:,} rows would be set aside: {reason}. See {examples}."
            is_warning = are_few and not fault.remedy.is_the_mappings_fault
            mend = fault.remedy.mend.format(setting=selection.setting)
            self._report.findings.append(Finding(selection.entity, text, mend, is_warning))

    def _set_aside(
        self, subject: Subject, rows: Sequence[SourceRow], reason: str, remedy: _Remedy = _GENERAL_REMEDY
    ) -> None:
        fault = self._faults.setdefault(reason, _Fault(remedy))
        fault.subjects += 1
        fault.rows += len(rows)
        if fault.subjects <= EXAMPLES:
            fault.examples.append(repr(" ".join(filter(None, subject))[:200]))
        if fault.subjects == 1:
            self._report.samples.append(Sample(self._selection.entity, _shown(rows), problem=reason))


def _shown(rows: Sequence[SourceRow]) -> SourceRow:
    """Merges rows for display, with differing values side by side. Fields that start with # are internal."""
    names = dict.fromkeys(name for row in rows for name in row if not name.startswith("#"))
    values = {name: [row.get(name, "") for row in rows] for name in names}
    return {
        name: each[0] if len(set(each)) == 1 else " | ".join(each[:EXAMPLES]) + " | …" * (len(each) > EXAMPLES)
        for name, each in values.items()
    }
