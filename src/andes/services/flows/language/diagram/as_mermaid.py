"""A flow as a Mermaid flowchart, for a README or a pull request."""

import re
from typing import Any

from andes.services.flows.language.diagram.chart import chart

_SHAPES = {"start": "(({}))", "state": "({})", "terminal": "([{}])", "decision": "{{{}}}", "missing": "[{}]"}


def mermaid(document: Any) -> str:
    drawn = chart(document)
    names = {node: f"n{index}" for index, node in enumerate(drawn.nodes)}
    lines = ["flowchart TD"]
    lines += [f"  {names[node]}{_SHAPES[node.kind].format(_label(node.lines))}" for node in drawn.nodes]
    for arrow in drawn.arrows:
        link = ("-.->" if arrow.is_refusal else "-->") + (f"|{_label(arrow.lines)}|" if arrow.lines else "")
        lines.append(f"  {names[arrow.source]} {link} {names[arrow.target]}")
    if drawn.is_cut_short:
        lines.append('  more["Too large to draw whole"]')
    return "\n".join(lines) + "\n"


def _label(lines: list[str]) -> str:
    """Quotes a label. Mermaid reads markup inside quotes too, so risky punctuation is written as character codes."""
    escaped = (re.sub(r"[^\w ,.-]|(?<![^\W_])_|_(?![^\W_])", lambda m: f"#{ord(m[0])};", line) for line in lines)
    return f'"{"<br>".join(escaped) or " "}"'
