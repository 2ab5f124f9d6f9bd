"""The Weisfeiler-Lehman subtree kernel (Shervashidze et al. 2011).

Labels are 64-bit hashes instead of entries in a shared dictionary, so that each graph is labelled
by itself.
"""

import numpy as np

from boldsift.arrays import Array
from boldsift.solvers.compiled import compiled

ROUNDS = 2
COMMON = 0.1


@compiled()
def _scramble(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return (value ^ (value >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)


@compiled()
def subtree_labels(graphs: Array, first: Array) -> Array:
    """(graphs, labels) from boolean (graphs, nodes, nodes) and (graphs, nodes) whole numbers."""
    count, nodes = first.shape
    labels, sent = np.empty((count, ROUNDS + 1, nodes), np.uint64), np.empty(nodes, np.uint64)
    for g in range(count):
        for i in range(nodes):
            labels[g, 0, i] = _scramble(np.uint64(first[g, i]))
        for depth in range(ROUNDS):
            for i in range(nodes):
                sent[i] = _scramble(labels[g, depth, i])
            for i in range(nodes):
                total, neighbours = labels[g, depth, i], graphs[g, i]
                for j in range(nodes):
                    total += sent[j] * np.uint64(neighbours[j])
                labels[g, depth + 1, i] = _scramble(total + np.uint64(depth + 1))
    return labels.reshape(count, -1)


def kernel(labels: Array, known: Array) -> Array:
    """(labels, known) kernel values, normalised so that a graph has 1 with itself."""
    from scipy import sparse

    both = np.vstack([labels, known])
    columns = np.unique(both, return_inverse=True)[1].ravel()
    counts = sparse.csr_array(
        (np.ones(both.size), columns, np.arange(0, both.size + 1, both.shape[1]))
    )
    counts.sum_duplicates()
    norms, size = np.sqrt(counts.power(2).sum(1)), len(labels)
    first, second = counts[:size], counts[size:]
    # A label that many graphs share is quicker to multiply as a dense column.
    common = np.bincount(second.indices, minlength=counts.shape[1]) > COMMON * len(known)
    gram = first[:, common].toarray() @ second[:, common].toarray().T
    gram += (first[:, ~common] @ second[:, ~common].T).toarray()
    return gram / norms[:size, None] / norms[size:]
