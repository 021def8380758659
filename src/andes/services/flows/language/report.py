"""What the validator says: a place, a stable code, and how to mend it."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum, auto
from itertools import islice
from typing import Any

from andes.services.flows.language import pointers
from andes.services.flows.language.pointers import Place
from andes.shared import strict_json
from andes.shared.phrases import Phrase, phrase

MAX_ERRORS = 1000


class Code(StrEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> str:
        return name

    MALFORMED_JSON = auto()
    DUPLICATE_KEY = auto()
    FORBIDDEN_CHARACTER = auto()
    NUMBER_TOO_LONG = auto()
    TOO_DEEP = auto()
    TOO_LARGE = auto()

    UNSUPPORTED_SCHEMA_VERSION = auto()
    MISSING_FIELD = auto()
    UNKNOWN_FIELD = auto()
    INVALID_VALUE = auto()
    LIMIT_EXCEEDED = auto()
    TOO_MANY_ERRORS = auto()

    INVALID_SCHEMA = auto()
    UNSUPPORTED_KEYWORD = auto()
    INVALID_PATTERN = auto()
    EXTERNAL_REF = auto()
    UNRESOLVED_REF = auto()
    RECURSIVE_REF = auto()
    SCHEMA_TOO_COMPLEX = auto()
    SCHEMA_NOT_OBJECT = auto()
    SCHEMA_NOT_CLOSED = auto()

    DUPLICATE_ID = auto()
    UNKNOWN_STATE = auto()
    UNREACHABLE_STATE = auto()
    NO_PATH_TO_END = auto()
    DEAD_END = auto()
    TERMINAL_HAS_EXIT = auto()
    DUPLICATE_TRANSITION = auto()
    INVALID_DESTINATION = auto()
    AUTOMATIC_WITH_INPUT = auto()
    AUTOMATIC_WITH_ROLES = auto()
    AUTOMATIC_NOT_ALONE = auto()
    AUTOMATIC_LOOP = auto()
    MISSING_ROLES = auto()
    CONFLICTING_TRIGGERS = auto()
    INVALID_DURATION = auto()
    TIMER_NEVER_FIRES = auto()
    TIMER_LOOP = auto()
    UNKNOWN_SYSTEM_EVENT = auto()
    SYSTEM_EVENT_WITHOUT_ORDER = auto()

    UNKNOWN_ROLE = auto()
    UNKNOWN_HANDLER = auto()
    NO_OP_HANDLER = auto()
    UNKNOWN_INTEGRATION = auto()
    UNKNOWN_PROFILE = auto()
    UNKNOWN_VERSION = auto()
    PROFILE_MISMATCH = auto()

    MISSING_INPUT = auto()
    UNKNOWN_INPUT = auto()
    UNKNOWN_REFERENCE = auto()
    RESULT_NOT_EARLIER = auto()
    TYPE_MISMATCH = auto()
    INVALID_LITERAL = auto()

    OUTPUT_WITHOUT_TARGET = auto()
    TARGET_WITHOUT_OUTPUT = auto()
    EXPRESSION_TOO_LARGE = auto()
    EXPRESSION_TYPE = auto()
    RULES_OVERLAP = auto()
    RULES_GAP = auto()

    UNKNOWN_UPDATE_TARGET = auto()
    UPDATES_OVERLAP = auto()
    PROVIDER_DATA_SUPPLIED = auto()
    PROVIDER_DATA_OVERWRITTEN = auto()

    TASK_WITHOUT_TRANSITION = auto()
    DUPLICATE_TASK = auto()
    TASK_SCHEMA_MISMATCH = auto()
    DOCUMENT_ID_REQUIRED = auto()
    DOCUMENT_NOT_REGISTERED = auto()
    UNKNOWN_DOCUMENT_TYPE = auto()
    DOCUMENT_LIMITS = auto()


@dataclass(frozen=True, order=True)
class Error:
    pointer: str
    code: Code
    message: str
    # The message, for translation.
    phrase: Phrase | None = field(default=None, compare=False)

    @classmethod
    def of(cls, pointer: str, code: Code, said: Phrase) -> "Error":
        return cls(pointer, code, str(said), said)

    def as_json(self) -> dict[str, str]:
        return {"pointer": self.pointer, "code": self.code, "message": self.message}


class InvalidFlow(Exception):
    def __init__(self, errors: list[Error]) -> None:
        super().__init__("; ".join(f"{error.pointer} {error.code}" for error in errors[:10]))
        self.errors = errors


class ReportIsFull(Exception):
    pass


class Report:
    def __init__(self) -> None:
        self._errors: dict[Error, None] = {}

    @property
    def errors(self) -> list[Error]:
        return list(self._errors)

    def add(self, place: Place, code: Code, message: Phrase) -> None:
        if len(self._errors) >= MAX_ERRORS:
            more = phrase("Only the first {count} errors are listed. Mend them, and validate again.", count=MAX_ERRORS)
            self._errors[Error.of("", Code.TOO_MANY_ERRORS, more)] = None
            raise ReportIsFull
        self._errors[Error.of(pointers.render(place), code, message)] = None


def quoted(value: object) -> str:
    """A value from a definition, cut to fit in a message."""
    text = strict_json.encode(value)
    return text if len(text) <= 120 else f"{text[:117]}..."


def choose(name: str, options: Collection[str]) -> Phrase:
    """Suggests what to write in place of an unknown name."""
    if not options:
        return phrase("There is none to choose from.")
    # Fuzzy matching is slow, and there may be a thousand errors, so it is tried only on the three most similar options.
    letters = set(name[:64])
    near = sorted(
        (option for option in islice(options, 100) if len(option) <= 32), key=lambda o: len(letters ^ set(o))
    )[:3]
    if close := difflib.get_close_matches(name[:64], near, n=1, cutoff=0.75):
        return phrase("Did you mean {name}?", name=quoted(close[0]))
    shown = ", ".join(quoted(option) for option in islice(options, 12)) + ", ..." * (len(options) > 12)
    return phrase("Use one of: {options}.", options=shown)
