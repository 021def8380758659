"""A CRM with loyalty members, whose records hold far more than Andes should see."""

from collections.abc import Sequence

from starlette.requests import Request
from starlette.responses import JSONResponse

from andes.platform.db.database import Database
from andes.sandbox.simulators.api_key_routes import routes_with_api_key
from andes.sandbox.simulators.flags import Flags
from andes_contracts import models


class Crm:
    def __init__(self, database: Database, flags: Flags, api_key: str) -> None:
        self._database = database
        handlers = {
            "GET /members": self._members,
            "PUT /purchases/{reference}": self._put_purchase,
            "PUT /reversals/{reference}": self._put_reversal,
        }
        self.routes = routes_with_api_key("crm", flags, api_key, handlers)

    async def set_segments(self, items: Sequence[models.SegmentSetting]) -> None:
        async with self._database.transaction() as tx:
            # Revisions must become visible in order.
            await tx.execute("LOCK crm_members IN EXCLUSIVE MODE")
            await tx.execute_many(
                """
                INSERT INTO crm_members (member_no, tier_cd) VALUES ($1, $2)
                ON CONFLICT (member_no) DO UPDATE SET tier_cd = $2, rev = excluded.rev
                """,
                [(item.customer_id, item.segment) for item in items],
            )

    async def purchases(self) -> list[models.CrmPurchase]:
        rows = await self._database.fetch(
            """
            SELECT reference, member_no, (amt::numeric - coalesce(refunded_amt::numeric, 0))::text, ccy
            FROM crm_purchases LEFT JOIN crm_reversals USING (reference)
            WHERE rev IS NULL OR (NOT cancelled AND refunded_amt::numeric < amt::numeric) ORDER BY reference
            """
        )
        return [
            models.CrmPurchase(
                order_id=order_id, customer_id=member, total=models.Money(amount=amount, currency=currency)
            )
            for order_id, member, amount, currency in rows
        ]

    async def _members(self, request: Request) -> JSONResponse:
        query = request.query_params
        rows = await self._database.fetch(
            "SELECT * FROM crm_members WHERE rev > $1 ORDER BY rev LIMIT $2", int(query["after_rev"]), int(query["max"])
        )
        return JSONResponse({"members": [{**row, "full_name": "A. Member", "birth_dt": "1990-01-31"} for row in rows]})

    async def _put_purchase(self, request: Request) -> JSONResponse:
        purchase = await request.json()
        await self._database.execute(
            "INSERT INTO crm_purchases (reference, member_no, amt, ccy) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
            *(request.path_params["reference"], purchase["member_no"], purchase["amt"], purchase["ccy"]),
        )
        return JSONResponse({})

    async def _put_reversal(self, request: Request) -> JSONResponse:
        """Stores a reversal, even before its purchase. A late copy of an older revision changes nothing."""
        reversal = await request.json()
        await self._database.execute(
            """
            INSERT INTO crm_reversals (reference, rev, cancelled, refunded_amt) VALUES ($1, $2, $3, $4)
            ON CONFLICT (reference) DO UPDATE SET rev = $2, cancelled = $3, refunded_amt = $4
            WHERE crm_reversals.rev <= $2
            """,
            *(request.path_params["reference"], reversal["rev"], reversal["cancelled"], reversal["refunded_amt"]),
        )
        return JSONResponse({})
