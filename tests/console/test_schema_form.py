from decimal import Decimal

import pytest

from andes.console import schema_form

SCHEMA = {
    "type": "object",
    "required": ["approved", "note"],
    "$defs": {"a/b": {"type": "string", "enum": ["TOO_SMALL", "OTHER"], "title": "Why"}},
    "properties": {
        "approved": {"type": "boolean"},
        "note": {"type": "string"},
        "reason": {"$ref": "#/$defs/a~1b", "default": "OTHER"},
        "weightKg": {"type": "number", "default": Decimal("0.10")},
        "faults": {"type": "array", "items": {"enum": ["TORN", 2, None]}},
        "courier": {
            "type": "object",
            "required": ["name"],
            "properties": {"name": {"type": "string", "maxLength": 20}, "on": {"type": "string", "format": "date"}},
        },
        "lines": {"type": "array"},
        "anything": True,
    },
}
FORM = schema_form.form_of(SCHEMA)
IDS = {field.name: field.id for field in FORM.walk()}


def read(**answers):
    return schema_form.read(FORM, {IDS[name]: answer for name, answer in answers.items()})


def test_each_property_gets_a_fitting_control_and_label():
    assert [(field.label, field.kind) for field in FORM.walk()] == [
        ("Approved", "choice"),
        ("Note", "text"),
        ("Why", "choice"),
        ("Weight kg", "number"),
        ("Faults", "several"),
        ("Courier", "group"),
        ("Name", "line"),
        ("On", "line"),
        ("Lines", "json"),
        ("Anything", "json"),
    ]
    assert FORM.members[2].options == [("TOO_SMALL", "Too small"), ("OTHER", "Other")]


def test_answers_become_values_of_the_schemas_types():
    answers = {IDS["approved"]: "1", f"{IDS['faults']}-1": "1", f"{IDS['faults']}-2": "2", IDS["lines"]: '[{"a": 1}]'}
    payload, mistakes = schema_form.read(FORM, schema_form.defaults(FORM) | answers)
    assert not mistakes
    assert payload == {
        "approved": False,
        "note": "",
        "reason": "OTHER",
        "weightKg": Decimal("0.10"),
        "faults": [2, None],
        "lines": [{"a": 1}],
    }


def test_an_optional_group_is_left_out_until_part_of_it_is_filled():
    assert "courier" not in read(name="", on="")[0]
    assert read(name="", on="2026-11-10")[0]["courier"] == {"name": "", "on": "2026-11-10"}


def test_a_choice_that_was_not_made_is_left_for_the_api_to_refuse():
    assert [read(approved=answer)[0] for answer in ("", "2", "-1")] == [{"note": ""}] * 3


@pytest.mark.parametrize("typed", [".5", "-.5", "007", "0", "1e3", "0.1000000000000000000001"])
def test_a_number_is_read_exactly_as_a_browser_sends_it(typed):
    assert read(weightKg=typed)[0]["weightKg"] == Decimal(typed)


def test_what_cannot_be_read_is_named():
    assert set(read(weightKg="1,5", lines="[")[1]) == {"payload.weightKg", "payload.lines"}
