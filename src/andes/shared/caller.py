"""Who is calling, as their verified token says."""

from collections.abc import Callable
from dataclasses import dataclass

from andes.shared.problems import FieldProblem, Problem, invalid
from andes_contracts.problems import Code, FieldCode

ANY_STORE = "*"

# Who the audit trails name when personal data is erased because its retention period has ended.
RETENTION = "(retention)"


@dataclass(frozen=True)
class Caller:
    subject: str
    scopes: frozenset[str] = frozenset()
    roles: frozenset[str] = frozenset()
    # This is None for staff.
    partner_id: str | None = None
    channels: tuple[str, ...] = ()
    stores: frozenset[str] = frozenset()
    payment_modes: frozenset[str] = frozenset()

    @property
    def partner(self) -> str:
        if self.partner_id is None:
            raise Problem(Code.INSUFFICIENT_SCOPE)
        return self.partner_id

    def channel(self, named: str | None) -> str:
        if named is None and len(self.channels) > 1:
            raise invalid("channel", FieldCode.REQUIRED)
        channel = named or next(iter(self.channels), "")
        _allow("channel", channel in self.channels)
        return channel

    def has_store(self, store_id: str) -> bool:
        return store_id in self.stores or ANY_STORE in self.stores

    def check_store(self, store_id: str, field: str) -> None:
        _allow(field, self.has_store(store_id))

    def check_payment_mode(self, mode: str, field: str) -> None:
        _allow(field, mode in self.payment_modes)


def _allow(field: str, allowed: bool) -> None:
    if not allowed:
        raise Problem(Code.CHANNEL_NOT_ALLOWED, [FieldProblem(field, FieldCode.NOT_ALLOWED)])


# Checks on the caller, by operationId. They run before the body is read, and refuse by raising a Problem.
Gates = dict[str, Callable[[Caller], None]]
