"""Writes to the simulated WMS, and says how the adapter is to read it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from andes.platform.db.database import Database, Transaction, columns
from andes.platform.runtime.clock import Clock
from andes.shared.places import Place
from andes_contracts.models import StockSetting

DATABASE = "wms_system"
READER = "wms_reader"
PREPARATION = f"GRANT pg_read_all_stats TO {READER}"
ZONE = ZoneInfo("America/Bogota")
# The WMS's own code for each type of fulfilment event.
_CODES = {
    "READY_FOR_PICKUP": "RDY",
    "COLLECTED": "COL",
    "LOST": "LST",
    "RETURNED_TO_SENDER": "RTS",
    "RETURN_RECEIVED": "RMA",
}
_HAS_FAILED = "shp_no IN (SELECT shp_no FROM shp_evt WHERE so_no = $1 AND evt_cd IN ('LST', 'RTS'))"
MAPPING = {
    "time_zone": ZONE.key,
    "order_id": "oms",
    # It stamps rows to the microsecond, inside their transactions, and queues what it has not posted.
    "margin_seconds": 0,
    "sweep_seconds": 15,
    "unposted": {"table": "stk_queue", "moved_at": "mov_ts"},
    "stock": {"table": "stk_bal", "sku": "itm_cd", "location": "whs_cd", "on_hand": "qty_oh", "updated_at": "upd_ts"},
    "dispatches": {
        "table": "shp_hdr",
        "shipment": "shp_no",
        "order": "so_no",
        "location": "whs_cd",
        "carrier": "carr_nm",
        "tracking_number": "trk_no",
        "updated_at": "upd_ts",
        "posting_lag_seconds": 0,
        "lines": {"table": "shp_dtl", "shipment": "shp_no", "sku": "itm_cd", "quantity": "qty_shp"},
    },
    "deliveries": {
        "table": "shp_pod",
        "shipment": "shp_no",
        "order": "so_no",
        "delivered_at": "dlv_ts",
        "updated_at": "pod_ts",
    },
    "events": {
        "table": "shp_evt",
        "id": "evt_no",
        "order": "so_no",
        "shipment": "shp_no",
        "status": "evt_cd",
        "updated_at": "evt_ts",
        "statuses": {kind.lower(): [code] for kind, code in _CODES.items()},
    },
}


class Wms:
    def __init__(self, database: Database, clock: Clock) -> None:
        self.database = database
        self._clock = clock

    def now(self) -> datetime:
        return self._clock.now().astimezone(ZONE).replace(tzinfo=None)

    async def set_stock(self, items: Sequence[StockSetting]) -> None:
        if counts := {(item.sku, item.store_id): item.on_hand for item in items}:
            async with self.database.transaction() as tx:
                await tx.execute(
                    """
                    INSERT INTO stk_bal (itm_cd, whs_cd, qty_oh, upd_ts)
                    SELECT sku, store, round(units, 3), $4 FROM unnest($1::text[], $2::text[], $3::bigint[])
                        AS counted (sku, store, units)
                    ON CONFLICT (itm_cd, whs_cd) DO UPDATE SET qty_oh = excluded.qty_oh, upd_ts = $4
                    """,
                    *(*columns((*place, units) for place, units in counts.items()), self.now()),
                )

    async def shipped(self, sales_order: str) -> Counter[Place]:
        rows = await self.database.fetch(
            """
            SELECT itm_cd, whs_cd, sum(qty_shp) FROM shp_hdr JOIN shp_dtl USING (shp_no) WHERE so_no = $1 GROUP BY 1, 2
            """,
            sales_order,
        )
        return Counter({Place(sku, store): int(units) for sku, store, units in rows})

    async def dispatch(self, sales_order: str, store: str, units: Mapping[str, int], lag: timedelta) -> int:
        async with self.database.transaction() as tx:
            now = self.now()
            number: int = await tx.value(
                """
                WITH header AS (
                    INSERT INTO shp_hdr (so_no, whs_cd, carr_nm, trk_no, upd_ts)
                    VALUES ($1, $2, 'Andes Express', 'TRK' || upper(left(md5(random()::text), 10)), $3) RETURNING shp_no
                ), lines AS (
                    INSERT INTO shp_dtl SELECT shp_no, line.* FROM header, unnest($5::text[], $6::bigint[]) AS line
                )
                INSERT INTO stk_queue SELECT shp_no, $3, $4 FROM header RETURNING shp_no
                """,
                *(sales_order, store, now, now + lag, *columns(units.items())),
            )
            await self._post(tx, now)
        return number

    async def post_what_is_due(self) -> datetime | None:
        """Returns when the next posting is due."""
        async with self.database.transaction() as tx:
            await self._post(tx, self.now())
            due: datetime | None = await tx.value("SELECT min(post_ts) FROM stk_queue")
        return due and due.replace(tzinfo=ZONE)

    async def _post(self, tx: Transaction, now: datetime) -> None:
        await tx.execute(
            """
            WITH due AS (DELETE FROM stk_queue WHERE post_ts <= $1 RETURNING shp_no)
            UPDATE stk_bal SET qty_oh = qty_oh - units, upd_ts = $1
            FROM (SELECT itm_cd, whs_cd, sum(qty_shp) AS units FROM due JOIN shp_hdr USING (shp_no)
                JOIN shp_dtl USING (shp_no) GROUP BY 1, 2) AS moved
            WHERE (stk_bal.itm_cd, stk_bal.whs_cd) = (moved.itm_cd, moved.whs_cd)
            """,
            now,
        )

    async def under_way(self, sales_order: str) -> list[int]:
        rows = await self.database.fetch(
            f"""
            SELECT shp_no FROM shp_hdr LEFT JOIN shp_pod USING (shp_no, so_no)
            WHERE so_no = $1 AND pod_ts IS NULL AND NOT {_HAS_FAILED} ORDER BY 1
            """,
            sales_order,
        )
        return [row["shp_no"] for row in rows]

    async def note(self, sales_order: str, kind: str, parcel: int | None) -> None:
        """`kind` is a type of fulfilment event. A parcel that has come back is put on the shelf again."""
        async with self.database.transaction() as tx:
            await tx.execute(
                """
                WITH noting AS (INSERT INTO shp_evt (so_no, shp_no, evt_cd, evt_ts) VALUES ($1, $2, $3, $4))
                UPDATE stk_bal SET qty_oh = qty_oh + qty_shp, upd_ts = $4 FROM shp_hdr JOIN shp_dtl USING (shp_no)
                WHERE $3 = 'RTS' AND shp_no = $2 AND (stk_bal.itm_cd, stk_bal.whs_cd) = (shp_dtl.itm_cd, shp_hdr.whs_cd)
                """,
                *(sales_order, parcel, _CODES[kind], self.now()),
            )

    async def deliver(self, sales_order: str, ago: timedelta = timedelta()) -> list[int]:
        """Delivers the order's parcels. Failed ones are left out unless all have failed, and then they turn up."""
        async with self.database.transaction() as tx:
            rows = await tx.fetch(
                f"""
                WITH sent AS (SELECT shp_no, {_HAS_FAILED} AS has_failed FROM shp_hdr WHERE so_no = $1),
                parcels AS (SELECT shp_no FROM sent WHERE NOT has_failed OR true = ALL (SELECT has_failed FROM sent)),
                arriving AS (INSERT INTO shp_pod SELECT shp_no, $1, $2, $3 FROM parcels ON CONFLICT DO NOTHING)
                SELECT shp_no FROM parcels ORDER BY 1
                """,
                *(sales_order, self.now(), self.now() - ago if ago else None),
            )
        return [row["shp_no"] for row in rows]
