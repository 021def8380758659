"""The boxes and arrows of a definition, whatever they are drawn with."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from andes.services.flows.language import triggers
from andes.shared.translation import _, gettext, ngettext

MAX_NODES = 1000
MAX_ARROWS = 1500
_MAX_LINE = 44
_MAX_LINES = 6


@dataclass(eq=False)
class Node:
    # A "missing" node is a state that a draft refers to but does not define.
    kind: Literal["start", "state", "terminal", "decision", "missing"]
    lines: list[str]
    pointer: str
    state: str | None = None
    transition: str | None = None


@dataclass(eq=False)
class Arrow:
    source: Node
    target: Node
    lines: list[str]
    pointer: str
    transition: str | None = None
    # The state that the arrow's transition leaves. It differs from `source` when that is a decision.
    leaves: str | None = None
    is_refusal: bool = False


@dataclass
class Chart:
    title: str
    nodes: list[Node] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    is_cut_short: bool = False


def chart(document: Any) -> Chart:
    definition = document if isinstance(document, dict) else {}
    result = Chart(_line(gettext(_text(definition, "title")) or _text(definition, "key") or "Flow"))
    states: dict[str, Node] = {}

    def add(node: Node) -> Node:
        result.nodes.append(node)
        return node

    def state(name: str) -> Node:
        if name not in states:
            states[name] = add(Node("missing", _lines(name, _("no such state")), "", name))
        return states[name]

    for index, part in _members(definition, "states"):
        if (name := _text(part, "id")) and name not in states:
            tasks = [_task(task) for _index, task in _members(part, "tasks")]
            title = gettext(_text(part, "title"))
            lines = _lines(name, title if title.casefold() != name.casefold() else "", *tasks)
            states[name] = add(Node("terminal" if part.get("terminal") else "state", lines, f"/states/{index}", name))
    if initial := _text(definition, "initialState"):
        result.nodes.insert(0, start := Node("start", [], "/initialState"))
        result.arrows.append(Arrow(start, state(initial), [], "/initialState"))
    for index, part in _members(definition, "transitions"):
        if not (leaves := _text(part, "from")):
            continue
        pointer, name, source = f"/transitions/{index}", _text(part, "id"), state(leaves)
        if isinstance(targets := part.get("targets"), dict):
            choice = add(Node("decision", [], f"{pointer}/decision", transition=name))
            result.arrows.append(Arrow(source, choice, _trigger(part), pointer, name, leaves))
            outputs: dict[str, list[str]] = {}
            for output in targets:
                if target := _text(targets, output):
                    outputs.setdefault(target, []).append(output)
            for target, names in outputs.items():
                result.arrows.append(Arrow(choice, state(target), _lines(*names), f"{pointer}/targets", name, leaves))
        elif target := _text(part, "to"):
            result.arrows.append(Arrow(source, state(target), _trigger(part), pointer, name, leaves))
        for number, action in _members(part, "actions"):
            if target := _text(action.get("onRefusal"), "to"):
                lines, at = (
                    _lines(_("{action} refused", action=_text(action, "id"))),
                    f"{pointer}/actions/{number}/onRefusal",
                )
                result.arrows.append(Arrow(source, state(target), lines, at, name, leaves, is_refusal=True))
    if len(result.nodes) <= MAX_NODES and len(result.arrows) <= MAX_ARROWS:
        return result
    kept = set(result.nodes[:MAX_NODES])
    arrows = [arrow for arrow in result.arrows if arrow.source in kept and arrow.target in kept]
    return Chart(result.title, result.nodes[:MAX_NODES], arrows[:MAX_ARROWS], is_cut_short=True)


def _trigger(transition: dict[str, Any]) -> list[str]:
    roles = transition.get("roles")
    who = ", ".join(role for role in roles if isinstance(role, str)) if isinstance(roles, list) else ""
    actions = [
        _text(action.get("integration"), "key") or _text(action, "handler")
        for _index, action in _members(transition, "actions")
    ]
    if transition.get("automatic"):
        how = _("automatic")
    elif after := _text(transition, "after"):
        how = _("after {duration}", duration=_in_words(after))
    else:
        how = _("by Andes") if transition.get("system") else who and _("by {person}", person=who)
    return _lines(
        _text(transition, "event"), how, *(_("calls {action}", action=action) for action in actions if action)
    )


def _in_words(written: str) -> str:
    """A timer's duration, exactly. A draft may have one that is not valid, which is shown as it was written."""
    if (length := triggers.duration(written)) is None:
        return written
    days, hours = length.days, length.seconds // 3600
    minutes, seconds = divmod(length.seconds % 3600, 60)
    parts = {
        ngettext("{count} day", "{count} days", days): days,
        ngettext("{count} hour", "{count} hours", hours): hours,
        ngettext("{count} minute", "{count} minutes", minutes): minutes,
        ngettext("{count} second", "{count} seconds", seconds): seconds,
    }
    return " ".join(words for words, count in parts.items() if count)


def _task(task: dict[str, Any]) -> str:
    if task.get("type") == "DOCUMENT_UPLOAD":
        return _("upload: {document}", document=_text(task, "documentType"))
    return _("form: {event}", event=_text(task, "event"))


def _members(part: dict[str, Any], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    members = part.get(name)
    return ((n, m) for n, m in enumerate(members if isinstance(members, list) else ()) if isinstance(m, dict))


def _text(part: Any, name: str) -> str:
    value = part.get(name) if isinstance(part, dict) else None
    return value if isinstance(value, str) else ""


def _lines(*texts: str) -> list[str]:
    lines = [text for text in texts if text]
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES - 1 :] = [_("and {number} more", number=len(lines) - _MAX_LINES + 1)]
    return [_line(line) for line in lines]


def _line(text: str) -> str:
    short = text if len(text) <= _MAX_LINE else f"{text[: _MAX_LINE - 1]}…"
    return "".join(character if character.isprintable() else " " for character in short)
