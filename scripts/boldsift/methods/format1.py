"""How models of format 1 score people. Only they use this module."""

from dataclasses import dataclass, replace

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods import format2
from boldsift.methods.format2 import only
from boldsift.methods.pipeline import Candidate
from boldsift.parts.feature import Adjust, Features, Inputs
from boldsift.parts.features.joint import GroupConstrained
from boldsift.parts.features.pearson import Pearson
from boldsift.parts.joint_networks import symmetric, upper_edges
from boldsift.parts.measurements import CohortFeatures
from boldsift.parts.models.graph_kernels import AlignedKernels
from boldsift.parts.network_names import name_of
from boldsift.parts.selectors.subnetworks import Subnetworks
from boldsift.parts.table import Table
from boldsift.settings.recipes import Ingredient, Recipe
from boldsift.solvers import graphs, newcomers
from boldsift.solvers.subtree_kernel import kernel, subtree_labels
from boldsift.storage import prefixed, within

CODE = {
    "boldsift.parts.features.pearson:Pearson": f"{__name__}:AdjustedAfterThreshold",
    "boldsift.parts.selectors.subnetworks:Subnetworks": f"{__name__}:DegreeSubtrees",
    "boldsift.parts.models.graph_kernels:AlignedKernels": f"{__name__}:SummedKernels",
}


@dataclass(frozen=True)
class AdjustedAfterThreshold(Pearson):
    def adjusted_table(self, inputs: Inputs, learnt: Arrays, adjust: Adjust) -> Table:
        return Features.adjusted_table(self, inputs, learnt, adjust)


@dataclass(frozen=True)
class DegreeSubtrees(Subnetworks):
    """MTNC had a subtree kernel at each threshold, with nodes labelled by their degree."""

    def transform(self, table: Table, rows: Array, learnt: Arrays) -> Array:
        kept = self.graphs(table, rows, learnt)
        return np.stack([subtree_labels(each, each.sum(-1)) for each in kept], 1)


@dataclass(frozen=True)
class SummedKernels(AlignedKernels):
    def decide(self, fitted: Arrays, X: Array) -> Array:
        each = zip(X.transpose(1, 0, 2), fitted["known"], fitted["coefficients"])
        return fitted["bias"] + sum(kernel(new, known) @ weights for new, known, weights in each)


def _clustering(cohort: Arrays, correlations: Array) -> Array:
    """Each person is joined to the most similar member, and a member keeps its fitted network."""
    weights = np.zeros(correlations.shape)
    for network, matrix, edges in zip(weights, correlations, upper_edges(correlations)):
        if "members" in cohort:
            distances = ((cohort["members"] - edges) ** 2).sum(1)
            network[:] = cohort["anchors"][distances.argmin()]
            if distances.min() == 0:
                continue
        penalties = cohort["group"], cohort["smooth"]
        network[:] = newcomers.solve(matrix, cohort["others"], network, *penalties)[0]
    return graphs.clustering(symmetric(weights))


def recipe_of(recipe: Recipe) -> Recipe:
    def as_it_was(part: Ingredient) -> Ingredient:
        return replace(part, implementation=CODE.get(part.implementation, part.implementation))

    return replace(
        recipe,
        features=list(map(as_it_was, recipe.features)),
        selector=recipe.selector and as_it_was(recipe.selector),
        model=recipe.model and as_it_was(recipe.model),
    )


def with_networks(candidate: Candidate, cohort: Arrays, features: CohortFeatures) -> CohortFeatures:
    """People's sparse networks are measured, where the model holds a cohort to join them to."""
    (part,), (kind,) = candidate.features, features.kinds
    if not isinstance(part, GroupConstrained):
        return features
    networks = {f"{name_of(part.penalties)}/clustering": _clustering(cohort, kind.correlations)}
    return replace(features, kinds=[replace(kind, networks=networks)])


def _classifiers(candidate: Candidate, old: Arrays, features: CohortFeatures) -> Arrays:
    """Any scaling is part of the old weights."""
    if "biases" in old:  # an SVM per task
        table = features.kinds[0].in_tasks
        assert table
        arrays, width = {}, table.values.shape[1] // table.tasks
        for task, (weights, bias) in enumerate(zip(old["weights"][0], old["biases"][0])):
            arrays[f"kind0/columns/{task}"] = task * width + old["kept"]
            arrays |= prefixed(f"voter{task}/fit/", {"weights": weights, "bias": bias})
        return arrays
    if "people" in old:  # KDA
        return {"kind0/columns/0": old["selected"]} | prefixed("voter0/fit/", old)
    if not candidate.selector:
        return prefixed("voter0/fit/", only(old, "weights", "bias"))
    if candidate.selector.transforms:
        arrays = prefixed("kind0/transform/", only(old, "projection", "layer0", "layer1"))
        weights = old["svm"]
    else:
        arrays = {"kind0/columns/0": old["selected"]}
        weights = old["projection"][old["selected"]] @ old["svm"]
    return arrays | prefixed("voter0/fit/", {"weights": weights, "bias": old["bias"]})


def as_parts(candidate: Candidate, old: Arrays, features: CohortFeatures) -> Arrays:
    """A model's arrays, under the names that a pipeline of format 2 gave them."""
    learnt = only(old, "reference", "terms", "mean", "scale") | within(old, "reference/")
    arrays = prefixed("kind0/learnt/", learnt) | _classifiers(candidate, old, features)
    return arrays | format2.adjustment(candidate, old)
