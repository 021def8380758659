import re
from functools import reduce

import pytest

from andes.services.flows.language import catalogue, validation
from andes.services.flows.language.report import MAX_ERRORS, Code
from tests.services.flows.language.building import (
    DECIMAL,
    INTEGER,
    NUMBER,
    REMOVE,
    ROOT,
    TEXT,
    UUID,
    closed,
    edited,
    errors,
    example,
    found,
    full,
    op,
    ref,
    update,
    value,
)

ASSESS, DECIDE, REFUND, ATTACH = (f"/transitions/{n}" for n in range(4))
FIELDS, INITIAL = "/dataSchema/properties", "/initialDataSchema/properties"
NOTE, SPARE = f"{FIELDS}/note", f"{FIELDS}/spare"
PAYOUT, CHECK = f"{REFUND}/actions/0", f"{ATTACH}/actions/1"
WHEN = f"{DECIDE}/decision/rules/0/when"
FORM, UPLOAD = "/states/1/tasks/0", "/states/5/tasks/0"
APPROVED = op("eq", "/event/approved", True)


def way(name, source, target, **more):
    return {"id": name, "from": source, "event": name, "to": target} | (more or {"roles": ["PARTNER"]})


def side_road(*transitions):
    """A state 6, which review leads to."""
    ways = [*full()["transitions"], way("aside", "review", "side"), *transitions]
    return {"/states/-": {"id": "side"}, "/transitions": ways}


def timer(source, target, **more):
    return {"/transitions/-": way("expire", source, target, after="P1D") | more}


def both(suffix, new, task=FORM, transition=DECIDE):
    return {f"{task}/inputSchema{suffix}": new, f"{transition}/inputSchema{suffix}": new}


def mapping(source, target):
    return {f"{FIELDS}/a": source, f"{FIELDS}/b": target, f"{DECIDE}/updates/0": update("/b", "/data/a")}


def doubling(levels):
    steps = {f"d{n}": closed(a={"$ref": f"#/$defs/d{n + 1}"}, b={"$ref": f"#/$defs/d{n + 1}"}) for n in range(levels)}
    return {"/dataSchema/$defs": steps | {f"d{levels}": TEXT}, SPARE: {"$ref": "#/$defs/d0"}}


SPIN = {
    "id": "spin",
    "from": "side",
    "event": "spin",
    "automatic": True,
    "decision": {"hitPolicy": "FIRST", "rules": [{"when": op("exists", "/data/note"), "output": "a"}], "default": "b"},
    "targets": {"a": "side", "b": "refused"},
}
ADDED = "/transitions/4"
RECEIVE = way("RETURN_RECEIVED", "review", "refused", system=True)
MAPPED = f"{DECIDE}/updates/0/source/ref"

# A code, where it points, and the edits that break that rule and no other.
CASES = [
    ("UNSUPPORTED_SCHEMA_VERSION", "/schemaVersion", {"/schemaVersion": 2}),
    ("MISSING_FIELD", "/initialState", {"/initialState": REMOVE}),
    ("MISSING_FIELD", f"{CHECK}/profile", {f"{CHECK}/profile": REMOVE}),
    ("MISSING_FIELD", f"{UPLOAD}/documentType", {f"{UPLOAD}/documentType": REMOVE}),
    ("UNKNOWN_FIELD", f"{PAYOUT}/retry/attempts", {f"{PAYOUT}/retry/attempts": 3}),
    ("UNKNOWN_FIELD", f"{PAYOUT}/profile", {f"{PAYOUT}/profile": {"key": "post"}}),
    ("UNKNOWN_FIELD", f"{FORM}/maxBytes", {f"{FORM}/maxBytes": 3}),
    ("INVALID_VALUE", "/key", {"/key": "Good Will"}),
    ("INVALID_VALUE", f"{PAYOUT}/retry/maxAttempts", {f"{PAYOUT}/retry/maxAttempts": 0}),
    ("INVALID_VALUE", f"{PAYOUT}/inputs/amount", {f"{PAYOUT}/inputs/amount/value": "1"}),
    ("INVALID_VALUE", f"{WHEN}/op", {f"{WHEN}/op": "matches"}),
    ("INVALID_VALUE", f"{WHEN}/args", {f"{WHEN}/args/-": value(1)}),
    ("INVALID_VALUE", f"{DECIDE}/updates/0/path", {f"{DECIDE}/updates/0/path": "note"}),
    ("INVALID_VALUE", "/dataSchema", {"/dataSchema": True}),
    ("INVALID_VALUE", f"{ASSESS}/targets/007", {f"{ASSESS}/targets/007": 7}),
    ("UNKNOWN_FIELD", "/7", {"/7": 7}),
    ("INVALID_SCHEMA", f"{FIELDS}/007/type", {f"{FIELDS}/007": {"type": 7}}),
    ("LIMIT_EXCEEDED", "/states", {"/states": [{"id": f"s{n}"} for n in range(501)]}),
    ("LIMIT_EXCEEDED", "", {f"{NOTE}/examples": [0] * 100_000}),
    ("INVALID_SCHEMA", f"{NOTE}/type", {f"{NOTE}/type": "text"}),
    ("INVALID_SCHEMA", f"{NOTE}/minLength", {f"{NOTE}/minLength": -1}),
    ("INVALID_SCHEMA", f"{NOTE}/format", {f"{NOTE}/format": "decimel"}),
    ("UNSUPPORTED_KEYWORD", f"{NOTE}/maxLenght", {f"{NOTE}/maxLenght": 5}),
    ("UNSUPPORTED_KEYWORD", f"{NOTE}/$id", {f"{NOTE}/$id": "https://example.com/"}),
    ("UNSUPPORTED_KEYWORD", f"{NOTE}/$dynamicRef", {f"{NOTE}/$dynamicRef": "#x"}),
    ("UNSUPPORTED_KEYWORD", "/dataSchema/$schema", {"/dataSchema/$schema": "https://example.com/meta"}),
    ("UNSUPPORTED_KEYWORD", "/initialDataSchema/patternProperties", {"/initialDataSchema/patternProperties": {}}),
    ("UNSUPPORTED_KEYWORD", f"{INITIAL}/amount/maximum", {f"{INITIAL}/amount/maximum": 5}),
    ("INVALID_PATTERN", f"{NOTE}/pattern", {f"{NOTE}/pattern": "("}),
    ("INVALID_PATTERN", f"{NOTE}/pattern", {f"{NOTE}/pattern": "(?i)a"}),
    ("INVALID_PATTERN", f"{NOTE}/pattern", {f"{NOTE}/pattern": r"(a+)\1"}),
    ("INVALID_PATTERN", f"{NOTE}/pattern", {f"{NOTE}/pattern": "((a{999}){999}){999}"}),
    ("EXTERNAL_REF", f"{SPARE}/$ref", {SPARE: {"$ref": "https://example.com/s.json"}}),
    ("EXTERNAL_REF", f"{SPARE}/anyOf/0/$ref", {SPARE: {"anyOf": [{"$ref": "other.json#/a"}]}}),
    ("UNRESOLVED_REF", f"{SPARE}/$ref", {SPARE: {"$ref": "#/$defs/none"}}),
    ("UNRESOLVED_REF", f"{SPARE}/$ref", {SPARE: {"$ref": "#/x-hidden"}, "/dataSchema/x-hidden": {"$ref": "a.json"}}),
    ("RECURSIVE_REF", f"{SPARE}/$ref", {SPARE: {"$ref": "#"}}),
    ("RECURSIVE_REF", f"{SPARE}/allOf/0/$ref", {SPARE: {"allOf": [{"$ref": "#/properties/spare"}]}}),
    ("SCHEMA_TOO_COMPLEX", "/dataSchema", doubling(11)),
    ("SCHEMA_TOO_COMPLEX", "/dataSchema", {SPARE: {"oneOf": [TEXT] * 33}}),
    ("SCHEMA_TOO_COMPLEX", SPARE + "/items" * 24, {SPARE: reduce(lambda s, _: {"items": s}, range(30), TEXT)}),
    ("SCHEMA_NOT_OBJECT", "/dataSchema", {"/dataSchema/type": REMOVE}),
    ("SCHEMA_NOT_OBJECT", "/initialDataSchema", {"/initialDataSchema/type": ["object", "null"]}),
    ("SCHEMA_NOT_OBJECT", f"{DECIDE}/inputSchema", both("/type", REMOVE)),
    ("SCHEMA_NOT_CLOSED", f"{DECIDE}/inputSchema", both("/additionalProperties", True)),
    ("DUPLICATE_ID", "/states/6/id", {"/states/-": {"id": "refused", "terminal": True}}),
    ("DUPLICATE_ID", f"{DECIDE}/id", {f"{DECIDE}/id": "assess"}),
    ("DUPLICATE_ID", f"{CHECK}/id", {f"{ATTACH}/actions/0/id": "check"}),
    ("UNKNOWN_STATE", "/initialState", {"/initialState": "recieved"}),
    ("UNKNOWN_STATE", f"{ASSESS}/targets/automatic", {f"{ASSESS}/targets/automatic": "paying"}),
    ("UNKNOWN_STATE", f"{CHECK}/onRefusal/to", {f"{CHECK}/onRefusal/to": "nowhere"}),
    ("UNKNOWN_STATE", "/transitions/4/to", {"/transitions/-": way("x", "review", "nowhere")}),
    ("UNKNOWN_STATE", "/transitions/4/from", {"/transitions/-": way("x", "nowhere", "review")}),
    ("UNREACHABLE_STATE", "/states/6", {"/states/-": {"id": "island", "terminal": True}}),
    ("DEAD_END", "/states/6", side_road()),
    ("NO_PATH_TO_END", "/states/6", side_road(way("stay", "side", "side"))),
    ("TERMINAL_HAS_EXIT", "/transitions/4/from", {"/transitions/-": way("x", "refused", "review")}),
    (
        "DUPLICATE_TRANSITION",
        "/transitions/4/event",
        {"/transitions/-": way("decide", "review", "review") | {"id": "x"}},
    ),
    ("INVALID_DESTINATION", REFUND, {f"{REFUND}/to": REMOVE}),
    ("INVALID_DESTINATION", ASSESS, {f"{ASSESS}/to": "review"}),
    ("INVALID_DESTINATION", ASSESS, {f"{ASSESS}/targets": REMOVE}),
    ("AUTOMATIC_WITH_INPUT", f"{REFUND}/inputSchema", {f"{REFUND}/inputSchema": closed()}),
    ("AUTOMATIC_WITH_ROLES", f"{REFUND}/roles", {f"{REFUND}/roles": ["PARTNER"]}),
    ("AUTOMATIC_NOT_ALONE", f"{REFUND}/automatic", {"/transitions/-": way("x", "refunding", "refused")}),
    ("AUTOMATIC_LOOP", "/transitions/5/automatic", side_road(SPIN)),
    ("MISSING_ROLES", f"{DECIDE}/roles", {f"{DECIDE}/roles": []}),
    ("CONFLICTING_TRIGGERS", f"{ADDED}/roles", timer("review", "refused", roles=["PARTNER"])),
    ("CONFLICTING_TRIGGERS", f"{ADDED}/system", {"/transitions/-": RECEIVE | {"after": "P1D"}}),
    ("CONFLICTING_TRIGGERS", f"{ADDED}/roles", {"/transitions/-": RECEIVE | {"roles": ["PARTNER"]}}),
    ("CONFLICTING_TRIGGERS", f"{ASSESS}/after", {f"{ASSESS}/after": "P1D"}),
    ("INVALID_DURATION", f"{ADDED}/after", timer("review", "refused", after="P1M")),
    ("INVALID_VALUE", f"{ADDED}/after", timer("review", "refused", after=14)),
    ("TIMER_NEVER_FIRES", f"{ADDED}/after", timer("received", "refused")),
    ("TIMER_NEVER_FIRES", f"{ADDED}/after", timer("refused", "review")),
    ("TIMER_LOOP", f"{ADDED}/after", timer("review", "review")),
    ("UNKNOWN_SYSTEM_EVENT", f"{ADDED}/event", {"/transitions/-": RECEIVE | {"event": "LOST"}}),
    (
        "SYSTEM_EVENT_WITHOUT_ORDER",
        f"{ADDED}/event",
        {"/transitions/-": RECEIVE, f"{INITIAL}/orderId": REMOVE, "/initialDataSchema/required": []},
    ),
    ("UNKNOWN_REFERENCE", "/staffOnlyData/1", {"/staffOnlyData": ["amount", "ammount"]}),
    ("CONFLICTING_TRIGGERS", f"{ASSESS}/notByStarter", {f"{ASSESS}/notByStarter": True}),
    ("UNKNOWN_ROLE", "/startRoles/1", {"/startRoles": ["SUPPORT", "BOSS"]}),
    ("UNKNOWN_ROLE", f"{DECIDE}/roles/1", {f"{DECIDE}/roles/-": "BOSS"}),
    ("UNKNOWN_HANDLER", f"{ASSESS}/actions/0/handler", {f"{ASSESS}/actions/0/handler": "FIND_ORDER"}),
    ("NO_OP_HANDLER", f"{PAYOUT}/handler", {PAYOUT: {"id": "payout", "handler": "NO_OP"}}),
    ("UNKNOWN_INTEGRATION", f"{CHECK}/integration/key", {f"{CHECK}/integration/key": "credit"}),
    ("UNKNOWN_PROFILE", f"{CHECK}/profile/key", {f"{CHECK}/profile/key": "fraud-test"}),
    ("UNKNOWN_VERSION", f"{PAYOUT}/handlerVersion", {f"{PAYOUT}/handlerVersion": 2}),
    ("UNKNOWN_VERSION", f"{CHECK}/integration/version", {f"{CHECK}/integration/version": 3}),
    ("UNKNOWN_VERSION", f"{CHECK}/profile/version", {f"{CHECK}/profile/version": 3}),
    ("PROFILE_MISMATCH", f"{CHECK}/profile/key", {f"{CHECK}/profile/key": "post"}),
    ("MISSING_INPUT", f"{PAYOUT}/inputs/amount", {f"{PAYOUT}/inputs/amount": REMOVE}),
    ("MISSING_INPUT", f"{CHECK}/inputs/orderId", {f"{CHECK}/inputs": REMOVE}),
    ("UNKNOWN_INPUT", f"{PAYOUT}/inputs/tip", {f"{PAYOUT}/inputs/tip": value("1")}),
    ("UNKNOWN_REFERENCE", f"{PAYOUT}/inputs/amount/ref", {f"{PAYOUT}/inputs/amount": ref("/data/total")}),
    ("UNKNOWN_REFERENCE", f"{PAYOUT}/inputs/amount/ref", {f"{PAYOUT}/inputs/amount": ref("/event/amount")}),
    ("UNKNOWN_REFERENCE", f"{PAYOUT}/inputs/amount/ref", {f"{PAYOUT}/inputs/amount": ref("/amount")}),
    ("UNKNOWN_REFERENCE", MAPPED, {MAPPED: "/refusal/code", f"{DECIDE}/updates/0/path": "/why"}),
    ("UNKNOWN_REFERENCE", f"{WHEN}/args/0/ref", {WHEN: op("exists", "/data/note/length")}),
    (
        "UNKNOWN_REFERENCE",
        f"{WHEN}/args/0/ref",
        {SPARE: {"properties": {"0": INTEGER}}, WHEN: op("gt", "/data/spare/0", 1)},
    ),
    ("RESULT_NOT_EARLIER", f"{CHECK}/inputs/hint/ref", {f"{CHECK}/inputs/hint": ref("/results/check/band")}),
    ("RESULT_NOT_EARLIER", f"{PAYOUT}/inputs/orderId/ref", {f"{PAYOUT}/inputs/orderId": ref("/results/order/status")}),
    (
        "RESULT_NOT_EARLIER",
        f"{ATTACH}/actions/0/inputs/hint/ref",
        {
            f"{ATTACH}/actions": full()["transitions"][3]["actions"][::-1],
            f"{ATTACH}/actions/0/inputs/hint": ref("/results/photo"),
        },
    ),
    ("TYPE_MISMATCH", f"{PAYOUT}/inputs/amount/ref", {f"{PAYOUT}/inputs/amount": ref("/data/units")}),
    ("TYPE_MISMATCH", MAPPED, mapping(TEXT, DECIMAL)),
    ("TYPE_MISMATCH", MAPPED, mapping(NUMBER, INTEGER)),
    ("TYPE_MISMATCH", MAPPED, mapping(TEXT | {"format": "date"}, UUID)),
    ("TYPE_MISMATCH", MAPPED, mapping(*({"type": "array", "items": closed(n=kind)} for kind in (TEXT, INTEGER)))),
    ("TYPE_MISMATCH", MAPPED, mapping(closed(x=TEXT), closed(x=TEXT, y=TEXT))),
    ("TYPE_MISMATCH", MAPPED, mapping(closed(x=TEXT, y=TEXT), closed(x=TEXT))),
    ("INVALID_LITERAL", f"{PAYOUT}/inputs/amount/value", {f"{PAYOUT}/inputs/amount": value("1e3")}),
    ("INVALID_LITERAL", f"{DECIDE}/updates/0/source/value", {f"{DECIDE}/updates/0": update("/units", value(0))}),
    ("INVALID_LITERAL", f"{WHEN}/args/1/value/1", {WHEN: op("in", "/data/reason", ["LATE", "BROKEN"])}),
    ("OUTPUT_WITHOUT_TARGET", f"{ASSESS}/decision/default", {f"{ASSESS}/decision/default": "other"}),
    ("OUTPUT_WITHOUT_TARGET", f"{ASSESS}/decision/rules/1/output", {f"{ASSESS}/decision/rules/1/output": "other"}),
    ("TARGET_WITHOUT_OUTPUT", f"{ASSESS}/targets/other", {f"{ASSESS}/targets/other": "review"}),
    ("EXPRESSION_TOO_LARGE", WHEN, {WHEN: op("or", *[APPROVED] * 200)}),
    ("EXPRESSION_TOO_LARGE", WHEN, {WHEN: reduce(lambda inner, _: op("not", inner), range(12), APPROVED)}),
    ("EXPRESSION_TOO_LARGE", f"{WHEN}/args/1/value", {WHEN: op("in", "/data/units", list(range(1, 1002)))}),
    ("EXPRESSION_TYPE", WHEN, {WHEN: op("lt", "/data/note", "m")}),
    ("EXPRESSION_TYPE", WHEN, {WHEN: op("eq", "/data/note", "/data/amount")}),
    ("EXPRESSION_TYPE", WHEN, {WHEN: op("eq", "/data/risk", "/data/risk")}),
    ("EXPRESSION_TYPE", WHEN, {WHEN: op("eq", 1, 1)}),
    ("EXPRESSION_TYPE", WHEN, {WHEN: op("in", "/data/note", "abc")}),
    ("EXPRESSION_TYPE", f"{WHEN}/args/1/value", {WHEN: op("eq", "/data/units", True)}),
    ("EXPRESSION_TYPE", f"{WHEN}/args/1/value", {WHEN: op("gt", "/data/amount", "NaN")}),
    ("EXPRESSION_TYPE", f"{WHEN}/args/1/value", {WHEN: op("eq", "/data/note", None)}),
    ("RULES_OVERLAP", f"{ASSESS}/decision/rules/1", {f"{ASSESS}/decision/rules/1/when/op": "gte"}),
    ("RULES_GAP", f"{ASSESS}/decision", {f"{ASSESS}/decision/default": REMOVE}),
    ("UNKNOWN_UPDATE_TARGET", f"{DECIDE}/updates/0/path", {f"{DECIDE}/updates/0/path": "/remark"}),
    ("UNKNOWN_UPDATE_TARGET", f"{DECIDE}/updates/0/path", {f"{DECIDE}/updates/0/path": "/data/note"}),
    ("UPDATES_OVERLAP", f"{DECIDE}/updates/1/path", {f"{DECIDE}/updates/-": update("/note", value("x"))}),
    ("UPDATES_OVERLAP", f"{ATTACH}/updates/2/path", {f"{ATTACH}/updates/-": update("/risk", "/results/check")}),
    ("PROVIDER_DATA_SUPPLIED", f"{INITIAL}/orderStatus", {f"{INITIAL}/orderStatus": TEXT}),
    ("PROVIDER_DATA_SUPPLIED", f"{INITIAL}/why", {f"{INITIAL}/why": True}),
    (
        "PROVIDER_DATA_SUPPLIED",
        f"{INITIAL}/risk",
        {f"{INITIAL}/risk": {"type": "object", "properties": {"band": False}}},
    ),
    (
        "PROVIDER_DATA_SUPPLIED",
        "/dataSchema",
        {"/initialDataSchema": REMOVE, f"{ATTACH}/updates": [], f"{CHECK}/onRefusal/updates": []},
    ),
    ("PROVIDER_DATA_OVERWRITTEN", f"{DECIDE}/updates/0/path", {f"{DECIDE}/updates/0/path": "/orderStatus"}),
    ("PROVIDER_DATA_OVERWRITTEN", f"{DECIDE}/updates/0/path", {f"{DECIDE}/updates/0": update("/why", "/data/note")}),
    ("PROVIDER_DATA_OVERWRITTEN", f"{DECIDE}/updates/0/path", {f"{DECIDE}/updates/0": update("/why", value("OK"))}),
    (
        "PROVIDER_DATA_OVERWRITTEN",
        f"{DECIDE}/updates/0/path",
        both("/properties/risk", closed(remark=TEXT)) | {f"{DECIDE}/updates/0": update("/risk", "/event/risk")},
    ),
    (
        "PROVIDER_DATA_OVERWRITTEN",
        f"{DECIDE}/updates/0/path",
        {f"{ATTACH}/updates": [update("/risk", "/results/check")], f"{DECIDE}/updates/0/path": "/risk/remark"},
    ),
    ("TASK_WITHOUT_TRANSITION", f"{FORM}/event", {f"{FORM}/event": "attach"}),
    ("TASK_WITHOUT_TRANSITION", "/states/2/tasks/0/event", {"/states/2/tasks": [{"type": "FORM", "event": "refund"}]}),
    ("DUPLICATE_TASK", "/states/1/tasks/1/event", {"/states/1/tasks/-": full()["states"][1]["tasks"][0]}),
    ("TASK_SCHEMA_MISMATCH", f"{FORM}/inputSchema", {f"{FORM}/inputSchema/required": ["approved"]}),
    ("TASK_SCHEMA_MISMATCH", f"{FORM}/inputSchema", {f"{FORM}/inputSchema": REMOVE}),
    ("DOCUMENT_ID_REQUIRED", f"{UPLOAD}/inputSchema", both("/required", [], UPLOAD, ATTACH)),
    ("DOCUMENT_ID_REQUIRED", f"{UPLOAD}/inputSchema", both("/properties/documentId", TEXT, UPLOAD, ATTACH)),
    ("DOCUMENT_NOT_REGISTERED", UPLOAD, {f"{ATTACH}/actions/0": REMOVE}),
    ("DOCUMENT_NOT_REGISTERED", UPLOAD, {f"{ATTACH}/actions/0/inputs/documentType": value("INVOICE")}),
    ("DOCUMENT_NOT_REGISTERED", UPLOAD, {f"{ATTACH}/actions/0/inputs/documentId": ref("/data/note")}),
    (
        "UNKNOWN_DOCUMENT_TYPE",
        f"{UPLOAD}/documentType",
        {f"{UPLOAD}/documentType": "SCAN", f"{ATTACH}/actions/0/inputs/documentType": value("SCAN")},
    ),
    ("DOCUMENT_LIMITS", f"{UPLOAD}/maxBytes", {f"{UPLOAD}/maxBytes": 1001}),
    ("DOCUMENT_LIMITS", f"{UPLOAD}/mimeTypes/1", {f"{UPLOAD}/mimeTypes": ["image/png", "image/svg+xml"]}),
]


def test_the_example_is_valid_against_the_shipped_catalogue():
    assert validation.validate(example(), catalogue.shipped()) == []


@pytest.mark.parametrize(("code", "pointer", "edits"), CASES, ids=[case[0] for case in CASES])
def test_a_definition_that_breaks_one_rule_gets_that_one_error(code, pointer, edits):
    assert found(edited(full(), edits)) == [(code, pointer)]


def test_the_initial_schema_must_be_closed():
    edits = {"/initialDataSchema/additionalProperties": REMOVE, f"{ASSESS}/updates": []}
    assert found(edited(example(), edits)) == [("SCHEMA_NOT_CLOSED", "/initialDataSchema")]


@pytest.mark.parametrize(
    "edits",
    [
        {},
        {"/$schema": "flow.json", "/title": "Goodwill"},
        mapping(DECIMAL, TEXT),
        mapping(INTEGER, NUMBER),
        mapping({}, INTEGER),
        doubling(4),
        {f"{NOTE}/pattern": r"^\p{L}{1,40}$", f"{NOTE}/x-widget": "textarea"},
        {f"{FIELDS}/$ref": TEXT, f"{FIELDS}/pattern": TEXT, SPARE: {"const": {"$ref": "https://example.com/"}}},
        {"/dataSchema/$defs": {"a b": DECIMAL}, f"{FIELDS}/amount": {"$ref": "#/$defs/a%20b", "maxLength": 9}},
        {f"{INITIAL}/risk": closed(remark=TEXT), f"{DECIDE}/updates/0/path": "/risk/remark"},
        {f"{DECIDE}/updates/0": update("/why", "/data/orderStatus")},
        {f"{DECIDE}/decision/rules/-": {"when": APPROVED, "output": "no"}},
        {f"{FORM}/inputSchema": dict(reversed(full()["transitions"][1]["inputSchema"].items()))},
        {f"{UPLOAD}/maxBytes": 1000, f"{UPLOAD}/mimeTypes": ["image/png"]},
        side_road(SPIN | {"actions": full()["transitions"][0]["actions"]}),
    ],
)
def test_what_comes_close_to_a_rule_is_valid(edits):
    assert errors(edited(full(), edits)) == []


def test_errors_of_structure_and_of_meaning_come_all_at_once():
    edits = {
        "/key": 7,
        f"{PAYOUT}/retry": [],
        f"{PAYOUT}/inputs/amount": ref("/data/total"),
        f"{ASSESS}/decision/rules/1/when/op": "gte",
        f"{ASSESS}/decision/rules/-": "rule",
        f"{DECIDE}/roles": ["BOSS"],
        f"{DECIDE}/updates/0/path": "/orderStatus",
        "/states/-": {"id": "island", "terminal": True, "colour": "red"},
    }
    assert sorted(code for code, _ in found(edited(full(), edits))) == [
        *["INVALID_VALUE"] * 3,
        *("PROVIDER_DATA_OVERWRITTEN", "RULES_OVERLAP", "UNKNOWN_FIELD", "UNKNOWN_REFERENCE", "UNKNOWN_ROLE"),
        "UNREACHABLE_STATE",
    ]


def test_a_misspelling_is_offered_the_nearest_name():
    edits = {"/initialState": "recieved", f"{DECIDE}/update": [], f"{PAYOUT}/inputs/amount": ref("/data/amout")}
    offers = [error.message.rpartition("Did you mean ")[2] for error in errors(edited(full(), edits))]
    assert offers == ['"updates"?', '"received"?', '"amount"?']


def test_a_flood_of_errors_is_cut_short():
    report = found(edited(full(), {"/transitions": [{}] * 1000}))
    assert report[MAX_ERRORS:] == [("TOO_MANY_ERRORS", "")]


def test_every_code_is_in_the_reference_and_has_a_case():
    section = (ROOT / "docs/reference/flow-errors.md").read_text().partition("## Errors in a definition")[2]
    listed = re.findall(r"^\| `([A-Z_]+)` \|", section, re.M)
    assert sorted(listed) == sorted(Code)
    of_decoding = {"MALFORMED_JSON", "DUPLICATE_KEY", "FORBIDDEN_CHARACTER", "NUMBER_TOO_LONG", "TOO_DEEP", "TOO_LARGE"}
    assert set(Code) - {case[0] for case in CASES} == {*of_decoding, "TOO_MANY_ERRORS"}
