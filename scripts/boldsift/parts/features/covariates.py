"""What is known of people besides their brains."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.parts.feature import Features, Inputs
from boldsift.parts.table import Table


@dataclass(frozen=True)
class Clinical(Features):
    name = reads = "covariates"
    words = "the covariates"
    meaning = "The cohort's age, sex, motion and site. They are never adjusted or selected from."
    clinical = True
    seconds = 0.001

    def learn(self, inputs: Inputs, rows: Array) -> Arrays:
        covariates = inputs.measurements.covariates
        return covariates.coding(covariates.names, rows)

    def table(self, inputs: Inputs, learnt: Arrays) -> Table:
        return Table(inputs.measurements.covariates.encode(learnt))

    def learnt_columns(self, inputs: Inputs, learnt: Arrays) -> Arrays:
        terms = [f"{name} {level}" if level else name for name, level in learnt["terms"]]
        return {"covariate": np.array(terms)}
