"""The one tree builder, compiled. Each feature's rows are sorted once and kept so, and no node sorts them again.

A tree is a set of arrays with a place for each node. A node's children lie side by side, after it. A split compares a
weighted sum of features with a threshold; an ordinary split is a sum of one. The code is plain loops over arrays that
the caller provides, which keeps the first compilation short.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Function = TypeVar("Function", bound=Callable[..., object])

LEAF = 0  # as a node's first child, since the root is nobody's child
NOTHING = 1e-12  # a share of the squared targets that is only rounding


def compiled(function: Function) -> Function:
    return cast("Function", numba.njit(cache=True, no_cfunc_wrapper=True, error_model="numpy")(function))


def inner(function: Function) -> Function:
    """Compile a function that only compiled code calls.

    It needs none of the wrappers, which take longer to compile than it does.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast("Function", numba.njit(error_model="numpy", **options)(function))


class Tree(NamedTuple):
    child: Ints
    features: Ints  # (node, term)
    weights: Floats  # (node, term)
    threshold: Floats
    value: Floats


class Sample(NamedTuple):
    columns: Floats  # (feature, row)
    targets: Floats
    weights: Floats
    order: Ints  # (feature, place): the rows with weight, by that feature. The builder rearranges it.


class Scratch(NamedTuple):
    spans: Ints  # (node, 2): its places in `order`
    deck: Ints  # the features, to draw from
    heights: Floats  # by row: the sum that is split on
    goes_left: NDArray[np.uint8]  # by row
    spare: Ints
    mix: Floats


@compiled
def grow(
    tree: Tree,
    sample: Sample,
    scratch: Scratch,
    determinism: float,
    tried: int,
    trials: int | None,
    least: int,
    seed: int,
) -> int:
    """Grow a tree level by level, and return the number of its nodes.

    With chance `determinism` a node takes the best split among `tried` features, or among `trials` random sums of that
    many, and otherwise a random one. No leaf has fewer than `least` rows.
    """
    np.random.seed(seed)
    columns, targets, weights, order = sample
    spans, deck = scratch.spans, scratch.deck
    spans[0, 0], spans[0, 1] = 0, order.shape[1]
    nodes, node = 1, 0
    while node < nodes:
        start, end = spans[node, 0], spans[node, 1]
        rows = order[0, start:end]
        mass = total = squares = 0.0
        for row in rows:
            mass += weights[row]
            total += weights[row] * targets[row]
            squares += weights[row] * targets[row] ** 2
        mean = tree.value[node] = total / mass
        best = 0.0
        if end - start >= 2 * least and squares - total * mean > NOTHING * squares:
            tree.weights[node, 0] = 1.0
            if trials is not None:
                best = _best_sum(tree, node, sample, scratch, rows, mass, mean, trials, least)
            else:
                at_random, usable = np.random.random() >= determinism, 0
                for drawn in range(len(deck)):
                    feature = _draw(deck, drawn)
                    heights, ranked = columns[feature], order[feature, start:end]
                    if heights[ranked[least - 1]] == heights[ranked[len(ranked) - least]]:
                        continue
                    if at_random:
                        gain, threshold = 1.0, _random_cut(heights, ranked, least)
                    else:
                        gain, threshold = _best_cut(heights, ranked, targets, weights, mass, mean, least)
                    if gain > best:
                        best, tree.features[node, 0], tree.threshold[node] = gain, feature, threshold
                    usable += 1
                    if at_random or usable == tried:
                        break
        if best > 0:
            middle = _divide(tree, node, sample, scratch, start, end)
            tree.child[node] = nodes
            spans[nodes, 0], spans[nodes, 1], spans[nodes + 1, 0], spans[nodes + 1, 1] = start, middle, middle, end
            nodes += 2
        node += 1
    return nodes


@inner
def _draw(deck: Ints, drawn: int) -> int:
    """Draw the next feature, without replacement."""
    place = drawn + int(np.random.random() * (len(deck) - drawn))
    deck[drawn], deck[place] = deck[place], deck[drawn]
    return int(deck[drawn])


@inner
def _best_cut(
    heights: Floats, ranked: Ints, targets: Floats, weights: Floats, mass: float, mean: float, least: int
) -> tuple[float, float]:
    """Return the largest fall in squared error over the node's weight, and the threshold that gives it."""
    best = threshold = left = excess = 0.0
    for place in range(len(ranked) - least):
        row = ranked[place]
        left += weights[row]
        excess += weights[row] * (targets[row] - mean)
        balance = left * (mass - left)
        if excess * excess > best * balance and place + 1 >= least and balance > 0:
            low, high = heights[row], heights[ranked[place + 1]]
            if low < high:
                best, threshold = excess * excess / balance, _between(low, high)
    return best, threshold


@inner
def _random_cut(heights: Floats, ranked: Ints, least: int) -> float:
    """Return a threshold midway between two rows that are drawn at random from those that leave both sides enough."""
    first, choices = least - 1, len(ranked) - 2 * least + 2
    while True:
        one = heights[ranked[first + int(np.random.random() * choices)]]
        other = heights[ranked[first + int(np.random.random() * choices)]]
        if one != other:
            return _between(min(one, other), max(one, other))


@inner
def _between(low: float, high: float) -> float:
    middle = low / 2 + high / 2
    return middle if middle < high else low


@inner
def _best_sum(
    tree: Tree,
    node: int,
    sample: Sample,
    scratch: Scratch,
    rows: Ints,
    mass: float,
    mean: float,
    trials: int,
    least: int,
) -> float:
    best, mix, deck, heights = 0.0, scratch.mix, scratch.deck, scratch.heights
    for _ in range(trials):
        for term in range(len(mix)):
            _draw(deck, term)
            mix[term] = 2 * np.random.random() - 1
        for row in rows:
            heights[row] = _height(sample.columns, row, deck, mix)
        ranked = rows[np.argsort(heights[rows])]
        gain, threshold = _best_cut(heights, ranked, sample.targets, sample.weights, mass, mean, least)
        if gain > best:
            best, tree.threshold[node] = gain, threshold
            for term in range(len(mix)):
                tree.features[node, term], tree.weights[node, term] = deck[term], mix[term]
    return best


@inner
def _height(columns: Floats, row: int, features: Ints, weights: Floats) -> float:
    height = 0.0
    for term in range(len(weights)):
        height += weights[term] * columns[features[term], row]
    return height


@inner
def _divide(tree: Tree, node: int, sample: Sample, scratch: Scratch, start: int, end: int) -> int:
    """Move the left child's rows to the front of the span, keeping every feature's order, and return where they end."""
    goes_left, spare, features, weights = scratch.goes_left, scratch.spare, tree.features[node], tree.weights[node]
    for row in sample.order[0, start:end]:
        goes_left[row] = _height(sample.columns, row, features, weights) <= tree.threshold[node]
    left = 0
    for feature in range(len(sample.order)):
        ranked, left, right = sample.order[feature, start:end], 0, 0
        for place in range(len(ranked)):
            row = ranked[left] = spare[right] = ranked[place]  # to both sides, as a branch would be mispredicted
            left += goes_left[row]
            right += 1 - goes_left[row]
        for place in range(right):
            ranked[left + place] = spare[place]
    return start + left


@inner
def _next(tree: Tree, node: int, columns: Floats, row: int) -> int:
    height = _height(columns, row, tree.features[node], tree.weights[node])
    return int(tree.child[node] + (height > tree.threshold[node]))


@compiled
def prune(tree: Tree, columns: Floats, targets: Floats, held_out: Floats, errors: Floats) -> None:
    """From the leaves up, make a leaf of each node that errs no more on the held-out rows than its subtree does."""
    for row in range(len(targets)):
        node = 0
        while held_out[row] > 0:
            errors[node] += held_out[row] * (targets[row] - tree.value[node]) ** 2
            if tree.child[node] == LEAF:
                break
            node = _next(tree, node, columns, row)
    for node in range(len(errors) - 1, -1, -1):
        child = tree.child[node]
        if child != LEAF:
            if errors[node] <= errors[child] + errors[child + 1]:
                tree.child[node] = LEAF
            else:
                errors[node] = errors[child] + errors[child + 1]


@compiled
def mark_reached(child: Ints, reached: NDArray[np.bool_]) -> None:
    reached[0] = True
    for node in range(len(child)):
        if reached[node] and child[node] != LEAF:
            reached[child[node]] = reached[child[node] + 1] = True


@compiled
def predict(tree: Tree, columns: Floats, values: Floats) -> None:
    for row in range(len(values)):
        node = 0
        while tree.child[node] != LEAF:
            node = _next(tree, node, columns, row)
        values[row] = tree.value[node]
