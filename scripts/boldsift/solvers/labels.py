"""What is to be learnt of each person. The type of the array says what that is.

- bool: two groups, with True for the first.
- int: several groups, numbered from 0. Each has somebody.
- float: a number, in its own units.

People are on the last axis.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from boldsift.arrays import Array


def is_number(labels: Array) -> bool:
    return labels.dtype.kind == "f"


def is_several(labels: Array) -> bool:
    return labels.dtype.kind in "iu"


def members(labels: Array) -> Array:
    """(..., groups, people): who is in each of several groups."""
    return labels[..., None, :] == np.arange(labels.max() + 1)[:, None]


def pairs(labels: Array) -> Iterator[tuple[Array, Array]]:
    """For each pair of several groups: who is in it, and which of those are in its first."""
    for first, second in itertools.combinations(members(labels), 2):
        yield first | second, first[first | second]


def response(labels: Array) -> Array:
    """What least squares aims at: the number, or 1 and -1. Several groups have a row each."""
    if is_number(labels):
        return labels
    return np.where(members(labels) if is_several(labels) else labels, 1.0, -1.0)


def unit(labels: Array) -> float:
    """The spread of a number. In this unit, a penalty means what it does against 1 and -1."""
    return labels.std() or 1.0


def centred_response(labels: Array) -> Array:
    """Of two groups, or of a number in units of its spread."""
    return (labels - labels.mean()) / (unit(labels) if is_number(labels) else 0.5)


def class_weights(labels: Array) -> Array:
    """Each person's weight: the groups weigh the same, and the mean weight is 1."""
    if is_number(labels):
        return np.ones(len(labels))
    if is_several(labels):
        sizes = np.bincount(labels)
        return (sizes.mean() / sizes)[labels]
    share = labels.mean()
    return np.where(labels, 0.5 / share, 0.5 / (1 - share))
