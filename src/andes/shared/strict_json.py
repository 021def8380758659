"""The one decoder for JSON from outside: exact decimals, and nothing that two parsers could read differently."""

import json
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple, NoReturn

from andes.shared.phrases import Phrase, as_phrase, phrase
from andes_contracts.problems import FieldCode

MAX_DEPTH = 64
MAX_DIGITS = 37
_FORBIDDEN = re.compile("[\x00\ud800-\udfff]")
# In valid UTF-8 and valid JSON, a forbidden character can only be written as an escape.
_MAY_BE_FORBIDDEN = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
# A string, with the colon that makes it a key; a bracket; or any other value.
_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[\[\]{}]|[^\s,:\[\]{}"]+', re.DOTALL)
_quote = json.JSONEncoder(ensure_ascii=False).encode
# What Python's decoder says of the usual mistakes, so that it can be translated.
_COMPLAINTS = {
    complaint.message: complaint
    for complaint in (
        phrase("Expecting value."),
        phrase("Expecting ',' delimiter."),
        phrase("Expecting ':' delimiter."),
        phrase("Expecting property name enclosed in double quotes."),
        phrase("Extra data."),
        phrase("Invalid control character."),
        phrase("Unterminated string."),
    )
}


class BadJson(ValueError):
    def __init__(self, code: FieldCode) -> None:
        super().__init__(code)
        self.code = code


def decode(document: bytes) -> Any:
    try:
        text = document.decode()
        value = _DECODER.decode(text)
    except RecursionError:
        raise BadJson(FieldCode.TOO_DEEP) from None
    except (UnicodeDecodeError, json.JSONDecodeError):
        raise BadJson(FieldCode.MALFORMED_JSON) from None
    if text.count("{") + text.count("[") > MAX_DEPTH or _MAY_BE_FORBIDDEN.search(text):
        _inspect(value, MAX_DEPTH)
    return value


def encode(value: Any, *, canonical: bool = False, indent: int = 0) -> str:
    """JSON with exact numbers. `canonical` sorts keys by code point, and drops trailing zeros."""
    return _write(value, "\n" if indent else "", canonical, indent)


def _write(part: Any, margin: str, canonical: bool, indent: int) -> str:
    if isinstance(part, str):
        return _quote(part)
    if isinstance(part, Decimal):
        digits = f"{part:f}"
        if canonical and "." in digits:
            return digits.rstrip("0").removesuffix(".") if part else "0"
        return digits
    if isinstance(part, float):
        raise TypeError("A float is not exact. Use a Decimal.")
    if not isinstance(part, Mapping | list | tuple):
        return _quote(part)
    inner = margin + " " * indent
    if isinstance(part, Mapping):
        colon, keys = ": " if indent else ":", sorted(part) if canonical else part
        brackets, items = "{}", [_quote(key) + colon + _write(part[key], inner, canonical, indent) for key in keys]
    else:
        brackets, items = "[]", [_write(item, inner, canonical, indent) for item in part]
    return brackets[0] + inner + f",{inner}".join(items) + margin + brackets[1] if items else brackets


class JsonError(NamedTuple):
    code: FieldCode
    # In characters.
    offset: int
    path: tuple[str, ...] = ()
    advice: Phrase | None = None


def first_fault(document: bytes) -> JsonError:
    """Where and why `decode` refused a document. It is slower, and is for showing an author their mistake."""
    try:
        text = document.decode()
        _DECODER.decode(text)
    except UnicodeDecodeError as error:
        return JsonError(
            FieldCode.MALFORMED_JSON, len(document[: error.start].decode()), advice=phrase("Save it as UTF-8.")
        )
    except json.JSONDecodeError as error:
        return JsonError(FieldCode.MALFORMED_JSON, error.pos, advice=_advice(error))
    except (BadJson, RecursionError):
        pass
    keys: set[tuple[str, ...]] = set()
    for path, token in _walk(text):
        if token[0] not in ("{", "["):
            try:
                decode((token[1] or token[0]).encode())
            except BadJson as error:
                return JsonError(
                    error.code, token.start(), path[:-1] if token[2] else path, phrase("Write a JSON value.")
                )
        elif len(path) >= MAX_DEPTH:
            return JsonError(FieldCode.TOO_DEEP, token.start(), path)
        if token[2]:
            if path in keys:
                return JsonError(FieldCode.DUPLICATE_KEY, token.start(), path)
            keys.add(path)
    raise ValueError("The document has no fault.")


def _advice(error: json.JSONDecodeError) -> Phrase:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if "\0" in error.doc:
        return phrase("Save it as UTF-8.")
    if rest.startswith(("//", "/*", "#")):
        return phrase("Remove the comment.")
    if before.endswith(",") and rest.startswith(("}", "]")):
        return phrase("Remove the comma before this bracket.")
    complaint = f"{error.msg.removesuffix(' at').removesuffix(' starting')}."
    return _COMPLAINTS.get(complaint, as_phrase(complaint))


def offsets(text: str) -> dict[tuple[str, ...], int]:
    """Where each value of a decodable document starts, or its key if it has one, by its path."""
    found: dict[tuple[str, ...], int] = {}
    for path, token in _walk(text):
        found.setdefault(path, token.start())
    return found


def _walk(text: str) -> Iterator[tuple[tuple[str, ...], re.Match[str]]]:
    """Each key, and the first token of each value, with its path."""
    steps: list[str] = []
    # For each open bracket, how many items its array has had, or None for an object.
    counts: list[int | None] = []
    for token in _TOKEN.finditer(text):
        if token[0] in ("}", "]"):
            del steps[-1:], counts[-1:]
            continue
        if token[2]:
            steps[-1:] = [json.loads(token[1])]
        elif counts and counts[-1] is not None:
            steps[-1] = str(counts[-1])
            counts[-1] += 1
        yield tuple(steps), token
        if token[0] in ("{", "["):
            steps.append("")
            counts.append(0 if token[0] == "[" else None)


def _inspect(value: object, levels_left: int) -> None:
    if isinstance(value, str):
        if _FORBIDDEN.search(value):
            raise BadJson(FieldCode.FORBIDDEN_CHARACTER)
    elif isinstance(value, list | dict):
        if not levels_left:
            raise BadJson(FieldCode.TOO_DEEP)
        for child in value if isinstance(value, list) else (*value, *value.values()):
            _inspect(child, levels_left - 1)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        raise BadJson(FieldCode.DUPLICATE_KEY)
    return result


def _integer(text: str) -> int:
    if len(text.removeprefix("-")) > MAX_DIGITS:
        raise BadJson(FieldCode.NUMBER_TOO_LONG)
    return int(text)


def _decimal(text: str) -> Decimal:
    try:
        number = Decimal(text)
    except InvalidOperation:
        raise BadJson(FieldCode.NUMBER_TOO_LONG) from None
    # Counted as if written out in full, so that 1e999999 cannot pass as short.
    _, digits, exponent = number.as_tuple()
    if max(len(digits) + max(int(exponent), 0), -int(exponent)) > MAX_DIGITS:
        raise BadJson(FieldCode.NUMBER_TOO_LONG)
    # 1e0 is no more an integer than 1.0 is, but a Decimal with no exponent would pass for one.
    return number if exponent else Decimal(f"{number}.0")


def _constant(_: str) -> NoReturn:
    raise BadJson(FieldCode.MALFORMED_JSON)


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_integer, parse_float=_decimal, parse_constant=_constant
)
