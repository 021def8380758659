"""Mapped calls against a real HTTP server, with no layer."""

import asyncio
import json
from decimal import Decimal

import aiohttp
import pytest
from aiohttp import web

from andes.adapters import registry
from andes.adapters.crm.mapped_driver import MappedCrm
from andes.adapters.crm.members import MemberLog
from andes.adapters.kit import (
    DeliveryDetails,
    HttpSettings,
    HttpSystem,
    Member,
    NotAMember,
    Purchase,
    Refused,
    RegisterOrder,
    Unavailable,
)
from andes.adapters.kit.mapping.caller import MappedCaller
from andes.adapters.kit.mapping.calls import Listing, Write
from andes.adapters.kit.mapping.errors import MappingError
from andes.adapters.oms.changes import OrderChanges
from andes.adapters.oms.client import OmsClient
from andes.adapters.oms.mapped_driver import MappedOms
from andes.adapters.oms.status_log import StatusLog
from andes.platform.jobs import Job
from andes_contracts import events
from tests.support.vendor_oms import SECRET, documented

QUICK = {"limits": {"per_second": 10_000}}
ORDER = RegisterOrder(
    order_id="ord_01JC8ZB7Q2X9",
    external_order_id="E1",
    channel="web",
    fulfillment_type="PICKUP",
    location_id="BOG-01",
    total=events.Money(amount="999999999999999.99", currency="COP"),
    tax_included=True,
    lines=[events.OrderLine(line_id="1", sku="A", quantity=2, unit_price="0.10", discount="0.00", tax="0.00")],
    charges=[],
)
ANA = DeliveryDetails(name="Ana")
SPLIT = [events.OmsAllocation(line_id="1", store_id=store, quantity=1) for store in ("BOG-01", "MED-01")]
CASH = events.OmsPayment(mode="ON_DELIVERY", method="CASH", amount_to_collect="0.20")


def oms_of(section, context):
    return MappedOms(registry.configured("oms", section | QUICK)[1], context)


def answering(reply_to):
    async def respond(request):
        return web.json_response(reply_to(request))

    return respond


@pytest.fixture
def caller(url, context):
    return MappedCaller(HttpSystem("it", HttpSettings(url=f"{url}/api", api_key="k", **QUICK), context))


@pytest.mark.parametrize("text", ['", "admin": true, "x": "', "../../admin?a=1&b=2#c", "{orderId}", "a;b=c%2F+ ñ\r\n"])
async def test_a_customers_text_arrives_whole_and_changes_no_structure(caller, endpoint, text):
    seen = []
    endpoint.respond = answering(lambda request: seen.append((request.rel_url, dict(request.query))))
    call = Write(method="POST", path="/a/{name}/b", query={"q": "{name}"}, body={"n": "{name}", "m": "Hi {name}"})
    await caller.write(call, {"name": text})
    ((target, query),) = seen
    assert (target.parts, query) == (("/", "api", "a", text, "b"), {"q": text})
    assert json.loads(endpoint.received[0].body) == {"n": text, "m": f"Hi {text}"}


@pytest.mark.parametrize("text", ["..", ".", ""])
def test_a_value_that_would_shorten_a_path_is_never_sent(text):
    with pytest.raises(MappingError, match="another path"):
        Write(method="DELETE", path="/a/{name}").request({"name": text})


def test_a_body_can_translate_codes_and_leave_out_what_is_empty():
    body = {
        "site": """{lookup(`{"BOG-01": "W1"}`, store)}""",
        "rate": 0.19,
        "cents": "{to_minor_units(amount, 'COP')}",
        "phone": "{phone}",
        "notes": [{"$if": "phone", "text": "Call first"}, "{'{'}fragile{'}'}"],
    }
    values = {"store": "BOG-01", "amount": "19.99", "phone": None}
    built = Write(method="PUT", path="/", body=body, omit_nulls=True).request(values).body
    assert built == {"site": "W1", "rate": Decimal("0.19"), "cents": 1999, "notes": ["{fragile}"]}


async def test_a_refusal_inside_a_200_is_a_refusal_and_its_prose_is_not_kept(caller, endpoint):
    endpoint.respond = answering(lambda _: {"ok": False, "why": "No such street: Calle 10"})
    with pytest.raises(Refused, match=r"^REFUSED$"):
        await caller.write(Write(method="POST", path="/", refused_if="ok == `false`", code="why"), {})


@pytest.mark.parametrize(("status", "agreed"), [(200, True), (404, False), (409, False)])
async def test_an_imported_order_is_cancelled_by_the_omss_id_or_not_at_all(url, endpoint, context, status, agreed):
    endpoint.status, fixed = status, {"url": url, "api_key": "k"}
    assert await OmsClient(oms_of(fixed, context), None).cancel("ord_1", "SO-7") is agreed
    by_our_id = fixed | {"cancel": {"method": "PUT", "path": "/stop/{orderId}"}}
    assert await OmsClient(oms_of(by_our_id, context), None).cancel("ord_1", "SO-7") is False
    (request,) = endpoint.received
    assert request.path.endswith("/imported-orders/SO-7/cancellation")


async def test_an_oms_that_declares_nothing_gets_only_the_fields_that_it_always_got(url, endpoint, context):
    endpoint.respond = answering(lambda _: {"so_no": 7})
    oms = OmsClient(oms_of({"url": url, "api_key": "k"}, context), None)
    assert await oms.register(ORDER.model_copy(update={"payment": events.OmsPayment(mode="CAPTURE")}), ANA) == "7"
    for needs, code in [({"allocations": SPLIT}, "ALLOCATIONS_NOT"), ({"payment": CASH}, "COLLECT_NOT")]:
        with pytest.raises(Refused, match=code):
            await oms.register(ORDER.model_copy(update=needs), ANA)
    (sent,) = endpoint.received
    assert (sent.path, sent.headers["X-Api-Key"]) == (f"/sales-orders/{ORDER.order_id}", "k")
    assert json.loads(sent.body) == {
        "cust_po": "E1",
        "sales_org": "web",
        "whse": "BOG-01",
        "ship_mode": "P",
        "curr": "COP",
        "gross_amt": "999999999999999.99",
        "tax_incl": "Y",
        "sold_to": {"cust_no": None, "name": "Ana", "mail": None, "tel": None, "tax_no": None},
        "ship_to": None,
        "items": [{"line_ref": "1", "item_no": "A", "qty": 2, "price": "0.10", "disc_amt": "0.00", "tax_amt": "0.00"}],
        "fees": [],
    }


async def test_an_oms_that_declares_nothing_is_sent_no_change_and_no_refund(url, endpoint, context):
    answers, ids = [], {"order_id": "ord_1", "oms_order_id": "7"}

    async def report(answer):
        answers.append(answer.refusal_code)

    changes = OrderChanges(oms_of({"url": url, "api_key": "k"}, context), None, report)
    units = [events.OmsUnits(line_id="1", sku="A", quantity=1)]
    for handler, command in [
        (changes.cancel_lines, events.CancelOmsLines(**ids, change_id="c1", lines=units)),
        (changes.change_address, events.ChangeOmsAddress(**ids, change_id="c2")),
        (changes.record_refund, events.RecordOmsRefund(**ids, refund_id="r", refund=ORDER.total, lines=units)),
    ]:
        await handler(Job("ord_1", command.model_dump_json(), 0))
    assert (answers, endpoint.received) == (["CANCEL_LINES_NOT_DECLARED", "CHANGE_ADDRESS_NOT_DECLARED"], [])


async def test_the_simulator_shows_allocations_and_the_latest_amount_to_collect(layer, context):
    oms = OmsClient(oms_of(layer.process.settings.adapters["oms"], context), None)
    await oms.change_amount_to_collect(ORDER.order_id, 5, "0.10")
    await oms.register(ORDER.model_copy(update={"allocations": SPLIT, "payment": CASH}), ANA)
    await oms.change_amount_to_collect(ORDER.order_id, 4, "0.15")
    (order,) = await layer.oms_orders()
    assert order["allocations"] == [{"lineId": "1", "storeId": s, "quantity": 1} for s in ("BOG-01", "MED-01")]
    assert order["payment"] == {"mode": "ON_DELIVERY", "method": "CASH", "amountToCollect": "0.10"}


async def test_amounts_are_sent_as_exact_numbers_and_a_refusal_keeps_its_code(url, vendor, context):
    oms = oms_of(documented(url)["oms"], context)
    assert await oms.create(ORDER, ANA) == "1"
    assert (vendor.orders[0]["grandTotal"], "delivery" in vendor.orders[0]) == (Decimal("999999999999999.99"), False)
    with pytest.raises(Refused, match="warehouse_closed"):
        await oms.create(ORDER.model_copy(update={"location_id": "CLOSED"}), ANA)


async def test_one_token_serves_all_calls_until_it_nears_its_end_or_is_rejected(url, vendor, endpoint, context, clock):
    oms = oms_of(documented(url)["oms"], context)

    async def tokens_and_calls():
        endpoint.received.clear()
        await asyncio.gather(*(oms.find("ord_1") for _ in range(3)))
        return len(endpoint.at("/oauth/token")), len(endpoint.at("/v2/orders"))

    assert [await tokens_and_calls(), await tokens_and_calls()] == [(1, 3), (0, 3)]
    clock.skip(seconds=3590)
    assert await tokens_and_calls() == (1, 3)
    vendor.tokens.clear()
    assert (await tokens_and_calls())[0] == 1


async def test_wrong_credentials_are_an_outage_that_says_why_and_is_not_retried_for_ever(
    url, vendor, endpoint, context
):
    section = documented(url)["oms"]
    wrong = section | {"oauth": section["oauth"] | {"client_secret": "wrong"}}
    with pytest.raises(Unavailable, match=r"oauth.token_url gave no token \(status 401, invalid_client\)"):
        await oms_of(wrong, context).find("ord_1")

    async def rejects_every_token(request):
        vendor.tokens.clear()
        return await vendor.respond(request)

    endpoint.respond = rejects_every_token
    with pytest.raises(Unavailable, match="status 401"):
        await oms_of(section, context).find("ord_1")
    assert len(endpoint.at("/v2/orders")) == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"items": "results"}, "find.items: the reply has no such field"),
        ({"order_id": "ref"}, "find.order_id: no item in the reply has the id"),
        ({"oms_order_id": "number"}, "find.oms_order_id: finds nothing"),
        ({"path": "/order"}, "status 404"),
    ],
)
async def test_a_lookup_that_does_not_fit_the_reply_never_counts_as_not_found(url, vendor, context, change, message):
    section = documented(url)["oms"]
    oms = oms_of(section | {"find": section["find"] | change}, context)
    await oms.create(ORDER, ANA)
    with pytest.raises(Unavailable, match=message):
        await oms.find(ORDER.order_id)


@pytest.mark.parametrize(
    ("paging", "more"),
    [
        ("offset", {"query": {"from": "{page}"}}),
        ("cursor", {"query": {"from": "{page}"}, "next": "token"}),
        ("link", {"next": "link"}),
    ],
)
async def test_each_kind_of_paging_reads_every_item_once(caller, endpoint, url, paging, more):
    def page(request):
        end = int(request.query.get("from", 0)) + 2
        following = {"token": str(end), "link": f"{url}/api/list?from={end}"} if end < 5 else {}
        return {"rows": [{"n": n} for n in range(end - 2, min(end, 5))], **following}

    endpoint.respond = answering(page)
    call = Listing(path="/list", items="rows", paging=paging, **more)
    assert [item["n"] async for items in caller.pages(call) for item in items] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("more", "why"), [({"paging": "page"}, "same page twice"), ({"paging": "link", "next": "link"}, "not under `url`")]
)
async def test_paging_stops_at_a_repeated_page_or_a_link_to_elsewhere(caller, endpoint, url, more, why):
    endpoint.respond = answering(lambda _: {"rows": [{"n": 1}], "link": f"{url}/api-of-another"})
    with pytest.raises(MappingError, match=why):
        [page async for page in caller.pages(Listing(path="/list", items="rows", **more))]
    assert endpoint.at("/api-of-another") == []


async def test_a_position_that_the_last_release_stored_holds_only_for_the_fixed_api(url, endpoint, vendor, context):
    await (mapped := oms_of(documented(url)["oms"], context)).create(ORDER, ANA)
    assert [row.key for row in (await StatusLog(mapped).fetch(7)).rows] == [ORDER.order_id]

    asked = []
    endpoint.respond = answering(lambda request: asked.append(request.query_string) or {"entries": [], "members": []})
    fixed = {"url": url, "api_key": "k"}
    for log in (StatusLog(oms_of(fixed, context)), MemberLog(MappedCrm(registry.configured("crm", fixed)[1], context))):
        await log.fetch((await log.fetch(7)).cursor)
    assert asked == ["after=7&max=500"] * 2 + ["after_rev=7&max=500"] * 2


async def test_a_crm_that_is_read_by_time_gives_each_change_once_even_at_the_same_time(url, endpoint, context):
    customers = []

    def change(number, level, at):
        customers[:] = [each for each in customers if each["number"] != number]
        customers.append({"number": number, "loyalty": {"level": level}, "changed": at, "name": "Ana"})

    def page(request):
        assert request.headers["Authorization"] == aiohttp.encode_basic_auth("andes", SECRET)
        found = [each for each in customers if each["changed"] >= request.query.get("changed_from", "")]
        return {"results": found[2 * (int(request.query["page"]) - 1) :][:2]}

    endpoint.respond = answering(page)
    crm, cursor = MappedCrm(registry.configured("crm", documented(url)["crm"] | QUICK)[1], context), None

    async def poll():
        nonlocal cursor
        members, has_more = [], True
        while has_more:
            more, cursor, has_more = await crm.members(json.loads(json.dumps(cursor)))
            members += more
        return members

    for number in "123":
        change(f"c{number}", "Gold member", f"2026-01-01T00:00:0{number}+00:00")
    assert await poll() == [Member(f"c{number}", "Gold member") for number in "123"]
    assert await poll() == []
    change("c1", None, "2026-01-01T00:00:03+00:00")
    assert await poll() == [Member("c1", None)]


async def test_a_crm_that_can_only_post_is_asked_for_a_purchase_before_it_is_sent(url, endpoint, context):
    purchases = []

    async def respond(request):
        if request.method == "GET":
            return web.json_response([each for each in purchases if each["ref"] == request.query["ref"]])
        if "/c1/" not in request.path:
            return web.Response(status=404)
        purchases.append(await request.json() | {"ref": request.headers["Idempotency-Key"]})
        return web.Response(status=201)

    endpoint.respond = respond
    lookup = {"find_purchase": {"path": "/purchases", "query": {"ref": "{orderId}"}, "order_id": "ref"}}
    crm = MappedCrm(registry.configured("crm", documented(url)["crm"] | lookup | QUICK)[1], context)
    for _ in range(2):
        await crm.add_purchase(Purchase("ord_1", "c1", "19.99", "COP"))
    with pytest.raises(NotAMember):
        await crm.add_purchase(Purchase("ord_2", "c2", "19.99", "COP"))
    assert purchases == [{"cents": 1999, "currency": "COP", "ref": "ord_1"}]


async def test_a_probe_only_reads_and_finds_an_unlisted_status_and_a_lookup_that_misses(url, vendor, endpoint, context):
    section = documented(url)["oms"] | QUICK
    await oms_of(section, context).create(ORDER, ANA)
    endpoint.received.clear()
    report = await registry.probe("oms", section)
    assert (report.findings, [sample.call for sample in report.samples]) == ([], ["changes", "orders", "find"])
    assert report.samples[0].translation == [
        events.OmsOrderRegistered(order_id=ORDER.order_id, oms_order_id="1", sequence=1)
    ]
    assert "Ana" not in repr(report)

    vendor.set_state(vendor.orders[0], "ON_HOLD")
    section["find"]["query"] = {"reference": "x{orderId}"}
    changes, find = (await registry.probe("oms", section)).findings
    assert "1 of 2 rows would be set aside: state is not a known status: 'ON_HOLD'" in changes.text
    assert f"it misses {ORDER.order_id}" in find.text
    assert {request.path for request in endpoint.received if request.body} == {"/oauth/token"}


async def ids_between(oms, first, last):
    return [order.order_id async for page in oms.orders_between(first, last) for order in page]


async def test_a_sorted_listing_is_read_only_between_two_ids_and_must_really_be_sorted(url, endpoint, context):
    held, cursors = ["a_1", *(f"ord_{n}{end}" for n in range(1, 10) for end in "AB"), "web_1"], []

    def listing(request):
        cursors.append(after := request.query["after"])
        page = [each for each in held if each > after][: min(4, int(request.query["max"]))]
        return {"orders": [{"ext_ref": each, "stat": "10", "gross_amt": "1", "curr": "COP"} for each in page]}

    endpoint.respond, oms = answering(listing), oms_of({"url": url, "api_key": "k"}, context)
    assert await ids_between(oms, "ord_2B", "ord_5A") == ["ord_2B", "ord_3A", "ord_3B", "ord_4A", "ord_4B", "ord_5A"]
    assert (await ids_between(oms, "ord_7B", "ord_7B"), await ids_between(oms, "ord_7C", "ord_7C")) == (["ord_7B"], [])
    assert cursors == ["ord_2", "ord_3B", "ord_7", "ord_7"]
    held.reverse()
    with pytest.raises(Unavailable, match="sorted_by_order_id"):
        await ids_between(oms, "ord_2B", "ord_5A")


async def test_an_oms_without_a_listing_is_asked_only_for_the_selected_orders(layer, url, vendor, context):
    section = documented(url)["oms"]
    assert not OmsClient(oms_of(section, context), layer.database("oms")).can_select
    oms = OmsClient(oms_of(section | {"orders": False}, context), layer.database("oms"))
    for number in range(4):
        await oms.register(ORDER.model_copy(update={"order_id": f"ord_{number}"}), ANA)
    assert oms.can_select
    assert await ids_between(oms, "ord_1", "ord_2") == ["ord_1", "ord_2"]
