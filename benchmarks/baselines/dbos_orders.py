"""An order accepted in one plain transaction, then a DBOS workflow of four steps that call nothing.

The workflow is a plain function, which costs DBOS less than a coroutine.
"""

import json
import os
from contextlib import asynccontextmanager
from typing import Annotated
from uuid import UUID, uuid4

import asyncpg
from dbos import DBOS, SetWorkflowID
from fastapi import FastAPI, Header, HTTPException
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

DSN = os.environ["BASELINE_DSN"]
# DBOS wants a host in its URL. Its driver takes the socket's folder over that.
SYSTEM_URL = DSN.replace("@/", "@localhost/")
DBOS(config={"name": "baseline", "system_database_url": SYSTEM_URL, "log_level": "WARNING", "enable_otlp": False})


@asynccontextmanager
async def lifespan(app):
    DBOS.launch()
    async with asyncpg.create_pool(DSN) as app.state.pool:
        yield


app = FastAPI(lifespan=lifespan)


class Line(BaseModel):
    sku: str
    quantity: int
    unitPrice: str


class Order(BaseModel):
    externalOrderId: str
    customer: dict
    fulfillment: dict
    lines: list[Line]
    payment: dict


@DBOS.step()
def step(order_id: str, name: str) -> str:
    return name


@DBOS.workflow()
def saga(order_id: str) -> None:
    for name in ("charge", "confirm", "register", "notify"):
        step(order_id, name)


@app.post("/v1/orders", status_code=202)
async def create_order(order: Order, idempotency_key: Annotated[UUID, Header()]) -> dict[str, str]:
    order_id, lines = str(uuid4()), sorted((line.sku, line.quantity) for line in order.lines)
    async with app.state.pool.acquire() as connection, connection.transaction():
        await connection.execute("INSERT INTO idempotency_keys (partner_id, key) VALUES ('shop', $1)", idempotency_key)
        for sku, quantity in lines:
            if not await connection.fetchval(
                """
                UPDATE stock SET reserved = reserved + $3
                WHERE sku = $1 AND store_id = $2 AND on_hand - reserved >= $3 RETURNING true
                """,
                *(sku, order.fulfillment["storeId"], quantity),
            ):
                raise HTTPException(409)
        await connection.execute(
            "INSERT INTO reservations VALUES ($1, $2, now() + '15 min')", order_id, json.dumps(lines)
        )
        await connection.execute("INSERT INTO orders VALUES ($1, 'PENDING', $2)", order_id, order.model_dump_json())
    with SetWorkflowID(order_id):
        await run_in_threadpool(DBOS.start_workflow, saga, order_id)
    return {"orderId": order_id}
