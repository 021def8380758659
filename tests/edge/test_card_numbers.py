import pytest

from andes.edge.card_numbers import holds_card_number


@pytest.mark.parametrize(
    "text",
    [
        "4242424242424242",
        "tok_4242424242424242",
        "pay with 4242 4242 4242 4242 please",
        "3782-822463-10005",
        "4222222222222",
        "4242\N{ZERO WIDTH SPACE}424242424242",
        "6205500000000000004",
        "Apt 12 4242 4242 4242 4242 11 28",
        "4242\N{NO-BREAK SPACE}4242\N{EN DASH}4242 - 4242",
        "\N{FULLWIDTH DIGIT FOUR}242424242424242",
    ],
)
def test_a_card_number_is_found_however_it_is_written(text):
    assert holds_card_number(text)


@pytest.mark.parametrize("text", ["4242424242424241", "424242424242", "42424242424242424242", "Calle 10 # 5-20"])
def test_other_digits_pass(text):
    assert not holds_card_number(text)
