from decimal import Decimal

import pytest

from andes.services.orders.domain import price_check, validation
from andes.services.pricebook.domain.prices import Version
from andes.shared.channels import ChannelPolicy
from andes.shared.problems import Problem
from andes_contracts.models import OrderRequest
from tests.support.orders import NOW, order_body

VERSIONS = {"A": [Version("v1", 0, Decimal(100), "COP", False, NOW, 0, NOW, None)]}


def read(body):
    return validation.read_purchase(OrderRequest.model_validate(body), "web")


def faults(action, *arguments):
    with pytest.raises(Problem) as refusal:
        action(*arguments)
    return {(field.field, field.code) for field in refusal.value.fields}


def test_every_fault_across_fields_is_named_at_once():
    body = order_body(("A", 1, "1.005"), ("A", 1), ("A", 1), charges=[{"type": "SHIPPING", "amount": "1", "tax": "2"}])
    body["lines"][1] |= {"lineId": "x", "discount": "100.01"}
    body["lines"][2] |= {"lineId": "x"}
    body["payment"]["amount"] = "1"
    del body["fulfillment"]["address"], body["payment"]["token"]
    assert faults(read, body) == {
        ("fulfillment.address", "REQUIRED"),
        ("payment.token", "REQUIRED"),
        ("payment.amount", "TOTAL_MISMATCH"),
        ("lines[0].unitPrice", "TOO_MANY_DECIMALS"),
        ("lines[1].discount", "MORE_THAN_THE_PRICE"),
        ("lines[2].lineId", "REPEATED"),
        ("charges[0].tax", "MORE_THAN_THE_PRICE"),
    }


def test_a_currency_without_decimals_takes_none():
    assert read(order_body(("A", 1, "100"), currency="JPY")).total == 100
    assert ("lines[0].unitPrice", "TOO_MANY_DECIMALS") in faults(read, order_body(("A", 1, "100.5"), currency="JPY"))


def test_made_up_line_ids_never_clash_with_given_ones():
    body = order_body(("A", 1), ("A", 1), ("A", 1))
    body["lines"][1]["lineId"], body["lines"][2]["lineId"] = "1", "4"
    assert [line.id for line in read(body).lines] == ["5", "1", "4"]


def test_a_discount_is_taken_only_up_to_the_channels_share():
    body = order_body(("A", 2))
    body["lines"][0]["discount"], body["payment"]["amount"] = "20", "180"
    priced = price_check.check_prices(read(body), VERSIONS, ChannelPolicy(max_discount_percent=10), NOW)
    assert priced.line_total(priced.lines[0]) == 180
    for policy in (ChannelPolicy(), ChannelPolicy(max_discount_percent="9.99")):
        assert faults(price_check.check_prices, read(body), VERSIONS, policy, NOW) == {
            ("lines[0].discount", "DISCOUNT_NOT_ALLOWED")
        }
