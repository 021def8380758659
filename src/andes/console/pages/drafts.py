"""Writing a flow. Whatever is refused, the page comes back with the text as it was typed."""

from asyncio import to_thread
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup
from starlette.responses import Response

from andes.console.api_client import ApiError
from andes.console.flow_listing import Listing, listing_of, text_of
from andes.console.page_request import PageRequest, Pages
from andes.console.pages.flows import drawn, errors_of, flow_of, if_match
from andes.console.template_environment import link
from andes.services.flows.language import catalogue, report
from andes.services.flows.language.report import Error, InvalidFlow
from andes.services.flows.language.source import Source
from andes.services.flows.language.validation import validate
from andes.shared import strict_json
from andes.shared.errors import Unavailable
from andes.shared.translation import _, gettext
from andes_contracts import models
from andes_contracts.problems import Code

pages = Pages()
_SMALLEST_FLOW = {
    "schemaVersion": 1,
    "key": "my-flow",
    "dataSchema": {"type": "object", "additionalProperties": False, "properties": {"orderId": {"type": "string"}}},
    "initialState": "received",
    "states": [{"id": "received"}, {"id": "done", "terminal": True}],
    "transitions": [{"id": "finish", "from": "received", "event": "finish", "automatic": True, "to": "done"}],
}


@dataclass
class _Editor:
    """What the editor's page shows."""

    title: str
    listing: Listing
    flow_id: str | None = None
    # The revision that the text is based on.
    revision: str = ""
    # The diagram of the draft as it was last saved.
    diagram: Markup | None = None
    # A colleague's newer revision and its text.
    theirs: tuple[int, str] | None = None
    # Whether the text cannot go into this draft, and so the page offers to make a new one of it.
    needs_new_draft: bool = False


@pages.get("/flows/new")
async def new(page_request: PageRequest) -> Response:
    page_request.require("createFlow")
    start = (
        (await flow_of(page_request, page_request.query("from"))).definition.model_extra
        if page_request.query("from")
        else _SMALLEST_FLOW
    )
    return await _show(page_request, _Editor(_("New draft"), await _listed(start)))


@pages.post("/flows/new")
async def create(page_request: PageRequest) -> Response:
    return await _save(page_request, None)


@pages.get("/flows/{flow}/edit")
async def edit(page_request: PageRequest) -> Response:
    page_request.require("editFlow")
    flow = await _find(page_request, page_request.path("flow"))
    if flow is None or flow.status != "DRAFT":
        # This is still the editor, because the browser may hold text for this address that was never saved.
        page_request.notice = ("bad", _why_not_editable(flow))
        listing = await _listed(flow.definition.model_extra if flow else _SMALLEST_FLOW)
        return await _show(page_request, _Editor(_("New draft"), listing, needs_new_draft=True), 200 if flow else 404)
    errors = await errors_of(page_request, flow) or []
    editor = _Editor(
        _("Edit {key} v{version}", key=flow.key, version=flow.version),
        await _listed(flow.definition.model_extra, errors),
        flow.flow_id,
        str(flow.revision),
        await drawn(flow, faulty=[error.pointer for error in errors]),
    )
    return await _show(page_request, editor)


@pages.post("/flows/{flow}/edit")
async def update(page_request: PageRequest) -> Response:
    return await _save(page_request, None if page_request.field("asNew") else page_request.path("flow"))


@pages.post("/flows/{flow}/delete")
async def delete(page_request: PageRequest) -> Response:
    await page_request.api.call(
        "deleteFlow", flowId=page_request.path("flow"), headers=if_match(page_request.field("revision"))
    )
    return page_request.go(link("flows"), _("The draft is deleted."))


async def _save(page_request: PageRequest, flow_id: str | None) -> Response:
    text, revision = page_request.form.fields.get("definition", ""), page_request.field("revision")
    source, status = Source(text.encode()), 422
    editor = _Editor(page_request.field("title"), await to_thread(listing_of, text), flow_id, revision)
    editor.needs_new_draft = bool(page_request.field("asNew"))
    try:
        document = await to_thread(source.decode)
        body = await to_thread(lambda: strict_json.encode(document).encode())
        # After a conflict, only the button under the colleague's text sends their revision. So pressing Save again
        # never overwrites their work.
        expected = page_request.field("replace") or revision
        operation_id, headers = ("editFlow", if_match(expected)) if flow_id else ("createFlow", {})
        saved = await page_request.api.read(models.Flow, operation_id, flowId=flow_id, body=body, headers=headers)
        # This tells console.js that it need no longer keep the text of the page that sent the form.
        onward = link("flows", saved.flow_id, "edit", saved=page_request.field("pageId"))
        return page_request.go(onward, _("The draft is saved."))
    except InvalidFlow as invalid:
        editor.listing = await to_thread(listing_of, text, invalid.errors, source)
        cause = _("It must be JSON before it can be saved.")
    except ApiError as refusal:
        status, cause = refusal.status, refusal.explanation
        # The text must come back even if no more can be learnt about the refusal.
        with suppress(ApiError, Unavailable):
            cause = await _explain(page_request, editor, refusal, document) or cause
    except Unavailable as error:
        status, cause = 503, _("There is no answer from {system}. Try again shortly.", system=gettext(str(error)))
    page_request.notice = ("bad", _("It was not saved. {cause}", cause=cause))
    return await _show(page_request, editor, status)


async def _explain(page_request: PageRequest, editor: _Editor, refusal: ApiError, document: Any) -> str | None:
    """Says why the text was refused, and adds to the editor what the person needs in order to go on."""
    flow = await _find(page_request, editor.flow_id) if editor.flow_id else None
    if editor.flow_id and (flow is None or flow.status != "DRAFT"):
        editor.needs_new_draft = True
        return _why_not_editable(flow)
    if flow and refusal.code == Code.REVISION_MISMATCH:
        editor.theirs = flow.revision, await to_thread(text_of, flow.definition.model_extra)
        return _("Someone else has changed this draft since you opened it. Their version is under yours.")
    if refusal.code != Code.VALIDATION_ERROR:
        return None
    # The API looks only at a draft's key before it refuses, so the other errors are found here.
    trusted = await _catalogue(page_request)
    errors = await to_thread(lambda: validate(document, catalogue.extended(trusted)))
    if flow and isinstance(document, dict) and document.get("key", flow.key) != flow.key:
        message = _("A draft keeps its key. Write {key} again, or save this as a new draft.", key=flow.key)
        errors.insert(0, Error("/key", report.Code.INVALID_VALUE, message))
        editor.needs_new_draft = True
    editor.listing = await to_thread(listing_of, editor.listing.text, errors)
    return _("Its key must be mended first. Any other error can wait.")


def _why_not_editable(flow: models.Flow | None) -> str:
    if flow is None:
        return _("That draft has been deleted, or never existed. You can save this text as a new draft.")
    return _("This version has been published, so it cannot change. You can save this text as a new draft.")


async def _find(page_request: PageRequest, flow_id: str) -> models.Flow | None:
    try:
        return await flow_of(page_request, flow_id)
    except ApiError as refusal:
        if refusal.code != Code.NOT_FOUND:
            raise
        return None


async def _catalogue(page_request: PageRequest) -> Any:
    return (await page_request.api.read(models.FlowCatalogue, "getFlowCatalogue")).catalogue.model_extra


async def _listed(definition: object, errors: Sequence[Error] = ()) -> Listing:
    return await to_thread(lambda: listing_of(text_of(definition), errors))


async def _show(page_request: PageRequest, editor: _Editor, status: int = 200) -> Response:
    trusted = None
    with suppress(ApiError, Unavailable):
        trusted = text_of(await _catalogue(page_request))
    return page_request.show("flows/editor.html", status, **vars(editor), catalogue=trusted)
