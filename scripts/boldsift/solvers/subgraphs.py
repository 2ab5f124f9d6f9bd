"""A bounded search for connected sub-networks that are frequent in one group and rare in the other.

Regions are unique, so a sub-network is a set of edges. Each size keeps its BEAM best sets and grows
them by one touching edge. The work is at most MOST_EDGES * BEAM * edges * people, however dense the
networks are.
"""

import numpy as np

from boldsift.arrays import Array

MOST_EDGES = 3
BEAM = 60


def mine(present: Array, ends: Array, own: Array, support: float) -> tuple[Array, Array]:
    """Sets as (sets, MOST_EDGES) edge numbers, padded by repeats, and their lead in frequency.

    `present` is boolean (people, edges), `ends` is (2, edges), and `own` marks the group in which
    at least the share `support` must have the whole set.
    """
    # Counts are whole numbers, exact in single precision, so equal sets tie exactly.
    inside, outside = (present[side].astype(np.float32) for side in (own, ~own))
    needed = support * len(inside) - 1e-6
    usable = np.flatnonzero(inside.sum(0) >= needed)
    inside, outside, ends = inside[:, usable], outside[:, usable], ends[:, usable]
    sets, found, leads = np.empty((1, 0), int), [np.empty((0, MOST_EDGES), int)], [np.empty(0)]
    for size in range(1, MOST_EDGES + 1):
        hits, misses = (side[:, sets].prod(-1).T @ side for side in (inside, outside))
        allowed = hits >= needed
        if size > 1:
            nodes = np.zeros((len(sets), ends.max(initial=0) + 1), bool)
            nodes[np.arange(len(sets))[:, None], ends[:, sets]] = True
            allowed &= nodes[:, ends[0]] | nodes[:, ends[1]]
            allowed[np.arange(len(sets))[:, None], sets] = False
        places = np.flatnonzero(allowed)
        lead = hits.ravel()[places] * len(outside) - misses.ravel()[places] * len(inside)
        best = np.argsort(-lead, kind="stable")[: size * BEAM]
        parents, added = np.unravel_index(places[best], allowed.shape)
        grown = np.sort(np.column_stack([sets[parents], added]))
        distinct = np.sort(np.unique(grown, axis=0, return_index=True)[1])[:BEAM]
        if not len(distinct):
            break
        sets = grown[distinct]
        found.append(usable[np.pad(sets, [(0, 0), (0, MOST_EDGES - size)], "edge")])
        leads.append(lead[best[distinct]] / (len(inside) * len(outside)))
    order = np.argsort(-np.concatenate(leads), kind="stable")
    return np.concatenate(found)[order], np.concatenate(leads)[order]
