"""A small, complete marketplace connector: it mirrors the catalogue, places orders and follows them.

Run `andes up`, then this. Its state is in connector.db, so it can be stopped at any moment and run again.
"""

import sqlite3
import sys
import time
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from uuid import uuid4

from andes_sdk import Andes, errors, models, verify_webhook

PORT = int(sys.argv[1]) if len(sys.argv) > 1 else 8700
andes = Andes.for_sandbox("marketplace")
db = sqlite3.connect("connector.db")
db.executescript("""
    CREATE TABLE IF NOT EXISTS state (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS prices (sku TEXT PRIMARY KEY, name TEXT, price TEXT, currency TEXT);
    CREATE TABLE IF NOT EXISTS stock (sku TEXT, store TEXT, available INT, PRIMARY KEY (sku, store));
    CREATE TABLE IF NOT EXISTS sales (
        id TEXT PRIMARY KEY, key TEXT, sku TEXT, store TEXT, price TEXT, currency TEXT, status TEXT, sequence INT);
""")


def remembered(name):
    return db.execute("SELECT max(value) FROM state WHERE name = ?", [name]).fetchone()[0]


def remember(name, value):
    db.execute("REPLACE INTO state VALUES (?, ?)", [name, value])


def mirror_catalogue():
    for page in andes.price_changes(remembered("prices")):
        with db:  # A page and its cursor are saved together.
            for item in page.items:
                db.execute("DELETE FROM prices WHERE sku = ?", [item.sku])
                if not item.withdrawn:
                    row = [item.sku, item.name or item.sku, str(item.unit_price), item.currency]
                    db.execute("INSERT INTO prices VALUES (?, ?, ?, ?)", row)
            remember("prices", page.next_cursor)
    for page in andes.stock_changes(remembered("stock")):
        with db:
            db.executemany(
                "REPLACE INTO stock VALUES (?, ?, ?)", [(i.sku, i.store_id, i.available) for i in page.items]
            )
            remember("stock", page.next_cursor)


def sell_something():
    """Stands for your checkout. The sale and its key are saved before Andes is called."""
    with db:
        db.execute(
            """
            INSERT INTO sales SELECT ?, ?, sku, store, price, currency, 'NEW', 0
            FROM prices JOIN stock USING (sku) WHERE available > 0 ORDER BY sku, store LIMIT 1
            """,
            [f"MKP-{uuid4().hex[:8]}", str(uuid4())],
        )


def place_new_sales():
    for sale_id, key, sku, store, price, currency, *_ in db.execute(
        "SELECT * FROM sales WHERE status = 'NEW'"
    ).fetchall():
        order = models.OrderRequest(
            external_order_id=sale_id,
            customer=models.Customer(name="Test customer"),
            fulfillment=models.FulfillmentRequest(type_="PICKUP", store_id=store),
            lines=[models.LineRequest(sku=sku, quantity=1, unit_price=Decimal(price))],
            payment=models.PaymentRequest(mode="CAPTURE", token="tok_visa", amount=Decimal(price), currency=currency),
        )
        try:
            status = andes.create_order(order, idempotency_key=key).status
        except (errors.InsufficientStockError, errors.PriceMismatchError, errors.UnknownSkuError) as refusal:
            status = refusal.code
        # After any other error the sale stays NEW, and is sent again under the same key.
        with db:
            db.execute("UPDATE sales SET status = ? WHERE id = ? AND status = 'NEW'", [status, sale_id])


def subscribe_once():
    if not remembered("secret"):
        types = ["order.confirmed", "order.cancelled", "order.dispatched", "order.delivered"]
        with db:
            remember("secret", andes.create_subscription(f"http://127.0.0.1:{PORT}/", types).secret)


class Webhooks(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            order = verify_webhook(body, dict(self.headers), remembered("secret")).data
        except errors.InvalidWebhookError:
            return self.send_error(400)
        if order:
            with db:  # The sequence drops both repeats and events that come late.
                changes = [order.status, order.sequence, order.external_order_id, order.sequence]
                db.execute("UPDATE sales SET status = ?, sequence = ? WHERE id = ? AND sequence < ?", changes)
        self.send_response(204)
        return self.end_headers()


def main():
    with HTTPServer(("127.0.0.1", PORT), Webhooks) as server:
        server.timeout = 2
        subscribe_once()
        mirror_catalogue()
        sell_something()
        # A real connector loops for ever. This one stops when its sales have settled.
        deadline = time.monotonic() + 60
        while db.execute("SELECT 1 FROM sales WHERE status IN ('NEW', 'PENDING_PAYMENT')").fetchone():
            if time.monotonic() > deadline:
                sys.exit("A sale is still pending. Run this again to go on.")
            place_new_sales()
            server.handle_request()
            mirror_catalogue()
    query = "SELECT id, sku, status, available FROM sales JOIN stock USING (sku, store) ORDER BY sales.rowid"
    for sale_id, sku, status, available in db.execute(query):
        print(f"{sale_id}: {sku} is {status}; {available} available")


if __name__ == "__main__":
    main()
