"""Writes a value from any source as PostgreSQL would, so that one translation serves them all."""

from collections.abc import Iterable
from datetime import MAXYEAR, MINYEAR, UTC, datetime
from decimal import Decimal

from andes.adapters.sources.port import SourceRow


def row_of(values: Iterable[tuple[str, object]]) -> SourceRow:
    # PostgreSQL cannot store NUL. Another control character takes its place, so that a SKU with one is still refused.
    return {name: _text(value).replace("\0", "\x1a") for name, value in values if value is not None}


def _text(value: object) -> str:
    match value:
        case str():
            return value
        case bool() | b"\0" | b"\1":
            # MySQL's BIT(1) comes as one byte.
            return "t" if value in (True, b"\1") else "f"
        case float():
            # Floats have rounding errors past 15 digits, as in 0.1 + 0.2. A subtraction moves the error into earlier
            # digits: 1026.1 - 1023.1 is just below 3. No price or count has more than 8 decimals. Adding 0 turns -0
            # into 0.
            return f"{Decimal(f'{round(value, 8) + 0:.15g}'):f}"
        case Decimal():
            return f"{value:f}"
        case datetime():
            return _time_text(value)
        case bytes() | bytearray() | memoryview():
            return bytes(value).decode(errors="replace")
        case list():
            return "{" + ",".join(map(_text, value)) + "}"
    return str(value)


def _time_text(moment: datetime) -> str:
    zone = "+00" if moment.tzinfo else ""
    if zone and MINYEAR < moment.year < MAXYEAR:
        moment = moment.astimezone(UTC)
    return moment.replace(tzinfo=None).isoformat(" ", "microseconds").rstrip("0").rstrip(".") + zone
