"""The fine fit: Gauss-Newton steps on one miniature's place in another, its turn and its tones."""

import math

import numpy as np

from pictopic.media.cells import Place, Table, cell_means, compiled, square_cells

_FITTING_CELLS = 14.0  # along the side of a square
_FINEST_CELL = 1.4  # in pixels
_STEPS = 8
_MIDDLE = 0.92  # frames and vignettes are alike on different photos
_MOST_ZOOM, _MOST_STRETCH, _MOST_TURN = 1.35, 1.12, 0.2
_RIDGE = 1e-3  # a blank area fixes nothing
_MOVES, _TONES = 5, 4
_NOISE = 6.0  # in levels of 255
_CLEAR_EDGE = 4 * _NOISE

_Agreement = tuple[float, float, float]


@compiled
def fitted(
    outer: Table, inner: Table, x: float, y: float, width: float, height: float
) -> _Agreement:
    """The fields of `Agreement`, from two summed-area tables and a first guess of the place."""
    place = start = Place(x, y, width * _MIDDLE, height * _MIDDLE, 0.0)
    wanted = square_cells(inner, _FITTING_CELLS, _MIDDLE)
    terms = _tone_terms(wanted, _MOVES)
    for _ in range(_STEPS):
        seen = cell_means(outer, place, wanted.shape[0], wanted.shape[1])
        _note_effects(terms, seen, place)
        x, y, width, height, turn = _least_squares(terms, seen)[:_MOVES]
        place = Place(
            place.x + x, place.y + y, place.width + width, place.height + height, place.turn + turn
        )
        if not _is_near(place, start):
            return 0.0, 0.0, 0.0
        if max(abs(x), abs(y), abs(width), abs(height), abs(turn)) < 0.05:
            break
    area = min(place.width * place.height, (inner.shape[0] - 1) * (inner.shape[1] - 1) * _MIDDLE**2)
    wanted = square_cells(inner, math.sqrt(area) / _FINEST_CELL, _MIDDLE)
    seen = cell_means(outer, place, wanted.shape[0], wanted.shape[1])
    # Either may have lost its highlights or shadows, which no curve brings back.
    one, other = _in_same_tones(seen, wanted), _in_same_tones(wanted, seen)
    return one if one[0] > other[0] else other


@compiled
def _is_near(place: Place, start: Place) -> bool:
    wider, higher = place.width / start.width, place.height / start.height
    return (
        1 / _MOST_ZOOM < wider < _MOST_ZOOM
        and 1 / _MOST_STRETCH < higher / wider < _MOST_STRETCH
        and abs(place.turn) < _MOST_TURN
    )


@compiled
def _in_same_tones(kept: Table, toned: Table) -> _Agreement:
    curve = _least_squares(_tone_terms(toned, 0), kept)
    mapped = np.empty(toned.shape)
    for row in range(toned.shape[0]):
        for column in range(toned.shape[1]):
            level = toned[row, column] / 128 - 1
            mapped[row, column] = curve[0] + level * (
                curve[1] + level * (curve[2] + level * curve[3])
            )
    return _compare_edges(kept, mapped)


@compiled
def _tone_terms(cells: Table, spare: int) -> Table:
    """The powers of each cell's level, below some spare rows."""
    terms, levels = np.empty((spare + _TONES, cells.size)), cells.reshape(cells.size)
    for at in range(cells.size):
        power = 1.0
        for row in range(spare, len(terms)):
            terms[row, at], power = power, power * (levels[at] / 128 - 1)
    return terms


@compiled
def _least_squares(terms: Table, target: Table) -> Table:
    """The normal equations are positive definite, so elimination needs no pivots."""
    count, values = len(terms), target.reshape(target.size)
    system = np.empty((count, count + 1))
    for row in range(count):
        for column in range(row + 1):
            system[row, column] = system[column, row] = _dot(terms[row], terms[column])
        system[row, row] += _RIDGE
        system[row, count] = _dot(terms[row], values)
    for pivot in range(count):
        for row in range(count):
            factor = system[row, pivot] / system[pivot, pivot] * (row != pivot)
            for column in range(pivot, count + 1):
                system[row, column] -= factor * system[pivot, column]
    solution = np.empty(count)
    for row in range(count):
        solution[row] = system[row, count] / system[row, row]
    return solution


@compiled
def _dot(one: Table, other: Table) -> float:
    total = 0.0
    for at in range(len(one)):
        total += one[at] * other[at]
    return total


@compiled
def _note_effects(effects: Table, seen: Table, place: Place) -> None:
    """For each field of `place`, how much each cell of `seen` falls as it rises."""
    rows, columns = seen.shape
    for row in range(rows):
        for column in range(columns):
            left, right = max(column - 1, 0), min(column + 1, columns - 1)
            above, below = max(row - 1, 0), min(row + 1, rows - 1)
            by_x = (seen[row, left] - seen[row, right]) / (right - left) * columns / place.width
            by_y = (
                (seen[above, column] - seen[below, column]) / (below - above) * rows / place.height
            )
            u, v, at = (
                (column + 0.5) / columns - 0.5,
                (row + 0.5) / rows - 0.5,
                row * columns + column,
            )
            effects[0, at], effects[1, at] = by_x, by_y
            effects[2, at], effects[3, at] = by_x * u, by_y * v
            effects[4, at] = by_y * u * place.width - by_x * v * place.height


@compiled
def _compare_edges(one: Table, other: Table) -> _Agreement:
    """Strong edges count little more than clear ones, or a horizon would settle it."""
    both = own = others = change = 0.0
    for y in range(one.shape[0] - 1):
        for x in range(one.shape[1] - 1):
            ax, ay = one[y, x + 1] - one[y + 1, x], one[y, x] - one[y + 1, x + 1]
            bx, by = other[y, x + 1] - other[y + 1, x], other[y, x] - other[y + 1, x + 1]
            a, b = ax * ax + ay * ay, bx * bx + by * by
            weight = 1 / (max(a, b) + _CLEAR_EDGE**2)
            both += (ax * bx + ay * by) * weight
            own, others = own + a * weight, others + b * weight
            gap = one[y, x] + one[y, x + 1] + one[y + 1, x] + one[y + 1, x + 1]
            gap -= other[y, x] + other[y, x + 1] + other[y + 1, x] + other[y + 1, x + 1]
            change = max(change, abs(gap) / 4 / (_NOISE + 0.1 * math.sqrt(min(a, b))))
    return both / math.sqrt(own * others + 1), min(own, others), change
