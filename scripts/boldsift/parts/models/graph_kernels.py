"""The SVMs of MTNC and FSGNC, on kernels between people's binary sub-networks."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.model import Design, Model
from boldsift.solvers import svm


def _by_threshold(X: Array) -> tuple[Array, Array]:
    """(thresholds, people, edges) in single precision, which counts exactly; and their lengths."""
    edges = np.ascontiguousarray(X.transpose(1, 0, 2), np.float32)
    return edges, np.sqrt(edges.sum(-1).clip(1), dtype=float)


@dataclass(frozen=True)
class AlignedKernels(Model):
    """A kernel per threshold is the cosine of the edges that two people have."""

    name = "aligned"
    words = "an SVM on a kernel per threshold, each weighted by its alignment with the labels"
    meaning = (
        "MTNC's model. It compares people by the edges that they share, and trusts most the "
        "thresholds that tell the groups apart."
    )
    only_for = "subnetworks"

    def fit(self, design: Design) -> Arrays:
        edges, lengths = _by_threshold(design.split()[0])
        shared = np.array([each @ each.T for each in edges])
        kernels = shared / lengths[:, :, None] / lengths[:, None]
        y = design.positive - design.positive.mean()
        centred = kernels - kernels.mean(1, keepdims=True)
        centred -= centred.mean(2, keepdims=True)
        alignment = (y @ centred @ y).clip(1e-12) / np.linalg.norm(centred, axis=(1, 2)).clip(1e-6)
        shares = alignment / alignment.sum()
        coefficients, bias = svm.fit(np.tensordot(shares, kernels, 1), design.positive)
        weights = np.einsum("tp,tpe->te", np.outer(shares, coefficients) / lengths, edges)
        return {"weights": weights, "bias": bias}

    def decide(self, fitted: Arrays, X: Array) -> Array:
        edges, lengths = _by_threshold(X)
        return (np.einsum("tpe,te->tp", edges, fitted["weights"]) / lengths).sum(0) + fitted["bias"]


@dataclass(frozen=True)
class SubtreeKernel(Model):
    """Its nodes are labelled by their region, and by whether they have an edge."""

    name = "subtree"
    words = "an SVM on a Weisfeiler-Lehman subtree kernel"
    meaning = "FSGNC's model. It compares people by the neighbourhoods that their graphs share."
    only_for = "subgraphs"

    def _subtrees(self, graphs: Array) -> Array:
        from boldsift.solvers.subtree_kernel import subtree_labels

        return subtree_labels(graphs, 2 * np.arange(graphs.shape[1]) + graphs.any(-1))

    def fit(self, design: Design) -> Arrays:
        from boldsift.solvers.subtree_kernel import kernel

        known = self._subtrees(design.split()[0])
        coefficients, bias = svm.fit(kernel(known, known), design.positive)
        return {"known": known, "coefficients": coefficients, "bias": bias}

    def decide(self, fitted: Arrays, X: Array) -> Array:
        from boldsift.solvers.subtree_kernel import kernel

        return kernel(self._subtrees(X), fitted["known"]) @ fitted["coefficients"] + fitted["bias"]
