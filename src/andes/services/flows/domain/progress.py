"""How a request moves, waits, gets stuck and ends. The runner stores and sends what these functions decide."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from andes.services.flows.domain.request import Actor, Failure, HistoryEntry, Request, Run
from andes.services.flows.language import engine
from andes.services.flows.language.engine import Action, Data, Flow, FlowError, Move, Refusal, Transition
from andes.shared.problems import Problem
from andes_contracts.enums import RequestHistoryKind as Kind
from andes_contracts.enums import RequestStatus as Status
from andes_contracts.problems import Code

# A command that has no answer within this time counts as one failed attempt.
ANSWER_TIMEOUT = timedelta(seconds=30)
NO_ANSWER = "NO_ANSWER"


class Pending(NamedTuple):
    """The other side has received the command, and is still working on it."""

    ask_after: timedelta


class Failed(NamedTuple):
    code: str
    # Whether it certainly had no effect, and would fail again if it were simply repeated.
    is_final: bool = False
    reason: str | None = None


Outcome = Data | Refusal | Pending | Failed


def start(request: Request, flow: Flow, actor: Actor, now: datetime) -> Request:
    return _with_history(_enter_state(request, flow, now), Kind.STARTED, now, actor)


def require_waiting(request: Request) -> None:
    if request.status is not Status.WAITING:
        raise Problem(Code.INVALID_STATE)


def fire(request: Request, transition: Transition, payload: Data, actor: Actor | None) -> Request:
    """Starts a transition, which stops the state's timer. A timer and an event from Andes have no actor."""
    run = Run(transition.id, payload, actor)
    return replace(request, status=Status.RUNNING, run=run, task_roles=None, timer_due_at=None, automatic_moves=0)


def fire_timer_if_due(request: Request, flow: Flow, now: datetime) -> Request:
    timer = flow.states[request.state].timer
    if timer is None or request.timer_due_at is None or request.timer_due_at > now:
        return request
    return fire(request, timer, {}, None)


def next_step(request: Request, flow: Flow) -> engine.Call | Move:
    """Returns the action that is due, or the move that ends the transition. Raises FlowError."""
    run = _run(request)
    assert request.data is not None
    if request.automatic_moves >= engine.MAX_AUTOMATIC_STEPS:
        raise FlowError("TOO_MANY_STEPS", "The flow keeps going round.")
    outcomes = run.outputs | {action: Refusal(code) for action, code in run.refusals.items()}
    return flow.advance(flow.transitions[run.transition], request.data, run.payload, outcomes)


def move(request: Request, flow: Flow, step: Move, now: datetime) -> Request:
    run = _run(request)
    counted = replace(request, moves=request.moves + 1, automatic_moves=request.automatic_moves + 1)
    return _with_history(
        _enter_state(replace(counted, state=step.state, data=step.data), flow, now),
        *(Kind.MOVED, now, run.actor),
        from_state=request.state,
        transition=run.transition,
        event=flow.transitions[run.transition].event,
        failure_code=run.refusals.get(step.refused or ""),
    )


def mark_command_sent(request: Request, now: datetime) -> Request:
    return replace(request, run=replace(_run(request), asked=True, due_at=now + ANSWER_TIMEOUT))


def on_outcome(request: Request, action: Action, outcome: Outcome, now: datetime) -> Request:
    run = _run(request)
    fresh = replace(run, round=0, failures=0, polls=0, due_at=None, asked=False)
    match outcome:
        case Pending(wait):
            return replace(request, run=replace(run, failures=0, polls=run.polls + 1, due_at=now + wait, asked=False))
        case Refusal(code) if action.on_refusal:
            return replace(request, run=replace(fresh, refusals={action.id: code}))
        case Refusal(code) | Failed(code, True):
            reason = outcome.reason if isinstance(outcome, Failed) else None
            return mark_stuck(replace(request, run=replace(run, round=run.round + 1)), code, now, action, reason)
        case Failed(code):
            if (pause := action.retry.wait_after(run.failures + 1)) is None:
                return mark_stuck(request, code, now, action)
            failed = replace(run, failures=run.failures + 1, last_failure=code, due_at=now + pause, asked=False)
            return replace(request, run=failed)
        case _:
            try:
                outputs = run.outputs | {action.id: action.checked_output(outcome)}
            except FlowError as error:
                return on_outcome(request, action, Failed(error.code), now)
            return replace(request, run=replace(fresh, outputs=outputs))


def mark_stuck(
    request: Request, code: str, now: datetime, action: Action | None = None, reason: str | None = None
) -> Request:
    run = _run(request)
    failure = Failure(code, run.transition, action.id if action else None, run.failures + 1, reason)
    stuck = replace(request, status=Status.STUCK, failure=failure)
    return _with_history(stuck, Kind.STUCK, now, None, transition=run.transition, failure_code=code)


def resume(request: Request, actor: Actor | None, now: datetime) -> Request:
    if request.status is not Status.STUCK:
        raise Problem(Code.INVALID_STATE)
    running = replace(request, status=Status.RUNNING, failure=None, automatic_moves=0)
    run = replace(_run(running), failures=0, polls=0, due_at=None, asked=False)
    return _with_history(replace(running, run=run), Kind.RESUMED, now, actor)


def abandon(request: Request, actor: Actor, now: datetime) -> Request:
    if request.status not in (Status.STUCK, Status.WAITING):
        raise Problem(Code.INVALID_STATE)
    ended = replace(request, status=Status.ABANDONED, run=None, failure=None, task_roles=None, timer_due_at=None)
    return _with_history(ended, Kind.ABANDONED, now, actor)


def erase(request: Request) -> Request:
    if not request.has_ended:
        raise Problem(Code.INVALID_STATE)
    return replace(request, data=None)


def _enter_state(request: Request, flow: Flow, now: datetime) -> Request:
    state = flow.states[request.state]
    if automatic := state.automatic:
        return replace(request, run=Run(automatic.id))
    roles = sorted({role for task in state.tasks for role in task.roles})
    status = Status.COMPLETED if state.is_terminal else Status.WAITING
    due_at = now + state.timer.after if state.timer and state.timer.after else None
    return replace(request, status=status, run=None, task_roles=roles or None, timer_due_at=due_at)


def _with_history(request: Request, kind: Kind, now: datetime, actor: Actor | None, **details: str | None) -> Request:
    subject, role = actor or (None, None)
    entry = HistoryEntry(request.sequence + 1, now, kind, request.state, actor=subject, role=role, **details)
    return replace(
        request,
        sequence=entry.sequence,
        updated_at=now,
        unsaved_history=(*request.unsaved_history, (entry, request.status)),
    )


def _run(request: Request) -> Run:
    assert request.run is not None
    return request.run
