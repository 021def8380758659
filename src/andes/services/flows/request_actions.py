"""Starts a request, and sends events to one that is waiting."""

from collections.abc import Awaitable, Callable

from andes.platform.crypto.encryption import Digester
from andes.platform.db import idempotency
from andes.platform.db.database import Transaction
from andes.platform.host import Host
from andes.platform.http.card_numbers import holds_card_number
from andes.platform.rpc.client import calling
from andes.platform.runtime.ids import new_id
from andes.platform.telemetry import trace
from andes.services.flows.domain import access, documents, progress, versions
from andes.services.flows.domain.errors import or_not_found
from andes.services.flows.domain.request import Actor, Request
from andes.services.flows.domain.versions import FlowVersion, RequestType
from andes.services.flows.flow_cache import FlowCache
from andes.services.flows.language import canonical, engine
from andes.services.flows.language.engine import Data, Flow
from andes.services.flows.order_descriptions import OrderDescriptions
from andes.services.flows.repository import Repositories
from andes.services.flows.runner import Runner
from andes.shared.caller import Caller
from andes.shared.problems import FieldProblem, Problem, invalid
from andes_contracts.enums import FlowOperation
from andes_contracts.problems import Code, FieldCode
from andes_contracts.rpc.andes.orders.v1 import CheckOwnerRequest, OwnershipServiceStub


class RequestActions:
    def __init__(
        self,
        host: Host,
        repositories: Repositories,
        cache: FlowCache,
        runner: Runner,
        digester: Digester,
        orders: OwnershipServiceStub,
        descriptions: OrderDescriptions,
    ) -> None:
        self._database = host.database
        self._clock = host.clock
        self._flows = repositories.flows
        self._requests = repositories.requests
        self._documents = repositories.documents
        self._audit = repositories.audit
        self._cache = cache
        self._runner = runner
        self._digester = digester
        self._orders = orders
        self._descriptions = descriptions

    async def start(self, caller: Caller, key: str, type_key: str, given: Data) -> tuple[Request, bool]:
        """Returns the request, and whether this call repeated an earlier one with the same idempotency key."""
        order_id = given.get("orderId")
        # Orders is asked before any lock is taken. The answer stays true, because an order never changes its partner.
        partner_id = caller.partner_id if order_id is None else await self._owner(caller, order_id)
        external_order_id = await self._descriptions.external_id(order_id) if order_id and partner_id else None

        async def begin(tx: Transaction) -> Request:
            flow_id, version = await self._hold_active_flow(tx, caller, type_key)
            flow, now = await self._cache.get(flow_id, tx), self._clock.now()
            if (role := access.starting_role(flow, caller)) is None:
                raise Problem(Code.ACCESS_DENIED)
            data = _initial_data(flow, given)
            if partner_id is None and order_id is None:
                # Every request belongs to a partner, and staff name the partner by the order.
                raise invalid("data.orderId", FieldCode.REQUIRED)
            if partner_id is None:
                raise Problem(Code.NOT_FOUND, [FieldProblem("data.orderId", FieldCode.NOT_ALLOWED)])
            roles = sorted({role for transition in flow.transitions.values() for role in transition.roles})
            # Webhooks go to the partner that the trace names.
            partners_trace = trace.current()._replace(partner_id=partner_id)
            request = Request(
                *(new_id("req_"), type_key, partner_id, order_id, flow_id, version, roles, partners_trace),
                *(now, flow.initial_state, now, data),
                started_by=None if caller.partner_id else caller.subject,
                external_order_id=external_order_id,
            )
            await self._requests.insert(tx, request)
            await self._audit.record_request(tx, caller, FlowOperation.START_REQUEST, self._clock.now(), request)
            return await self._runner.advance(tx, progress.start(request, flow, Actor(caller.subject, role), now))

        return await self._idempotently(caller, key, [type_key, given], begin)

    async def startable(self, caller: Caller) -> dict[str, FlowVersion]:
        """The flow that this caller would get for each type that they may start."""
        found = {}
        kinds = await self._flows.all_types()
        stand_ins = {versions.staff_type(kind.key) for kind in kinds if not kind.active_flow_id}
        for kind in kinds:
            serving = await self._serving(caller, kind)
            if kind.key in stand_ins or not (serving.enabled and serving.active_flow_id):
                continue
            if access.starting_role(await self._cache.get(serving.active_flow_id), caller):
                found[kind.key] = or_not_found(await self._flows.find_flow(serving.active_flow_id))
        return found

    async def send(
        self, caller: Caller, key: str | None, request_id: str, event: str, payload: Data
    ) -> tuple[Request, bool]:
        async def fire(tx: Transaction) -> Request:
            return await self.fire(tx, caller, await self.lock(tx, caller, request_id), event, payload)

        return await self._idempotently(caller, key, [request_id, event, payload], fire)

    async def lock(self, tx: Transaction, caller: Caller, request_id: str) -> Request:
        return access.visible(await self._requests.lock(tx, request_id), caller)

    async def fire(self, tx: Transaction, caller: Caller, request: Request, event: str, payload: Data) -> Request:
        progress.require_waiting(request)
        flow, roles = await self._cache.get(request.flow_id, tx), access.business_roles(caller)
        try:
            transition = flow.accept(request.state, event, payload, roles)
        except engine.UnexpectedEvent:
            raise Problem(Code.INVALID_STATE) from None
        except engine.RoleRequired:
            raise Problem(Code.ACCESS_DENIED) from None
        except engine.InvalidData as error:
            raise _validation_problem("payload", error) from None
        if access.needs_someone_else(request, transition, caller):
            raise Problem(Code.SECOND_PERSON_NEEDED)
        for task in flow.states[request.state].tasks:
            if task.event == event and task.policy:
                uploaded = await self._documents.of_request(request.id, tx)
                suitable = {document.document_id for document in uploaded if documents.suits(document, task)}
                if payload["documentId"].lower() not in suitable:
                    raise invalid("payload.documentId", FieldCode.NO_SUCH_DOCUMENT)
        fired = progress.fire(request, transition, payload, Actor(caller.subject, min(roles & transition.roles)))
        try:
            progress.next_step(fired, flow)
        except engine.FlowError as error:
            # Nothing has been done yet, so the caller can be told, and the request need not get stuck.
            if error.code in ("INVALID_DATA", "INVALID_INPUT"):
                raise invalid("payload", FieldCode.INVALID) from None
        return await self._runner.advance(tx, fired)

    async def _owner(self, caller: Caller, order_id: object) -> str | None:
        """The order's partner, or None if there is no such order among those that the caller may act on."""
        with calling("orders"):
            ownership = await self._orders.check_owner(CheckOwnerRequest(str(order_id)[:100], caller.partner_id or ""))
        if caller.partner_id is None:
            return ownership.partner_id
        return caller.partner_id if ownership.is_owner else None

    async def _idempotently(
        self, caller: Caller, key: str | None, body: object, action: Callable[[Transaction], Awaitable[Request]]
    ) -> tuple[Request, bool]:
        """Runs the action once for each key. Only the request's id is stored, so a repeat shows its current state."""
        async with self._database.transaction() as tx:
            if key is None:
                return await action(tx), False
            owner, digest = (
                caller.partner_id or f"staff {caller.subject}",
                self._digester(canonical.text(body).encode()),
            )
            attempt = await idempotency.begin(tx, owner, key, digest, self._clock.now())
            if isinstance(attempt, idempotency.Finished):
                return access.visible(await self._requests.find(attempt.reply["requestId"], tx), caller), True
            request = await action(tx)
            await idempotency.finish(tx, attempt, {"requestId": request.id})
            return request, False

    async def _hold_active_flow(self, tx: Transaction, caller: Caller, type_key: str) -> tuple[str, int]:
        """Returns the id and version of the type's active flow, which stays active until the transaction ends."""
        while kind := await self._flows.find_type(type_key, tx):
            kind = await self._serving(caller, kind, tx)
            if not kind.enabled or kind.active_flow_id is None:
                raise Problem(Code.NO_ACTIVE_FLOW)
            if (version := await self._flows.hold_active_flow(tx, kind)) is not None:
                return kind.active_flow_id, version
        raise Problem(Code.NOT_FOUND, [FieldProblem("type", FieldCode.INVALID)])

    async def _serving(self, caller: Caller, kind: RequestType, tx: Transaction | None = None) -> RequestType:
        """The type whose flow this caller gets when they ask for `kind`."""
        if caller.partner_id or kind.active_flow_id or not kind.enabled:
            return kind
        return await self._flows.find_type(versions.staff_type(kind.key), tx) or kind


def _initial_data(flow: Flow, given: Data) -> Data:
    try:
        data = flow.start(given)
    except engine.InvalidData as error:
        raise _validation_problem("data", error) from None
    # An order refuses an address that holds a card number, so a request must not store one either.
    for name, text in data["address"].items() if isinstance(data.get("address"), dict) else ():
        if isinstance(text, str) and holds_card_number(text):
            raise invalid(f"data.address.{name}", FieldCode.CARD_NUMBER)
    return data


def _validation_problem(root: str, error: engine.InvalidData) -> Problem:
    return Problem(Code.VALIDATION_ERROR, [violation.field_problem(root) for violation in error.violations])
