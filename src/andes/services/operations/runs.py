"""Chooses what a run of the check or of reconciliation reads, and records where it has got to.

A run reads what has changed since the last complete run began, and one slice of a rolling pass through the past. When
in any doubt about what earlier runs have covered, it reads everything.
"""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from grpclib import GRPCError, Status

from andes.platform.rpc.client import calling
from andes.services.operations.domain.scope import Scope, Watched, id_at, time_of
from andes.services.operations.inspector import Inspector
from andes.shared.errors import Unavailable
from andes_contracts.rpc.andes.inspection import v1
from andes_contracts.rpc.andes.operations import v1 as acts
from andes_contracts.rpc.andes.views.v1 import Coverage

# Each run reaches this far back into the one before. A change commits a while after its time was taken, and the clocks
# of replicas and gateways differ.
OVERLAP = timedelta(hours=1)
# The rolling pass reads this many older orders for each new one, so that it outpaces the history's growth.
_OLDER_FOR_EACH_NEW = 2

# Asks the gateways, or the OMS, whether they can list a part of what they hold.
AskSupport = Callable[[v1.GetSupportRequest], Awaitable[v1.ListingSupport]]


@dataclass(frozen=True)
class ReportRun:
    name: str
    # What to save once the run is complete. None if it could not be learnt where the runs have got to.
    checkpoint: acts.Checkpoint | None = None
    # Both are None if the run reads everything.
    scope: Scope | None = None
    coverage: Coverage | None = None


async def plan(inspector: Inspector, name: str, ask_support: AskSupport, *, full: bool) -> ReportRun:
    with _unless_unanswered():
        return await _plan(inspector, name, ask_support, full)
    return ReportRun(name)


async def finish(inspector: Inspector, run: ReportRun, watched: Watched, *, is_complete: bool = True) -> None:
    """If this fails, or the run is incomplete, the next run begins where this one did."""
    checkpoint = run.checkpoint if run.checkpoint is not None and is_complete else acts.Checkpoint()
    checkpoint.watched = [acts.WatchedOrder(order_id, charges) for order_id, charges in watched.items()]
    with _unless_unanswered():
        await inspector.reconciliations.save_checkpoint(acts.SaveCheckpointRequest(run.name, checkpoint))


async def _plan(inspector: Inspector, name: str, ask_support: AskSupport, full: bool) -> ReportRun:
    stored = await inspector.reconciliations.get_checkpoint(acts.GetCheckpointRequest(name))
    last = stored.checkpoint or acts.Checkpoint()
    since = (last.began_at - OVERLAP).replace(microsecond=0) if last.began_at and not full else None
    survey = await inspector.orders.survey_orders(v1.SurveyOrdersRequest(since))
    following = acts.Checkpoint(
        version=last.version,
        began_at=survey.now,
        all_read_since=survey.now,
        newest_order_id=survey.newest_order_id,
        newest_was_reserved=await _is_reserved(inspector, survey.newest_order_id),
    )
    everything = ReportRun(name, following)
    # If the last run seems to lie in the future, a clock was wrong, and the times of changes cannot be trusted.
    if since is None or survey.busy_since is None or survey.now is None or since > survey.now:
        return everything

    recent = survey.busy_since.replace(microsecond=0)
    end = min(last.pass_position or recent, recent)
    size = max(stored.rolling_pass_orders, _OLDER_FOR_EACH_NEW * survey.placed)
    start = time_of((await inspector.orders.find_older_order(v1.FindOlderOrderRequest(id_at(end), size))).order_id)
    if start is None and end == recent:
        return everything
    if await _was_restored(inspector, last) or not (await ask_support(v1.GetSupportRequest())).can_select:
        return everything

    pass_began_at = last.pass_began_at or survey.now
    if start is None:
        following.all_read_since = pass_began_at
    else:
        following.all_read_since = last.all_read_since
        following.pass_began_at, following.pass_position = pass_began_at, start
    watched = {each.order_id: each.charges for each in last.watched}
    scope = Scope([v1.Period(start, end), v1.Period(recent, None)], since, watched)
    return ReportRun(name, following, scope, Coverage(since, recent, start, end, following.all_read_since))


async def _was_restored(inspector: Inspector, last: acts.Checkpoint) -> bool:
    """Whether a restore has lost the last run's newest order or its reservation. No order's time would show that."""
    if not last.newest_order_id:
        return False
    found = (await inspector.orders.name_orders(v1.NameOrdersRequest([last.newest_order_id]))).names
    if found is None or not found.items:
        return True
    return last.newest_was_reserved and not await _is_reserved(inspector, last.newest_order_id)


async def _is_reserved(inspector: Inspector, order_id: str) -> bool:
    return bool((await inspector.inventory.get_reservation_state(v1.TimelineRequest(order_id))).status)


@contextmanager
def _unless_unanswered() -> Iterator[None]:
    """Abandons the block if a service is down, or is still of a release that lacks one of these calls."""
    try:
        with suppress(Unavailable), calling("the layer"):
            yield
    except GRPCError as error:
        if error.status is not Status.UNIMPLEMENTED:
            raise
