"""Small SVG plots that need no plotting library."""

from collections.abc import Mapping, Sequence
from html import escape

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000", "#999999")
_LEFT, _WIDTH, _ROW = 180, 500, 16


def _svg(height: int, parts: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_LEFT + _WIDTH + 30}" height="{height}"'
        f' font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>'
        f"{''.join(parts)}</svg>"
    )


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="#ddd"/>'


def _dot(x: float, y: float, series: int) -> str:
    colour = _COLOURS[series % len(_COLOURS)]
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{colour}" opacity=".8"/>'


def _scale(top: float, bottom: float) -> list[str]:
    """From 0 to 1, across."""
    ticks = [(_LEFT + _WIDTH * step / 5, f"{step / 5:.1f}") for step in range(6)]
    return [_line(x, top, x, bottom) + _text(x, top - 10, label, "middle") for x, label in ticks]


def keyword_plot(scores: Mapping[str, Mapping[str, float]]) -> str:
    """A row for each keyword and a dot for each method, ordered by the first method's score."""
    first = next(iter(scores.values()))
    keywords = sorted(first, key=first.__getitem__, reverse=True)
    top = _ROW * (len(scores) + 4)
    parts = [_text(_LEFT, _ROW, "Average precision"), *_scale(top - 8, top + _ROW * len(keywords))]
    for series, method in enumerate(scores):
        parts += [
            _dot(_LEFT + 4, _ROW * (series + 2), series),
            _text(_LEFT + 14, _ROW * (series + 2), method),
        ]
    for row, keyword in enumerate(keywords):
        y = top + _ROW * row
        parts += [_text(_LEFT - 10, y, keyword[:28], "end"), _line(_LEFT, y, _LEFT + _WIDTH, y)]
        parts += [
            _dot(_LEFT + _WIDTH * each[keyword], y, series)
            for series, each in enumerate(scores.values())
        ]
    return _svg(top + _ROW * (len(keywords) + 1), parts)


def calibration_plot(bins: Sequence[tuple[float, float, int]]) -> str:
    """The share that was right against the probability that was given, with each bin's size."""
    top, bottom = 50, 50 + _WIDTH
    parts = [
        _text(_LEFT, 16, "Probability given"),
        _text(_LEFT - 40, top + _WIDTH / 2, "Share right", "end"),
    ]
    parts += [*_scale(top, bottom), _line(_LEFT, bottom, _LEFT + _WIDTH, top)]
    for step in range(6):
        y = bottom - _WIDTH * step / 5
        parts += [_line(_LEFT, y, _LEFT + _WIDTH, y), _text(_LEFT - 8, y, f"{step / 5:.1f}", "end")]
    for given, right, count in bins:
        x, y = _LEFT + _WIDTH * given, bottom - _WIDTH * right
        parts += [_dot(x, y, 0), _text(x + 8, y + 8, f"{count:,}")]
    return _svg(bottom + 20, parts)
