"""Checks and translates the ERP's rows about one product or price, whichever source they came from."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime

from andes.adapters.erp import validity
from andes.adapters.erp.mapping import Prices, TableMapping
from andes.adapters.erp.validity import Validity
from andes.adapters.kit import Fields, Row, Undeliverable
from andes.adapters.kit.row_faults import FaultyRow, RowFault
from andes.shared.phrases import phrase
from andes.shared.vocabulary import normalize
from andes_contracts.events import PriceChanged, PriceWithdrawn, ProductChanged

# The zone is kept with a dated row, so that changing the setting counts as a change to the row.
_TIME_ZONE = "#time_zone"


def validity_of(mapping: TableMapping, columns: Iterable[str]) -> Validity:
    """Finds the columns that are named like validity dates, but are not mapped."""
    if not isinstance(mapping, Prices):
        return Validity()
    names = [name for name in columns if not name.startswith("#") and mapping.is_unmapped_date(name)]
    starts, ends = tuple(filter(validity.is_start, names)), tuple(filter(validity.is_end, names))
    return Validity(starts, ends, mapping.time_zone, mapping.date_order)


def kept(mapping: TableMapping, row: Mapping[str, str], dates: Validity | None = None) -> dict[str, str]:
    """Returns the fields of a row that the adapter stores and publishes."""
    dates = dates or validity_of(mapping, row)
    fields = {name: row[name] for name in (*mapping.columns(), *dates.columns) if name in row}
    if dates.time_zone and any(name in fields for name in dates.columns):
        fields[_TIME_ZONE] = str(dates.time_zone)
    return mapping.with_period(fields)


def refusal(mapping: TableMapping, rows: Collection[Mapping[str, str]], now: datetime) -> Undeliverable | None:
    """Takes all of the ERP's rows about one product or price. Returns the error that rules them out, if any does."""
    if problem := next(filter(None, map(mapping.date_problem, rows)), None):
        return problem
    dates = validity_of(mapping, sorted({name for row in rows for name in row}))
    columns = (*mapping.columns(), *dates.columns)
    if len({tuple(normalize(row.get(name, "")) for name in columns) for row in rows}) > 1:
        return _conflict(mapping, len(rows))
    reason = dates.refusal(next(iter(rows)), now)
    return FaultyRow(RowFault.UNMAPPED_DATE, reason) if reason else None


def _conflict(mapping: TableMapping, count: int) -> FaultyRow:
    subject = mapping.SUBJECT_IN_WORDS
    return FaultyRow(
        RowFault.REPEATED_PRICE if isinstance(mapping, Prices) else RowFault.REPEATED_PRODUCT,
        phrase(
            "the ERP has more than one row for this {subject} ({count} rows), and they differ; keep only the right one",
            subject=subject,
            count=count,
        ),
        summary=f"the ERP has more than one row for this {subject}, and they differ; keep only the right one",
    )


def translated(
    mapping: TableMapping, rows: Collection[Mapping[str, str]], now: datetime
) -> ProductChanged | PriceChanged | PriceWithdrawn:
    """Translates all the rows about one subject, as the feed does. Raises Undeliverable if they are unusable."""
    if problem := refusal(mapping, rows, now):
        raise problem
    (event,) = mapping.translate(Fields(Row("", next(iter(rows)), now).as_record("erp", "", mapping.raw_fields(), 0)))
    return event
