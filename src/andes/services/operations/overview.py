"""Gathers the overview: what needs attention, orders' outcomes, feeds and backlogs."""

import asyncio
from datetime import datetime, timedelta

from andes.services.operations.attention import attention_list, gather_concerns
from andes.services.operations.fan_out import FanOut
from andes.services.operations.inspector import Inspector
from andes.shared.attention import STUCK_AFTER
from andes_contracts import models
from andes_contracts.enums import AttentionKind
from andes_contracts.rpc.andes.inspection import v1

_SPANS = 60
# A message that has waited less than this is still in flight, and is not shown as a backlog.
_BACKLOG_AFTER = timedelta(seconds=5)


async def overview(inspector: Inspector, now: datetime, hours: int, stale_after: timedelta) -> models.Overview:
    # A process's queues cannot be read while any one of its databases is down. `fan_out` learns which one that is.
    fan_out, by_process, queues = FanOut(), FanOut(), inspector.queues.items()
    concerns, counted, statuses, backlogs = await asyncio.gather(
        gather_concerns(inspector, fan_out),
        fan_out.ask("orders", inspector.orders.count_outcomes(v1.CountOutcomesRequest(_SPANS, hours, STUCK_AFTER))),
        by_process.ask_all({names: stub.get_queue_status(v1.GetQueueStatusRequest()) for names, stub in queues}),
        by_process.collect(
            {names: stub.list_backlogs(v1.ListBacklogsRequest(_BACKLOG_AFTER)) for names, stub in queues}
        ),
    )
    if not fan_out.unavailable:
        fan_out.note_silent(by_process.unavailable)
    counted = counted or v1.CountOutcomesResponse()
    attention = attention_list(concerns, fan_out.unavailable)
    counts, if_none = {item.kind: item.count for item in attention}, None if "inventory" in fan_out.unavailable else 0
    return models.Overview(
        at=now,
        attention=attention,
        outcomes=[models.OutcomeCount.model_validate(count, from_attributes=True) for count in counted.outcomes],
        stuck_orders=counted.stuck,
        late_orders=counted.late_to_ship,
        short_orders=counts.get(AttentionKind.SHORT_ORDERS, if_none),
        unshown_sales=counts.get(AttentionKind.UNSHOWN_SALES, if_none),
        feeds=[
            models.FeedFreshness(service=f.service, feed=f.feed, as_of=f.as_of, stale=now - f.as_of > stale_after)
            for process in statuses
            for f in process.feeds
            if f.as_of
        ],
        breakers=[models.Breaker.model_validate(b, from_attributes=True) for p in statuses for b in p.breakers],
        backlogs=[
            models.Backlog(service=b.service, queue=b.queue, waiting=b.waiting, since=now - (b.age or timedelta(0)))
            for b in backlogs
        ],
        dead_letters=counts.get(AttentionKind.DEAD_LETTERS, 0),
        unavailable=fan_out.unavailable,
    )


async def dead_letters(inspector: Inspector, limit: int) -> models.DeadLetterList:
    fan_out, queues = FanOut(), inspector.queues.items()
    request = v1.ListDeadLettersRequest(limit, with_phrases=True)
    letters, statuses = await asyncio.gather(
        fan_out.collect({names: stub.list_dead_letters(request) for names, stub in queues}),
        fan_out.ask_all({names: stub.get_queue_status(v1.GetQueueStatusRequest()) for names, stub in queues}),
    )
    items = [
        models.DeadLetter.model_validate(vars(letter) | {"number": letter.id}, from_attributes=True)
        for letter in letters
    ]
    return models.DeadLetterList(
        items=sorted(items, key=lambda letter: letter.created_at)[:limit],
        total=max(len(items), sum(process.dead_letters for process in statuses)),
        unavailable=fan_out.unavailable,
    )
