"""Joins the spec files into documents with no outside reference, which is all that the generators take."""

import json
from collections.abc import Callable, Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

Document = dict[str, Any]
METHODS = ("get", "put", "post", "patch", "delete")
DEFAULT_MAX_BODY_BYTES = 1 << 20


class SpecError(Exception):
    """A mistake in specs/, worded for the API designer."""


def bundle_openapi(specs: Path) -> Document:
    files = [specs / "vocabulary.yaml", *sorted((specs / "openapi").glob("*.yaml"))]
    document = _merge(sorted(files, key=lambda path: path.name != "api.yaml"))
    for _, _, operation in operations(document):
        _add_what_the_edge_does(document, operation)
    return _without_unused_components(document)


def bundle_asyncapi(specs: Path) -> Document:
    files = [*sorted((specs / "asyncapi").glob("*.yaml")), specs / "vocabulary.yaml"]
    return _without_unused_components(_merge(files))


def for_audience(openapi: Document, audience: str) -> Document:
    tags = [tag for tag in openapi["tags"] if tag["x-audience"] == audience]
    names = {tag["name"] for tag in tags}
    paths: Document = {}
    for path, method, operation in operations(openapi):
        if operation["tags"][0] in names:
            paths.setdefault(path, {})[method] = operation
    return _without_unused_components({**openapi, "tags": tags, "paths": paths})


def for_routing(openapi: Document) -> Document:
    """Without the replies, which Connexion would spend most of start-up validating and never use."""
    paths: Document = {}
    for path, method, operation in operations(openapi):
        no_replies = {"responses": {"default": {"description": "See openapi.json"}}, "callbacks": {}}
        paths.setdefault(path, {})[method] = operation | no_replies
    kept = {name: openapi[name] for name in ("openapi", "info", "components")}
    return _without_unused_components(kept | {"paths": paths})


def operations(openapi: Document) -> Iterator[tuple[str, str, Document]]:
    for path, item in openapi["paths"].items():
        for method in METHODS:
            if method in item:
                yield path, method, item[method]


def resolve(document: Document, node: Document) -> Document:
    """Follows `$ref` until it reaches a definition."""
    while "$ref" in node:
        reference, node = node["$ref"], document
        for part in reference.removeprefix("#/").split("/"):
            if part not in node:
                raise SpecError(f"{reference} points at nothing")
            node = node[part]
    return node


def name_of(reference: Document) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def rewrite(node: Any, change: Callable[[Document], Document]) -> Any:
    """A deep copy in which every mapping has gone through `change`."""
    if isinstance(node, dict):
        return change({key: rewrite(value, change) for key, value in node.items()})
    if isinstance(node, list):
        return [rewrite(item, change) for item in node]
    return node


def dump(document: Document) -> str:
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def _merge(files: list[Path]) -> Document:
    merged: Document = {}
    for path in files:
        _merge_into(merged, _load(path), path.name, [])
    return merged


def _load(path: Path) -> Document:
    def make_local(node: Document) -> Document:
        if "$ref" not in node:
            return node
        file, _, pointer = node["$ref"].partition("#")
        if file and not (path.parent / file).is_file():
            raise SpecError(f"{path.name} refers to {file}, which does not exist")
        return {**node, "$ref": f"#{pointer}"}

    loaded: Document = rewrite(YAML(typ="safe").load(path), make_local)
    return loaded


def _merge_into(target: Document, source: Document, file: str, at: list[str]) -> None:
    is_section = not at or at == ["components"]
    for key, value in source.items():
        if key not in target:
            target[key] = value
        elif is_section and isinstance(value, list):
            target[key] += value
        elif is_section and isinstance(value, dict):
            _merge_into(target[key], value, file, [*at, key])
        else:
            raise SpecError(f"{file} defines {'.'.join([*at, key])}, which another file defines too")


def _add_what_the_edge_does(document: Document, operation: Document) -> None:
    """Spells out the errors and headers that every route shares, so that no file repeats them."""
    codes = [*operation.get("x-problems", []), "VALIDATION_ERROR", "INTERNAL_ERROR", "DEPENDENCY_UNAVAILABLE"]
    headers = {"X-Correlation-Id": "CorrelationId"}
    if "security" not in operation:
        raise SpecError(f"{operation['operationId']} must state its security, as [] if it has none")
    if operation["security"]:
        needs = {"INSUFFICIENT_SCOPE": operation["security"][0]["oauth"], "ACCESS_DENIED": operation.get("x-roles")}
        if not any(needs.values()):
            raise SpecError(f"{operation['operationId']} would take any token: give it a scope, or x-roles")
        codes += ["UNAUTHENTICATED", "RATE_LIMITED", *filter(needs.get, needs)]
        headers |= {"RateLimit-Limit": "RateLimitLimit", "RateLimit-Remaining": "RateLimitRemaining"}
    elif "x-roles" in operation:
        raise SpecError(f"{operation['operationId']} has x-roles, so its security must be [{{oauth: []}}]")
    if "requestBody" in operation:
        codes += ["PAYLOAD_TOO_LARGE", "UNSUPPORTED_MEDIA_TYPE"]
        operation.setdefault("x-max-body-bytes", DEFAULT_MAX_BODY_BYTES)
    table = document["x-problems"]
    if unknown := set(codes) - set(table):
        raise SpecError(f"{operation['operationId']} names problems that are not in the table: {unknown}")
    for status in sorted({table[code]["status"] for code in codes}):
        here = [code for code in table if code in codes and table[code]["status"] == status]
        retryable = any(table[code].get("retry") for code in here)
        operation["responses"][str(status)] = {
            "description": f"{HTTPStatus(status).name}: " + ", ".join(f"`{code}`" for code in here),
            "headers": _header_references({"Retry-After": "RetryAfter"} if retryable else {}),
            "content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
        }
    for response in operation["responses"].values():
        response["headers"] = _header_references(headers) | response.get("headers", {})


def _header_references(headers: dict[str, str]) -> Document:
    return {name: {"$ref": f"#/components/headers/{component}"} for name, component in headers.items()}


def _without_unused_components(document: Document) -> Document:
    used: set[str] = set()

    def visit(node: Document) -> Document:
        if "$ref" in node and node["$ref"] not in used:
            used.add(node["$ref"])
            rewrite(resolve(document, node), visit)
        return node

    rewrite({**document, "components": {}}, visit)
    components = {
        kind: {
            name: component
            for name, component in group.items()
            if kind == "securitySchemes" or f"#/components/{kind}/{name}" in used
        }
        for kind, group in document["components"].items()
    }
    return {**document, "components": components}
