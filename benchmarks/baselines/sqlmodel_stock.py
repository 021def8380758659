"""Stock through FastAPI and SQLModel's asyncio session, with a typed reply."""

import os
from datetime import datetime
from typing import Annotated

from fastapi import Depends, FastAPI, Query
from pydantic import BaseModel
from sqlalchemy.ext.asyncio import create_async_engine
from sqlmodel import Field, SQLModel, col, select
from sqlmodel.ext.asyncio.session import AsyncSession

engine = create_async_engine(os.environ["BASELINE_DSN"].replace("postgresql:", "postgresql+asyncpg:"), pool_size=16)
app = FastAPI()


class Stock(SQLModel, table=True):
    sku: str = Field(primary_key=True)
    store_id: str = Field(primary_key=True)
    on_hand: int
    reserved: int
    as_of: datetime


class Item(BaseModel):
    sku: str
    available: int
    as_of: datetime


class Items(BaseModel):
    items: list[Item]


async def open_session():
    async with AsyncSession(engine) as session:
        yield session


@app.get("/v1/stock")
async def get_stock(
    sku: Annotated[list[str], Query(max_length=50)],
    store_id: Annotated[str, Query(alias="storeId")],
    session: Annotated[AsyncSession, Depends(open_session)],
) -> Items:
    levels = await session.exec(select(Stock).where(col(Stock.sku).in_(sku), Stock.store_id == store_id))
    return Items(items=[Item(sku=x.sku, available=x.on_hand - x.reserved, as_of=x.as_of) for x in levels])
