"""The playground's page, and the handlers of its buttons."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import aiohttp
from jinja2 import PackageLoader
from starlette.responses import Response

from andes.console.api_client import ApiClient
from andes.console.app import Extension
from andes.console.formats import in_sentence
from andes.console.names import words
from andes.console.page_request import PageRequest, Pages
from andes.console.template_environment import link
from andes.sandbox import seed_data
from andes.sandbox.playground import sample_orders, scenarios
from andes.sandbox.playground.fields import new_key
from andes.sandbox.simulators.flags import Flags
from andes.sandbox.simulators.issuer import Issuer
from andes.sandbox.simulators.oms import CLOSED_STORE
from andes.shared.translation import N_, _
from andes_contracts import models

PARTNER = "shop"
# Each system's name, and what to watch for while it is down.
SYSTEMS = {
    "oms": ("OMS", N_("Paid orders wait to be registered, and none is lost.")),
    "gateway": ("gateway", N_("Orders keep their stock and wait to be charged, once.")),
    "wms": ("WMS", N_("Stock turns stale after 20 seconds.")),
    "erp": ("ERP", N_("Prices turn stale after 20 seconds.")),
    "crm": ("CRM", N_("Orders go on, and segments stay as they were.")),
}
_PHOTO = Path(__file__).with_name("cracked-mug.png")

# It also gets a client that calls as the partner.
_Handler = Callable[[PageRequest, ApiClient], Awaitable[Response]]


def playground(url: str, http: aiohttp.ClientSession, issuer: Issuer, flags: Flags) -> Extension:
    async def guarded(handler: _Handler, page_request: PageRequest) -> Response:
        # The partner's token is used, so the API cannot check the person's role. It is checked here instead.
        page_request.require("setOutage")
        partner = _acting_partner(page_request)
        return await handler(page_request, ApiClient(http, url, issuer.issue(partner, seed_data.CLIENTS[partner])))

    def systems_down() -> dict[str, str]:
        return {system: name for system, (name, _effect) in SYSTEMS.items() if flags.is_down(system)}

    pages = Pages()
    pages.get("/sandbox")(partial(guarded, _show))
    for path, handler in _ACTIONS.items():
        pages.post(f"/sandbox{path}")(partial(guarded, handler))
    return Extension(
        pages, PackageLoader("andes.sandbox.playground"), {"systems_down": systems_down, "partner": PARTNER}
    )


def _acting_partner(page_request: PageRequest) -> str:
    is_till_sale = page_request.field("change") == "sale"
    return "store" if is_till_sale else sample_orders.way_of(page_request).partner


async def _show(page_request: PageRequest, partner: ApiClient) -> Response:
    products = await partner.read(models.ProductPage, "listProducts", limit=50)
    return page_request.show(
        "sandbox.html",
        products=products.items,
        tokens=sample_orders.TOKENS,
        ways=sample_orders.WAYS,
        systems=SYSTEMS,
        closed_store=CLOSED_STORE,
        has_failing_endpoint=bool(await scenarios.failing_endpoints(partner)),
    )


async def _load_products(page_request: PageRequest, partner: ApiClient) -> Response:
    for operation_id, items in (("setPrices", seed_data.PRICES), ("setStock", seed_data.STOCK)):
        await page_request.api.call(
            operation_id, body={"items": [item.model_dump(exclude_none=True) for item in items]}
        )
    return page_request.back(_("The sample products are on sale."))


async def _set_outage(page_request: PageRequest, partner: ApiClient) -> Response:
    system, down = page_request.path("system"), page_request.field("down") == "yes"
    await page_request.api.call("setOutage", system=system, body={"down": down})
    name, effect = in_sentence(words(system)), SYSTEMS[system][1]
    return page_request.back(
        _("The {system} is down. {effect}", system=name, effect=_(effect))
        if down
        else _("The {system} is back.", system=name)
    )


async def _ship(page_request: PageRequest, partner: ApiClient) -> Response:
    await page_request.api.call("dispatchOrder", body={"orderId": page_request.path("order")})
    return page_request.back(_("The warehouse has shipped it."))


async def _deliver(page_request: PageRequest, partner: ApiClient) -> Response:
    days = page_request.field("days_ago") or "0"
    if not (days.isdecimal() and len(days) < 5):
        return page_request.back(_("Give a whole number of days."), "bad")
    await page_request.api.call("deliverOrder", body={"orderId": page_request.path("order"), "daysAgo": int(days)})
    return page_request.back(_("It has been delivered."))


async def _report(page_request: PageRequest, partner: ApiClient) -> Response:
    body = {"orderId": page_request.path("order"), "type": page_request.field("type")}
    await page_request.api.call("simulateFulfillmentEvent", body=body)
    return page_request.back(_("The warehouse has reported it."))


async def _authenticate(page_request: PageRequest, partner: ApiClient) -> Response:
    passed = page_request.field("passed") == "yes"
    await page_request.api.call("authenticateCustomer", body={"orderId": page_request.path("order"), "passed": passed})
    return page_request.back(
        _("The customer has confirmed the payment.") if passed else _("The customer has not confirmed the payment.")
    )


async def _start_request(page_request: PageRequest, partner: ApiClient) -> Response:
    order = await partner.read(models.Order, "getOrder", orderId=page_request.path("order"))
    data: dict[str, object] = {"orderId": order.order_id}
    if page_request.field("type") == "return":
        lines = [{"lineId": line.line_id, "quantity": line.shipped} for line in order.lines if line.shipped]
        data |= {"lines": lines, "reason": _("It arrived cracked.")}
    elif page_request.field("type") == "address-change":
        data["address"] = {"line1": "Carrera 7 # 8-9", "city": "Bogotá", "region": "DC", "country": "CO"}
    elif page_request.field("units") == "one":
        data["lines"] = [{"lineId": order.lines[0].line_id, "quantity": 1}]
    body = {"type": page_request.field("type"), "data": data}
    started = await partner.read(models.Request, "startRequest", body=body, headers=new_key())
    return page_request.go(link("requests", started.request_id))


async def _send_photo(page_request: PageRequest, partner: ApiClient) -> Response:
    request_id, as_file = page_request.path("request"), {"Content-Type": "application/octet-stream"}
    photo = await partner.read(
        models.Document,
        "uploadDocument",
        requestId=request_id,
        fileName=_PHOTO.name,
        body=_PHOTO.read_bytes(),
        headers=as_file,
    )
    event = {"event": page_request.field("event"), "payload": {"documentId": photo.document_id}}
    await partner.call("sendRequestEvent", requestId=request_id, body=event)
    return page_request.back(_("The partner has sent a photo."))


_ACTIONS: dict[str, _Handler] = {
    "/products": _load_products,
    **scenarios.ACTIONS,
    "/orders": sample_orders.place,
    "/outages/{system}": _set_outage,
    "/orders/{order}/ship": _ship,
    "/orders/{order}/deliver": _deliver,
    "/orders/{order}/report": _report,
    "/orders/{order}/authenticate": _authenticate,
    "/orders/{order}/requests": _start_request,
    "/requests/{request}/photo": _send_photo,
}
