"""Measures that describe the groups are adjusted as the classifiers' features were."""

import numpy as np

from boldsift.arrays import Array
from boldsift.parts.coding import Covariates
from boldsift.report.results import Results
from boldsift.solvers import combat
from boldsift.storage import read_arrays


def adjusted(results: Results, values: Array, rows: Array) -> Array:
    """`values` holds a row for each of these rows of the cohort's features."""
    adjust, file = results.settings.adjust, results.settings.adjusted_for
    if not file:
        return values
    confounds = Covariates.read(read_arrays(results.layout.root / file))
    covariates = confounds.encode(confounds.coding(adjust.regress, rows))[rows]
    sites = confounds[adjust.harmonize][rows] if adjust.harmonize else np.zeros(len(rows))
    numbers = np.unique(sites, return_inverse=True)[1]
    return combat.apply(combat.fit(values, covariates, numbers), values, covariates, numbers)


def adjusted_for(results: Results) -> list[str]:
    adjust = results.settings.adjust
    return [*adjust.regress, adjust.harmonize] if adjust.harmonize else adjust.regress


def adjustment_note(results: Results) -> str:
    """A caption's last sentence, with its leading space."""
    names = adjusted_for(results)
    return f" The values are adjusted for {', '.join(names)}." if names else ""
