"""Runs a published definition. It calls nothing: it says which action is due, and where the request goes next."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from andes.services.flows.language import canonical, pointers, source
from andes.services.flows.language.catalogue import Contract, DocumentPolicy
from andes.services.flows.language.conditions import Decision
from andes.services.flows.language.pointers import ABSENT, Path
from andes.services.flows.language.schema_violations import SchemaViolation
from andes.services.flows.language.scope import Operand, Reference
from andes.services.flows.language.shapes import MAX_VALUES, Shape, weigh
from andes.shared import strict_json
from andes.shared.phrases import phrase
from andes_contracts.problems import FieldCode

Data = dict[str, Any]
# Automatic transitions may loop on what providers answer. Whoever runs a flow stops it after this many in a row.
MAX_AUTOMATIC_STEPS = 1000


class InvalidData(Exception):
    """The caller's data or payload does not fit."""

    def __init__(self, violations: list[SchemaViolation]) -> None:
        super().__init__("; ".join(map(str, violations[:100])))
        self.violations = violations


class UnexpectedEvent(Exception):
    """The state has no transition that a caller can fire with this event."""


class RoleRequired(Exception):
    """The caller has none of the transition's roles."""


class FlowError(Exception):
    """The request cannot go on without an operator. The message quotes none of its data.

    The code is INVALID_INPUT, INVALID_OUTPUT, ACTION_REFUSED, INVALID_DATA, NO_RULE_MATCHED or SEVERAL_RULES_MATCHED.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Refusal(NamedTuple):
    """A handler has refused the action, and trying again would not change that."""

    code: str


class Pinned(NamedTuple):
    key: str
    version: int


class Update(NamedTuple):
    path: Path
    source: Operand


class OnRefusal(NamedTuple):
    to: str
    updates: tuple[Update, ...]


@dataclass(frozen=True)
class Retry:
    max_attempts: int
    initial_delay: Decimal
    multiplier: Decimal
    max_delay: Decimal

    def wait_after(self, attempts: int) -> timedelta | None:
        """How long to wait after this many failed attempts, or None if no attempt is left."""
        if attempts >= self.max_attempts:
            return None
        return timedelta(seconds=float(min(self.initial_delay * self.multiplier ** (attempts - 1), self.max_delay)))


@dataclass(frozen=True)
class Action:
    id: str
    handler: Pinned
    integration: Pinned | None
    profile: Pinned | None
    contract: Contract
    inputs: Mapping[str, Operand]
    retry: Retry
    on_refusal: OnRefusal | None

    def checked_output(self, output: Any) -> Data:
        """Returns the handler's output, or raises FlowError if it does not fit the handler's contract."""
        return _fitting(output, self.contract.output, "INVALID_OUTPUT", f"The output of action {self.id}")


@dataclass(frozen=True)
class Transition:
    id: str
    source: str
    event: str
    is_automatic: bool
    # For a timer, how long a request must have been in the state.
    after: timedelta | None
    # Whether Andes itself sends the event.
    is_system: bool
    # Only a transition that callers fire has roles.
    roles: frozenset[str]
    # Whether the member of staff who started the request is barred from firing it.
    not_by_starter: bool
    payload: Shape
    actions: tuple[Action, ...]
    updates: tuple[Update, ...]
    # Either `to`, or a decision and its targets.
    to: str | None
    decision: Decision | None
    targets: Mapping[str, str]


@dataclass(frozen=True)
class Task:
    type: str
    event: str
    title: str | None
    description: str | None
    roles: frozenset[str]
    # As the editor wrote it, for a form to be drawn from.
    input_schema: Mapping[str, Any]
    document_type: str | None
    policy: DocumentPolicy | None


@dataclass(frozen=True)
class State:
    id: str
    title: str | None
    is_terminal: bool
    tasks: tuple[Task, ...]
    # The transitions that leave this state, by their event.
    exits: Mapping[str, Transition]

    @property
    def automatic(self) -> Transition | None:
        return next((transition for transition in self.exits.values() if transition.is_automatic), None)

    @property
    def timer(self) -> Transition | None:
        return next((transition for transition in self.exits.values() if transition.after), None)

    def system_exit(self, event: str) -> Transition | None:
        """The transition that this event fires when Andes sends it."""
        transition = self.exits.get(event)
        return transition if transition and transition.is_system else None


class Call(NamedTuple):
    """The action that is due."""

    action: Action
    inputs: Data


class Move(NamedTuple):
    """The end of a transition."""

    state: str
    data: Data
    # The decision's output, and the rule that gave it, which is None for the default.
    output: str | None = None
    rule: int | None = None
    # The action whose refusal led here.
    refused: str | None = None


@dataclass(frozen=True)
class Flow:
    key: str
    start_roles: frozenset[str]
    initial_state: str
    states: Mapping[str, State]
    transitions: Mapping[str, Transition]
    data: Shape
    initial_data: Shape

    def start(self, data: Any) -> Data:
        """The data that a new request holds. Raises InvalidData."""
        return _checked(data, self.initial_data, self.data)

    def accept(self, state: str, event: str, payload: Any, roles: Collection[str]) -> Transition:
        """The transition that a caller's event fires. Raises UnexpectedEvent, RoleRequired or InvalidData."""
        transition = self.states[state].exits.get(event)
        if transition is None or not transition.roles:
            raise UnexpectedEvent
        if transition.roles.isdisjoint(roles):
            raise RoleRequired
        _checked(payload, transition.payload)
        return transition

    def advance(
        self, transition: Transition, data: Data, payload: Data, outcomes: Mapping[str, Data | Refusal]
    ) -> Call | Move:
        """The next step, given the outcome of each action that has one, by its id. Raises FlowError.

        The same arguments give the same step, so after a crash it can be asked again.
        """
        results: Data = {}
        values = {"data": data, "event": payload, "results": results}
        for action in transition.actions:
            if action.id not in outcomes:
                return Call(action, _inputs(action, values))
            outcome = outcomes[action.id]
            if not isinstance(outcome, Refusal):
                results[action.id] = action.checked_output(outcome)
            elif action.on_refusal:
                changed = self._updated(action.on_refusal.updates, {**values, "refusal": {"code": outcome.code}})
                return Move(action.on_refusal.to, changed, refused=action.id)
            else:
                raise FlowError("ACTION_REFUSED", f"Action {action.id} was refused: {outcome.code}.")
        changed = self._updated(transition.updates, values)
        if transition.decision is None:
            assert transition.to is not None
            return Move(transition.to, changed)
        output, rule = _decide(transition.decision, {**values, "data": changed})
        return Move(transition.targets[output], changed, output, rule)

    def _updated(self, updates: tuple[Update, ...], values: Data) -> Data:
        data = values["data"]
        for path, origin in updates:
            value = origin.read(values)
            # If a caller left an optional field out, the target keeps its value. If a provider left it out, the target
            # is cleared, so that an earlier answer is not taken for the new one.
            if value is not ABSENT or (isinstance(origin, Reference) and origin.path[0] == "results"):
                data = pointers.written(data, path, value)
        return _fitting(data, self.data, "INVALID_DATA", "The updated data")


def _inputs(action: Action, values: Data) -> Data:
    given = {name: value for name, origin in action.inputs.items() if (value := origin.read(values)) is not ABSENT}
    return _fitting(given, action.contract.inputs, "INVALID_INPUT", f"The input of action {action.id}")


def _decide(decision: Decision, values: Data) -> tuple[str, int | None]:
    match decision.matches(values):
        case [rule]:
            return decision.rules[rule][1], rule
        case [] if decision.default is not None:
            return decision.default, None
        case []:
            raise FlowError("NO_RULE_MATCHED", "No rule matched, and the decision has no default.")
        case several:
            raise FlowError("SEVERAL_RULES_MATCHED", f"Rules {', '.join(map(str, several))} all matched, under UNIQUE.")


def _fitting(value: Any, shape: Shape, code: str, subject: str) -> Data:
    try:
        return _checked(value, shape)
    except InvalidData as error:
        raise FlowError(code, f"{subject} does not fit its schema: {error}.") from None


def _checked(value: Any, *shapes: Shape) -> Data:
    """A copy that can be stored and decoded again, in which a whole number such as 2.0 is an int."""
    # Updates can copy the data into itself, so its size is checked before it is serialised.
    if weigh(value, MAX_VALUES) > MAX_VALUES or len(text := canonical.text(value).encode()) > source.MAX_BYTES:
        raise InvalidData(
            [SchemaViolation((), FieldCode.INVALID, phrase("is larger than {limit} values or 1 MiB", limit=MAX_VALUES))]
        )
    try:
        copy: Data = strict_json.decode(text)
    except strict_json.BadJson as error:
        raise InvalidData(
            [SchemaViolation((), error.code, phrase("cannot be stored ({code})", code=error.code))]
        ) from None
    for shape in shapes:
        if violations := shape.violations(copy):
            raise InvalidData(violations)
    return copy
