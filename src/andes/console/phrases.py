"""Shows the sentences of the services in the reader's language."""

from collections.abc import Mapping
from datetime import datetime

from markupsafe import Markup, escape

from andes.console import formats
from andes.console.names import words
from andes.shared.phrase_translation import translated, wording
from andes.shared.phrase_wire import read_phrase
from andes.shared.phrases import Name, Phrase, Value
from andes_contracts import models


def say(
    phrase: Phrase | models.Phrase | None, english: str | None = None, order_names: Mapping[str, str] | None = None
) -> Markup:
    """Translates a phrase. `english` is for old records that have none, and `order_names` replace order ids."""
    if phrase is None:
        return escape(english or "")
    return _html(phrase if isinstance(phrase, Phrase) else read_phrase(phrase), order_names or {})


def _html(value: Value, order_names: Mapping[str, str]) -> Markup:
    match value:
        case Phrase():
            return Markup(value.fill(escape(wording(value)), lambda part: _html(part, order_names)))
        case Name():
            return escape(formats.in_sentence(words(value)))
        case str() if value in order_names:
            return escape(order_names[value])
        case datetime():
            return formats.moment(value)
    return escape(translated(value))
