"""People's inner products over many subsets of a table's columns.

A grid's subsets are much alike. So each starts from the nearest that is known, or from what that
leaves of all columns, and only the columns that differ are multiplied.
"""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array
from boldsift.parts.table import CHUNK_COLUMNS, Table


@dataclass(frozen=True)
class _Step:
    """How one subset follows from another. Number 0 is the empty subset."""

    subset: int
    source: int
    from_complement: bool
    added: Array
    removed: Array


def _steps(masks: Array) -> list[_Step]:
    """Prim's spanning tree, where a distance is the number of columns to multiply."""
    signs = masks.astype(np.float32) * 2 - 1
    agreement = signs @ signs.T
    nearness = np.abs(agreement)
    steps, sources, waiting = [], np.zeros(len(masks), int), np.arange(1, len(masks))
    while len(waiting):
        subset = waiting[nearness[waiting, sources[waiting]].argmax()]
        waiting, source = waiting[waiting != subset], sources[subset]
        from_complement = agreement[subset, source] < 0
        start = masks[source] ^ from_complement
        added, removed = (masks[subset] & ~start).nonzero(), (start & ~masks[subset]).nonzero()
        steps.append(_Step(subset, source, from_complement, added[0], removed[0]))
        is_nearer = nearness[waiting, subset] > nearness[waiting, sources[waiting]]
        sources[waiting[is_nearer]] = subset
    return steps


def subset_products(table: Table, people: Array, subsets: list[Array]) -> Array:
    """(subsets, people, people). The columns are multiplied in single precision."""
    masks = np.zeros((1 + len(subsets), table.values.shape[1]), bool)
    for mask, subset in zip(masks[1:], subsets):
        mask[subset] = True
    steps = _steps(masks)
    columns_recur = sum(len(step.added) + len(step.removed) for step in steps) > masks.shape[1]
    by_column = table.by_column.take(people, 1) if columns_recur else table.by_column
    grams = np.zeros((len(masks), len(people), len(people)))
    of_all = table.products(people) if any(step.from_complement for step in steps) else grams[0]
    for step in steps:
        gram = grams[step.subset]
        if step.from_complement:
            np.subtract(of_all, grams[step.source], out=gram)
        elif step.source:
            gram[:] = grams[step.source]
        for columns, combine in ((step.added, np.add), (step.removed, np.subtract)):
            for start in range(0, len(columns), CHUNK_COLUMNS):
                values = by_column.take(columns[start : start + CHUNK_COLUMNS], 0)
                values = values if columns_recur else values.take(people, 1)
                combine(gram, values.T @ values, out=gram)
    return grams[1:]
