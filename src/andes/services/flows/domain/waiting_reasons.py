"""Says why a running request has not moved on."""

from contextlib import suppress

from andes.services.flows.domain import progress
from andes.services.flows.domain.request import Request
from andes.services.flows.language.engine import Call, Flow, FlowError
from andes.shared.phrases import Phrase, joined, phrase, plural_phrase
from andes_contracts.enums import RequestStatus

# By handler: what its action waits for.
_WAITS = {
    "LOOKUP_ORDER": phrase("It waits for the details of its order."),
    "REFUND_PAYMENT": phrase("It waits for the gateway to make the refund."),
    "CANCEL_ORDER": phrase("It waits for the OMS to stop the goods, and then for the gateway to give the money back."),
    "CHANGE_ADDRESS": phrase("It waits for the OMS to take the new address."),
    "CALL_INTEGRATION": phrase("It waits for a provider to answer."),
}


def of_request(request: Request, flow: Flow) -> Phrase | None:
    """What the request's current action waits for, or None if no action is under way."""
    if request.status is not RequestStatus.RUNNING or (run := request.run) is None:
        return None
    with suppress(FlowError):
        if isinstance(step := progress.next_step(request, flow), Call):
            wait = _WAITS.get(step.action.handler.key)
            return joined([wait, _failures(run.failures, run.last_failure)]) if run.failures else wait
    return None


def _failures(count: int, code: str | None) -> Phrase:
    cause: Phrase | str = code or phrase("no answer")
    if code == progress.NO_ANSWER:
        cause = phrase("no answer")
    elif code and code.startswith("HTTP_"):
        cause = phrase("it answered {status}", status=code.removeprefix("HTTP_"))
    return plural_phrase(
        "{count} attempt has failed ({cause}), and it tries again by itself.",
        "{count} attempts have failed ({cause}), and it tries again by itself.",
        count,
        cause=cause,
    )
