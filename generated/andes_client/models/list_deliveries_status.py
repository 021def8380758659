from typing import Literal

ListDeliveriesStatus = Literal["FAILED", "PENDING", "SUCCEEDED"]

LIST_DELIVERIES_STATUS_VALUES: set[ListDeliveriesStatus] = {
    "FAILED",
    "PENDING",
    "SUCCEEDED",
}


def check_list_deliveries_status(value: str) -> ListDeliveriesStatus:
    if value in LIST_DELIVERIES_STATUS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {LIST_DELIVERIES_STATUS_VALUES!r}"
    )
