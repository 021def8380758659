"""Gives Schemathesis what a schema cannot say, such as real SKUs and totals that add up, so that it gets past 4xx.

Only cases that are meant to be valid are touched. A file `fuzzing/NAME.py` beside this one adds a service's own:
`async def prepare(layer)` makes what it needs and returns more of the world, and `repairs(world)` returns its table.
"""

import json
import os
from decimal import Decimal
from pathlib import Path
from uuid import uuid4

import schemathesis

from andes.platform.http.card_numbers import holds_card_number
from andes.sandbox.simulators.stripe.bank import sign
from andes.shared import vocabulary
from tests.contract.fuzzing import SERVICES

WORLD = json.loads(os.environ["ANDES_FUZZING_WORLD"])


def printable(text):
    """No pattern can ask for NFC, nor rule out every invisible character."""
    return vocabulary.normalize(vocabulary.normalize("F" + "".join(filter(str.isprintable, text)))[:128])


def find_by_external_id(case):
    if "externalOrderId" in case.query:
        case.query["externalOrderId"] = printable(case.query["externalOrderId"])


def create_order(case):
    body = case.body
    case.headers["Idempotency-Key"] = str(uuid4())
    body.pop("channel", None)
    body.pop("holdId", None)
    if address := body["fulfillment"].get("address"):
        address |= {"latitude": 4.6, "longitude": -74.08}
    body["externalOrderId"] = printable(body["externalOrderId"])
    body["fulfillment"] |= {"storeId": "BOG-01"} | ({} if body["fulfillment"].get("address") else {"type": "PICKUP"})
    for holder in (body["customer"], body["fulfillment"].get("address") or {}, body["payment"]):
        texts = {name: text for name, text in holder.items() if name != "phone" and isinstance(text, str)}
        holder |= {name: "a@b" for name, text in texts.items() if holds_card_number(text)}
    body["lines"] = [{"sku": "A", "quantity": line["quantity"], "unitPrice": "100"} for line in body["lines"]]
    charges = [{"type": charge["type"], "amount": "1.5"} for charge in body.get("charges") or []]
    total = sum(line["quantity"] * 100 for line in body["lines"]) + Decimal("1.5") * len(charges)
    payment = {"mode": body["payment"]["mode"], "amount": str(total), "currency": "COP"}
    if payment["mode"] in ("CAPTURE", "AUTHORIZE"):
        payment["token"] = body["payment"].get("token") or "tok_visa"
    body |= {"charges": charges, "payment": payment, "prepaid": []}


def try_another_card(case):
    case.headers["Idempotency-Key"] = str(uuid4())
    case.path_parameters["orderId"], case.body = WORLD["declinedOrder"], {"token": "tok_visa"}


def receive_gateway_callback(case):
    case.body = {"object": "event", "type": case.body["type"], "data": {"object": {"id": "pi_1"}}}
    case.headers["Stripe-Signature"] = sign(json.dumps(case.body), WORLD["callbackSecret"])


def receive_named_gateway_callback(case):
    case.path_parameters["gateway"] = "stripe"
    case.body = {"object": "event", "type": "charge.dispute.created", "data": {"object": {"payment_intent": "pi_1"}}}
    case.headers["Stripe-Signature"] = sign(json.dumps(case.body), WORLD["callbackSecret"])


def set_few(case):
    # Each item goes through an adapter before the reply, so the largest lists would take most of the run.
    del case.body["items"][100:]


def set_prices(case):
    set_few(case)
    for item in case.body["items"]:
        item |= {"sku": printable(item["sku"]), "currency": "CLF"}
        # No schema can say that one time must be later than another.
        if item.get("validFrom"):
            item.pop("validTo", None)


def set_stock(case):
    set_few(case)
    for item in case.body["items"]:
        item["sku"] = printable(item["sku"])


def set_outage(case):
    # The other routes would rightly answer 503 afterwards.
    case.body["down"] = False


def read_a_real_sku(case):
    case.query |= {"sku": ["A", *map(printable, case.query["sku"][1:])], "channel": "web"}


def authenticate_customer(case):
    case.body["orderId"] = WORLD["challengedOrder"]


def refund_at_gateway(case):
    case.body |= {"orderId": WORLD["registeredOrder"], "amount": "0.01"}


def dispute_at_gateway(case):
    case.body["orderId"] = WORLD["disputedOrder"]


def create_subscription(case):
    case.body["url"] = WORLD["webhookUrl"]
    case.headers["Idempotency-Key"] = str(uuid4())


def rotate_secret(case):
    case.headers["Idempotency-Key"] = str(uuid4())
    use_a_real_id(case)


def use_a_real_id(case):
    """In place of an id that was made up, not of one that a link gave."""
    for name, value in case.path_parameters.items():
        if name in WORLD and len(value) != len(WORLD[name]):
            case.path_parameters[name] = WORLD[name]


def use_our_channel_and_store(case):
    case.query |= {name: value for name, value in {"channel": "web", "storeId": "BOG-01"}.items() if name in case.query}


def ship_one_unit(case):
    case.body |= {"storeId": "BOG-01"} if "storeId" in case.body else {}
    case.body |= {"orderId": WORLD["registeredOrder"], "lines": [{"sku": "A", "quantity": 1}]}
    if "stockLagSeconds" in case.body:
        # No schema can state the limit on a number's digits.
        case.body["stockLagSeconds"] = round(min(case.body["stockLagSeconds"], 1), 3)


def deliver_order(case):
    case.body["orderId"] = WORLD["registeredOrder"]


def unlock_order(case):
    case.body |= {"orderId": WORLD["registeredOrder"], "locked": False}


def receive_a_return(case):
    case.body |= {"orderId": WORLD["registeredOrder"], "type": "RETURN_RECEIVED"}


def report_one_unit(case):
    case.body |= {"eventId": str(uuid4()), "orderId": WORLD["reportedOrder"], "storeId": "BOG-01"}
    if case.body["type"] in ("LOST", "RETURNED_TO_SENDER"):
        # That could cancel the order, and leave nothing to report on.
        case.body["type"] = "DELIVERED"
    case.body["lines"] = [{"sku": "A", "quantity": 1}]
    case.body.pop("occurredAt", None)
    case.body |= {name: "P-1" for name in ("shipmentId", "carrier", "trackingNumber") if name in case.body}


def export_real_days(case):
    first, last = sorted((case.query["from"], case.query["to"]))
    case.query |= {"from": first, "to": last, "timeZone": "America/Bogota"}


def send_the_metrics_secret(case):
    case.headers["Authorization"] = f"Bearer {WORLD['metricsSecret']}"


REPAIRS = {
    "dispatchOrder": ship_one_unit,
    "cancelOmsLines": ship_one_unit,
    "deliverOrder": deliver_order,
    "lockOmsOrder": unlock_order,
    "simulateFulfillmentEvent": receive_a_return,
    "reportFulfillment": report_one_unit,
    "createSubscription": create_subscription,
    "rotateSecret": rotate_secret,
    **dict.fromkeys(("sendTestEvent", "recoverDeliveries", "getDelivery", "resendDelivery"), use_a_real_id),
    **dict.fromkeys(("listProducts", "listPriceChanges", "listStockChanges"), use_our_channel_and_store),
    "createOrder": create_order,
    "createPaymentAttempt": try_another_card,
    "listOrders": find_by_external_id,
    "receiveGatewayCallback": receive_gateway_callback,
    "receiveNamedGatewayCallback": receive_named_gateway_callback,
    "setPrices": set_prices,
    "setStock": set_stock,
    "setSegments": set_few,
    "setOutage": set_outage,
    "getPrices": read_a_real_sku,
    "getStock": read_a_real_sku,
    "authenticateCustomer": authenticate_customer,
    "refundAtGateway": refund_at_gateway,
    "disputeAtGateway": dispute_at_gateway,
    "exportLedger": export_real_days,
    "getMetrics": send_the_metrics_secret,
    **{operation: repair for service in SERVICES for operation, repair in service.repairs(WORLD).items()},
}


@schemathesis.auth()
class Tokens:
    """Staff's token where only staff may call, and otherwise a partner's."""

    def get(self, _case, _context):
        return WORLD

    def set(self, case, world, _context):
        definition = case.operation.definition.raw
        if definition["security"]:
            token = world["partnerToken" if definition["security"][0]["oauth"] else "staffToken"]
            case.headers["Authorization"] = f"Bearer {token}"


def operation_id(case):
    return case.operation.definition.raw["operationId"]


@schemathesis.hook
def before_call(_context, case, _options):
    if case.meta and case.meta.generation.mode.is_positive and operation_id(case) in REPAIRS:
        REPAIRS[operation_id(case)](case)


@schemathesis.hook
def after_call(_context, case, response):
    with Path(WORLD["statuses"]).open("a") as statuses:
        statuses.write(f"{operation_id(case)} {response.status_code}\n")
