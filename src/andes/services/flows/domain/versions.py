"""Flow versions and request types, and the changes that are allowed to them. The caller holds the locks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from andes.services.flows.language import loading, publishing
from andes.services.flows.language.catalogue import Catalogue
from andes.services.flows.language.report import InvalidFlow
from andes.shared import strict_json
from andes.shared.problems import FieldProblem, Problem, invalid
from andes_contracts.enums import FlowStatus
from andes_contracts.problems import Code, FieldCode

# A deleted draft keeps its row, so that its version is never used again and the audit trail can still name it. The API
# never shows such a row, so this is no FlowStatus.
DELETED = "DELETED"


@dataclass(frozen=True, slots=True)
class FlowVersion:
    id: str
    key: str
    version: int
    status: str
    revision: int
    # The definition as JSON text.
    definition: str
    checksum: str | None
    canonical_version: int | None
    created_at: datetime
    updated_at: datetime

    def document(self) -> Any:
        return strict_json.decode(self.definition.encode())


@dataclass(frozen=True, slots=True)
class RequestType:
    key: str
    enabled: bool
    revision: int
    active_flow_id: str | None


def staff_type(key: str) -> str:
    """The type whose flow staff get while the type `key` has no active flow of its own."""
    return f"staff-{key}"


def etag(revision: int) -> str:
    return f'"{revision}"'


def check_revision(revision: int, if_match: str | None) -> None:
    """Checks an If-Match header against the revision.

    `*` matches nothing, because it would let an editor overwrite a change that they have not seen. A weak tag is
    accepted, because a proxy that compresses a reply makes its tag weak.
    """
    if not if_match:
        raise Problem(Code.PRECONDITION_REQUIRED)
    if str(revision) not in (tag.strip().removeprefix("W/").strip('"') for tag in if_match.split(",")):
        raise Problem(Code.REVISION_MISMATCH)


def key_of(document: Any) -> str:
    try:
        return publishing.draft_key(document)
    except InvalidFlow as error:
        raise _as_problem(Code.VALIDATION_ERROR, error) from None


def draft(flow_id: str, document: Any, last_version: int, now: datetime) -> FlowVersion:
    definition = strict_json.encode(document)
    return FlowVersion(
        flow_id, key_of(document), last_version + 1, FlowStatus.DRAFT, 1, definition, None, None, now, now
    )


def edit(flow: FlowVersion, if_match: str | None, document: Any, now: datetime) -> FlowVersion:
    _require(flow, if_match, FlowStatus.DRAFT)
    if key_of(document) != flow.key:
        raise invalid("key", FieldCode.CANNOT_CHANGE)
    return _revised(replace(flow, definition=strict_json.encode(document)), now)


def delete(flow: FlowVersion, if_match: str | None, now: datetime) -> FlowVersion:
    _require(flow, if_match, FlowStatus.DRAFT)
    return _revised(replace(flow, status=DELETED, definition="{}"), now)


def publish(flow: FlowVersion, if_match: str | None, catalogue: Catalogue, now: datetime) -> FlowVersion:
    _require(flow, if_match, FlowStatus.DRAFT)
    try:
        definition, checksum, form = publishing.prepare(flow.document(), catalogue)
    except InvalidFlow as error:
        raise _as_problem(Code.INVALID_FLOW, error) from None
    text = strict_json.encode(definition)
    return _revised(
        replace(flow, status=FlowStatus.PUBLISHED, definition=text, checksum=checksum, canonical_version=form), now
    )


def activate(kind: RequestType, if_match: str | None, flow: FlowVersion, catalogue: Catalogue) -> RequestType:
    check_revision(kind.revision, if_match)
    if flow.status != FlowStatus.PUBLISHED or not kind.enabled or loading.missing_versions(flow.document(), catalogue):
        raise Problem(Code.INVALID_STATE)
    return replace(kind, active_flow_id=flow.id, revision=kind.revision + 1)


def retire(
    flow: FlowVersion, if_match: str | None, kinds: Iterable[RequestType], now: datetime
) -> tuple[FlowVersion, list[RequestType]]:
    _require(flow, if_match, FlowStatus.PUBLISHED)
    emptied = [replace(k, active_flow_id=None, revision=k.revision + 1) for k in kinds if k.active_flow_id == flow.id]
    return _revised(replace(flow, status=FlowStatus.RETIRED), now), emptied


def configure(kinds: Iterable[RequestType], enabled: Mapping[str, bool]) -> list[RequestType]:
    """Returns the types that the configuration changes. A type that it no longer lists is disabled."""
    known = {kind.key: kind for kind in kinds}
    changed = [
        replace(kind, enabled=not kind.enabled, revision=kind.revision + 1)
        for kind in known.values()
        if kind.enabled != enabled.get(kind.key, False)
    ]
    return changed + [RequestType(key, wanted, 1, None) for key, wanted in enabled.items() if key not in known]


def _require(flow: FlowVersion, if_match: str | None, status: FlowStatus) -> None:
    check_revision(flow.revision, if_match)
    if flow.status != status:
        raise Problem(Code.INVALID_STATE)


def _revised(flow: FlowVersion, now: datetime) -> FlowVersion:
    return replace(flow, revision=flow.revision + 1, updated_at=now)


def _as_problem(code: Code, invalid_flow: InvalidFlow) -> Problem:
    return Problem(
        code,
        [
            FieldProblem(e.pointer or "body", FieldCode.INVALID, {**e.as_json(), "message": e.phrase or e.message})
            for e in invalid_flow.errors
        ],
    )
