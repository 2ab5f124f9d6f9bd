"""A method's features.tsv, regions.tsv, networks.tsv and views.tsv."""

from functools import cached_property

import numpy as np

from boldsift.arrays import Arrays
from boldsift.evaluation.explaining import rows
from boldsift.evaluation.explaining.fitted import Fitted, linear_scores, output_groups
from boldsift.evaluation.explaining.importance import MOST_PEOPLE, Swap, importance
from boldsift.evaluation.explaining.patterns import patterns
from boldsift.evaluation.explaining.places import Places, networks_of, regions_of
from boldsift.evaluation.explaining.stability import Stability, stabilities
from boldsift.evaluation.folds import Included
from boldsift.evaluation.nested import ByFold, Loop
from boldsift.evaluation.predictions import as_rows
from boldsift.parts.measurements import FeatureSet
from boldsift.settings.fitting import Gather
from boldsift.signals.atlas import load_atlas
from boldsift.storage import Record

MOST_SWAPPED_VALUES = 1e9  # regions x features x people; above it only networks are swapped
KEPT_VALUES = 200  # the leading features of each set, whose values the report may plot
# By each table's role: its header where it has no rows.
EMPTY_HEADERS = {
    "features": ["features", "feature", "selected", "cumulative_weight", "mean_weight"],
    "regions": ["features", "region"],
    "networks": ["features", "network"],
}

Tables = dict[str, list[Record]]  # by role


def _view_row(feature_set: FeatureSet) -> Record:
    row = {"features": feature_set.name, "count": feature_set.values.shape[1]}
    return row if feature_set.share is None else row | {"weight": feature_set.share}


class Explanation:
    """Patterns are those of the model that was fitted on everyone, which is the one saved."""

    def __init__(
        self, loop: Loop, selections: ByFold, included: Included, settings: Gather
    ) -> None:
        self.loop = loop
        self.folds = loop.folds
        self.selections = selections
        self.outer = [selections[str(fold)] for fold in range(len(self.folds))]
        self.included = included
        self.settings = settings
        self.fitted = Fitted.in_fold(loop, len(self.folds), selections[str(len(self.folds))])
        self.sets = self.fitted.feature_sets()

    def _regions(self, at: int) -> Places:
        """Patches are named after AAL where the cohort has no atlas."""
        columns = self.sets[at].columns
        atlas = self.settings.other_atlases.get(at, self.settings.atlas)
        if not atlas and np.isfinite(columns.get("x", np.nan)).any():
            atlas = "aal116"
        return regions_of(columns, load_atlas(atlas) if atlas else None)

    def _selected_from(self, at: int) -> list[Arrays]:
        """What each outer fold selected of a set, if its features are the same in all."""
        return [
            {key: each[key][each["selected_from"] == at] for key in ("selected", "weights")}
            for each in self.outer
            if at in each.get("selected_from", ()) and self.sets[at].columns
        ]

    @cached_property
    def _stabilities(self) -> list[Stability]:
        tuned = [self.loop.settings[each["candidate"]] for each in self.outer]
        design = self.settings.design
        return stabilities(self.fitted, self.sets, tuned, self.folds, self.included, design)

    def _of_linear(self) -> Tables:
        folds, groups = self.folds, output_groups(self.folds.target)
        everyone = np.arange(len(folds.rows))
        scores = linear_scores(self.fitted.vote(folds.rows), folds.target)
        tables: Tables = {"features": [], "regions": [], "networks": []}
        for at, (each, stability) in enumerate(zip(self.sets, self._stabilities)):
            (pattern,) = patterns(each.values[folds.rows], [everyone], [scores])
            regions = self._regions(at)
            levels = {"regions": regions, "networks": networks_of(regions)}
            found = rows.by_pattern(
                each, self._selected_from(at), stability, pattern, groups, levels
            )
            for role, of_set in found.items():
                tables[role] += of_set
        return tables | {"views": list(map(_view_row, self.sets))}

    def _swapped_places(self) -> list[tuple[str, int, Places]]:
        """Each with its table's role, and its set."""
        regions = [self._regions(at) for at in range(len(self.sets))]
        found = [("networks", at, networks_of(each)) for at, each in enumerate(regions)]
        features = sum(each.values.shape[1] for each in self.sets)
        people = min(MOST_PEOPLE, len(self.folds.ids))
        if sum(map(len, regions)) * features * people <= MOST_SWAPPED_VALUES:
            found += [("regions", at, each) for at, each in enumerate(regions)]
        return found

    def _of_others(self) -> Tables:
        swapped = self._swapped_places()
        swaps = [Swap(at, slice(None)) for at in range(len(self.sets))]
        swaps += [Swap(at, columns) for _, at, places in swapped for columns in places.members]
        seed = self.settings.design.contrast.seed
        found = iter(as_rows(importance(self.loop, self.selections, swaps, seed)))
        tables: Tables = {"features": [], "regions": [], "networks": []}
        tables["views"] = [_view_row(each) | next(found) for each in self.sets]
        for role, at, places in swapped:
            named = rows.ordered_rows(self.sets[at], places.columns, np.arange(len(places)))
            measured = [row | next(found) for row in named]
            tables[role] += sorted(measured, key=lambda row: -row["importance"])
        for at, each in enumerate(self.sets):
            if selections := self._selected_from(at):
                tables["features"] += rows.by_weight(each, selections, self._stabilities[at])
        return tables

    def tables(self) -> Tables:
        return self._of_linear() if self.fitted.is_linear(self.folds.rows) else self._of_others()

    def leading_values(self, feature_rows: list[Record]) -> Arrays:
        """By set: (people, its first features in these rows)."""
        values = {}
        for each in self.sets:
            numbers = [row["feature"] for row in feature_rows if row["features"] == each.name]
            values[each.name] = each.values[:, numbers[:KEPT_VALUES]][self.folds.rows]
        return values
