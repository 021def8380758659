"""Runs one request on the real engine, with a scenario's answers in place of the handlers."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from andes.services.flows.language import canonical, loading, pointers, structure
from andes.services.flows.language.catalogue import Catalogue, Contract
from andes.services.flows.language.engine import (
    MAX_AUTOMATIC_STEPS,
    Action,
    Call,
    Data,
    FlowError,
    InvalidData,
    Move,
    Refusal,
    RoleRequired,
    Transition,
    UnexpectedEvent,
)
from andes.services.flows.language.pointers import ABSENT, Path
from andes.services.flows.language.report import Code, Error, Report, ReportIsFull, choose, quoted
from andes.services.flows.language.shapes import Shape
from andes.services.flows.language.triggers import DURATION_ADVICE, RETURN_RECEIVED, duration
from andes.shared.phrases import phrase
from andes_contracts.problems import FieldCode

# A scenario has no real dates, so this payload is used for a system event to which it gives none.
_SYSTEM_PAYLOADS = {RETURN_RECEIVED: {"receivedAt": "2000-01-01T00:00:00Z"}}


@dataclass
class Called:
    action: str
    handler: str
    inputs: Data
    attempts: int = 0
    # The answer to the last attempt, as the scenario wrote it.
    answer: Data | None = None


@dataclass
class SimulatedStep:
    transition: Transition
    calls: list[Called] = field(default_factory=list)
    # None if the request stopped here.
    move: Move | None = None


@dataclass
class SimulatedRun:
    data: Data
    path: list[str] = field(default_factory=list)
    steps: list[SimulatedStep] = field(default_factory=list)
    # The transitions that leave the last state.
    awaited: list[Transition] = field(default_factory=list)
    fault: FlowError | None = None
    # How it differs from what the scenario expects.
    surprises: list[str] = field(default_factory=list)

    @property
    def state(self) -> str | None:
        return self.path[-1] if self.path else None


def scenario_errors(scenario: Any, definition: Data) -> list[Error]:
    report = Report()
    with suppress(ReportIsFull):
        for fault in structure.faults("flow-scenario", scenario):
            report.add(*fault)
        known = {
            key: None
            for transition in definition["transitions"]
            for action in transition.get("actions", ())
            for key in _keys(transition["id"], action["id"], action["handler"])
        }
        if report.errors:
            return report.errors
        for index, item in enumerate(scenario.get("events", ())):
            if "wait" in item and duration(item["wait"]) is None:
                report.add(("events", index, "wait"), Code.INVALID_DURATION, DURATION_ADVICE)
        for key in scenario.get("results", ()):
            if key not in known:
                message = phrase(
                    "The flow has no action or handler {key}. {advice}", key=quoted(key), advice=choose(key, known)
                )
                report.add(("results", key), Code.UNKNOWN_FIELD, message)
    return report.errors


def simulate(definition: Data, catalogue: Catalogue, scenario: Data) -> SimulatedRun:
    """Plays a scenario, which must have no errors, on a definition that `publishing.prepare` has returned."""
    simulation = _Simulation(definition, catalogue, scenario)
    run = simulation.run
    try:
        simulation.play()
    except FlowError as fault:
        run.fault = fault
    run.surprises = list(_surprises(run, scenario.get("expect", {})))
    return run


class _Simulation:
    def __init__(self, definition: Data, catalogue: Catalogue, scenario: Data) -> None:
        self._flow = loading.load(definition, catalogue)
        self._scenario = scenario
        self._references = {part["id"]: set(_references(part)) for part in definition["transitions"]}
        self._answered: Counter[str] = Counter()
        self._system_payloads = {t.event: t.payload for t in self._flow.transitions.values() if t.is_system}
        # The events from Andes that no state has taken yet, each with its payload.
        self._kept: list[tuple[str, Data]] = []
        self._time_in_state = timedelta(0)
        self.run = SimulatedRun(scenario["data"])

    def play(self) -> None:
        run = self.run
        try:
            run.data = self._flow.start(run.data)
        except InvalidData as error:
            raise FlowError("VALIDATION_ERROR", f"The request is refused: {error}.") from None
        run.path.append(self._flow.initial_state)
        self._settle()
        for item in self._scenario.get("events", ()):
            if "wait" in item:
                self._time_in_state += duration(item["wait"]) or timedelta(0)
            elif item["event"] in self._system_payloads and "role" not in item:
                self._keep(item["event"], item.get("payload", _SYSTEM_PAYLOADS[item["event"]]))
            else:
                payload = item.get("payload", {})
                self._fire(self._accept(item["event"], payload, item.get("role")), payload)
                self._time_in_state = timedelta(0)
            self._settle()
        run.awaited = list(self._flow.states[run.path[-1]].exits.values())

    def _keep(self, event: str, payload: Data) -> None:
        if violations := self._system_payloads[event].violations(payload):
            raise FlowError("VALIDATION_ERROR", f"The payload of {event} is refused: {InvalidData(violations)}.")
        self._kept.append((event, payload))
        if self._flow.states[self.run.path[-1]].system_exit(event):
            self._time_in_state = timedelta(0)

    def _accept(self, event: str, payload: Data, role: str | None) -> Transition:
        state = self._flow.states[self.run.path[-1]]
        allowed = sorted(state.exits[event].roles) if event in state.exits else []
        try:
            return self._flow.accept(state.id, event, payload, allowed if role is None else [role])
        except UnexpectedEvent:
            offered = [name for name, transition in state.exits.items() if transition.roles]
            message = f"The state {state.id} takes no event {quoted(event)} from a caller. {choose(event, offered)}"
            raise FlowError("UNEXPECTED_EVENT", message) from None
        except RoleRequired:
            raise FlowError("ACCESS_DENIED", f"Only {' or '.join(allowed)} may send {event}.") from None
        except InvalidData as error:
            raise FlowError("VALIDATION_ERROR", f"The payload of {event} is refused: {error}.") from None

    def _settle(self) -> None:
        """Fires the transitions that need no caller, until none is due."""
        fired = 0
        while due := self._take_due():
            if (fired := fired + 1) > MAX_AUTOMATIC_STEPS:
                raise FlowError("TOO_MANY_STEPS", f"{MAX_AUTOMATIC_STEPS:,} transitions fired in a row with no caller.")
            self._fire(*due)

    def _take_due(self) -> tuple[Transition, Data] | None:
        state = self._flow.states[self.run.path[-1]]
        if state.automatic:
            return state.automatic, {}
        for index, (event, payload) in enumerate(self._kept):
            if transition := state.system_exit(event):
                del self._kept[index]
                return transition, payload
        if (timer := state.timer) and timer.after and timer.after <= self._time_in_state:
            # What is left of the wait passes in the next state.
            self._time_in_state -= timer.after
            return timer, {}
        return None

    def _fire(self, transition: Transition, payload: Data) -> None:
        step = SimulatedStep(transition)
        self.run.steps.append(step)
        # A scripted output may be partial, so it is checked here and not by the engine.
        actions = {action.id: action for action in transition.actions}
        trusting = tuple(replace(a, contract=Contract(a.contract.inputs, Shape(True))) for a in transition.actions)
        transition = replace(transition, actions=trusting)
        outcomes: dict[str, Data | Refusal] = {}
        while isinstance(due := self._flow.advance(transition, self.run.data, payload, outcomes), Call):
            step.calls.append(Called(due.action.id, due.action.handler.key, due.inputs))
            outcomes[due.action.id] = self._answer(transition, actions[due.action.id], step.calls[-1])
        step.move, self.run.data = due, due.data
        self.run.path.append(due.state)

    def _answer(self, transition: Transition, action: Action, call: Called) -> Data | Refusal:
        script = self._scenario.get("results", {})
        key = next((key for key in _keys(transition.id, action.id, call.handler) if key in script), None)
        if key is None:
            raise FlowError(
                "NOT_SCRIPTED", f'Give "results" an answer for {quoted(action.id)} or {quoted(call.handler)}.'
            )
        answers = script[key] if isinstance(script[key], list) else [script[key]]
        while True:
            answer: Data = answers[min(self._answered[key], len(answers) - 1)]
            self._answered[key] += 1
            call.attempts, call.answer = call.attempts + 1, answer
            if "refusal" in answer:
                return Refusal(answer["refusal"])
            if "output" in answer:
                return self._checked(transition, action, answer["output"])
            if action.retry.wait_after(call.attempts) is None:
                raise FlowError("RETRIES_SPENT", f"Action {action.id} failed {call.attempts} times.")

    def _checked(self, transition: Transition, action: Action, output: Data) -> Data:
        """Checks a scripted output, which may leave out the fields that the transition does not read."""
        read = self._references[transition.id]
        violations = [
            violation
            for violation in action.contract.output.violations(output)
            if violation.code is not FieldCode.REQUIRED
            or any(pointers.overlap(("results", action.id, *map(str, violation.place)), path) for path in read)
        ]
        if violations:
            problems = InvalidData(violations)
            raise FlowError("INVALID_OUTPUT", f"The output of action {action.id} does not fit its schema: {problems}.")
        return output


def _keys(transition: str, action: str, handler: str) -> tuple[str, ...]:
    return f"{transition}/{action}", action, handler


def _references(part: Any) -> Iterator[Path]:
    if isinstance(part, dict) and isinstance(part.get("ref"), str):
        yield pointers.parse(part["ref"])
    elif isinstance(part, dict | list):
        for child in part.values() if isinstance(part, dict) else part:
            yield from _references(child)


def _surprises(run: SimulatedRun, expected: Data) -> Iterator[str]:
    calls = [call for step in run.steps for call in step.calls]
    pairs = [("the error", expected.get("error", ABSENT), run.fault.code if run.fault else ABSENT)]
    pairs += [(f"the {name}", expected[name], getattr(run, name)) for name in ("state", "path") if name in expected]
    pairs += [(f"/data/{name}", value, run.data.get(name, ABSENT)) for name, value in expected.get("data", {}).items()]
    if "calls" in expected:
        pairs.append(("the calls", [call["handler"] for call in expected["calls"]], [call.handler for call in calls]))
        pairs += [
            (f"the input {name} of {call.action}", value, call.inputs.get(name, ABSENT))
            for wanted, call in zip(expected["calls"], calls, strict=False)
            for name, value in wanted.get("inputs", {}).items()
            if wanted["handler"] == call.handler
        ]
    for subject, *values in pairs:
        wanted, found = ("none" if value is ABSENT else canonical.text(value) for value in values)
        if wanted != found:
            yield f"Expected {subject} to be {wanted}, and found {found}."
