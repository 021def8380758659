"""Finds card numbers in free text."""

import re
import unicodedata
from itertools import accumulate

# Pasted numbers come with invisible spaces and typographic dashes too.
_RUN = re.compile(r"\d(?:[\s\-\xad\u200b-\u2015\u2060\u2212\ufeff]*\d){12,}")
_GROUP = re.compile(r"\d+")
_DOUBLED = (0, 2, 4, 6, 8, 1, 3, 5, 7, 9)


def holds_card_number(text: str) -> bool:
    """Whether 13 to 19 digits, in whole groups, pass the Luhn check.

    Trying each span of groups finds a number that stands next to another, such as its expiry date.
    """
    for run in _RUN.findall(text):
        groups = _GROUP.findall(run)
        digits = [unicodedata.digit(character) for character in "".join(groups)]
        edges = [0, *accumulate(map(len, groups))]
        for index, start in enumerate(edges):
            if any(13 <= end - start <= 19 and _luhn(digits[start:end]) for end in edges[index : index + 20]):
                return True
    return False


def _luhn(digits: list[int]) -> bool:
    return (sum(digits[-1::-2]) + sum(_DOUBLED[digit] for digit in digits[-2::-2])) % 10 == 0
