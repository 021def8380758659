"""Compares a file's names with those that Andes has, since `bog-01` and `BOG-01` would be two stores."""

import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from andes.platform.spreadsheets.sheet import Row, Sheet
from andes.shared import vocabulary

MOST_NOTES_SHOWN = 100


class Notes:
    """What the user is told about a file that is accepted."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._count = 0

    def add(self, note: str) -> None:
        self._count += 1
        if len(self._lines) < MOST_NOTES_SHOWN:
            self._lines.append(note)

    def lines(self) -> list[str]:
        more = self._count - len(self._lines)
        return [*self._lines, f"And {more:,} more like these."] if more else self._lines


class Spellings:
    """A column of stores, channels or segments. A name that differs from a known one only in case is read as it."""

    def __init__(self, sheet: Sheet, column: str, known: Iterable[str] | None) -> None:
        """`known` is None if Andes could not be asked."""
        self.notes = Notes()
        self._sheet = sheet
        self._column = column
        self._layer_answered = known is not None
        self._known: dict[str, list[str]] = {}
        for name in sorted(set(known or ())):
            self._known.setdefault(name.casefold(), []).append(name)
        self._matched: dict[str, str] = {}
        # The first spelling of each name that Andes lacks, and its row.
        self._new: dict[str, tuple[str, int]] = {}
        # The unknown names that appear in a row which will be imported.
        self.added: dict[str, None] = {}

    def add(self, name: str) -> None:
        """Notes that a row with this name will be imported."""
        if self._new and self._layer_answered and name not in self.added and name.casefold() in self._new:
            self.added[name] = None
            self.notes.add(f"The {self._column} {name!r} is new.")

    def match(self, row: Row, name: str) -> str:
        """The name to import. If that is unclear, a fault is noted on the sheet."""
        if not name or name in self._matched:
            return self._matched.get(name, name)
        alike = self._known.get(name.casefold(), [])
        if not alike:
            first, line = self._new.setdefault(name.casefold(), (name, row.line))
            if first != name:
                problem = f"{name!r} differs only in case from {first!r} in row {line}. Spell it one way"
                self._sheet.fault(row.line, self._column, problem)
                return name
        elif name in alike:
            if others := " and ".join(repr(other) for other in alike if other != name):
                self.notes.add(f"Warning: the {self._column} {name!r} is not {others}, which this does not change.")
        elif len(alike) > 1:
            problem = f"{name!r} could be {' or '.join(map(repr, alike))}. Spell it as one of them"
            self._sheet.fault(row.line, self._column, problem)
            return name
        else:
            self.notes.add(f"The {self._column} {name!r} is read as {alike[0]!r}.")
            self._matched[name] = alike[0]
        return self._matched.setdefault(name, name)


class StoreSpellings(Spellings):
    """A column of locations, each given by its id or by its name."""

    def __init__(self, sheet: Sheet, column: str, known: Iterable[str] | None, names: Mapping[str, str]) -> None:
        """`names` has the name of each location, by its id."""
        super().__init__(sheet, column, known)
        self._names = names
        self._ids_by_name: dict[str, list[str]] = {}
        for store_id, name in sorted(names.items()):
            if name != store_id:
                self._ids_by_name.setdefault(_folded(name), []).append(store_id)
        self._problems: dict[str, str] = {}

    def match(self, row: Row, name: str) -> str:
        if name in self._matched:
            return self._matched[name]
        if name and name not in self._problems and name.casefold() not in self._known:
            self._look_up(name)
        if name in self._problems:
            self._sheet.fault(row.line, self._column, self._problems[name])
            return name
        return super().match(row, name)

    def _look_up(self, text: str) -> None:
        ids = self._ids_by_name.get(_folded(text), [])
        if len(ids) == 1:
            self._matched[text] = ids[0]
            self.notes.add(f"The {self._column} {text!r} is read as {ids[0]!r}.")
        elif ids:
            self._problems[text] = f"{text!r} is the name of {' and '.join(ids)}. Give the id of one of them"
        elif self._layer_answered and (not vocabulary.is_identifier(text) or self._is_misspelt_name(text)):
            self._problems[text] = (
                f"no location is called {text[:70]!r}. {self._suggestion(text)}To add one, use `andes import locations`"
            )

    def _is_misspelt_name(self, text: str) -> bool:
        """A name of one word, such as Chapinero, would also pass for a new id."""
        if not text.isalpha():
            return False
        word = _folded(text)
        is_part = text.istitle() and any(word in name.split() for name in self._ids_by_name)
        return is_part or bool(get_close_matches(word, self._ids_by_name, 1, 0.8))

    def _suggestion(self, text: str) -> str:
        # The search is slow, and so many unknown names mean that the column is the wrong one.
        if len(self._problems) >= MOST_NOTES_SHOWN:
            return ""
        ids = self._known | self._ids_by_name
        for nearest in get_close_matches(_folded(text[:200]), ids, 1, 0):
            store_id = ids[nearest][0]
            return f"The nearest is {self._names.get(store_id, store_id)!r} ({store_id}). "
        return ""


def _folded(name: str) -> str:
    """Equal for names that differ only in case, accents or spacing."""
    return "".join(c for c in unicodedata.normalize("NFKD", _looks_of(name)) if not unicodedata.combining(c))


class SkuSpellings:
    """Finds a file's new SKUs that differ from another only in case or spacing.

    They are kept, as real catalogues hold both.
    It is given all of the file's SKUs first, and then the layer's, so that memory grows only with the file.
    """

    def __init__(self) -> None:
        # The file's first spelling of each SKU, by the hash of that SKU without its case and spacing.
        self._first: dict[int, str] = {}
        # Its further spellings, and one that only Andes has, by the same key. Few SKUs have any.
        self._further: dict[int, list[str]] = {}
        self._other_in_layer: dict[int, str] = {}
        self._known: set[str] = set()

    def add_from_file(self, sku: str) -> None:
        key = hash(_looks_of(sku))
        if self._first.setdefault(key, sku) != sku and sku not in self._further.setdefault(key, []):
            self._further[key].append(sku)

    def add_from_layer(self, sku: str) -> None:
        key = hash(_looks_of(sku))
        if (first := self._first.get(key)) is None:
            return
        if sku != first or key in self._further:
            self._other_in_layer[key] = sku
        if sku == first:
            self._known.add(first)
        elif sku in self._further.get(key, ()):
            self._known.add(sku)

    def warnings(self) -> Notes:
        notes = Notes()
        for key, first in self._first.items():
            if key not in self._further and key not in self._other_in_layer:
                continue
            other = self._other_in_layer.get(key, first)
            for sku in (first, *self._further.get(key, ())):
                if sku != other and sku not in self._known:
                    how = "case" if sku.casefold() == other.casefold() else "spacing or case"
                    notes.add(f"Warning: the SKU {sku!r} differs only in {how} from {other!r}, and is a separate SKU.")
        return notes


def _looks_of(sku: str) -> str:
    """A no-break space, or two spaces, looks like one space in a spreadsheet."""
    return " ".join(sku.casefold().split())
