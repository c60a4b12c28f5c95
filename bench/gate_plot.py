"""Draws precision against coverage as SVG, which needs no plotting library."""

from collections.abc import Mapping, Sequence

Point = tuple[float, float]

LEFT, TOP, WIDTH, HEIGHT = 60, 20, 560, 300
LEAST_PRECISION = 0.5
COLOURS = ("#0b62a4", "#c45a00", "#666666")
# The precision of the first few answers is noise.
FIRST_PLOTTED, STEP = 20, 5


def of_scores(
    scored: Mapping[str, Sequence[tuple[float, bool]]], marks: Mapping[str, float], answerable: int
) -> str:
    """Each answer is a score and whether it is right. `marks` are the first curve's thresholds."""

    def point(answers: Sequence[tuple[float, bool]], least: float) -> Point:
        given = [is_right for score, is_right in answers if score > least]
        return sum(given) / answerable, sum(given) / len(given) if given else 1.0

    curves = {}
    for title, answers in scored.items():
        steps = sorted({score for score, _ in answers if score > 0}, reverse=True)
        curves[title] = [point(answers, least) for least in steps[FIRST_PLOTTED::STEP]]
    first = next(iter(scored.values()))
    return _svg(curves, {title: point(first, least) for title, least in marks.items()})


def _svg(curves: Mapping[str, Sequence[Point]], marks: Mapping[str, Point]) -> str:
    parts = [f'<rect width="100%" height="100%" fill="white"/>{_axes()}']
    for at, (colour, (title, points)) in enumerate(zip(COLOURS, curves.items(), strict=False)):
        shown = (_place(point) for point in points if point[1] >= LEAST_PRECISION)
        line = " ".join(f"{x},{y}" for x, y in shown)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(_text(LEFT + 12, TOP + HEIGHT - 48 + 18 * at, title, f'fill="{colour}"'))
    for title, point in marks.items():
        x, y = _place(point)
        parts.append(f'<circle cx="{x}" cy="{y}" r="4" fill="{COLOURS[0]}"/>')
        parts.append(_text(x + 8, y - 4, title))
    size = f'viewBox="0 0 {LEFT + WIDTH + 20} {TOP + HEIGHT + 50}"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join((opening, *parts, "</svg>\n"))


def _axes() -> str:
    parts = []
    for tenth in range(11):
        x, y = _place((tenth / 10, tenth / 10))
        parts.append(f'<path d="M{x} {TOP}v{HEIGHT}" stroke="#e4e4e4"/>')
        parts.append(_text(x, TOP + HEIGHT + 18, f"{tenth / 10:.1f}", 'text-anchor="middle"'))
        if tenth / 10 >= LEAST_PRECISION:
            parts.append(f'<path d="M{LEFT} {y}h{WIDTH}" stroke="#e4e4e4"/>')
            parts.append(_text(LEFT - 8, y + 4, f"{tenth / 10:.1f}", 'text-anchor="end"'))
    parts.append(_text(LEFT + WIDTH / 2, TOP + HEIGHT + 40, "Coverage", 'text-anchor="middle"'))
    turned = 'text-anchor="middle" transform="rotate(-90)"'
    parts.append(_text(-TOP - HEIGHT / 2, 18, "Precision of STRONG", turned))
    return "\n".join(parts)


def _place(point: Point) -> Point:
    coverage, precision = point
    down = (1 - precision) / (1 - LEAST_PRECISION)
    return round(LEFT + coverage * WIDTH, 1), round(TOP + down * HEIGHT, 1)


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{words}</text>'
