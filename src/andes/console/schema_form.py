"""A form made from a JSON Schema, and the payload made from its answers. The API checks that payload."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, tzinfo
from typing import Any, Literal
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from babel.numbers import get_decimal_symbol

from andes.console.names import words
from andes.services.flows.language import pointers
from andes.shared import strict_json
from andes.shared.translation import _, gettext, language

Kind = Literal["group", "choice", "several", "line", "text", "number", "moment", "json"]
_ABSENT: Any = object()
# Anything deeper is written as JSON.
_DEEPEST_GROUP = 3
_LONGEST_LINE = 200
_INPUT_TYPES = {"date": "date", "date-time": "datetime-local", "time": "time", "email": "email", "uri": "url"}


@dataclass(frozen=True)
class Field:
    # The input's id in the page. It is made from the property's position, because its name may hold any character.
    id: str
    # As the API names it in an error.
    path: str
    name: str
    label: str
    kind: Kind
    required: bool
    schema: Mapping[str, Any]
    # Each is a value and its label.
    options: list[tuple[Any, str]] = field(default_factory=list)
    members: list["Field"] = field(default_factory=list)
    nullable: bool = False

    @property
    def may_be_empty(self) -> bool:
        """Whether an empty answer is a valid one, even where the field is required."""
        is_free_text = not any(map(self.schema.get, ("minLength", "format", "pattern")))
        return self.nullable or (self.kind in ("line", "text") and is_free_text)

    @property
    def attributes(self) -> dict[str, object]:
        """What the browser can check before the form is sent."""
        schema = self.schema
        if self.kind == "number":
            step = "1" if schema.get("type") == "integer" else "any"
            return {"type": "number", "step": step, "min": schema.get("minimum"), "max": schema.get("maximum")}
        if self.kind in ("line", "moment"):
            mode = "decimal" if schema.get("format") == "decimal" else None
            return {"type": _INPUT_TYPES.get(schema.get("format", ""), "text"), "inputmode": mode}
        return {}

    def walk(self) -> Iterator["Field"]:
        for member in self.members:
            yield member
            yield from member.walk()


def form_of(schema: Mapping[str, Any], *, without: str | None = None) -> Field:
    members = _members(_resolved(schema, schema), schema, "field", "payload", 1)
    return Field("field", "payload", "", "", "group", True, schema, members=[m for m in members if m.name != without])


def defaults(form: Field) -> dict[str, str]:
    """The form's initial answers. Optional groups stay empty, or they would look as if someone had filled them in."""
    answers: dict[str, str] = {}
    for one in form.members:
        if one.kind == "group" and one.required:
            answers |= defaults(one)
        default = one.schema.get("default", one.schema.get("const", _ABSENT))
        chosen = default if one.kind == "several" and isinstance(default, list) else [default]
        for number, (value, _label) in enumerate(one.options):
            if value in chosen:
                answers[one.id if one.kind == "choice" else f"{one.id}-{number}"] = str(number)
        if default not in (_ABSENT, None) and one.kind in ("line", "text", "number", "json"):
            answers[one.id] = str(default) if one.kind in ("line", "text") else strict_json.encode(default)
    return answers


def read(form: Field, answers: Mapping[str, str]) -> tuple[dict[str, Any], dict[str, str]]:
    """Returns the payload, and an error message for each path that could not be read."""
    mistakes: dict[str, str] = {}

    def value_of(one: Field, needed: bool) -> Any:
        answer = answers.get(one.id, "")
        if one.kind == "group":
            needed = needed or any(answers[key].strip() for key in answers if key.startswith(f"{one.id}-"))
            values = ((member.name, value_of(member, needed and member.required)) for member in one.members)
            return {name: value for name, value in values if value is not _ABSENT} if needed else _ABSENT
        if one.kind == "several":
            chosen = [value for number, (value, _label) in enumerate(one.options) if f"{one.id}-{number}" in answers]
            return chosen if chosen or needed else _ABSENT
        if needed and not answer and one.nullable:
            return None
        if one.kind == "choice":
            return {str(number): value for number, (value, _label) in enumerate(one.options)}.get(answer, _ABSENT)
        if one.kind == "line" and one.schema.get("format") == "decimal" and answer:
            if (amount := _decimal(answer.strip())) is None:
                mistakes[one.path] = _("Write it with no thousands separator, such as 12000 or 12000.50.")
            return amount or _ABSENT
        if one.kind in ("line", "text"):
            return answer if answer or needed else _ABSENT
        if one.kind == "moment":
            return _with_offset(one, answer, _zone(answers.get("timeZone", ""))) if answer else _ABSENT
        try:
            return strict_json.decode(_as_json(one, answer).encode()) if answer.strip() else _ABSENT
        except strict_json.BadJson:
            mistakes[one.path] = _("Write a number.") if one.kind == "number" else _("This is not valid JSON.")
            return _ABSENT

    return value_of(form, True), mistakes


def _decimal(typed: str) -> str | None:
    """Takes a decimal point or a comma, except where it may mark thousands: in Colombia, 12.000 is not twelve."""
    may_be_thousands = re.fullmatch(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}", typed)
    if may_be_thousands and get_decimal_symbol(language().locale) not in typed:
        return None
    return typed.replace(",", ".") if re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", typed) else None


def _zone(name: str) -> tzinfo:
    """console.js sends the browser's zone. Without it, the page asks for times in UTC."""
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return UTC


def _with_offset(one: Field, answer: str, zone: tzinfo) -> str:
    """A browser's picker gives no seconds and no offset, and the schema's formats need both."""
    is_time = one.schema["format"] == "time"
    try:
        day = datetime.now(zone).date()
        picked = datetime.combine(day, time.fromisoformat(answer)) if is_time else datetime.fromisoformat(answer)
    except ValueError:
        # The API says what is wrong with it.
        return answer
    text = picked.replace(tzinfo=picked.tzinfo or zone).isoformat()
    return text.partition("T")[2] if is_time else text


def _as_json(one: Field, answer: str) -> str:
    """A browser takes `.5` and `007` for numbers, and JSON does not."""
    return (
        re.sub(r"^(-?)0*(?=[0-9])", r"\1", re.sub(r"^(-?)\.", r"\g<1>0.", answer)) if one.kind == "number" else answer
    )


def _members(schema: Mapping[str, Any], root: Mapping[str, Any], id: str, path: str, depth: int) -> list[Field]:
    fields = []
    for number, (name, written) in enumerate(schema.get("properties", {}).items()):
        own, own_id, own_path = _resolved(written, root), f"{id}-{number}", f"{path}.{name}"
        own, nullable = _without_null(own)
        kind, options = _kind_of(own, root, depth)
        members = _members(own, root, own_id, own_path, depth + 1) if kind == "group" else []
        label, required = gettext(own.get("title", "")) or words(name), name in schema.get("required", ())
        fields.append(Field(own_id, own_path, name, label, kind, required, own, options, members, nullable))
    return fields


def _without_null(schema: Mapping[str, Any]) -> tuple[Mapping[str, Any], bool]:
    """A value of one type or null is asked for as that type. Also returns whether it may be null."""
    match schema.get("type"):
        case ["null", only] | [only, "null"]:
            return {**schema, "type": only}, True
    return schema, False


def _kind_of(schema: Mapping[str, Any], root: Mapping[str, Any], depth: int) -> tuple[Kind, list[tuple[Any, str]]]:
    if options := _options(schema):
        return "choice", options
    match schema.get("type"):
        case "string" if schema.get("format") in ("date-time", "time"):
            return "moment", []
        case "string":
            is_long = schema.get("maxLength", _LONGEST_LINE + 1) > _LONGEST_LINE
            return "text" if is_long and not {"format", "pattern"} & set(schema) else "line", []
        case "integer" | "number":
            return "number", []
        case "object" if schema.get("properties") and depth < _DEEPEST_GROUP:
            return "group", []
        case "array" if options := _options(_resolved(schema.get("items"), root)):
            return "several", options
    return "json", []


def _options(schema: Mapping[str, Any]) -> list[tuple[Any, str]]:
    values = [schema["const"]] if "const" in schema else schema.get("enum", [])
    return [(value, _label_of(value)) for value in values or [True, False] * (schema.get("type") == "boolean")]


def _label_of(value: object) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return words(value) if isinstance(value, str) and value.isidentifier() else strict_json.encode(value).strip('"')


def _resolved(schema: object, root: Mapping[str, Any]) -> Mapping[str, Any]:
    """A published schema's references stay inside it, and never loop."""
    if not isinstance(schema, Mapping):
        return {}
    if "$ref" not in schema:
        return schema
    target: Any = root
    for step in pointers.parse(unquote(schema["$ref"].removeprefix("#"))):
        target = target[int(step) if isinstance(target, list) else step]
    return {**_resolved(target, root), **{key: value for key, value in schema.items() if key != "$ref"}}
