"""How the methods that beat chance were explained."""

from boldsift.report.explaining.findings import Findings
from boldsift.report.results import Results

PATTERNS = (
    "Linear models were interpreted by their activation patterns (Haufe et al. 2014): the "
    "covariance of each standardised feature with the standardised score of the model fitted on "
    "all participants. A feature's stability was the share of ten random half-samples in which it "
    "ranked among the leading features, and was compared with that under shuffled labels."
)
IMPORTANCE = (
    "Models that are not linear in their features were interpreted by permutation importance: the "
    "fall in the correlation between the held-out score and the outcome when a region's or "
    "network's features were replaced by those of a random training participant."
)


def interpretation(contrasts: list[Results]) -> list[str]:
    has_patterns = {
        Findings(results, method).has_patterns
        for results in contrasts
        for method in results.labels
        if results.beats_chance(method)
    }
    return [PATTERNS if each else IMPORTANCE for each in sorted(has_patterns, reverse=True)]
