"""Compares two versions of a payload's JSON Schema."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto
from math import inf

from codegen.bundling import Document, resolve

_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_ANNOTATIONS = ("title", "description", "example", "examples", "deprecated", "externalDocs", "$comment")
_UNDERSTOOD = {
    *("properties", "required", "items", "enum", "x-extensible-enum", "nullable", "additionalProperties"),
    *_LOWER_BOUNDS,
    *_UPPER_BOUNDS,
    *_ANNOTATIONS,
}


class Breaks(Flag):
    OLD_READERS = auto()  # The new schema allows a payload that they cannot take.
    STORED_PAYLOADS = auto()  # The new schema refuses a payload that the old one allowed.
    BOTH = OLD_READERS | STORED_PAYLOADS


@dataclass(frozen=True)
class Change:
    field: str
    what: str
    breaks: Breaks

    def __str__(self) -> str:
        return f"{self.field or 'the payload'} {self.what}"


class Comparison:
    def __init__(self, old_document: Document, new_document: Document) -> None:
        self._old_document = old_document
        self._new_document = new_document

    def changes(
        self, old: Document, new: Document, field: str = "", above: tuple[object, ...] = ()
    ) -> Iterator[Change]:
        if (old, new) in above:  # A schema that holds itself.
            return
        above = (*above, (old, new))
        old, new = flatten(self._old_document, old), flatten(self._new_document, new)
        if old.get("type") != new.get("type"):
            yield Change(field, f"changed type from {old.get('type')} to {new.get('type')}", Breaks.BOTH)
            return
        for what, breaks in (*_bounds(old, new), *_values(old, new), *_other_keywords(old, new)):
            yield Change(field, what, breaks)
        if "items" in old or "items" in new:
            yield from self.changes(old.get("items", {}), new.get("items", {}), f"{field}[]", above)
        for keyword in ("anyOf", "oneOf"):
            # A change to the list itself has been named above; this finds those behind its references.
            for shape in old.get(keyword, []):
                if shape in new.get(keyword, []):
                    yield from self.changes(shape, shape, field, above)
        for name in dict.fromkeys([*old["properties"], *new["properties"], *old["required"], *new["required"]]):
            inner = f"{field}.{name}".removeprefix(".")
            yield from (Change(inner, what, breaks) for what, breaks in _presence(name, old, new))
            if name in old["properties"] and name in new["properties"]:
                yield from self.changes(old["properties"][name], new["properties"][name], inner, above)


def flatten(document: Document, schema: Document) -> Document:
    """One level of a schema, with `$ref` followed and `allOf` merged, so that moving a field is not a change."""
    schema = resolve(document, schema)
    own = {keyword: value for keyword, value in schema.items() if keyword != "allOf"}
    flat: Document = {"properties": {}, "required": []}
    for part in (*(flatten(document, part) for part in schema.get("allOf", [])), own):
        properties = dict(flat["properties"])
        for name, inner in part.get("properties", {}).items():
            properties[name] = {"allOf": [properties[name], inner]} if name in properties else inner
        flat |= part | {"properties": properties, "required": [*flat["required"], *part.get("required", [])]}
    return flat


def _presence(name: str, old: Document, new: Document) -> Iterator[tuple[str, Breaks]]:
    if name in old["properties"] and name not in new["properties"]:
        yield "was removed", Breaks.OLD_READERS
    elif name in old["required"] and name not in new["required"]:
        yield "is no longer required", Breaks.OLD_READERS
    elif name in new["required"] and name not in old["required"]:
        yield "is now required", Breaks.STORED_PAYLOADS
    if name in new["properties"] and name not in old["properties"] and old.get("additionalProperties") is False:
        yield "was added to a closed object", Breaks.OLD_READERS


def _bounds(old: Document, new: Document) -> Iterator[tuple[str, Breaks]]:
    for keyword in (*_LOWER_BOUNDS, *_UPPER_BOUNDS):
        unbounded = -inf if keyword in _LOWER_BOUNDS else inf
        before, after = old.get(keyword, unbounded), new.get(keyword, unbounded)
        if before != after:
            tighter = (after > before) == (keyword in _LOWER_BOUNDS)
            yield _worded(keyword, old, new), Breaks.STORED_PAYLOADS if tighter else Breaks.OLD_READERS


def _values(old: Document, new: Document) -> Iterator[tuple[str, Breaks]]:
    if "enum" in old and "enum" in new:
        yield from ((f"gained the value {v!r}", Breaks.OLD_READERS) for v in new["enum"] if v not in old["enum"])
    elif "enum" in old or "enum" in new:
        yield _worded("enum", old, new), Breaks.OLD_READERS if "enum" in old else Breaks.STORED_PAYLOADS
    # A reader may be waiting for a value of an open enum, so renaming one breaks it too.
    if listed := new.get("enum", new.get("x-extensible-enum")):
        for value in old.get("enum") or old.get("x-extensible-enum", []):
            if value not in listed:
                yield f"lost the value {value!r}", Breaks.BOTH
    if old.get("nullable", False) != new.get("nullable", False):
        yield _worded("nullable", old, new), Breaks.OLD_READERS if new.get("nullable") else Breaks.STORED_PAYLOADS


def _other_keywords(old: Document, new: Document) -> Iterator[tuple[str, Breaks]]:
    """Nobody can tell in general whether one pattern covers another, so any edit to these counts."""
    if new.get("additionalProperties", True) not in (True, old.get("additionalProperties")):
        yield _worded("additionalProperties", old, new), Breaks.STORED_PAYLOADS
    for keyword in sorted((old.keys() | new.keys()) - _UNDERSTOOD):
        if old.get(keyword) != new.get(keyword) and not keyword.startswith("x-"):
            added, dropped = keyword not in old, keyword not in new
            breaks = Breaks.STORED_PAYLOADS if added else Breaks.OLD_READERS if dropped else Breaks.BOTH
            yield _worded(keyword, old, new), breaks


def _worded(keyword: str, old: Document, new: Document) -> str:
    return f"changed {keyword} from {old.get(keyword, 'none')} to {new.get(keyword, 'none')}"
