"""Contains all the data models used in inputs/outputs"""

from .address import Address
from .charge import Charge
from .charge_request import ChargeRequest
from .customer import Customer
from .field_error import FieldError
from .fulfillment import Fulfillment
from .fulfillment_request import FulfillmentRequest
from .fulfillment_request_type import FulfillmentRequestType
from .line import Line
from .line_quantity import LineQuantity
from .line_request import LineRequest
from .list_orders_status import ListOrdersStatus
from .money import Money
from .next_action import NextAction
from .order import Order
from .order_links import OrderLinks
from .order_page import OrderPage
from .order_request import OrderRequest
from .order_summary import OrderSummary
from .payment import Payment
from .payment_request import PaymentRequest
from .payment_request_method import PaymentRequestMethod
from .payment_request_mode import PaymentRequestMode
from .price import Price
from .price_list import PriceList
from .problem import Problem
from .refund import Refund
from .reservation import Reservation
from .shipment import Shipment
from .stock import Stock
from .stock_list import StockList

__all__ = (
    "Address",
    "Charge",
    "ChargeRequest",
    "Customer",
    "FieldError",
    "Fulfillment",
    "FulfillmentRequest",
    "FulfillmentRequestType",
    "Line",
    "LineQuantity",
    "LineRequest",
    "ListOrdersStatus",
    "Money",
    "NextAction",
    "Order",
    "OrderLinks",
    "OrderPage",
    "OrderRequest",
    "OrderSummary",
    "Payment",
    "PaymentRequest",
    "PaymentRequestMethod",
    "PaymentRequestMode",
    "Price",
    "PriceList",
    "Problem",
    "Refund",
    "Reservation",
    "Shipment",
    "Stock",
    "StockList",
)
