"""Pairs of bars, as an SVG that reads on a light or a dark page."""

from html import escape

_LEFT, _WIDEST, _BAR, _GROUP = 190, 430, 18, 84
_OURS, _THEIRS, _INK = "#0b7a75", "#a3adb8", "#1f2933"


def write(path, title, comparisons):
    """Each comparison is (work, baseline's name, its figure, ours, the most that ours may be), on its own scale."""
    height = 44 + _GROUP * len(comparisons)
    parts = [f'<rect width="720" height="{height}" fill="white"/>', _text(12, 24, title, 'font-weight="bold"')]
    for number, (work, baseline, theirs, ours, target) in enumerate(comparisons):
        top, scale = 58 + _GROUP * number, _WIDEST / max(theirs, ours, target)
        parts.append(_text(12, top, work, 'font-style="italic"'))
        for y, name, figure, colour in ((top + 8, baseline, theirs, _THEIRS), (top + 30, "Andes", ours, _OURS)):
            parts += [
                _text(_LEFT - 8, y + 14, name, 'text-anchor="end"'),
                f'<rect x="{_LEFT}" y="{y}" width="{figure * scale:.0f}" height="{_BAR}" fill="{colour}"/>',
                _text(708, y + 14, f"{figure:.2f} ms", 'text-anchor="end"'),
            ]
        x = round(_LEFT + target * scale)
        parts += [
            f'<path d="M{x} {top + 27}v24" stroke="{_INK}" stroke-width="2"/>',
            _text(x, top + 63, "target", 'text-anchor="middle" font-size="11"'),
        ]
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {height}" role="img" font-family="sans-serif"'
    path.write_text(
        "\n".join([f'{head} font-size="13" fill="{_INK}"><title>{escape(title)}</title>', *parts, "</svg>\n"])
    )


def _text(x, y, words, attributes):
    return f'<text x="{x}" y="{y}" {attributes}>{escape(words)}</text>'
