"""Flows, requests and tasks as callers see them."""

from collections.abc import Mapping
from dataclasses import asdict, replace

from andes.platform.runtime.clock import Clock
from andes.services.flows.api.exact_json import exact_json_reply, to_json_object
from andes.services.flows.domain import access, refusals, versions, waiting_reasons
from andes.services.flows.domain.request import Request
from andes.services.flows.domain.versions import FlowVersion, RequestType
from andes.services.flows.flow_cache import FlowCache
from andes.services.flows.language.engine import Flow
from andes.services.flows.language.report import Error
from andes.services.flows.repository import Repositories
from andes.shared.caller import Caller
from andes.shared.phrase_wire import phrase_model
from andes.shared.problems import Problem
from andes_contracts import models
from andes_contracts.enums import FlowOperation, RequestStatus
from andes_contracts.problems import Code
from andes_contracts.routes import Reply


def flow_summary(flow: FlowVersion) -> models.FlowSummary:
    return models.FlowSummary.model_validate({**asdict(flow), "flow_id": flow.id})


def flow_reply(flow: FlowVersion, status: int = 200) -> Reply[models.Flow]:
    whole = models.Flow(**dict(flow_summary(flow)), definition=to_json_object(flow.document()))
    location = {"Location": f"/v1/admin/flows/{flow.id}"} if status == 201 else {}
    return exact_json_reply(whole, status, {"ETag": versions.etag(flow.revision), **location})


def flow_error(error: Error) -> models.FlowError:
    said = phrase_model(error.phrase) if error.phrase else None
    return models.FlowError(pointer=error.pointer, code=error.code, message=error.message, phrase=said)


def request_type(kind: RequestType) -> models.RequestType:
    return models.RequestType.model_validate(asdict(kind))


def type_reply(kind: RequestType) -> Reply[models.RequestType]:
    return Reply(request_type(kind), 200, {"ETag": versions.etag(kind.revision)})


def startable_type(key: str, flow: FlowVersion) -> models.StartableType:
    definition = flow.document()
    return models.StartableType(
        type=key,
        title=definition.get("title"),
        description=definition.get("description"),
        input_schema=to_json_object(definition.get("initialDataSchema", definition["dataSchema"])),
    )


def summary(request: Request) -> models.RequestSummary:
    return models.RequestSummary(
        request_id=request.id,
        type=request.type,
        partner_id=request.partner_id,
        order_id=request.order_id,
        external_order_id=request.external_order_id or None,
        flow_id=request.flow_id,
        flow_version=request.flow_version,
        started_by_staff=request.started_by is not None,
        state=request.state,
        status=request.status,
        failure=models.RequestFailure(**asdict(request.failure)) if request.failure else None,
        sequence=request.sequence,
        erased=request.data is None,
        created_at=request.created_at,
        updated_at=request.updated_at,
    )


def tasks(request: Request, flow: Flow) -> list[models.Task]:
    """Lists a waiting request's tasks. Their ids change with each transition, so none can be completed twice."""
    return [
        models.Task(
            task_id=f"tsk_{request.id.removeprefix('req_')}_{request.moves}_{number}",
            request_id=request.id,
            request_type=request.type,
            order_id=request.order_id,
            external_order_id=request.external_order_id or None,
            state=request.state,
            type=task.type,
            event=task.event,
            title=task.title,
            description=task.description,
            roles=sorted(task.roles),
            input_schema=to_json_object(task.input_schema),
            document_type=task.document_type,
            media_types=sorted(task.policy.mime_types) if task.policy else None,
            max_bytes=task.policy.max_bytes if task.policy else None,
            created_at=request.updated_at,
        )
        for number, task in enumerate(flow.states[request.state].tasks)
    ]


def timer(request: Request, flow: Flow) -> models.RequestTimer | None:
    transition = flow.states[request.state].timer
    if transition is None or request.timer_due_at is None:
        return None
    return models.RequestTimer(event=transition.event, due_at=request.timer_due_at)


def request_of_task(task_id: str) -> str:
    return f"req_{task_id.split('_')[1]}"


class RequestViews:
    def __init__(self, clock: Clock, repositories: Repositories, cache: FlowCache) -> None:
        self._clock = clock
        self._cache = cache
        self._requests = repositories.requests
        self._documents = repositories.documents
        self._audit = repositories.audit

    async def reveal(self, request: Request, caller: Caller) -> None:
        """Refuses a caller who may not see the request's personal data, and audits it when a privacy officer does."""
        if access.is_participant(request, caller):
            return
        if access.PRIVACY_OFFICER not in caller.roles:
            raise Problem(Code.ACCESS_DENIED)
        await self._audit.record(None, caller, FlowOperation.REVEAL_REQUEST, self._clock.now(), request_id=request.id)

    async def reply(
        self,
        request: Request,
        caller: Caller,
        status: int = 200,
        headers: Mapping[str, str] | None = None,
        *,
        revealed: bool = False,
    ) -> Reply[models.Request]:
        if caller.partner_id and request.data:
            staff_only = await self._cache.staff_only_data(request.flow_id)
            request = replace(request, data={k: v for k, v in request.data.items() if k not in staff_only})
        may_see = revealed or access.is_participant(request, caller)
        may_see_data = may_see or access.is_starter(request, caller)
        is_waiting, hidden = request.status is RequestStatus.WAITING, {"actor": None} if caller.partner_id else {}
        whole = models.Request(
            **dict(summary(request)),
            data=to_json_object(request.data) if may_see_data and request.data is not None else None,
            refusal=refusals.refusal_of(request, may_see_data=may_see_data),
            tasks=tasks(request, await self._cache.get(request.flow_id)) if is_waiting else [],
            timer=timer(request, await self._cache.get(request.flow_id)) if is_waiting else None,
            documents=await self._documents.of_request(request.id, with_names=may_see),
            history=[
                models.RequestHistoryEntry.model_validate(asdict(entry) | hidden)
                for entry in await self._requests.history(request)
            ],
        )
        if request.run and (wait := waiting_reasons.of_request(request, await self._cache.get(request.flow_id))):
            whole.wait = models.RequestWait(text=str(wait), phrase=phrase_model(wait))
        return exact_json_reply(whole, status, headers)
