import copy
import subprocess

import pytest

from codegen import breaking, breaking_tools
from codegen.blanks import without_blanks
from codegen.breaking_events import event_changes
from codegen.breaking_rest import blank_changes, problem_changes, webhook_changes
from codegen.breaking_tools import ComparisonError
from codegen.bundling import bundle_asyncapi, bundle_openapi
from tests.support.editing import edit
from tests.support.process import ROOT

GONE = object()
ORDERS_PROTO = "proto/andes/orders/v1/orders.proto"
PRODUCT = "components schemas ProductChanged"
CALLBACK = "paths /v1/webhooks/subscriptions post callbacks event {$request.body#/url} post"
ORDER_DATA = "components schemas OrderEventData"


@pytest.fixture(scope="module")
def asyncapi():
    return bundle_asyncapi(ROOT / "specs")


@pytest.fixture(scope="module")
def openapi():
    return bundle_openapi(ROOT / "specs")


def changed(document, path, value):
    """`value` may be GONE, or a function of the old one."""
    *parents, last = path.split()
    node = document = copy.deepcopy(document)
    for name in parents:
        node = node[name]
    if value is GONE:
        del node[last]
    else:
        node[last] = value(node[last]) if callable(value) else value
    return document


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        ("channels segments", GONE, "the topic andes.crm.segments.v1 was removed"),
        ("channels prices address", "prices.v2", "the topic andes.catalog.prices.v1 moved to prices.v2"),
        ("channels prices x-key", "gtin", "changed its key from sku to gtin"),
        ("channels prices messages PriceChangedEvent", GONE, "andes.price-changed.v1 was removed from"),
        (f"{PRODUCT} properties gtin", GONE, "andes.product-changed.v1: data.gtin was removed (breaks old readers)"),
        (f"{PRODUCT} properties gtin type", "integer", "data.gtin changed type from string to integer"),
        (f"{PRODUCT} properties channels items", {"type": "integer"}, "data.channels[] changed type"),
        (f"{PRODUCT} required", lambda names: names[1:], "data.sku is no longer required (breaks old readers)"),
        (f"{PRODUCT} required", lambda names: [*names, "name"], "data.name is now required (breaks stored events)"),
        (f"{PRODUCT} properties sequence minimum", 1, "minimum from 0 to 1 (breaks stored events)"),
        (f"{PRODUCT} properties sequence minimum", GONE, "minimum from 0 to none (breaks old readers)"),
        (f"{PRODUCT} properties name maxLength", 9, "maxLength from none to 9 (breaks stored events)"),
        (f"{PRODUCT} properties name pattern", "^a", "pattern from none to ^a (breaks stored events)"),
        (f"{PRODUCT} properties name enum", ["a"], "enum from none to ['a'] (breaks stored events)"),
        (f"{PRODUCT} properties name nullable", True, "nullable from none to True (breaks old readers)"),
        (f"{PRODUCT} additionalProperties", False, "data changed additionalProperties"),
        (
            "components schemas ReservationChanged properties status x-extensible-enum",
            lambda v: v[1:],
            "lost the value 'HELD'",
        ),
    ],
)
def test_a_breaking_change_to_an_event_is_named(asyncapi, path, value, named):
    change, *others = event_changes(asyncapi, changed(asyncapi, path, value))
    assert named in change
    # A product is also a row of a batch.
    assert [other.partition(":")[0] for other in others] == ["andes.product-batch.v1"] * path.startswith(PRODUCT)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (f"{PRODUCT} properties colour", {"type": "string"}),
        (f"{PRODUCT} properties name description", "As on the box."),
        (PRODUCT, lambda schema: {"allOf": [schema, {"properties": {"colour": {"type": "string"}}}]}),
        ("components schemas OrderStatus x-extensible-enum", lambda values: [*values, "RETURNED"]),
        ("channels", lambda channels: {f"the{name}": channel for name, channel in channels.items()}),
        ("channels segments messages New", {"$ref": "#/components/messages/PriceChangedEvent"}),
    ],
)
def test_a_harmless_change_to_an_event_passes(asyncapi, path, value):
    assert list(event_changes(asyncapi, changed(asyncapi, path, value))) == []


def test_a_closed_enum_may_not_grow_even_in_a_schema_that_holds_itself(asyncapi):
    nested = changed(asyncapi, f"{PRODUCT} properties parent", {"$ref": "#/components/schemas/ProductChanged"})
    old, new = (changed(nested, f"{PRODUCT} properties name enum", values) for values in (["a"], ["a", "b"]))
    alone, in_a_batch = event_changes(old, new)
    assert "data.name gained the value 'b'" in alone
    assert "data.rows[].name gained the value 'b'" in in_a_batch


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        ("x-problems UNKNOWN_SKU", GONE, "the problem UNKNOWN_SKU was removed"),
        ("x-problems UNKNOWN_SKU status", 409, "changed status from 422 to 409"),
        ("x-problems RATE_LIMITED retry", GONE, "RATE_LIMITED is no longer to be retried"),
        ("x-field-problems REQUIRED", GONE, "the field problem REQUIRED was removed"),
        ("paths /v1/webhooks/subscriptions post callbacks", GONE, "(POST application/json) was removed"),
        (f"{CALLBACK} parameters", lambda headers: headers[1:], "headers.webhook-id was removed"),
        (f"{ORDER_DATA} properties refundId", GONE, "body.data.refundId was removed"),
        (f"{ORDER_DATA} required", lambda names: names[1:], "body.data.orderId is no longer required"),
        (f"{ORDER_DATA} required", lambda names: [*names, "total"], None),
        ("x-problems NEW", {"status": 409}, None),
    ],
)
def test_the_error_table_and_webhooks_are_compared(openapi, path, value, named):
    new = changed(openapi, path, value)
    changes = [*problem_changes(openapi, new), *webhook_changes(openapi, new)]
    assert [named in change for change in changes] == ([True] if named else []), changes


def test_a_renumbered_protobuf_field_is_named_and_a_new_one_passes(specs):
    edit(specs / ORDERS_PROTO, "string country = 7;", "string country = 7;\n  string floor = 8;")
    assert breaking.compare(ROOT / "specs", specs) == []
    edit(specs / ORDERS_PROTO, "string city = 4;", "string city = 9;")
    changes = breaking.compare(ROOT / "specs", specs)
    assert changes
    assert all(change.startswith("gRPC: andes/orders/v1/orders.proto:") and '"city"' in change for change in changes)


@pytest.mark.parametrize("name", ["rpc GetDeliveryDetails", "service OrdersService"])
@pytest.mark.interop
def test_a_renamed_call_or_service_is_named(specs, name):
    edit(specs / ORDERS_PROTO, name, f"{name}2")
    (change,) = breaking.compare(ROOT / "specs", specs)
    assert f'"{name.split()[1]}"' in change


def test_protobuf_that_does_not_compile_is_an_error(specs):
    edit(specs / ORDERS_PROTO, "string city = 4;", "string city")
    with pytest.raises(ComparisonError, match=r"orders\.proto"):
        breaking.compare(ROOT / "specs", specs)


def test_a_field_that_may_no_longer_be_blank_is_named(specs):
    edit(specs / "openapi/orders.yaml", "x-format: phone\n            - *blank", "x-format: phone")
    old, new = (without_blanks(bundle_openapi(folder)) for folder in (ROOT / "specs", specs))
    assert list(blank_changes(old, new)) == ["Customer.phone may no longer be blank"]


@pytest.mark.interop
@pytest.mark.timeout(900)  # The first run builds oasdiff.
@pytest.mark.parametrize(
    ("file", "old", "new", "route", "named"),
    [
        ("orders", "required: [name]", "required: [name, email]", "POST /v1/orders", "customer/email"),
        ("orders", "omsOrderId: {type", "omsId: {type", "GET /v1/orders/{orderId}", "omsOrderId"),
        ("orders", "default: true", "default: false", "POST /v1/orders", "taxIncluded"),
        ("inventory", "['stock:read']", "['stock:read', 'orders:read']", "GET /v1/stock", "orders:read"),
        ("webhooks", "enum: [order.confirmed, ", "enum: [", "POST /v1/webhooks/subscriptions", "order.confirmed"),
        ("pricing", "gtin: {type: string}", "gtin: {type: string}\n        brand: {type: string}", None, None),
        ("inventory", "[IN_STOCK, OUT_OF_STOCK]", "[IN_STOCK, LOW, OUT_OF_STOCK]", None, None),
    ],
)
def test_routes_are_compared(specs, file, old, new, route, named):
    edit(specs / f"openapi/{file}.yaml", old, new)
    # The staff's view of an order holds the partner's.
    changes = [change for change in breaking.compare(ROOT / "specs", specs) if "/v1/operations" not in change]
    assert [c.startswith(f"REST: {route}: ") and named in c for c in changes] == ([True] if route else []), changes


def test_a_machine_without_go_is_told_so(monkeypatch, tmp_path):
    monkeypatch.setattr(breaking_tools, "TOOLS", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ComparisonError, match="needs Go"):
        breaking_tools.oasdiff()


class Repository:
    def __init__(self, path):
        self.path = path
        self.git("init", "--initial-branch=main")

    def git(self, *arguments):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
        return subprocess.check_output(["git", *identity, *arguments], cwd=self.path, text=True).strip()

    def commit(self, message="Change"):
        self.git("add", ".")
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def break_an_event(self):
        edit(self.path / "specs/asyncapi/events.yaml", "x-key: sku", "x-key: gtin")


@pytest.fixture
def repository(specs):
    return Repository(specs.parent)


def test_the_default_ref_is_the_commit_before_the_changes_under_review(repository):
    first = repository.commit()
    assert breaking.default_ref(repository.path) is None
    second = repository.commit()
    repository.break_an_event()
    assert breaking.default_ref(repository.path) == second
    repository.commit()
    repository.git("update-ref", "refs/remotes/origin/main", repository.commit("Change something else"))
    assert breaking.default_ref(repository.path) == second
    repository.git("update-ref", "refs/remotes/origin/main", first)
    assert breaking.default_ref(repository.path) == first


@pytest.mark.interop
def test_a_breaking_change_fails_until_a_commit_says_that_it_is_meant(repository, capsys):
    repository.commit("Start\n\nBreaking-Change: an earlier one")
    repository.break_an_event()
    assert not breaking.check(repository.path, "HEAD")
    assert "events: the topic andes.catalog.prices.v1 changed its key" in capsys.readouterr().out
    repository.commit()
    assert not breaking.check(repository.path)
    repository.commit("Explain\n\nBreaking-Change: nobody reads it yet")
    assert breaking.check(repository.path)
    assert "Accepted:\n  nobody reads it yet" in capsys.readouterr().out


def test_a_ref_with_no_specs_passes_and_an_unknown_one_is_an_error(repository, capsys):
    repository.git("commit", "--allow-empty", "-m", "Start")
    assert breaking.check(repository.path, "HEAD")
    assert "HEAD has no specs/" in capsys.readouterr().out
    with pytest.raises(ComparisonError, match="v9 is not a commit"):
        breaking.check(repository.path, "v9")
