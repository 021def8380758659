"""The REST handlers of the operations API, which only staff may call."""

from andes.platform.http.call import Call
from andes.platform.rpc.conversions import to_model
from andes.platform.runtime import ids
from andes.platform.runtime.clock import Clock
from andes.services.operations import dead_letters, erasure, ledger, overview
from andes.services.operations.audit import Audit
from andes.services.operations.domain import key_advice, ledger_file
from andes.services.operations.fan_out import FanOut
from andes.services.operations.inspector import Inspector
from andes.services.operations.jobs import CHECK, RECONCILIATION, ReportJobs
from andes.services.operations.repository.reports import ReportRepository
from andes.services.operations.rpc_errors import LONG_SECONDS, errors_as_problems, refusal
from andes.services.operations.timeline import timeline
from andes.shared import vocabulary
from andes.shared.channels import Channels
from andes.shared.phrases import phrase
from andes.shared.problems import Problem
from andes_contracts import models, routes
from andes_contracts.problems import Code
from andes_contracts.routes import Reply
from andes_contracts.rpc.andes.inspection import v1
from andes_contracts.rpc.andes.operations import v1 as acts

_ACCEPTED, _NO_CONTENT = Reply(None, 202), Reply(None, 204)
_MOST_LEVELS = 200


class OperationsApi(routes.OperationsApi[Call]):
    def __init__(
        self,
        clock: Clock,
        inspector: Inspector,
        channels: Channels,
        audit: Audit,
        reports: ReportRepository,
        jobs: ReportJobs,
    ) -> None:
        self._clock = clock
        self._inspector = inspector
        self._audit = audit
        self._reports = reports
        self._jobs = jobs
        self._stale_after = channels.stale_after

    async def get_overview(self, call: Call, *, hours: int) -> Reply[models.Overview]:
        glance = await overview.overview(self._inspector, self._clock.now(), hours, self._stale_after)
        glance.check = await self._reports.latest_check()
        return Reply(glance)

    async def search_orders(
        self, call: Call, *, q: str | None, limit: int, cursor: str | None
    ) -> Reply[models.FoundOrderPage]:
        text = vocabulary.normalize(q or "")
        reply = await self._search(v1.SearchOrdersRequest(text=text, limit=limit, cursor=cursor))
        if reply.body.items or not (request_id := ids.as_issued(text)).startswith("req_"):
            return reply
        async with errors_as_problems("flows"):
            found = await self._inspector.flows.find_order_of_request(v1.FindOrderOfRequestRequest(request_id))
        return await self._search(v1.SearchOrdersRequest(text=found.order_id or text, limit=limit, cursor=cursor))

    async def name_orders(self, call: Call, *, order_ids: str) -> Reply[models.OrderNameList]:
        async with errors_as_problems("orders"):
            named = await self._inspector.orders.name_orders(v1.NameOrdersRequest(order_ids.split(",")))
        return Reply(to_model(models.OrderNameList, named.names))

    async def list_stuck_orders(
        self, call: Call, *, late_seconds: int, limit: int, cursor: str | None
    ) -> Reply[models.FoundOrderPage]:
        return await self._search(v1.SearchOrdersRequest(late_seconds=late_seconds, limit=limit, cursor=cursor))

    async def list_late_orders(
        self, call: Call, *, days: int | None, limit: int, cursor: str | None
    ) -> Reply[models.FoundOrderPage]:
        request = v1.SearchOrdersRequest(late_to_ship=True, ship_within_days=days, limit=limit, cursor=cursor)
        return await self._search(request)

    async def list_money_owed(self, call: Call, *, limit: int, cursor: str | None) -> Reply[models.FoundOrderPage]:
        return await self._search(v1.SearchOrdersRequest(money_owed=True, limit=limit, cursor=cursor))

    async def list_disputed_orders(
        self, call: Call, *, status: str | None, limit: int, cursor: str | None
    ) -> Reply[models.FoundOrderPage]:
        return await self._search(
            v1.SearchOrdersRequest(disputed=True, dispute_status=status, limit=limit, cursor=cursor)
        )

    async def export_ledger(self, call: Call, *, from_: str, to: str, time_zone: str) -> Reply[bytes]:
        period = ledger_file.period(from_, to, time_zone)
        await ledger.close_past_days(self._inspector, period, self._clock.now())
        headers = {
            "Content-Type": "text/csv; charset=utf-8",
            "Content-Disposition": f'attachment; filename="ledger-{period.first}-to-{period.last}.csv"',
            "Cache-Control": "no-store",
        }
        return Reply(ledger_file.HEADER, headers=headers, rest=ledger.pages(self._inspector, period))

    async def list_waiting_orders(self, call: Call, *, limit: int, cursor: str | None) -> Reply[models.FoundOrderPage]:
        return await self._search(v1.SearchOrdersRequest(awaiting_stock=True, limit=limit, cursor=cursor))

    async def list_price_differences(
        self, call: Call, *, limit: int, cursor: str | None
    ) -> Reply[models.FoundOrderPage]:
        return await self._search(v1.SearchOrdersRequest(price_differs=True, limit=limit, cursor=cursor))

    async def _search(self, request: v1.SearchOrdersRequest) -> Reply[models.FoundOrderPage]:
        async with errors_as_problems("orders"):
            found = await self._inspector.orders.search_orders(request)
        return Reply(to_model(models.FoundOrderPage, found.page))

    async def get_order_timeline(self, call: Call, *, order_id: str) -> Reply[models.OrderTimeline]:
        return Reply(await timeline(self._inspector, self._audit, order_id))

    async def retry_order(self, call: Call, *, order_id: str) -> Reply[None]:
        async with self._audit.record(call.caller.subject, "RETRY", order_id), errors_as_problems("orders", "orderId"):
            await self._inspector.order_repairs.retry_order(acts.OrderRequest(order_id))
        request = v1.TimelineRequest(order_id)
        await FanOut().ask_all({names: stub.hurry_jobs(request) for names, stub in self._inspector.queues.items()})
        return _ACCEPTED

    async def cancel_order_as_staff(self, call: Call, *, order_id: str) -> Reply[None]:
        async with self._audit.record(call.caller.subject, "CANCEL", order_id), errors_as_problems("orders", "orderId"):
            await self._inspector.order_repairs.cancel_order(acts.OrderRequest(order_id))
        return _ACCEPTED

    async def cancel_missing_units_as_staff(self, call: Call, *, order_id: str) -> Reply[None]:
        audited = self._audit.record(call.caller.subject, "CANCEL_MISSING", order_id)
        async with audited, errors_as_problems("orders", "orderId"):
            await self._inspector.order_repairs.cancel_missing_units(acts.OrderRequest(order_id))
        return _ACCEPTED

    async def end_order(self, call: Call, *, order_id: str, body: models.OrderEnding) -> Reply[None]:
        audited = self._audit.record(call.caller.subject, "END", order_id, reason=body.reason)
        async with audited, errors_as_problems("orders", "orderId"):
            ending = acts.EndOrderRequest(order_id, body.outcome, body.shipment_id)
            await self._inspector.order_repairs.end_order(ending)
        return _NO_CONTENT

    async def close_parcel_tasks(self, call: Call, *, order_id: str, body: models.TaskClosing) -> Reply[None]:
        audited = self._audit.record(call.caller.subject, "CLOSE_TASKS", order_id, reason=body.reason)
        async with audited, errors_as_problems("orders", "orderId"):
            await self._inspector.order_repairs.close_parcel_tasks(acts.OrderRequest(order_id))
        return _NO_CONTENT

    async def settle_refunds(self, call: Call, *, order_id: str, body: models.SettlementRequest) -> Reply[None]:
        action = "WRITE_OFF" if body.write_off else "SETTLE"
        audited = self._audit.record(call.caller.subject, action, order_id, reason=body.reason)
        async with audited, errors_as_problems("orders", "orderId"):
            await self._inspector.order_repairs.settle_refunds(
                acts.SettleRefundsRequest(order_id, body.amount, body.write_off)
            )
        return _NO_CONTENT

    async def mark_refund_as_goodwill(self, call: Call, *, order_id: str, body: models.GoodwillRequest) -> Reply[None]:
        audited = self._audit.record(call.caller.subject, "GOODWILL", order_id, reason=body.reason)
        async with audited, errors_as_problems("orders", "orderId"):
            await self._inspector.order_repairs.mark_as_goodwill(acts.MarkAsGoodwillRequest(order_id, body.refund_id))
        return _NO_CONTENT

    async def reveal_customer(
        self, call: Call, *, order_id: str, body: models.RevealRequest
    ) -> Reply[models.CustomerDetails]:
        audited = self._audit.record(call.caller.subject, "REVEAL", order_id, reason=body.reason)
        async with audited, errors_as_problems("orders", "orderId"):
            revealed = await self._inspector.customers.reveal_customer(acts.OrderRequest(order_id))
        return Reply(to_model(models.CustomerDetails, revealed.customer), headers={"Cache-Control": "no-store"})

    async def erase_personal_data(self, call: Call, *, body: models.ErasureRequest) -> Reply[models.Erasure]:
        return Reply(await erasure.erase(self._inspector, self._audit, call.caller.subject, body))

    async def explain_stock(
        self, call: Call, *, sku: str, store_id: str | None, channel: str | None
    ) -> Reply[models.StockExplanationList]:
        async with errors_as_problems("inventory"):
            explained = await self._inspector.inventory.explain_stock(v1.ExplainStockRequest(sku, store_id, channel))
        return Reply(to_model(models.StockExplanationList, explained.stock))

    async def list_over_reserved(self, call: Call) -> Reply[models.OverReservedList]:
        async with errors_as_problems("inventory"):
            listed = await self._inspector.inventory.list_over_reserved(v1.ListOverReservedRequest(_MOST_LEVELS))
        return Reply(to_model(models.OverReservedList, listed))

    async def list_failed_deliveries(
        self, call: Call, *, limit: int, cursor: str | None
    ) -> Reply[models.PartnerDeliveryPage]:
        async with errors_as_problems("webhooks"):
            listed = await self._inspector.webhooks.list_deliveries(v1.ListDeliveriesRequest(None, limit, cursor))
        return Reply(to_model(models.PartnerDeliveryPage, listed.page))

    async def list_failing_endpoints(self, call: Call) -> Reply[models.FailingEndpointList]:
        async with errors_as_problems("webhooks"):
            listed = await self._inspector.webhooks.list_failing_endpoints(v1.ListFailingEndpointsRequest())
        return Reply(to_model(models.FailingEndpointList, listed.endpoints))

    async def resend_failed_deliveries(self, call: Call, *, partner_id: str | None) -> Reply[models.ResentDeliveries]:
        audited = self._audit.record(call.caller.subject, "RESEND_ALL", partner_id or "")
        async with audited, errors_as_problems("webhooks", "partnerId", LONG_SECONDS):
            request = acts.ResendFailedDeliveriesRequest(partner_id)
            resent = await self._inspector.webhook_repairs.resend_failed_deliveries(request)
        return Reply(to_model(models.ResentDeliveries, resent), 202)

    async def resend_delivery_as_staff(self, call: Call, *, delivery_id: str) -> Reply[None]:
        async with (
            self._audit.record(call.caller.subject, "RESEND", delivery_id),
            errors_as_problems("webhooks", "deliveryId"),
        ):
            await self._inspector.webhook_repairs.resend_delivery(acts.ResendDeliveryRequest(delivery_id))
        return _ACCEPTED

    async def list_dead_letters(self, call: Call, *, limit: int) -> Reply[models.DeadLetterList]:
        return Reply(await overview.dead_letters(self._inspector, limit))

    async def replay_dead_letter(self, call: Call, *, service: str, number: str) -> Reply[None]:
        return await self._resolve(call, service, int(number), discard=False)

    async def discard_dead_letter(self, call: Call, *, service: str, number: str) -> Reply[None]:
        return await self._resolve(call, service, int(number), discard=True)

    async def _resolve(self, call: Call, service: str, number: int, *, discard: bool) -> Reply[None]:
        await dead_letters.resolve(self._inspector, self._audit, call.caller.subject, service, number, discard=discard)
        return _NO_CONTENT

    async def release_held_reads(self, call: Call, *, adapter: str) -> Reply[None]:
        if not self._inspector.has(adapter):
            raise Problem(Code.NOT_FOUND)
        async with self._audit.record(call.caller.subject, "RELEASE", adapter), errors_as_problems(adapter):
            stub = acts.AdapterServiceStub(self._inspector.channel(adapter))
            await stub.release_held_reads(acts.ReleaseHeldReadsRequest(adapter))
        return _ACCEPTED

    async def start_check(self, call: Call) -> Reply[None]:
        async with self._audit.record(call.caller.subject, "CHECK"):
            await self._jobs.start(CHECK)
        return _ACCEPTED

    async def start_reconciliation(self, call: Call) -> Reply[None]:
        async with self._audit.record(call.caller.subject, "RECONCILE"):
            await self._jobs.start(RECONCILIATION)
        return _ACCEPTED

    async def list_reconciliations(
        self, call: Call, *, limit: int, cursor: str | None
    ) -> Reply[models.ReconciliationPage]:
        summaries = await self._reports.reconciliation_summaries(int(cursor or 2**62), limit + 1)
        items = summaries[:limit]
        next_cursor = str(items[-1].number) if summaries[limit:] else None
        return Reply(models.ReconciliationPage(items=items, next_cursor=next_cursor))

    async def get_reconciliation(self, call: Call, *, number: str) -> Reply[models.ReconciliationReport]:
        if (report := await self._reports.reconciliation(int(number))) is None:
            raise Problem(Code.NOT_FOUND)
        fields = vars(report) | {"number": int(number)}
        return Reply(models.ReconciliationReport.model_validate(fields, from_attributes=True))

    async def list_keyrings(self, call: Call) -> Reply[models.KeyringList]:
        # Every service must answer. Otherwise we could report as unused a key that a silent service still needs.
        async with errors_as_problems("the layer", seconds=LONG_SECONDS):
            uses = [use async for use in self._inspector.key_use()]
        return Reply(models.KeyringList(items=key_advice.keyrings(uses)))

    async def rotate_keyring(self, call: Call, *, keyring: str, body: models.RotationRequest) -> Reply[None]:
        if keyring == "sealing":
            raise refusal("keyring", phrase("orders holds one sealing key, which its configuration names"))
        if not self._inspector.has(keyring):
            raise Problem(Code.NOT_FOUND)
        async with (
            self._audit.record(call.caller.subject, "ROTATE", f"{keyring}:{body.key}"),
            errors_as_problems(keyring, "key"),
        ):
            stub = acts.KeyServiceStub(self._inspector.channel(keyring))
            await stub.rotate_key(acts.RotateKeyRequest(keyring, body.key))
        return _ACCEPTED

    async def list_staff_actions(
        self, call: Call, *, subject: str | None, limit: int, cursor: str | None
    ) -> Reply[models.StaffActionPage]:
        return Reply(await self._audit.page(subject, limit, cursor))
