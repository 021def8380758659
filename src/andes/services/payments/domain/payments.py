"""An order's payment, which is a list of attempts. At most one of them pays the order."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from andes.shared.frozen import replace
from andes.shared.payment_gateway import AttemptId, Charge, State
from andes.shared.payment_methods import DEFAULT_GATEWAY, Method

OPEN_STATES = (State.NEW, State.PROCESSING, State.ACTION_REQUIRED)


class Role(StrEnum):
    """What becomes of the money that an attempt has taken or holds."""

    PAYS = "PAYS"
    # Another attempt had paid the order first, so this one's money goes back.
    SURPLUS = "SURPLUS"


@dataclass(frozen=True)
class Attempt:
    order_id: str
    number: int
    created_at: datetime
    state: State = State.NEW
    role: Role | None = None

    # What was asked for. The amount is None if a void came before the charge.
    gateway: str = DEFAULT_GATEWAY
    method: Method = Method.CARD
    authorize_only: bool = False
    external_order_id: str | None = None
    partner_id: str | None = None
    amount: Decimal | None = None
    currency: str | None = None
    sealed_token: bytes | None = None
    void_wanted: bool = False
    release_wanted: bool = False
    amount_to_capture: Decimal | None = None

    # Part of the idempotency keys. It is raised when the gateway has cached a failure under the current ones.
    key_round: int = 0
    # When we last began to submit the attempt, if the gateway gave no reference to look it up by.
    submitted_at: datetime | None = None
    # The gateway could not void the attempt, so the order was told not to wait. The customer may still pay it.
    given_up: bool = False

    # What the gateway said.
    reference: str | None = None
    detail: str | None = None
    voucher_reference: str | None = None
    voucher_agreement: str | None = None
    capture_before: datetime | None = None
    capture_failure: str | None = None
    captured: Decimal | None = None
    captured_at: datetime | None = None

    @property
    def id(self) -> AttemptId:
        return AttemptId(self.order_id, self.number)

    @property
    def is_open(self) -> bool:
        return self.state in OPEN_STATES

    @property
    def awaits_capture(self) -> bool:
        return self.state is State.AUTHORIZED and self.amount_to_capture is not None and not self.capture_failure

    @property
    def charge(self) -> Charge:
        assert self.amount is not None
        assert self.currency is not None
        ids = (self.external_order_id or "", self.partner_id or "")
        return Charge(self.id, self.amount, self.currency, self.method, self.authorize_only, *ids)

    def idempotency_key(self, action: str) -> str:
        return f"{self.id}:{action}:{self.key_round}"


@dataclass(frozen=True)
class Payment:
    # In the order of their numbers. There is at least one.
    attempts: tuple[Attempt, ...]

    @property
    def order_id(self) -> str:
        return self.latest.order_id

    @property
    def latest(self) -> Attempt:
        return self.attempts[-1]

    @property
    def payer(self) -> Attempt | None:
        return next((attempt for attempt in self.attempts if attempt.role is Role.PAYS), None)

    def attempt(self, number: int) -> Attempt:
        return next(attempt for attempt in self.attempts if attempt.number == number)

    def changed(self, attempt: Attempt) -> "Payment":
        return replace(self, attempts=tuple(attempt if old.number == attempt.number else old for old in self.attempts))


def attempt_at(gateway: str, charge: Charge, created_at: datetime, sealed_token: bytes | None = None) -> Attempt:
    return Attempt(
        charge.id.order_id,
        charge.id.number,
        created_at,
        gateway=gateway,
        method=charge.method,
        authorize_only=charge.authorize_only,
        external_order_id=charge.external_order_id,
        partner_id=charge.partner_id,
        amount=charge.amount,
        currency=charge.currency,
        sealed_token=sealed_token,
    )
