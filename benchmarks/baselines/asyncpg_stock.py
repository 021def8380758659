"""Stock through FastAPI and one prepared asyncpg query, with a typed reply."""

import os
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Annotated

import asyncpg
from fastapi import FastAPI, Query
from pydantic import BaseModel


@asynccontextmanager
async def lifespan(app):
    async with asyncpg.create_pool(os.environ["BASELINE_DSN"]) as app.state.pool:
        yield


app = FastAPI(lifespan=lifespan)


class Item(BaseModel):
    sku: str
    available: int
    as_of: datetime


class Items(BaseModel):
    items: list[Item]


@app.get("/v1/stock")
async def get_stock(
    sku: Annotated[list[str], Query(max_length=50)], store_id: Annotated[str, Query(alias="storeId")]
) -> Items:
    rows = await app.state.pool.fetch(
        "SELECT sku, on_hand - reserved AS available, as_of FROM stock WHERE sku = ANY ($1) AND store_id = $2",
        *(sku, store_id),
    )
    return Items(items=[dict(row) for row in rows])
