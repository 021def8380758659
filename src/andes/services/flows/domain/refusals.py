"""Why a request was refused, in words that its partner can show to the customer."""

from andes.services.flows.domain.request import Request
from andes.shared.translation import N_
from andes_contracts.enums import RequestStatus
from andes_contracts.models import RequestRefusal

REFUSED_STATE = "refused"
DECLINED = "DECLINED"
MESSAGES = {
    DECLINED: N_("The retailer has declined this request."),
    "ORDER_NOT_FOUND": N_("The order could not be found."),
    "NO_SUCH_LINE": N_("The order does not have these items."),
    "MORE_THAN_WAS_ORDERED": N_("The order does not have that many of these items."),
    "NOT_DISPATCHED": N_("These items have not been shipped."),
    "NOT_DELIVERED": N_("These items have not been delivered."),
    "ALREADY_RETURNED": N_("These items have already been returned."),
    "RETURN_WINDOW_CLOSED": N_("The time for returning these items has passed."),
    "NOTHING_TO_REFUND": N_("There is nothing left to refund for these items."),
    "INVALID_AMOUNT": N_("This amount cannot be refunded in the order's currency."),
    "MORE_THAN_WAS_PAID": N_("This is more than is left of what was paid for the order."),
    "MORE_UNITS_THAN_WERE_PAID": N_("These items were not paid for, or have already been refunded."),
    "OVER_LIMIT": N_("This refund needs the retailer's approval."),
    "ALREADY_SHIPPED": N_("It is too late for this change, because the items have been shipped."),
    "ALREADY_CANCELLED": N_("These items have already been cancelled."),
    "OMS_REFUSED": N_("The warehouse can no longer change this order."),
    "OMS_CANNOT_CANCEL_LINES": N_("Only the whole order can be cancelled."),
    "OMS_CANNOT_CHANGE_ADDRESS": N_("The address cannot be changed once the order has been placed."),
    "NOT_A_DELIVERY": N_("This order is for pickup, so it has no delivery address."),
    "CUSTOMER_DATA_LOST": N_("The address of this order can no longer be changed."),
    "INVALID_ADDRESS": N_("This address is not valid."),
    "INCOMPLETE_ADDRESS": N_("The address needs a street, a city and a country, and none of them can be blank."),
    "UNKNOWN_COUNTRY": N_("The address's country is not an ISO 3166-1 code, such as CO."),
}


def refusal_of(request: Request, *, may_see_data: bool) -> RequestRefusal | None:
    """Why the request was refused, if it was. A flow keeps the code in its data's `refusal`, and the text in `note`."""
    if request.status is not RequestStatus.COMPLETED or request.state != REFUSED_STATE or request.data is None:
        return None
    code, note = request.data.get("refusal"), request.data.get("note")
    if not (code and isinstance(code, str) and (may_see_data or code in MESSAGES)):
        code = DECLINED
    # If a handler refused, any note is from an agent who had approved, so it is not the reason.
    if may_see_data and isinstance(note, str) and note.strip() and (code == DECLINED or code not in MESSAGES):
        return RequestRefusal(code=code, message=note)
    return RequestRefusal(code=code, message=MESSAGES.get(code, MESSAGES[DECLINED]))
