"""The settings that describe a CRM's HTTP API, and the checks that find a mistake in them at start."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import model_validator

from andes.adapters.kit import CrmSettings, HttpSettings
from andes.adapters.kit.mapping.calls import ChangeLog, HttpStatuses, Lookup, OrFalse, Write, fixed_api
from andes.adapters.kit.mapping.errors import MappingError, as_invalid_setting, under
from andes.adapters.kit.mapping.expressions import Expression

_NAMES_THE_ORDER = {"orderId": "by which the CRM tells a repeat from a new one"}


class Members(ChangeLog):
    customer_id: Expression
    tier: Expression


class RepeatedWrite(Write):
    # Says that the CRM ignores a repeat of this call, although its method is not PUT.
    idempotent: bool = False

    @property
    def is_safe_to_repeat(self) -> bool:
        return self.idempotent or self.method == "PUT"


class PurchaseCall(RepeatedWrite):
    not_a_member: HttpStatuses = ()


class ReversalCall(RepeatedWrite):
    # This includes the statuses that a server gives for a call that it does not have. Such a reply must not open the
    # circuit breaker, which purchases share.
    refused: HttpStatuses = (400, 403, 404, 405, 409, 422, 501)


class MappedCrmSettings(CrmSettings, HttpSettings):
    members: OrFalse[Members]
    purchase: OrFalse[PurchaseCall]
    find_purchase: Lookup | None = None
    reversal: OrFalse[ReversalCall]

    @model_validator(mode="before")
    @classmethod
    def _with_the_fixed_api(cls, given: Any) -> Any:
        return fixed_api("andes.adapters.crm") | dict(given) if isinstance(given, Mapping) else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        with as_invalid_setting():
            if self.members:
                with under("members"):
                    self.members.check_log()
            if self.find_purchase:
                with under("find_purchase"):
                    self.find_purchase.check_lookup()
            self._check_writes()
        return self

    def _check_writes(self) -> None:
        if self.purchase:
            if not self.purchase.is_safe_to_repeat and not self.find_purchase:
                text = "map it or set purchase.idempotent, or a repeated call could earn points twice"
                raise MappingError(text, "find_purchase")
            with under("purchase"):
                example = {"orderId": "ord_1", "customerId": "c1", "amount": "1.00", "currency": "COP"}
                self.purchase.check(example, must_use=_NAMES_THE_ORDER)
        if self.reversal:
            with under("reversal"):
                if not self.reversal.is_safe_to_repeat:
                    raise MappingError("a reversal may be sent twice. Set this if that does no harm", "idempotent")
                reversal = {"orderId": "ord_1", "revision": 1, "cancelled": False, "refunded": "1.00"}
                self.reversal.check(reversal, must_use=_NAMES_THE_ORDER)
