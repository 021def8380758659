"""The routes for staff alone: administration, repairs and tasks."""

import asyncio
from typing import Any

from andes.platform.db.database import Database, Transaction
from andes.platform.http.call import Call
from andes.services.flows.admin.definitions import FlowAdministration
from andes.services.flows.admin.erasure import RequestErasure
from andes.services.flows.admin.repairs import RequestRepairs
from andes.services.flows.api import views
from andes.services.flows.api.exact_json import exact_json_reply, from_json_object, to_json_object
from andes.services.flows.api.views import RequestViews
from andes.services.flows.configuration import TrustedCatalogue
from andes.services.flows.domain import access
from andes.services.flows.domain.errors import or_not_found
from andes.services.flows.domain.request import Request
from andes.services.flows.flow_cache import FlowCache
from andes.services.flows.language.validation import validate
from andes.services.flows.order_descriptions import OrderDescriptions
from andes.services.flows.repository import Repositories
from andes.services.flows.request_actions import RequestActions
from andes.shared import strict_json
from andes.shared.caller import Caller
from andes.shared.problems import Problem
from andes_contracts import models, routes
from andes_contracts.enums import RequestStatus
from andes_contracts.problems import Code
from andes_contracts.routes import Reply


class FlowsApi(routes.FlowsApi[Call]):
    def __init__(
        self,
        database: Database,
        repositories: Repositories,
        trusted: TrustedCatalogue,
        cache: FlowCache,
        administration: FlowAdministration,
        actions: RequestActions,
        repairs: RequestRepairs,
        erasure: RequestErasure,
        request_views: RequestViews,
        descriptions: OrderDescriptions,
    ) -> None:
        self._database = database
        self._flows = repositories.flows
        self._requests = repositories.requests
        self._audit = repositories.audit
        self._trusted = trusted
        self._cache = cache
        self._administration = administration
        self._actions = actions
        self._repairs = repairs
        self._erasure = erasure
        self._views = request_views
        self._descriptions = descriptions

    async def create_flow(self, call: Call, *, body: models.FlowDefinition) -> Reply[models.Flow]:
        async with self._database.transaction() as tx:
            flow = await self._administration.create(tx, call.caller, _as_written(call))
        return views.flow_reply(flow, 201)

    async def edit_flow(
        self, call: Call, *, flow_id: str, if_match: str | None, body: models.FlowDefinition
    ) -> Reply[models.Flow]:
        async with self._database.transaction() as tx:
            flow = await self._administration.edit(tx, call.caller, flow_id, if_match, _as_written(call))
        return views.flow_reply(flow)

    async def delete_flow(self, call: Call, *, flow_id: str, if_match: str | None) -> Reply[None]:
        async with self._database.transaction() as tx:
            await self._administration.delete(tx, call.caller, flow_id, if_match)
        return Reply(None, 204)

    async def validate_flow(self, call: Call, *, flow_id: str) -> Reply[models.FlowReport]:
        flow = or_not_found(await self._flows.find_flow(flow_id))
        errors = await asyncio.to_thread(validate, flow.document(), self._trusted.catalogue)
        return Reply(models.FlowReport(valid=not errors, errors=[views.flow_error(e) for e in errors]))

    async def publish_flow(self, call: Call, *, flow_id: str, if_match: str | None) -> Reply[models.Flow]:
        async with self._database.transaction() as tx:
            flow = await self._administration.publish(tx, call.caller, flow_id, if_match)
        return views.flow_reply(flow)

    async def retire_flow(self, call: Call, *, flow_id: str, if_match: str | None) -> Reply[models.Flow]:
        async with self._database.transaction() as tx:
            flow = await self._administration.retire(tx, call.caller, flow_id, if_match)
        return views.flow_reply(flow)

    async def activate_flow(
        self, call: Call, *, key: str, if_match: str | None, body: models.Activation
    ) -> Reply[models.RequestType]:
        async with self._database.transaction() as tx:
            kind = await self._administration.activate(tx, call.caller, key, if_match, body.flow_id)
        return views.type_reply(kind)

    async def get_flow(self, call: Call, *, flow_id: str) -> Reply[models.Flow]:
        return views.flow_reply(or_not_found(await self._flows.find_flow(flow_id)))

    async def list_flows(
        self, call: Call, *, key: str | None, status: str | None, limit: int, cursor: str | None
    ) -> Reply[models.FlowPage]:
        flows = await self._flows.search_flows(limit + 1, key=key, status=status, before_id=cursor)
        items = [views.flow_summary(flow) for flow in flows[:limit]]
        return Reply(models.FlowPage(items=items, next_cursor=items[-1].flow_id if len(flows) > limit else None))

    async def get_flow_catalogue(self, call: Call) -> Reply[models.FlowCatalogue]:
        return exact_json_reply(models.FlowCatalogue(catalogue=to_json_object(self._trusted.document)))

    async def get_request_type(self, call: Call, *, key: str) -> Reply[models.RequestType]:
        return views.type_reply(or_not_found(await self._flows.find_type(key)))

    async def list_request_types(self, call: Call) -> Reply[models.RequestTypeList]:
        kinds = await self._flows.all_types()
        return Reply(models.RequestTypeList(items=[views.request_type(kind) for kind in kinds]))

    async def list_flow_audit(
        self,
        call: Call,
        *,
        flow_id: str | None,
        type_key: str | None,
        request_id: str | None,
        about: str | None,
        limit: int,
        cursor: str | None,
    ) -> Reply[models.FlowAuditPage]:
        filters = {"flow_id": flow_id, "type_key": type_key, "request_id": request_id, "about": about}
        rows = await self._audit.search(limit + 1, int(cursor) if cursor else None, **filters)
        items = rows[:limit]
        return Reply(models.FlowAuditPage(items=items, next_cursor=items[-1].audit_id if len(rows) > limit else None))

    async def retry_request(self, call: Call, *, request_id: str) -> Reply[models.Request]:
        return await self._views.reply(await self._repairs.retry(call.caller, request_id), call.caller, 202)

    async def abandon_request(self, call: Call, *, request_id: str) -> Reply[models.Request]:
        return await self._views.reply(await self._repairs.abandon(call.caller, request_id), call.caller)

    async def erase_request(self, call: Call, *, request_id: str) -> Reply[models.Request]:
        return await self._views.reply(await self._erasure.erase(call.caller, request_id), call.caller)

    async def list_tasks(self, call: Call, *, q: str | None, limit: int, cursor: str | None) -> Reply[models.TaskPage]:
        roles = access.business_roles(call.caller)
        waiting = await self._requests.with_tasks_for(roles, limit + 1, cursor, (q or "").strip())
        items = []
        for request in waiting[:limit]:
            flow = await self._cache.get(request.flow_id)
            exits = flow.states[request.state].exits
            items += [
                task
                for task in views.tasks(request, flow)
                if roles.intersection(task.roles)
                and not access.needs_someone_else(request, exits[task.event], call.caller)
            ]
        next_cursor = waiting[limit - 1].id if len(waiting) > limit else None
        return exact_json_reply(models.TaskPage(items=items, next_cursor=next_cursor))

    async def get_task(self, call: Call, *, task_id: str) -> Reply[models.Task]:
        request = or_not_found(await self._requests.find(views.request_of_task(task_id)))
        return exact_json_reply(await self._open_task(call.caller, request, task_id))

    async def get_task_order(self, call: Call, *, task_id: str) -> Reply[models.TaskOrder]:
        request = or_not_found(await self._requests.find(views.request_of_task(task_id)))
        await self._open_task(call.caller, request, task_id)
        return Reply(await self._descriptions.for_task(request))

    async def complete_task(self, call: Call, *, task_id: str, body: models.TaskCompletion) -> Reply[models.Request]:
        async with self._database.transaction() as tx:
            request = await self._actions.lock(tx, call.caller, views.request_of_task(task_id))
            task = await self._open_task(call.caller, request, task_id, tx)
            request = await self._actions.fire(tx, call.caller, request, task.event, from_json_object(body.payload))
        return await self._views.reply(request, call.caller, 202)

    async def _open_task(
        self, caller: Caller, request: Request, task_id: str, tx: Transaction | None = None
    ) -> models.Task:
        if request.status is RequestStatus.WAITING:
            for task in views.tasks(request, await self._cache.get(request.flow_id, tx)):
                if task.task_id == task_id:
                    if access.business_roles(caller).isdisjoint(task.roles):
                        raise Problem(Code.ACCESS_DENIED)
                    return task
        raise Problem(Code.INVALID_STATE)


def _as_written(call: Call) -> Any:
    """Decodes the body again to get its keys in the editor's order, which the parsed model has lost."""
    return strict_json.decode(call.raw_body)
