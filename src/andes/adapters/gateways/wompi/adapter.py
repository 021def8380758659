"""Declares the Wompi gateway and its capabilities."""

from decimal import Decimal

from andes.adapters.gateways import Capabilities, Detail, GatewayAdapter, Method, MethodSupport, Refunds
from andes.adapters.gateways.wompi.client import WompiSettings
from andes.adapters.gateways.wompi.gateway import WompiGateway

_MINIMUM = Decimal(1500)
_PHONE = ("3[0-9]{9}", "a Colombian mobile number of 10 digits, without +57")
_ACCEPTANCE = Detail(r"[\w.-]{1,2000}", "an acceptance token from Wompi")

_CARD = {"installments": Detail("[1-9]|[12][0-9]|3[0-6]", "a number from 1 to 36", required=False)}
_PSE = {
    "bankCode": Detail("[0-9]{1,6}", "the bank's code in PSE"),
    "legalId": Detail("[0-9A-Za-z-]{1,20}", "up to 20 letters, digits or hyphens"),
    "legalIdType": Detail("CC|CE|NIT|PP|TI", "CC, CE, NIT, PP or TI", required=False),
    "personType": Detail("PERSON|COMPANY", "PERSON or COMPANY", required=False),
    "fullName": Detail(".{1,100}", "up to 100 characters", required=False),
    "phoneNumber": Detail(*_PHONE, required=False),
}

ADAPTER = GatewayAdapter(
    WompiSettings,
    Capabilities(
        {
            Method.CARD: MethodSupport(Refunds.WHOLE, needs_token=True, minimum=_MINIMUM, decimals=0, details=_CARD),
            Method.TRANSFER: MethodSupport(Refunds.NONE, minimum=_MINIMUM, details=_PSE),
            Method.WALLET: MethodSupport(Refunds.NONE, minimum=_MINIMUM, details={"phoneNumber": Detail(*_PHONE)}),
            Method.CASH: MethodSupport(Refunds.NONE, minimum=_MINIMUM),
        },
        currencies=["COP"],
        needs_email=True,
        terms={"acceptanceToken": _ACCEPTANCE, "personalDataToken": _ACCEPTANCE},
        keeps_refund_ids=False,
    ),
    WompiGateway,
)
