import asyncio
from pathlib import Path

import pytest

from andes.adapters.oms.client import OmsClient
from andes.app.production import topology
from andes.app.production.server_process import running
from andes.console.menu import MENU
from andes.platform.http.server import listen
from andes.sandbox import playground
from andes.services.orders.repository.search import SearchRepository
from tests.support import ports
from tests.support.console import Person
from tests.support.process import ANDES, run
from tests.support.requests import Desk, goodwill_flow, waiting_flow
from tests.support.waiting import Gate, eventually
from tests.support.webhooks import subscribe

MARKUP = "<marquee x=\"'>&amp;"
PHOTO = (Path(playground.__file__).parent / "cracked-mug.png").read_bytes()


def shows_as_text(page, text=MARKUP):
    return text in page and "marquee" not in page.tags


async def test_each_role_sees_its_own_sections_and_no_link_that_it_cannot_follow(layer, signed_in):
    await layer.sell(A=5)
    await layer.registered()
    sections = {
        "support": "Overview Orders Stock Repairs Requests Flows Audit",
        "agent": "Tasks Requests",
        "publisher": "Flows Audit",
    }
    for client, expected in sections.items():
        person = await signed_in(client)
        assert [section.name for section in MENU if section.path in person.page.links] == expected.split()
        seen, waiting, buttons = set(), ["/console"], set()
        while waiting:
            page = await person.open(waiting.pop())
            assert page.status == 200, page
            buttons |= set(page.buttons)
            waiting += (found := {link for link in page.links if link.startswith("/console")} - seen)
            seen |= found
        assert buttons <= {"Sign out", "Español", "Explain", "Find tasks", "Start the request", ""}
        assert (await person.open("/console/sandbox")).status == 403


async def test_a_form_that_a_role_is_not_shown_is_refused_too(layer, signed_in):
    await layer.sell(A=5)
    order_id, support = await layer.registered(), await signed_in("support")
    for path in (f"orders/{order_id}/cancel", f"orders/{order_id}", "sandbox/orders", "sandbox/outages/oms"):
        reply = await support.post(f"/console/{path}", data=support.page.forms[0].fields | {"reason": "Curious"})
        assert reply.status_code == 403


async def test_one_search_finds_an_order_whose_customer_is_masked_until_a_reveal_that_is_audited(layer, signed_in):
    await layer.sell(A=5)
    order_id = await layer.registered(customer={"name": MARKUP}, externalOrderId="WEB-1")
    operator = await signed_in("operator")
    correlation_id = (await layer.get(f"/v1/operations/orders/{order_id}", "operator"))["summary"]["correlationId"]
    for wanted in (order_id, " WEB-1 ", correlation_id):
        assert (await operator.open("/console/orders", q=wanted)).path == f"/console/orders/{order_id}"
    assert "marquee" not in operator.page
    assert shows_as_text(await operator.press("Reveal", reason=MARKUP))
    assert "Calle 10" in operator.page
    assert "Calle 10" not in await operator.open(operator.page.path)
    assert shows_as_text(await operator.open("/console/audit"), f"Reveal WEB-1 {MARKUP} operator")
    assert shows_as_text(await operator.open("/console/orders", q=MARKUP))
    assert "No order matches" in operator.page
    assert (await operator.open("/console/orders/ord_0000")).status == 404


async def test_an_orders_page_opens_though_the_order_stops_waiting_while_it_is_read(layer, signed_in, monkeypatch):
    await layer.sell(A=5)
    registering = Gate(monkeypatch, OmsClient, "register")
    order_id, operator = await layer.place(), await signed_in("operator")
    await registering.reached.wait()
    reading = Gate(monkeypatch, SearchRepository, "in_full", after=True)
    opening = asyncio.ensure_future(operator.open(f"/console/orders/{order_id}"))
    await reading.reached.wait()
    registering.open()
    await layer.until(order_id, omsSync="SYNCED")
    reading.open()
    assert (await opening).status == 200


async def test_staff_settle_a_failed_refund_and_mark_a_dashboard_refund_as_goodwill(layer, signed_in):
    await layer.sell(A=5)
    order_id, operator = await layer.registered(("A", 3), token="tok_refund_fails_once"), await signed_in("operator")
    await layer.control("POST", "short-picks", {"orderId": order_id, "lines": [{"sku": "A", "quantity": 1}]})
    page = await eventually(lambda: operator.open(f"/console/orders/{order_id}"), lambda page: "Still owed" in page)
    assert "Retry the refund" in page.buttons
    assert "is owed 100.00 COP" in page
    assert "Paid by staff" in await operator.press("Record as paid", reason="Transfer 88")

    await layer.control("POST", "gateway-refunds", {"orderId": order_id, "amount": "20"})
    await eventually(lambda: operator.open(page.path), lambda page: "but it will still ship" in page)
    page = await operator.press("Mark as goodwill", reason="Late")
    assert ("Goodwill, at the gateway" in page, "will still ship" in page, "Still owed" in page) == (True, False, False)


async def test_an_order_that_the_oms_refuses_is_retried_cancelled_and_erased(layer, signed_in):
    await layer.set_price("A", "100.00")
    await layer.set_stock("CLOSED", A=5)
    operator = await signed_in("operator")
    await operator.open("/console/sandbox")
    await operator.press("Place order", sku="A", store="CLOSED", token="tok_3ds")
    here = operator.page.path

    async def until(text, path=here):
        return await eventually(lambda: operator.open(path), lambda page: text in page)

    await until("Pass 3-D Secure")
    await operator.press("Pass 3-D Secure")
    assert "Stuck orders 1" in await until("1 order is stuck", "/console")
    assert (await operator.open("/console/repairs")).path == "/console/repairs/orders"
    assert "being tried again" in await operator.press("Retry")
    await until("It waits for an operator")
    await operator.press("Cancel order")
    await until("Erase personal data")
    assert "personal data has been erased" in await operator.press("Erase", reason="Ticket 4471")
    assert (await layer.charges())[0]["refunded"] == "200.00"


async def test_a_stock_figure_is_explained(layer, signed_in):
    await layer.sell(A=80)
    await layer.registered(("A", 3), externalOrderId="WEB-1")
    support = await signed_in("support")
    page = await support.open("/console/stock", sku="A")
    assert "mkp-andino 80 \u2212 3 \u2212 0 50 50" in page
    assert "web 80 \u2212 3 \u2212 0 none 77" in page
    assert "WEB-1 web Confirmed 3" in page
    assert "No count of B" in await support.open("/console/stock", sku="B")
    assert f"No count of {MARKUP}" in await support.open("/console/stock", sku=MARKUP)
    assert "That cannot be looked up" in await support.open("/console/stock", sku=MARKUP + "x" * 128)


async def test_an_operator_resends_a_webhook_reconciles_and_runs_the_check(layer, signed_in, endpoint):
    await layer.sell(A=5)
    await subscribe(layer, endpoint, "order.confirmed")
    order_id, operator = await layer.registered(), await signed_in("operator")
    await endpoint.has(1)
    await eventually(lambda: operator.open(f"/console/orders/{order_id}"), lambda page: "Succeeded" in page)
    assert "being sent again" in await operator.press("Resend")
    await endpoint.has(2)
    assert "being sent again" not in await operator.open(operator.page.path)

    await layer.database("inventory").execute("UPDATE stock_levels SET on_hand = 9")
    await operator.open("/console/repairs/reconciliations")
    await operator.press("Reconcile now")
    page = await eventually(
        lambda: operator.open("/console/repairs/reconciliations"), lambda page: "On request" in page
    )
    assert "A BOG-01" in await operator.open(page.links[-1])

    await operator.open("/console")
    await operator.press("Run the check")
    await eventually(lambda: operator.open("/console"), lambda page: "Holds" in page)


async def test_an_editor_keeps_their_text_whatever_is_refused(layer, signed_in):
    editor, other = await signed_in("editor"), await signed_in("editor")

    def typed(page):
        return page.forms[-1].fields["definition"]

    async def save(person, text):
        return await person.send_form(person.page.forms[-1], definition=text)

    text = typed(await editor.open("/console/flows/new"))
    broken = text.replace('"initialState":', '"initialState"')
    page = await save(editor, broken.replace("\n", "\r\n"))
    line = broken[: broken.index("initialState")].count("\n") + 1
    assert (page.status, typed(page), f"Go to line {line}" in page) == (422, broken, True)

    exact = text.replace('"type": "string"', '"type": "number", "maximum": 0.1000000000000000000001')
    page = await save(editor, exact.replace('"to": "done"', f'"to": "{MARKUP[:9]}"'))
    assert "The draft is saved" in page
    assert "0.1000000000000000000001" in typed(page)
    assert shows_as_text(page, MARKUP[:9])

    await other.open(page.path)
    assert "It is valid" in await save(other, text)
    page = await save(editor, exact)
    assert (page.status, typed(page), "Someone else has changed" in page) == (412, exact, True)
    assert (await save(editor, exact)).status == 412
    assert "It is valid" in await editor.send_form(editor.page.forms[-1], replace="2")


async def test_an_agent_uploads_a_document_that_is_never_a_page(layer, signed_in):
    properties = {
        "documentId": {"type": "string", "format": "uuid"},
        "note": {"type": "string", "title": MARKUP, "maxLength": 30},
    }
    schema = {"type": "object", "additionalProperties": False, "required": ["documentId"], "properties": properties}
    task = {"type": "DOCUMENT_UPLOAD", "event": "close", "documentType": "RETURN_PHOTO", "inputSchema": schema}
    inputs = {"documentId": {"ref": "/event/documentId"}, "documentType": {"value": "RETURN_PHOTO"}}
    flow = waiting_flow(dataSchema={**schema, "required": []})
    flow["states"][0] |= {"title": MARKUP, "tasks": [task | {"title": MARKUP}]}
    flow["transitions"][0] |= {
        "roles": ["RETURNS_AGENT"],
        "inputSchema": schema,
        "actions": [{"id": "photo", "handler": "REGISTER_DOCUMENT", "inputs": inputs}],
        "updates": [{"path": "/note", "source": {"ref": "/event/note"}}],
    }
    desk = Desk(layer)
    await desk.active(flow)
    request_id = await desk.start("goodwill-refund")
    await desk.settled(request_id)

    agent = await signed_in("agent")
    assert shows_as_text(agent.page)
    assert shows_as_text(await agent.open(task_page := agent.page.links[-1]))
    note = "field-1"
    page = await agent.press("Complete the task", {"file": ("a.png", b"<html><script>", "image/png")}, **{note: "Kept"})
    assert (page.status, page.forms[-1].fields[note]) == (422, "Kept")
    for size in ((10 << 20) + 1, 12 << 20):
        page = await agent.press("Complete the task", {"file": ("a.png", PHOTO + bytes(size), "image/png")})
        assert (page.status, page.forms[-1].fields[note], "Choose a smaller one" in page) == (422, "Kept", True)
    photo = {"file": ("<marquee>.html", PHOTO + b"<script>", "text/html")}
    assert "30" in await agent.press("Complete the task", photo, **{note: "x" * 31})
    assert "The task is done" in await agent.press("Complete the task", photo, **{note: f"!{MARKUP}"})
    await desk.settled(request_id)
    page = await agent.open(agent.page.path)
    assert shows_as_text(page, f"!{MARKUP}")
    assert shows_as_text(page, "<marquee>.html")
    (address,) = (link for link in page.links if "/documents/" in link)
    headers = (await agent.get(address)).headers
    assert (headers["content-type"], headers["x-content-type-options"]) == ("image/png", "nosniff")
    assert headers["content-disposition"].startswith("attachment")
    assert "sandbox" in headers["content-security-policy"]
    assert "no longer open" in await agent.open(task_page)

    operator = await signed_in("operator")
    assert f"!{MARKUP}" not in await operator.open(page.path)
    assert shows_as_text(await operator.press("Reveal, and be audited"), f"!{MARKUP}")
    assert (await operator.open("/console/audit/requests")).text.count("Reveal request") == 1


async def test_an_operator_retries_a_stuck_request(layer, signed_in):
    await layer.set_price("A", "100.00", name=MARKUP)
    await layer.set_stock(A=5)
    desk, operator = Desk(layer), await signed_in("operator")
    assert shows_as_text(await operator.open("/console/sandbox"))
    order_id = (await operator.press("Place order", sku="A", token="tok_visa")).path.rpartition("/")[2]
    await layer.until(order_id, omsSync="SYNCED")
    flow = goodwill_flow()
    # It goes ahead with more than the order has left, and does not handle the refusal.
    flow["transitions"][0]["targets"]["refuse"] = "refunding"
    del flow["transitions"][2]["actions"][0]["onRefusal"]
    await desk.active(flow)
    request_id = await desk.start("goodwill-refund", orderId=order_id, amount="900.00", reason="LATE", units=1)
    await desk.settled(request_id)
    assert "More than was paid" in await operator.open("/console/repairs/requests")
    assert "being tried again" in await operator.press("Retry")
    assert "Resumed by operator" in await operator.open(f"/console/requests/{request_id}")
    await desk.settled(request_id)
    await operator.open(operator.page.path)
    await operator.press("Abandon")
    assert "have been erased" in await operator.press("Erase its data")


async def test_andes_serve_console_is_a_replica_with_no_database_and_no_sandbox_buttons(layer, signed_in):
    await layer.sell(A=5)
    order_id, manager = await layer.registered(), await signed_in("manager")
    assert "Ship it" in await manager.open(f"/console/orders/{order_id}")
    settings, port = layer.process.settings.model_copy(update={"databases": {}}), ports.of("listener")
    assert topology.served(settings, [])[-1] == "console"
    with listen("127.0.0.1", port) as listener:
        async with (
            running(settings, topology.served(settings, ["console"]), listener, None),
            Person(f"http://127.0.0.1:{port}") as elsewhere,
        ):
            elsewhere.cookies.update(manager.cookies)
            page = await elsewhere.open(manager.page.path)
            assert (page.status, order_id in page, "sandbox" in page.reply.text.lower()) == (200, True, False)
            assert (await elsewhere.open("/console/sandbox")).status == 404
            assert (await elsewhere.post("/console/sandbox/orders", data=page.forms[0].fields)).status_code == 404
            assert (await elsewhere.get("/readyz")).status_code == 200


@pytest.mark.interop
async def test_the_command_prints_a_link_for_any_of_the_staff(layer):
    link, refused = [await run(ANDES, "console", client, "--data", layer.folder.path) for client in ("agent", "shop")]
    assert (refused.returncode, "is not one of them" in refused.stderr) == (2, True)
    async with Person(layer.url) as agent:
        assert (await agent.open(link.stdout.strip())).path == "/console/tasks"
