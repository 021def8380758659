from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, TypeVar

from attrs import define as _attrs_define

from ..decimals import decimal_text
from ..types import UNSET, Unset

T = TypeVar("T", bound="ChargeRequest")


@_attrs_define
class ChargeRequest:
    """Something to pay for besides the goods. `type` is a word such as `SHIPPING` or `GIFT_WRAP`.

    Attributes:
        type_ (str): 1 to 64 ASCII letters, digits, `.`, `_`, `:` or `-`, the first a letter or digit. It is case-
            sensitive text: `0017` is not `17`, and `85123A` is not `85123a`.
        amount (Decimal): Money as a decimal string, never a float. `"10.5"` equals `"10.50"`; more decimals than the
            currency has is an error.
        tax (Decimal | Unset): Money as a decimal string, never a float. `"10.5"` equals `"10.50"`; more decimals than
            the currency has is an error.
    """

    type_: str
    amount: Decimal
    tax: Decimal | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        type_ = self.type_

        amount = decimal_text(self.amount)

        tax = decimal_text(self.tax)

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "type": type_,
                "amount": amount,
            }
        )
        if tax is not UNSET:
            field_dict["tax"] = tax

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        type_ = d.pop("type")

        amount = Decimal(d.pop("amount"))

        _tax = d.pop("tax", UNSET)
        tax: Decimal | Unset
        if isinstance(_tax, Unset):
            tax = UNSET
        else:
            tax = Decimal(_tax)

        charge_request = cls(
            type_=type_,
            amount=amount,
            tax=tax,
        )

        return charge_request
