"""What a gateway declares that it can do, and what a customer pays with. Orders and payments both need these."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from decimal import Decimal
from enum import StrEnum

from andes.shared.problems import FieldProblem
from andes_contracts.problems import FieldCode

DEFAULT_GATEWAY = "stripe"


class Method(StrEnum):
    CARD = "CARD"
    TRANSFER = "TRANSFER"
    WALLET = "WALLET"
    CASH = "CASH"


class Refunds(StrEnum):
    """Which refunds of a payment the gateway can make. Any other is money owed, which staff pay by hand."""

    NONE = "NONE"
    WHOLE = "WHOLE"
    PARTIAL = "PARTIAL"


@dataclass(frozen=True)
class Detail:
    """One key of `payment.details`."""

    # A regular expression that the whole value must match, and the same in words, for the error.
    pattern: str
    expected: str
    required: bool = True


@dataclass(frozen=True)
class MethodSupport:
    refunds: Refunds
    needs_token: bool = False
    can_authorize: bool = False
    # The smallest amount, and the most decimals if that is fewer than the currency has.
    minimum: Decimal = Decimal(0)
    decimals: int | None = None
    details: Mapping[str, Detail] = field(default_factory=dict)


@dataclass(frozen=True, repr=False)
class Instrument:
    """What the customer pays with. Orders seals it, and only payments can open it."""

    token: str | None = None
    details: Mapping[str, str] = field(default_factory=dict)
    # Only for a gateway that `needs_email`.
    email: str | None = None

    def __repr__(self) -> str:
        return "Instrument(<secret>)"

    def to_bytes(self) -> bytes:
        """Encodes a lone token as it is. Anything more is JSON after a line break, which no token can contain."""
        if self.token and not self.details and not self.email:
            return self.token.encode()
        return b"\n" + json.dumps(asdict(self), sort_keys=True).encode()

    @classmethod
    def from_bytes(cls, opened: bytes) -> "Instrument":
        return cls(**json.loads(opened)) if opened.startswith(b"\n") else cls(opened.decode())


@dataclass(frozen=True)
class Capabilities:
    methods: Mapping[Method, MethodSupport]
    # None for every currency.
    currencies: Collection[str] | None = None
    needs_email: bool = False
    # The keys of `payment.details` that prove that the customer accepted the gateway's terms. A channel that
    # `shows_gateway_terms` may leave them out, and the adapter then gets the proof itself.
    terms: Mapping[str, Detail] = field(default_factory=dict)
    # Whether a listed refund carries the id that we gave it. If not, Andes knows its own refunds by their amounts.
    keeps_refund_ids: bool = True

    def problems(
        self,
        method: str,
        amount: Decimal,
        currency: str,
        instrument: Instrument,
        *,
        authorize_only: bool,
        shows_terms: bool,
        at: str,
    ) -> Iterator[FieldProblem]:
        """Why the gateway could not take this payment. `at` begins each field's name, as in `payment.`."""
        if self.currencies is not None and currency not in self.currencies:
            yield _not_an_option(f"{at}currency", self.currencies)
        if self.needs_email and not instrument.email:
            yield FieldProblem("customer.email", FieldCode.REQUIRED)
        if method not in self.methods:
            yield _not_an_option(f"{at}method", self.methods)
            return
        support = self.methods[Method(method)]
        if authorize_only and not support.can_authorize:
            yield FieldProblem(f"{at}mode", FieldCode.NOT_AT_THIS_GATEWAY)
        if support.needs_token and instrument.token is None:
            yield FieldProblem(f"{at}token", FieldCode.REQUIRED)
        if amount < support.minimum:
            yield FieldProblem(f"{at}amount", FieldCode.BELOW_GATEWAY_MINIMUM, {"limit": f"{support.minimum:f}"})
        elif support.decimals is not None and amount != round(amount, support.decimals):
            yield FieldProblem(f"{at}amount", FieldCode.TOO_PRECISE_FOR_GATEWAY, {"limit": support.decimals})
        terms = {name: replace(each, required=each.required and not shows_terms) for name, each in self.terms.items()}
        yield from _detail_problems({**support.details, **terms}, instrument.details, f"{at}details")


def _detail_problems(wanted: Mapping[str, Detail], given: Mapping[str, str], at: str) -> Iterator[FieldProblem]:
    if unknown := sorted(given.keys() - wanted.keys()):
        code = FieldCode.UNKNOWN_DETAIL if wanted else FieldCode.NOT_AT_THIS_GATEWAY
        yield from (FieldProblem(f"{at}.{name}", code, {"expected": ", ".join(wanted)}) for name in unknown)
    for name, detail in wanted.items():
        if name not in given:
            if detail.required:
                yield FieldProblem(f"{at}.{name}", FieldCode.REQUIRED)
        elif not re.fullmatch(detail.pattern, given[name]):
            yield FieldProblem(f"{at}.{name}", FieldCode.WRONG_DETAIL, {"expected": detail.expected})


def _not_an_option(name: str, options: Collection[str]) -> FieldProblem:
    return FieldProblem(name, FieldCode.NOT_AN_OPTION, {"expected": ", ".join(sorted(options))})
