"""From a published definition to a Flow that can run. It does not validate: what was published stays runnable."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from andes.services.flows.language import pointers, schemas
from andes.services.flows.language.catalogue import Catalogue, DocumentPolicy, Versions
from andes.services.flows.language.conditions import Decision
from andes.services.flows.language.engine import Action, Flow, OnRefusal, Pinned, Retry, State, Task, Transition, Update
from andes.services.flows.language.report import InvalidFlow, Report
from andes.services.flows.language.scope import Scope, operand
from andes.services.flows.language.shapes import EMPTY, Shape
from andes.services.flows.language.triggers import SYSTEM_EVENTS, duration
from andes.shared.errors import UserError

Part = Mapping[str, Any]


def missing_versions(definition: Part, catalogue: Catalogue) -> list[str]:
    """What a published definition needs and the catalogue lacks, such as "handler LOOKUP_ORDER version 2"."""
    sections: dict[str, Mapping[str, Versions[Any]]] = {
        "handler": catalogue.handlers,
        "integration": catalogue.integrations,
        "profile": catalogue.profiles,
    }
    return sorted(
        {
            f"{kind} {key} version {version}"
            for transition in definition["transitions"]
            for action in transition.get("actions", ())
            for kind, (key, version) in _pins(action)
            if key not in sections[kind] or version not in sections[kind][key].versions
        }
    )


def load(definition: Part, catalogue: Catalogue) -> Flow:
    """Builds a Flow from a published definition. Raises UserError if the catalogue lacks a version that it needs."""
    if missing := missing_versions(definition, catalogue):
        raise UserError(f"The flow {definition['key']} needs what the catalogue lacks: {', '.join(missing)}.")
    data = _shape(definition["dataSchema"])
    transitions = {part["id"]: _transition(part, data, catalogue) for part in definition["transitions"]}
    exits: dict[str, dict[str, Transition]] = defaultdict(dict)
    for transition in transitions.values():
        exits[transition.source][transition.event] = transition
    return Flow(
        key=definition["key"],
        start_roles=frozenset(definition.get("startRoles", ["PARTNER"])),
        initial_state=definition["initialState"],
        states={part["id"]: _state(part, exits[part["id"]]) for part in definition["states"]},
        transitions=transitions,
        data=data,
        initial_data=_shape(definition["initialDataSchema"]) if "initialDataSchema" in definition else data,
    )


def _shape(schema: dict[str, Any]) -> Shape:
    report = Report()
    shape = schemas.Reader(report).read(schema, ())
    if shape is None:
        raise InvalidFlow(report.errors)
    return shape


def _state(state: Part, exits: dict[str, Transition]) -> State:
    tasks = tuple(
        Task(
            type=task["type"],
            event=task["event"],
            title=task.get("title"),
            description=task.get("description"),
            roles=exits[task["event"]].roles,
            input_schema=task.get("inputSchema") or EMPTY.document(),
            document_type=task.get("documentType"),
            policy=DocumentPolicy(frozenset(task["mimeTypes"]), int(task["maxBytes"])) if "maxBytes" in task else None,
        )
        for task in state.get("tasks", ())
    )
    return State(state["id"], state.get("title"), state.get("terminal", False), tasks, exits)


def _transition(part: Part, data: Shape, catalogue: Catalogue) -> Transition:
    payload = _shape(part["inputSchema"]) if "inputSchema" in part else EMPTY
    if part.get("system"):
        payload = SYSTEM_EVENTS[part["event"]]
    actions = tuple(_action(action, catalogue) for action in part.get("actions", ()))
    scope = Scope({("data",): data, ("event",): payload} | {("results", a.id): a.contract.output for a in actions})
    return Transition(
        id=part["id"],
        source=part["from"],
        event=part["event"],
        is_automatic=part.get("automatic", False),
        after=duration(part["after"]) if "after" in part else None,
        is_system=part.get("system", False),
        roles=frozenset(part.get("roles", ())),
        not_by_starter=part.get("notByStarter", False),
        payload=payload,
        actions=actions,
        updates=_updates(part),
        to=part.get("to"),
        decision=Decision.of(part["decision"], scope) if "decision" in part else None,
        targets=part.get("targets", {}),
    )


def _action(action: Part, catalogue: Catalogue) -> Action:
    pins, retry, refusal = dict(_pins(action)), action["retry"], action.get("onRefusal")
    key, version = pins.get("integration", pins["handler"])
    return Action(
        id=action["id"],
        handler=pins["handler"],
        integration=pins.get("integration"),
        profile=pins.get("profile"),
        contract=(catalogue.integrations if "integration" in pins else catalogue.handlers)[key].versions[version],
        inputs={name: operand(written) for name, written in action.get("inputs", {}).items()},
        retry=Retry(
            max_attempts=int(retry["maxAttempts"]),
            initial_delay=Decimal(retry["initialDelaySeconds"]),
            multiplier=Decimal(retry["multiplier"]),
            max_delay=Decimal(retry["maxDelaySeconds"]),
        ),
        on_refusal=OnRefusal(refusal["to"], _updates(refusal)) if refusal else None,
    )


def _pins(action: Part) -> Iterator[tuple[str, Pinned]]:
    yield "handler", Pinned(action["handler"], int(action["handlerVersion"]))
    for kind in ("integration", "profile"):
        if kind in action:
            yield kind, Pinned(action[kind]["key"], int(action[kind]["version"]))


def _updates(part: Part) -> tuple[Update, ...]:
    return tuple(Update(pointers.parse(u["path"]), operand(u["source"])) for u in part.get("updates", ()))
