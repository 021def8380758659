from typing import Literal

ListRequestsStatus = Literal["ABANDONED", "COMPLETED", "RUNNING", "STUCK", "WAITING"]

LIST_REQUESTS_STATUS_VALUES: set[ListRequestsStatus] = {
    "ABANDONED",
    "COMPLETED",
    "RUNNING",
    "STUCK",
    "WAITING",
}


def check_list_requests_status(value: str) -> ListRequestsStatus:
    if value in LIST_REQUESTS_STATUS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {LIST_REQUESTS_STATUS_VALUES!r}"
    )
