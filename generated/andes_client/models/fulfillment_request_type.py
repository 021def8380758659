from typing import Literal

FulfillmentRequestType = Literal["DELIVERY", "PICKUP"]

FULFILLMENT_REQUEST_TYPE_VALUES: set[FulfillmentRequestType] = {
    "DELIVERY",
    "PICKUP",
}


def check_fulfillment_request_type(value: str) -> FulfillmentRequestType:
    if value in FULFILLMENT_REQUEST_TYPE_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {FULFILLMENT_REQUEST_TYPE_VALUES!r}"
    )
