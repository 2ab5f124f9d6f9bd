"""Whether imaging adds anything to the clinical columns."""

import numpy as np

from boldsift.evaluation.metrics import SIGNIFICANT, compare_methods
from boldsift.evaluation.statistics import holm
from boldsift.report.estimates import Estimate, p_words
from boldsift.report.results import Results


def added_value(results: Results, joined: list[str], baseline: str) -> list[str]:
    """A sentence for each pipeline that joins the two, against the covariates alone."""
    target, headline = results.target, results.target.headline
    tests = [
        compare_methods(target, results.outcomes[baseline], results.outcomes[method])
        for method in joined
    ]
    corrected = holm(np.array([test[f"{headline}_p"] for test in tests]))
    alone, sentences = results.estimate(baseline, headline), []
    for method, test, p in zip(joined, tests, corrected):
        together = results.estimate(method, headline)
        adds = p < SIGNIFICANT and together.value > max(alone.value, target.chance)
        figures = f"an {target.measures[headline]} of {together.short}"
        if alone.value > target.chance:
            difference = Estimate.of(test, f"{headline}_difference").text
            figures += f" against their {alone.short}, a difference of {difference}, {p_words(p)}"
        else:  # the test was then against guessing
            figures += ", where they alone are no better than guessing"
        sentences.append(
            f"In {results.labels[method]}, imaging {'adds' if adds else 'is not shown to add'} to "
            f"the covariates: {figures}."
        )
    return sentences
