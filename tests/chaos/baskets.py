"""What is on the shelves, and what each shopper means to do. The seed fixes both."""

from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from tests.support.orders import order_body

STORES = ("BOG-01", "MED-01", "CAL-01")
# Wompi takes only whole pesos, from 1,500.
PRICE, GIFT_CARD = Decimal("2000.00"), Decimal("500.00")
# A price that no product ever has.
FALSE_PRICE = Decimal("1999.00")
_PLENTIFUL, _REPRICED, _PLENTY = 21, 4, 1_000_000
# Each hundred baskets wants about 40 units of a new SKU that has 15, so something is always selling out.
BASKETS_PER_SCARCE_SKU, SCARCE_UNITS_IN_EACH_STORE = 100, 5
# The first store has these units more, which its till sells just before the SKU's first order.
SOLD_AT_THE_TILL = 2


class Way(NamedTuple):
    client: str
    mode: str
    method: str | None = None
    token: str | None = None
    # What else happens: the customer "pays", "fails" or "leaves" at the bank, or has a "second card" or a "gift card".
    twist: str = ""


def _cards(client, mode, share):
    tokens = {"tok_visa": 80, "tok_declined": 8, "tok_lost_reply": 6, "tok_late": 2}
    ways = {Way(client, mode, "CARD", token): weight for token, weight in tokens.items()}
    ways[Way(client, mode, "CARD", "tok_declined", "second card")] = 4
    return {way: share * weight / 100 for way, weight in ways.items()}


# By their shares, in percent. The client tienda sells through Wompi, which cannot authorise. The rest use Stripe.
WAYS = {
    **_cards("shop", "CAPTURE", 36),
    **_cards("flash", "CAPTURE", 8),
    **_cards("shop", "AUTHORIZE", 12),
    **_cards("tienda", "CAPTURE", 12),
    Way("shop", "CAPTURE", "CARD", "tok_3ds", "pays"): 2,
    Way("shop", "AUTHORIZE", "CARD", "tok_3ds", "fails"): 1,
    Way("flash", "CAPTURE", "CARD", "tok_3ds", "leaves"): 1,
    Way("shop", "CAPTURE", "CARD", "tok_visa", "gift card"): 2,
    Way("tienda", "CAPTURE", "CARD", "tok_declined", "gift card"): 1,
    **{Way("tienda", "CAPTURE", method, twist="pays"): 2 for method in ("TRANSFER", "WALLET", "CASH")},
    Way("tienda", "CAPTURE", "TRANSFER", twist="fails"): 1,
    **{Way(client, mode): 3 for client in ("shop", "tienda") for mode in ("EXTERNAL", "ON_DELIVERY")},
    Way("reseller", "EXTERNAL"): 6,
}
_DETAILS = {"TRANSFER": {"bankCode": "1007", "legalId": "1020304050"}, "WALLET": {"phoneNumber": "3991111111"}}
_HOLDS = {"": 90, "kept": 6, "changed": 2, "deleted": 2}
AFTERWARDS = {"": 83, "shipped": 6, "delivered": 3, "returned": 3, "cancelled": 3, "not collected": 2}


@dataclass
class Basket:
    name: str
    way: Way
    # By SKU, in the order of the lines.
    units: dict
    # None lets Andes choose.
    store: str | None = None
    # The SKUs whose price is not PRICE. The shopper looks up one that is None.
    prices: dict = field(default_factory=dict)
    hold: str = ""
    afterwards: str = ""
    loses_its_reply: bool = False
    clicks_twice: bool = False
    # All that any reply said of it, lost ones too.
    hold_id: str | None = None
    order_ids: set = field(default_factory=set)
    refusals: set = field(default_factory=set)
    request_ids: set = field(default_factory=set)

    @property
    def scarce_sku(self):
        return next((sku for sku in self.units if "SCARCE" in sku), None)

    @property
    def is_unpaid(self):
        way = self.way
        return way.twist in ("fails", "leaves") or (way.token == "tok_declined" and way.twist != "second card")

    @property
    def prepaid(self):
        return GIFT_CARD if self.way.twist == "gift card" else 0

    @property
    def amount(self):
        """What is paid in its mode."""
        return sum(map(self.worth, self.units)) - self.prepaid

    def worth(self, sku):
        return self.units[sku] * self.prices.get(sku, PRICE)

    def body(self):
        lines = ((sku, quantity, str(self.prices.get(sku, PRICE))) for sku, quantity in self.units.items())
        body, way = order_body(*lines, store=self.store, externalOrderId=self.name), self.way
        payment = {"mode": way.mode, "method": way.method, "token": way.token, "details": _DETAILS.get(way.method)}
        payment |= {"amount": str(self.amount), "currency": "COP", "onDecline": way.twist == "second card" and "WAIT"}
        pickup = self.afterwards == "not collected" and {"type": "PICKUP", "storeId": self.store}
        return _given(
            body
            | {"payment": _given(payment), "fulfillment": pickup or _given(body["fulfillment"]), "holdId": self.hold_id}
            | {"prepaid": self.prepaid and [{"method": "GIFT_CARD", "amount": str(self.prepaid)}]}
        )


def _given(fields):
    return {name: value for name, value in fields.items() if value}


class Shelves:
    def __init__(self, label, baskets):
        self._label = label
        self.repriced = [f"{label}-REPRICED-{number}" for number in range(_REPRICED)]
        self.scarce = [f"{label}-SCARCE-{number}" for number in range(baskets // BASKETS_PER_SCARCE_SKU + 1)]
        # Each of these is in one store only, so an order that names no store is often split.
        self.plentiful = {f"{label}-PLENTY-{number}": STORES[number % len(STORES)] for number in range(_PLENTIFUL)}
        # By SKU and store.
        self.stock = Counter(dict.fromkeys(self.plentiful.items(), _PLENTY))
        self.stock.update({(sku, store): _PLENTY for sku in self.repriced for store in STORES})
        self.stock.update({(sku, store): SCARCE_UNITS_IN_EACH_STORE for sku in self.scarce for store in STORES})
        self.stock.update({(sku, STORES[0]): SOLD_AT_THE_TILL for sku in self.scarce})

    def scarce_sku_for(self, basket_number):
        return self.scarce[basket_number // BASKETS_PER_SCARCE_SKU % len(self.scarce)]

    def basket(self, number, chance):
        way, hold, afterwards = (chance.choices(list(each), each.values())[0] for each in (WAYS, _HOLDS, AFTERWARDS))
        store = chance.choice(STORES) if afterwards == "not collected" or chance.random() < 0.5 else None
        skus = chance.sample([sku for sku, at in self.plentiful.items() if store in (None, at)], chance.randint(1, 3))
        prices = {skus[0]: FALSE_PRICE} if chance.random() < 0.01 and way.twist != "gift card" else {}
        if chance.random() < 0.1:
            skus.append(chance.choice(self.repriced))
            prices[skus[-1]] = None
        # Units that come free again would hide that too many had been sold.
        if chance.random() < 0.2 and afterwards not in ("cancelled", "not collected"):
            skus.append(self.scarce_sku_for(number))
        units = {sku: chance.randint(1, 3) for sku in skus}
        clicks = (chance.random() < share for share in (0.1, 0.05))
        return Basket(f"{self._label}-{number}", way, units, store, prices, hold, afterwards, *clicks)
