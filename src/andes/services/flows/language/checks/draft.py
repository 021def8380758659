"""A definition that is being validated. Malformed parts are replaced by None, so that the rest can be checked."""

import copy
from collections.abc import Iterable, Iterator
from typing import Any

from andes.services.flows.language import schemas
from andes.services.flows.language.budget import Budget
from andes.services.flows.language.catalogue import Catalogue
from andes.services.flows.language.pointers import Place
from andes.services.flows.language.report import Code, Report
from andes.services.flows.language.shapes import EMPTY, Shape
from andes.services.flows.language.triggers import SYSTEM_EVENTS
from andes.shared.phrases import phrase

Part = dict[str, Any]
# The containers that are still worth reading when one of their members is broken. * is any position.
_CONTAINERS = frozenset(
    tuple(path.split("/"))
    for path in (
        *("states", "states/*", "states/*/tasks", "states/*/tasks/*"),
        *("transitions", "transitions/*", "transitions/*/updates"),
        *("transitions/*/actions", "transitions/*/actions/*", "transitions/*/actions/*/inputs"),
        *("transitions/*/decision", "transitions/*/decision/rules", "transitions/*/decision/rules/*"),
    )
)


def salvaged(document: Part, broken: Iterable[Place]) -> Part:
    places = list(broken)
    result = copy.deepcopy(document) if places else document
    for place in places:
        parent: Any = result
        pattern: tuple[str, ...] = ()
        for step in place:
            pattern += ("*" if isinstance(step, int) else step,)
            if len(pattern) == len(place) or pattern not in _CONTAINERS or parent[step] is None:
                parent[step] = None
                break
            parent = parent[step]
    return result


def each(part: Part, name: str, at: Place = ()) -> Iterator[tuple[Place, Part]]:
    """Yields each member of the list `part[name]` with its place, skipping the members that are broken."""
    return (((*at, name, index), member) for index, member in enumerate(part.get(name) or ()) if member is not None)


def is_broken(part: Part, name: str) -> bool:
    return name in part and part[name] is None


def lacks(part: Part, name: str, *fields: str) -> bool:
    """Whether a list, one of its members, or one of these fields of a member is broken."""
    members = part.get(name, ())
    return members is None or any(m is None or any(is_broken(m, field) for field in fields) for m in members)


class Draft:
    def __init__(self, definition: Part, catalogue: Catalogue, report: Report) -> None:
        self.definition = definition
        self.catalogue = catalogue
        self.add = report.add
        # Limits the work of comparing schemas. What cannot be proved within it is checked at run time.
        self.effort = Budget(200_000)
        self._reader = schemas.Reader(report)
        self._shapes: dict[Place, Shape | None] = {}
        self.data = self.initial_data = self._object(definition, (), "dataSchema", closed=False)
        if "initialDataSchema" in definition:
            self.initial_data = self._object(definition, (), "initialDataSchema", closed=True)

    def payload(self, transition: Part, place: Place) -> Shape | None:
        if transition.get("system"):
            return SYSTEM_EVENTS.get(transition["event"])
        return self._object(transition, place, "inputSchema", closed=True) if "inputSchema" in transition else EMPTY

    def _object(self, part: Part, at: Place, name: str, *, closed: bool) -> Shape | None:
        place = (*at, name)
        if place not in self._shapes:
            shape = self._shapes[place] = None if part[name] is None else self._reader.read(part[name], place)
            if shape and not shape.is_object:
                self.add(place, Code.SCHEMA_NOT_OBJECT, phrase('This schema must say "type": "object".'))
            if shape and closed and not shape.is_closed:
                message = phrase('Add "additionalProperties": false, so that a caller can send only the fields listed.')
                self.add(place, Code.SCHEMA_NOT_CLOSED, message)
        return self._shapes[place]
