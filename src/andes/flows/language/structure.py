"""Checks a definition, a catalogue or a scenario against its schema in specs/flows/."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Literal

import jsonschema_rs

from andes.flows.language import pointers
from andes.flows.language.misfits import describe
from andes.flows.language.pointers import Place
from andes.flows.language.report import Code, choose, quoted
from andes_contracts import load_spec
from andes_contracts.problems import FieldCode

Spec = Literal["flow-definition", "flow-catalogue", "flow-scenario"]


@cache
def _checker(spec: Spec) -> tuple[dict[str, Any], jsonschema_rs.Draft202012Validator]:
    schema = load_spec(spec)
    options = jsonschema_rs.RegexOptions()
    return schema, jsonschema_rs.Draft202012Validator(schema, pattern_options=options, offline=True, mask="")


def faults(spec: Spec, document: Any) -> Iterator[tuple[Place, Code, str]]:
    schema, validator = _checker(spec)
    for error in () if validator.is_valid(document) else validator.iter_errors(document):
        keyword = error.kind.name
        broken = pointers.read(schema, tuple(map(str, error.schema_path[:-1])))
        for misfit in describe(error):
            place = misfit.place
            name = _name(place)
            if misfit.code is FieldCode.REQUIRED:
                yield place, Code.MISSING_FIELD, f"Add {name}, which is required."
            elif misfit.code is FieldCode.UNKNOWN_FIELD:
                advice = choose(str(place[-1]), [field for field in broken["properties"] if field != "$schema"])
                yield place, Code.UNKNOWN_FIELD, f"{name} is not a field here. {advice}"
            elif keyword == "pattern" or (keyword.endswith("Properties") and "minProperties" in broken):
                yield place, Code.INVALID_VALUE, f"Write {name} as {broken['description']}."
            elif misfit.code is FieldCode.TOO_LONG and place[-1] != "args":
                yield place, Code.LIMIT_EXCEEDED, f"{name} {misfit.complaint}."
            else:
                yield place, Code.INVALID_VALUE, f"{name} {misfit.complaint}."


def _name(place: Place) -> str:
    if not place:
        return "The document"
    return f"{_name(place[:-1])}[{place[-1]}]" if isinstance(place[-1], int) and place[:-1] else quoted(place[-1])
