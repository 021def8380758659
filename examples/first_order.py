"""Reads a price and the stock, places an order and waits for it. Run `andes up` first."""

from uuid import uuid4

from andes_sdk import Andes, models

with Andes.for_sandbox("shop") as andes:
    (price,) = andes.get_prices(["SKU-1001"]).items
    (stock,) = andes.get_stock(["SKU-1001"], store_id="BOG-01").items
    print(f"{price.sku} costs {price.unit_price} {price.currency}, and {stock.available} are available")

    placed = andes.create_order(
        models.OrderRequest(
            external_order_id=f"WEB-{uuid4().hex[:8]}",
            customer=models.Customer(name="Test customer"),
            fulfillment=models.FulfillmentRequest(type_="PICKUP", store_id="BOG-01"),
            lines=[models.LineRequest(sku=price.sku, quantity=2, unit_price=price.unit_price)],
            payment=models.PaymentRequest(
                mode="CAPTURE", token="tok_visa", amount=2 * price.unit_price, currency=price.currency
            ),
        )
    )
    order = andes.wait_for_order(placed.order_id)
    print(f"{order.order_id} is {order.status}: {order.total.amount} {order.total.currency}")
