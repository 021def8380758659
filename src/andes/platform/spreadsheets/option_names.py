"""What the reader's error messages call its options, so that they name something that the user can really set."""

from typing import NamedTuple


class OptionNames(NamedTuple):
    encoding: str
    sheet: str
    # How the decimal mark is stated, with {mark} in its place.
    decimal: str
    # None if there is no one option that renames columns.
    columns: str | None = None


COMMAND_LINE = OptionNames(encoding="--encoding", sheet="--sheet", decimal="--decimal {mark}", columns="--columns")
