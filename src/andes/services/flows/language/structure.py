"""Checks a definition, a catalogue or a scenario against its schema in specs/flows/.

The library collects all of a value's errors before it returns any, which can take gigabytes for a bad megabyte. So
lists and maps are validated one level at a time, and the caller can stop once it has enough errors.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, Literal

import jsonschema_rs

from andes.services.flows.language import pointers
from andes.services.flows.language.pointers import Place
from andes.services.flows.language.report import Code, choose, quoted
from andes.services.flows.language.schema_violations import describe
from andes.shared.phrases import Phrase, phrase
from andes_contracts import load_spec
from andes_contracts.problems import FieldCode

Spec = Literal["flow-definition", "flow-catalogue", "flow-scenario"]
Finding = tuple[Place, Code, Phrase]
# The descriptions in specs/flows/definition.yaml that messages quote, so that they can be translated.
_FORMS = {
    form.message: form
    for form in (
        phrase('1 to 64 lower-case letters, digits or "-", the first a letter'),
        phrase('1 to 64 ASCII letters, digits, ".", "_" or "-", the first a letter'),
        phrase('a JSON Pointer, which starts with "/"'),
        phrase('either {"ref":POINTER} or {"value":LITERAL}'),
    )
}
_MEMBERS = {"items": list, "additionalProperties": dict}


class _Deferred:
    """Replaces `items` or `additionalProperties`. It fails on purpose, to mark where members must be checked next."""

    def __init__(self, parent_schema: dict[str, Any], value: Any, schema_path: list[str | int]) -> None:
        self._container = _MEMBERS[value["keyword"]]

    def validate(self, instance: Any) -> None:
        if isinstance(instance, self._container):
            raise ValueError("deferred")


class _Level:
    def __init__(self, schema: dict[str, Any]) -> None:
        options: dict[str, Any] = {"pattern_options": jsonschema_rs.RegexOptions(), "offline": True, "mask": ""}
        self._schema, self._shallow = schema, _deferring(schema)
        self._whole = jsonschema_rs.Draft202012Validator(schema, **options)
        self._top = jsonschema_rs.Draft202012Validator(self._shallow, keywords={"x-members": _Deferred}, **options)
        self._below: dict[pointers.Path, _Level] = {}

    def faults(self, value: Any, at: Place) -> Iterator[Finding]:
        for error in () if self._whole.is_valid(value) else self._top.iter_errors(value):
            where = tuple(map(str, error.schema_path[:-1]))
            broken = pointers.read(self._shallow, where)
            if error.schema_path[-1] != "x-members":
                yield from _findings_of(error, value, broken, at)
                continue
            if where not in self._below:
                member = pointers.read(self._schema, (*where, broken["x-members"]["keyword"]))
                self._below[where] = _Level({**member, "$defs": self._schema["$defs"]})
            members = pointers.read(value, tuple(map(str, error.instance_path)))
            for step, member in members.items() if isinstance(members, dict) else enumerate(members):
                yield from self._below[where].faults(member, (*at, *error.instance_path, step))


def faults(spec: Spec, document: Any) -> Iterator[Finding]:
    return _level(spec).faults(document, ())


@cache
def _level(spec: Spec) -> _Level:
    return _Level(load_spec(spec))


def _deferring(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_deferring(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    return dict(
        ("x-members", {"keyword": name}) if name in _MEMBERS and part else (name, _deferring(part))
        for name, part in schema.items()
    )


def _findings_of(
    error: jsonschema_rs.ValidationError, value: Any, broken: dict[str, Any], at: Place
) -> Iterator[Finding]:
    keyword = error.kind.name
    for violation in describe(error, value):
        place = (*at, *violation.place)
        name = _name(place) if place else phrase("The document")
        if violation.code is FieldCode.REQUIRED:
            yield place, Code.MISSING_FIELD, phrase("Add {name}, which is required.", name=name)
        elif violation.code is FieldCode.UNKNOWN_FIELD:
            advice = choose(str(place[-1]), [field for field in broken["properties"] if field != "$schema"])
            yield place, Code.UNKNOWN_FIELD, phrase("{name} is not a field here. {advice}", name=name, advice=advice)
        elif keyword == "pattern" or (keyword.endswith("Properties") and "minProperties" in broken):
            form = _FORMS.get(broken["description"], broken["description"])
            yield place, Code.INVALID_VALUE, phrase("Write {name} as {form}.", name=name, form=form)
        elif violation.code is FieldCode.TOO_LONG and place[-1] != "args":
            yield place, Code.LIMIT_EXCEEDED, phrase("{name} {complaint}.", name=name, complaint=violation.complaint)
        else:
            yield place, Code.INVALID_VALUE, phrase("{name} {complaint}.", name=name, complaint=violation.complaint)


def _name(place: Place) -> str:
    return f"{_name(place[:-1])}[{place[-1]}]" if isinstance(place[-1], int) and place[:-1] else quoted(place[-1])
