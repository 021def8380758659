"""Reads whether a row is active, and refuses a file with an unmapped column that may mark rows as inactive."""

import re

from andes.platform.spreadsheets.sheet import Row, Sheet, plain_word
from andes.shared.errors import UserError

COLUMN = "active"
YES = ("true", "t", "yes", "y", "1", "x", "si", "s", "verdadero")
NO = ("false", "f", "no", "n", "0", "falso")
_ON = re.compile("on|a|active?|activ[oa]|enabled?|habilitad[oa]|publish(ed)?|publicad[oa]|vigente|open|abiert[oa]")
_OFF = re.compile(
    "off|i|inactive?|inactiv[oa]|disabled?|(des|in)habilitad[oa]|desactivad[oa]|draft|borrador|archived|archivad[oa]"
    "|unpublished|private|discontinued|d[ei]scontinuad[oa]|blocked|bloquead[oa]|deleted|eliminad[oa]|closed|cerrad[oa]"
)
_OF = "(is|product|producto|item|articulo|variant|sku|price|source|store|location|del?|flag)*"
_SAYS_ON = re.compile(
    f"{_OF}(status|estado|estatus|active|activ[oa]|enabled|habilitad[oa]|published|publicad[oa]){_OF}"
)
# Under one of these headers, yes means off.
_SAYS_OFF = re.compile(
    f"{_OF}(inactive|inactiv[oa]|disabled|archived|discontinued|d[ei]scontinuad[oa]|blocked|bloquead[oa]|deleted){_OF}"
)


class ActiveColumn:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._lookalikes = {} if sheet.has(COLUMN) else sheet.read_lookalikes(_named_like)

    def is_off(self, row: Row) -> bool:
        """Whether the row is marked as inactive. An unclear cell is recorded as a fault on the sheet."""
        for key in self._lookalikes:
            text, title = row.cells[key], self._sheet.title(key)
            # Where some rows are ticked with an x, the empty ones are off.
            if text and (not _is_on(title, text) or text.lower() == "x"):
                raise UserError(
                    f"{self._sheet.path}, row {row.line}: {title!r} is {text[:40]!r}, so that column may mark rows as "
                    f"off. Say so with --columns '{COLUMN}={title}', or rule it out with --columns {COLUMN}=-"
                )
        if COLUMN not in row.cells:
            return False
        text = row.cells[COLUMN]
        if (is_on := _is_on(self._sheet.title(COLUMN), text)) is None:
            problem = f"{text[:40]!r} is neither on nor off" if text else "it is empty"
            self._sheet.fault(row.line, COLUMN, f"{problem}. Write yes or no")
        return is_on is False


def _named_like(title: str) -> str | None:
    word = plain_word(title)
    return COLUMN if _SAYS_ON.fullmatch(word) or _SAYS_OFF.fullmatch(word) else None


def _is_on(title: str, text: str) -> bool | None:
    # -1 is a draft to WooCommerce and true to Access, so it is neither.
    if text.startswith("-"):
        return None
    word = plain_word(text.removesuffix(".0"))
    says_off = bool(_SAYS_OFF.fullmatch(plain_word(title)))
    if word in YES or word in NO:
        return (word in YES) != says_off
    if _ON.fullmatch(word) or (says_off and not text):
        return True
    return False if _OFF.fullmatch(word) else None
