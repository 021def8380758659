"""A long history of closed orders, made by copying one in SQL."""

from contextlib import asynccontextmanager

import asyncpg

from andes.sandbox import postgres

# For each table: its column of order ids, and what else differs from copy to copy.
_TABLES = {
    ("orders", "orders"): ("id", {"external_order_id": "copy", "oms_order_id": "copy"}),
    ("inventory", "reservations"): ("order_id", {}),
    ("inventory", "reservation_lines"): ("order_id", {}),
    ("inventory", "dispatch_lines"): ("order_id", {}),
    ("payments", "attempts"): ("order_id", {"reference": "copy"}),
    ("payments", "disputes"): ("order_id", {}),
    ("flows", "requests"): ("order_id", {"id": "'req_' || copy"}),
}


@asynccontextmanager
async def as_admin(layer, database):
    connection = await asyncpg.connect(layer.server.dsn(database, postgres.ADMIN))
    try:
        yield connection
    finally:
        await connection.close()


async def copy_order(layer, original, copies, at):
    """Returns the ids of the copies, which were placed and last changed then. Their data cannot be decrypted."""
    order_ids = [f"ord_{number:026}" for number in range(copies)]
    for (database, table), (key, changes) in _TABLES.items():
        differing = changes | {key: "copy", "created_at": "moment", "updated_at": "moment"}
        async with as_admin(layer, database) as connection:
            names = [field.name for field in (await connection.prepare(f"TABLE {table}")).get_attributes()]
            await connection.execute(
                f"""
                INSERT INTO {table} SELECT {", ".join(differing.get(name, f"{table}.{name}") for name in names)}
                FROM {table}, unnest($2::text[]) AS copy, (SELECT $3::timestamptz) AS given (moment) WHERE {key} = $1
                """,
                *(original, order_ids, at),
            )
    return order_ids
