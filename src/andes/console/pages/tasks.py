"""The pages for the tasks that flows give to staff."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from starlette.responses import Response

from andes.console import schema_form
from andes.console.api_client import ApiError
from andes.console.formats import size
from andes.console.forms import Upload
from andes.console.page_request import PageRequest, Pages
from andes.console.pages.requests import PREVIEWED
from andes.console.schema_form import Field
from andes.console.template_environment import link
from andes.shared import strict_json
from andes.shared.translation import _
from andes_contracts import models
from andes_contracts.problems import Code

pages = Pages()
_UPLOADED = "documentId"
# What a request's data says of these may be out of date, so a task shows the order's own figures in their place.
_SHOWN_WITH_THE_ORDER = {"orderId", "lines", "goods", "amount", "currency", "refundCount", "limits"}


@pages.get("/tasks")
async def inbox(page_request: PageRequest) -> Response:
    wanted = page_request.query("search")
    tasks = await page_request.api.read(models.TaskPage, "listTasks", q=wanted, cursor=page_request.query("cursor"))
    return page_request.show("tasks.html", tasks=tasks, wanted=wanted)


@pages.get("/tasks/{task}")
async def one(page_request: PageRequest) -> Response:
    try:
        task, form = await _task(page_request)
    except ApiError as refusal:
        if refusal.code != Code.INVALID_STATE:
            raise
        return page_request.go(link("tasks"), _("That task is no longer open. Someone else may have done it."), "bad")
    return await _show(page_request, task, form, schema_form.defaults(form), {})


@pages.post("/tasks/{task}")
async def complete(page_request: PageRequest) -> Response:
    task, form = await _task(page_request)
    payload, mistakes = schema_form.read(form, page_request.form.fields)
    upload = page_request.form.upload or Upload("", b"")
    if task.max_bytes and (upload.is_too_large or len(upload.content) > task.max_bytes):
        mistakes["file"] = _too_large(task)
    cause = _("Mend what is marked below.")
    try:
        if not mistakes:
            if task.type == "DOCUMENT_UPLOAD":
                payload[_UPLOADED] = await _upload(page_request, task, upload)
            body = strict_json.encode({"payload": payload}).encode()
            await page_request.api.call("completeTask", taskId=task.task_id, body=body)
            return page_request.go(link("requests", task.request_id), _("The task is done."))
    except ApiError as refusal:
        if refusal.code == Code.INVALID_STATE:
            raise
        mistakes = {error["field"]: error["message"] for error in refusal.errors}
        if refusal.code == Code.DOCUMENT_NOT_ACCEPTED:
            mistakes = {"file": mistakes.get("body", refusal.detail)}
        elif not mistakes or mistakes.keys() - {field.path for field in form.walk()}:
            cause = refusal.explanation
    page_request.notice = ("bad", _("The task is not done. {cause}", cause=cause))
    return await _show(page_request, task, form, page_request.form.fields, mistakes)


async def _task(page_request: PageRequest) -> tuple[models.Task, Field]:
    task = await page_request.api.read(models.Task, "getTask", taskId=page_request.path("task"))
    return task, schema_form.form_of(
        task.input_schema.model_extra or {}, without=_UPLOADED if task.type == "DOCUMENT_UPLOAD" else None
    )


async def _upload(page_request: PageRequest, task: models.Task, upload: Upload) -> str:
    stored = await page_request.api.read(
        models.Document,
        "uploadDocument",
        requestId=task.request_id,
        documentType=task.document_type,
        fileName=upload.name,
        body=upload.content,
        headers={"Content-Type": "application/octet-stream"},
    )
    return stored.document_id


async def _show(
    page_request: PageRequest, task: models.Task, form: Field, answers: Mapping[str, str], mistakes: Mapping[str, str]
) -> Response:
    request = await page_request.api.read(models.Request, "getRequest", requestId=task.request_id)
    order = await _order_of(page_request, task)
    data = (request.data and request.data.model_extra) or {}
    return page_request.show(
        "task.html",
        422 if page_request.request.method == "POST" else 200,
        task=task,
        request=request,
        order=order,
        data=_beside(order, data, {document.document_id for document in request.documents}),
        form=form,
        answers=answers,
        mistakes=mistakes,
        too_large=_too_large(task),
        previewed=PREVIEWED,
    )


async def _order_of(page_request: PageRequest, task: models.Task) -> models.TaskOrder | None:
    """The task's order, or None if it cannot be read. The task can be done without it, and the page says so."""
    with suppress(ApiError):
        if task.order_id:
            return await page_request.api.read(models.TaskOrder, "getTaskOrder", taskId=task.task_id)
    return None


def _beside(order: models.TaskOrder | None, data: Mapping[str, Any], document_ids: set[str]) -> dict[str, Any]:
    """The request's data without what is empty, and without what the page has shown already."""
    is_priced = order is not None and bool(order.goods or order.amount or order.obstacle)
    return {
        name: value
        for name, value in data.items()
        if value not in ("", *document_ids) and not (is_priced and name in _SHOWN_WITH_THE_ORDER)
    }


def _too_large(task: models.Task) -> str:
    return _("This file is larger than {size}. Choose a smaller one.", size=size(task.max_bytes or 0))
