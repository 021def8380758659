"""Some files must name routes, scopes or roles by hand. These tests fail when one is out of step with specs/.

The Keycloak realm is checked in tests/app/production/test_deployment_files.py.
"""

import json
import re

import pytest

from andes.app import wiring
from andes.sandbox.seed_data import CLIENTS
from andes_contracts import load_spec
from codegen.bundling import operations
from tests.support.process import ROOT

SPEC = load_spec("openapi")
SCOPES = set(SPEC["components"]["securitySchemes"]["oauth"]["flows"]["clientCredentials"]["scopes"])
ROLES = {role for *_, operation in operations(SPEC) for role in operation.get("x-roles", ())}
PAGES = [ROOT / "README.md", ROOT / "sdk/typescript/README.md", *(ROOT / "docs").rglob("*.md")]
SERVED_BY_EVERY_PROCESS = {"health", "reference", "monitoring"}
NOT_PUBLIC = {"monitoring", "sandbox"}


def scopes_of(openapi):
    return {scope for *_, operation in operations(openapi) for way in operation["security"] for scope in way["oauth"]}


def example_client(name):
    (client,) = json.loads((ROOT / "deploy/keycloak" / name).read_text())["clients"]
    return {scope for scope in client["defaultClientScopes"] if ":" in scope}


def test_every_tag_belongs_to_a_service():
    """Otherwise each process would want its handlers, and only the one that has them would start."""
    owners = {wiring.service_of(tag["name"]) for tag in SPEC["tags"]}
    assert owners - {*wiring.SERVICES, "sandbox"} == SERVED_BY_EVERY_PROCESS


def test_nginx_sends_each_public_route_to_the_service_that_has_it_and_has_no_rule_to_spare():
    rules = re.findall(r"^ +~(\^/\S+) +(\w+):8400;", (ROOT / "deploy/nginx.conf").read_text(), re.MULTILINE)
    unused = {pattern for pattern, service in rules if service != "console"}
    for path, _, operation in operations(SPEC):
        (tag,) = operation["tags"]
        pattern, service = next((rule for rule in rules if re.search(rule[0], path)), (None, None))
        unused.discard(pattern)
        if tag in NOT_PUBLIC:
            assert service is None, f"deploy/nginx.conf must not pass on {path}"
        else:
            allowed = wiring.SERVICES if tag in SERVED_BY_EVERY_PROCESS else [wiring.service_of(tag)]
            assert service in allowed, f"deploy/nginx.conf must send {path} to {' or '.join(allowed)}"
    assert unused == set()


def test_the_scopes_that_are_declared_are_those_that_routes_ask_for():
    assert scopes_of(SPEC) == SCOPES


def test_the_sandbox_has_a_client_for_every_route_and_no_scope_or_role_that_the_specs_lack():
    assert {scope for claims in CLIENTS.values() for scope in claims["scope"].split()} == SCOPES
    roles = {role for claims in CLIENTS.values() for role in claims.get("realm_access", {}).get("roles", ())}
    assert roles <= ROLES
    for *_, operation in operations(SPEC):
        assert roles & set(operation.get("x-roles", roles)), f"no client may call {operation['operationId']}"


def test_the_sandboxes_partners_have_the_scopes_of_the_partner_routes():
    granted = {scope for claims in CLIENTS.values() if "partner_id" in claims for scope in claims["scope"].split()}
    assert granted == scopes_of(load_spec("partner"))


@pytest.mark.parametrize(("example", "client"), [("partner.json", "shop"), ("staff-tool.json", "operator")])
def test_a_keycloak_example_has_the_scopes_of_the_same_kind_of_client_in_the_sandbox(example, client):
    assert example_client(example) == set(CLIENTS[client]["scope"].split())


def is_in_the_spec(method, path):
    """With no method, the start of a path is enough, since a page may speak of all the routes under it."""
    parts = path.rstrip("/").split("/")
    for known, known_method, _ in operations(SPEC):
        known_parts = known.split("/")
        fits = len(parts) == len(known_parts) if method else len(parts) <= len(known_parts)
        same = all(ours == theirs or theirs.startswith("{") for ours, theirs in zip(parts, known_parts, strict=False))
        if fits and same and method in ("", known_method.upper()):
            return True
    return False


def unknown_to_the_spec(text):
    # Okta's own addresses have a /v1 too.
    text = re.sub(r"okta\.com/\S+", "", text)
    routes = re.findall(r"(?:\b(GET|PUT|POST|PATCH|DELETE) )?(/(?:v1|sandbox)/[\w{}/-]*)", text)
    scopes = re.findall(r"\b[a-z]+:(?:read|write|manage|control)\b", text)
    return [" ".join(route).strip() for route in routes if not is_in_the_spec(*route)] + sorted(set(scopes) - SCOPES)


def test_every_route_and_scope_that_the_manual_names_exists():
    assert {page.name: unknown for page in PAGES if (unknown := unknown_to_the_spec(page.read_text()))} == {}


def test_every_route_that_the_source_names_exists():
    """The commands call routes by path, and the router tries the busiest first."""
    literals = {
        path
        for file in (ROOT / "src/andes").rglob("*.py")
        if not {"adapters", "sandbox"} & set(file.parts)
        for path in re.findall(r'"(/v1/[a-z/-]+)"', file.read_text())
    }
    assert len(literals) > 5
    assert {path for path in literals if not is_in_the_spec("", path)} == set()


def test_a_wrong_route_method_or_scope_in_a_page_is_found():
    page = "`GET /v1/orders/{id}`, `PUT /v1/orders`, `/v1/admin`, `/v1/baskets`, `orders:read`, `baskets:read`"
    assert unknown_to_the_spec(page) == ["PUT /v1/orders", "/v1/baskets", "baskets:read"]
