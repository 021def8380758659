"""Sentences for staff, kept as a message and its values so that the console can translate them.

    phrase("The gateway charged {amount}.", amount=Amount(total, "COP"))

The message is in English and is also its id in the gettext catalogue, so it must be one literal string.
`str()` gives the English sentence.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple, TypeAlias

from andes.shared import money
from andes.shared.periods import utc_text

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Amount(NamedTuple):
    value: Decimal
    # Empty where the sentence names the currency elsewhere.
    currency: str = ""


class Name(str):
    """One of the API's own names, such as a status, a role or a flow's state. The console shows it in words."""


# Any other string is never translated: it is an id, a code, or the words of a user or another system.
Value: TypeAlias = "str | int | Amount | datetime | Phrase"


@dataclass(frozen=True)
class Phrase:
    message: str
    values: Mapping[str, Value] = field(default_factory=dict, hash=False)
    # Used in place of `message` when the value `count` is not 1.
    plural: str | None = None

    def __str__(self) -> str:
        return self.fill(self.plural if self.plural and self.values["count"] != 1 else self.message, _in_english)

    def fill(self, wording: str, show: Callable[[Value], str]) -> str:
        """Puts the values into `wording`, which is the message or its translation."""
        return PLACEHOLDER.sub(lambda found: show(self.values[found[1]]), wording)


def phrase(message: str, /, **values: Value) -> Phrase:
    return Phrase(message, values)


def plural_phrase(one: str, many: str, count: int, /, **values: Value) -> Phrase:
    """Either wording may use `{count}`."""
    return Phrase(one, {"count": count, **values}, many)


def as_phrase(words: Phrase | str) -> Phrase:
    """A string becomes a phrase that reads the same in every language."""
    return words if isinstance(words, Phrase) else Phrase("{text}", {"text": words})


def phrase_of(error: BaseException) -> Phrase:
    """What one of our own errors says. It can be translated if it was raised with a phrase."""
    return error.args[0] if error.args and isinstance(error.args[0], Phrase) else as_phrase(str(error))


def joined(parts: Iterable["Value | None"], separator: str = " ") -> Phrase:
    """Several sentences or items in a row. Those that are None are left out."""
    values = {str(n): part for n, part in enumerate(part for part in parts if part is not None)}
    return Phrase(separator.join(f"{{{name}}}" for name in values), values)


def listed(items: Iterable[Value]) -> Phrase:
    """Such as "a, b and c"."""
    every = list(items)
    if len(every) < 2:
        return joined(every)
    return phrase("{first} and {last}", first=joined(every[:-1], ", "), last=every[-1])


def with_reason(clause: Phrase, reason: "Value | None") -> Phrase:
    """Ends a clause as a sentence, with its reason in brackets if it has one."""
    if not reason:
        return Phrase("{clause}.", {"clause": clause})
    return Phrase("{clause} ({reason}).", {"clause": clause, "reason": reason})


def duration(length: timedelta) -> Phrase:
    """A length of time, in the largest unit of which it has at least two."""
    seconds = length.total_seconds()
    if seconds >= 2 * 86400:
        return plural_phrase("{count} day", "{count} days", round(seconds / 86400))
    if seconds >= 2 * 3600:
        return plural_phrase("{count} hour", "{count} hours", round(seconds / 3600))
    if seconds >= 2 * 60:
        return plural_phrase("{count} minute", "{count} minutes", round(seconds / 60))
    return plural_phrase("{count} second", "{count} seconds", round(seconds))


def units(count: int) -> Phrase:
    return plural_phrase("{count} unit", "{count} units", count)


def _in_english(value: Value) -> str:
    match value:
        case Amount(amount, currency):
            return f"{money.padded(amount, currency)} {currency}".rstrip()
        case datetime():
            return utc_text(value)
        case int():
            return f"{value:,}"
    return str(value)
