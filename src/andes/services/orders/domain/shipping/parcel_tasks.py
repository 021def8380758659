"""Opens and closes the tasks that ask staff to look into an order's parcels."""

from collections.abc import Collection
from datetime import datetime

from andes.services.orders.domain.model import Order
from andes.services.orders.domain.shipping.records import FailureReport, ParcelTask, TaskKind
from andes.shared.frozen import replace

# The type of the report with which staff close an order's tasks.
TASKS_CLOSED = "TASKS_CLOSED"
# These ask what became of the goods, so staff answer them by ending the order.
QUESTIONS = (TaskKind.WHICH_PARCEL, TaskKind.UNKNOWN_PARCEL, TaskKind.CANCELLED_AFTER_SHIPPING, TaskKind.NOT_COLLECTED)


def opened(order: Order, kind: TaskKind, subject: str, now: datetime, report: FailureReport | None = None) -> Order:
    if any((task.kind, task.subject) == (kind, subject) for task in order.parcel_tasks):
        return order
    return replace(order, parcel_tasks=(*order.parcel_tasks, ParcelTask(kind, subject, now, report)))


def closed(order: Order, tasks: Collection[ParcelTask], now: datetime) -> Order:
    return replace(
        order, parcel_tasks=tuple(replace(x, closed_at=now) if x in tasks else x for x in order.parcel_tasks)
    )


def open_of(order: Order, *kinds: TaskKind) -> list[ParcelTask]:
    return [task for task in order.open_tasks() if task.kind in kinds]
