"""A flow as one SVG element, with classes and presentation attributes only, to suit a strict content policy."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from andes.services.flows.language.diagram.chart import Arrow, Node, chart
from andes.services.flows.language.diagram.layout import MARGIN, Layout, Route, Size, Slot, layout
from andes.shared.translation import _

Point = tuple[float, float]
_LINE_HEIGHT = 15
# The font is monospaced, at 12px, because only such text can be measured without having the font.
_CHARACTER_WIDTH = 7.3
_HEAD = 8
_PAPER, _INK, _FAINT_INK = "#ffffff", "#1c2430", "#566070"


class _Look(NamedTuple):
    fill: str
    stroke: str
    stroke_width: float


_LOOKS = {
    "": _Look("#f4f6f9", "#6b7686", 1.25),
    "visited": _Look("#e3edfd", "#1a5fd0", 2.25),
    "current": _Look("#ffe9a8", "#9a6700", 3),
    "error": _Look("#fde7e7", "#c22a2a", 2.25),
}


def svg(
    document: Any,
    *,
    states: Sequence[str] = (),
    transitions: Collection[str] = (),
    current: str | None = None,
    faulty: Iterable[str] = (),
) -> str:
    """Draws a flow. `states` are those that a request entered, in order, and `faulty` the pointers of errors."""
    drawn = chart(document)
    placed = layout(drawn, _box_size, _label_size)
    path = [*states, current] if current and current not in states[-1:] else list(states)
    entered, steps, fired = set(path), set(pairwise(path)), set(transitions)
    flawed = {"/".join(parts[:n]) for parts in (pointer.split("/") for pointer in faulty) for n in range(2, 7)}

    def mark_of_node(node: Node) -> str:
        if node.kind == "missing" or node.pointer in flawed:
            return "error"
        if node.state and node.state == current:
            return "current"
        return "visited" if node.state in entered or node.transition in fired or (path and node.kind == "start") else ""

    def mark_of_arrow(arrow: Arrow) -> str:
        if arrow.pointer in flawed:
            return "error"
        is_on_the_way = arrow.target.kind == "decision" or (arrow.leaves, arrow.target.state) in steps
        return "visited" if (is_on_the_way and arrow.transition in fired) or (path and not arrow.leaves) else ""

    ports = _ports(placed)
    # What is marked is drawn last, and so on top.
    arrows = sorted(drawn.arrows, key=mark_of_arrow)
    parts = [_arrow(arrow, placed.routes[arrow], ports, mark_of_arrow(arrow)) for arrow in arrows]
    parts += [_node(node, placed.boxes[node], mark_of_node(node)) for node in drawn.nodes]
    width, height = round(max(placed.width, 200)), round(placed.height)
    if drawn.is_cut_short:
        parts.append(_tag("text", _("Too large to draw whole"), x=MARGIN, y=height, text_anchor="start", fill=_INK))
        height += MARGIN
    background = _tag("rect", class_="background", width=width, height=height, fill=_PAPER)
    return _tag(
        "svg",
        "\n".join(["", _tag("title", escape(_("The states of {flow}", flow=drawn.title))), background, *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        class_="flow-diagram",
        role="img",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        font_family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace",
        font_size=12,
        text_anchor="middle",
    )


def _label_size(lines: list[str]) -> Size:
    widths = (sum(2 if east_asian_width(character) in "WF" else 1 for character in line) for line in lines)
    return (max(widths) * _CHARACTER_WIDTH + 8, len(lines) * _LINE_HEIGHT + 4) if lines else (0, 0)


def _box_size(node: Node) -> Size:
    if node.kind in ("start", "decision"):
        return (14, 14) if node.kind == "start" else (30, 30)
    width, height = _label_size(node.lines)
    return max(width + 28, 96), height + 18


def _ports(placed: Layout) -> dict[tuple[Arrow, bool], Point]:
    """Where each arrow leaves (False) and arrives (True). Those on one side of a box keep apart, and in order."""
    sides: dict[tuple[Node, int], list[tuple[float, Arrow, bool]]] = {}
    for arrow, route in placed.routes.items():
        for node, beside, arrives in (arrow.source, route.slots[1], False), (arrow.target, route.slots[-2], True):
            if not arrives or route.slots[-1] is placed.boxes[node]:
                side = 1 if beside.row > placed.boxes[node].row else -1
                sides.setdefault((node, side), []).append((beside.x, arrow, arrives))
    ports = {}
    for (node, side), ends in sides.items():
        box = placed.boxes[node]
        gap = min(26, box.width * 0.8 / len(ends))
        for index, (_place, arrow, arrives) in enumerate(sorted(ends, key=lambda end: end[0])):
            across = (index - (len(ends) - 1) / 2) * gap
            if len(ends) == 1 and node.lines and abs(ends[0][0] - box.x) < box.width * 0.4:
                across = ends[0][0] - box.x
            down = box.height / 2 - (abs(across) if node.kind == "decision" else 0)
            ports[arrow, arrives] = box.x + across, box.y + side * down
    return ports


def _arrow(arrow: Arrow, route: Route, ports: dict[tuple[Arrow, bool], Point], mark: str) -> str:
    look, label, end = _LOOKS[mark], route.label, ports.get((arrow, True))
    points = [ports[arrow, False], *_waypoints(route, ports[arrow, False], end)]
    head = ""
    if end:
        x, y = end
        back = _HEAD if route.slots[-2].row > route.slots[-1].row else -_HEAD
        points.append((x, y + back))
        head = _tag("polygon", points=_listed([end, (x - 4.5, y + back), (x + 4.5, y + back)]), fill=look.stroke)
    curves = (f"C{_listed([(a[0], (a[1] + b[1]) / 2), (b[0], (a[1] + b[1]) / 2), b])}" for a, b in pairwise(points))
    line = _tag(
        "path",
        d=f"M{_listed(points[:1])}{''.join(curves)}",
        fill="none",
        stroke=look.stroke,
        stroke_width=look.stroke_width,
        stroke_dasharray="5 4" if arrow.is_refusal else None,
    )
    words = _rectangle(label, class_="label", fill=_PAPER) + _words(route.lines, label) if route.lines else ""
    classes = " ".join(filter(None, ["edge", "refusal" * arrow.is_refusal, mark]))
    return _tag("g", line + head + words, class_=classes, data_transition=_plain(arrow.transition))


def _waypoints(route: Route, start: Point, end: Point | None) -> Iterator[Point]:
    """An arrow goes straight through each row, and bends only between rows."""
    first, last = route.slots[0], route.slots[-1]
    way = 1 if route.label.row > first.row else -1
    yield start[0], first.y + way * first.row_height / 2
    if first is last:
        top = route.label.y - route.label.height / 2
        yield from ((route.label.x - 8, top), (route.label.x - 8, top + 2), (route.label.x + 8, top + 2))
        yield route.label.x + 8, top
    else:
        for slot in route.slots[1 : -1 if end else None]:
            if slot.row_height:
                yield slot.x, slot.y - way * slot.row_height / 2
                yield slot.x, slot.y + (way * slot.row_height / 2 if end else 0)
    if end and last.row_height / 2 > abs(end[1] - last.y) + _HEAD:
        yield end[0], last.y + (1 if first is last else -way) * last.row_height / 2


def _node(node: Node, box: Slot, mark: str) -> str:
    look = _LOOKS[mark]
    paint: dict[str, Any] = {"fill": look.fill, "stroke": look.stroke, "stroke_width": look.stroke_width}
    x, y, half = box.x, box.y, box.width / 2
    if node.kind == "start":
        shape = _tag("circle", cx=x, cy=y, r=half, fill=look.stroke)
    elif node.kind == "decision":
        shape = _tag("polygon", points=_listed([(x, y - half), (x + half, y), (x, y + half), (x - half, y)]), **paint)
    else:
        shape = _rectangle(box, rx=8, stroke_dasharray="5 4" if node.kind == "missing" else None, **paint)
    if node.kind == "terminal":
        shape += _rectangle(box, inset=4, rx=5, fill="none", stroke=look.stroke)
    classes = {"terminal": "state terminal", "missing": "state missing"}.get(node.kind, node.kind)
    marks = "visited current" if mark == "current" else mark
    return _tag(
        "g", shape + _words(node.lines, box), class_=f"{classes} {marks}".strip(), data_state=_plain(node.state)
    )


def _rectangle(slot: Slot, inset: float = 0, **attributes: Any) -> str:
    width, height = slot.width - 2 * inset, slot.height - 2 * inset
    return _tag("rect", x=slot.x - width / 2, y=slot.y - height / 2, width=width, height=height, **attributes)


def _words(lines: list[str], slot: Slot) -> str:
    first = slot.y - (len(lines) - 1) * _LINE_HEIGHT / 2 + 4
    looks = [{"fill": _INK, "font_weight": "bold"}, *[{"fill": _FAINT_INK, "class_": "detail"}] * len(lines)]
    return "".join(
        _tag("text", escape(line), x=slot.x, y=first + index * _LINE_HEIGHT, **looks[index])
        for index, line in enumerate(lines)
    )


def _plain(name: str | None) -> str | None:
    return name if name and name.isprintable() and len(name) <= 64 else None


def _listed(points: list[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _tag(name: str, markup: str = "", /, **attributes: str | float | None) -> str:
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(value) if isinstance(value, str) else round(value, 2)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{markup}</{name}>" if markup else f"<{name}{written}/>"
