"""How the models were validated, measured and tested."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from boldsift.evaluation.permutations import ENOUGH_HITS, TIE
from boldsift.report.results import Results
from boldsift.report.words import joined, measure_in_text
from boldsift.settings.recipes import NUMBER, SEVERAL_GROUPS, TWO_GROUPS
from boldsift.settings.reporting import CohortFacts


@dataclass(frozen=True)
class TargetText:
    """What is said of one kind of target."""

    strata: str
    tuning: str
    imbalance: str
    output: str
    measures: str
    comparison: str


EQUAL_GROUPS = (
    "Groups counted equally in tuning and in the decision threshold, and nobody was resampled."
)
PROBABILITIES = (
    "Probabilities were calibrated on those inner scores by logistic regression (Platt scaling)."
)
WILSON = "Their 95% intervals are score intervals (Wilson 1927)"
DELONG = (
    "on the paired difference in AUC (DeLong et al. 1988), and on errors by McNemar's exact test "
    "(Dietterich 1998)"
)
TEXTS = {
    TWO_GROUPS: TargetText(
        "group",
        "the highest balanced accuracy",
        EQUAL_GROUPS,
        "For two groups, the threshold lay midway between the groups' mean scores in the inner "
        f"folds, and scores were divided by their spread about it. {PROBABILITIES}",
        "Two groups were measured by accuracy, balanced accuracy, sensitivity, specificity and the "
        f"area under the ROC curve (AUC) of all held-out scores together. {WILSON}",
        DELONG,
    ),
    SEVERAL_GROUPS: TargetText(
        "group",
        "the highest balanced accuracy",
        EQUAL_GROUPS,
        "Among several groups, a person was placed in the one with the highest score, once each "
        f"group's scores were centred on those of the inner folds. {PROBABILITIES}",
        "Several groups were measured by accuracy, balanced accuracy, each group's sensitivity and "
        "the area under the ROC curve (AUC), as the mean over pairs of groups (Hand and Till "
        f"2001). {WILSON}",
        DELONG,
    ),
    NUMBER: TargetText(
        "quartile of the outcome",
        "the least squared error",
        "",
        "Predictions are in the outcome's own units.",
        "Predictions were measured by their correlation with the observed values (r), by R² "
        "against each training set's mean, and by the mean absolute error. Their 95% intervals are "
        "normal ones, on Fisher's scale for r and on logarithmic scales for the others",
        "on the paired difference in r",
    ),
}


def texts(contrasts: list[Results]) -> list[TargetText]:
    return list(dict.fromkeys(TEXTS[results.target.kind] for results in contrasts))


def _tunes(results: Results) -> list[str]:
    return [name for name, method in results.settings.methods.items() if method.tuned]


def partition(contrasts: list[Results], cohort: CohortFacts) -> str:
    first, sentence = contrasts[0], f"Performance was estimated by {contrasts[0].protocol}"
    if isinstance(first.settings.cv.outer, int):
        sites = " and site" if len(set(first.sites.get("site", []))) > 1 else ""
        sentence += f", stratified by {texts(contrasts)[0].strata}{sites}"
    folds = [results.folds for results in contrasts]
    together = {
        "all scans of a person": cohort.has_persons,
        "ids whose data were alike enough to be one person's": any(
            len(np.unique(each.same_brain)) < len(np.unique(each.person)) for each in folds
        ),
        "the members of a family": cohort.has_families,
    }
    kept = [words for words, holds in together.items() if holds]
    return sentence + (f", with {joined(kept)} held out together." if kept else ".")


def adjustment(results: Results) -> str:
    adjust, sentences = results.settings.adjust, []
    if adjust.regress:
        sentences.append(
            f"Imaging features were adjusted for {joined(adjust.regress)} by linear regression, "
            "estimated in each training set."
        )
    if adjust.harmonize:
        sentences.append(
            f"Imaging features were harmonised over {adjust.harmonize} in each training set, by "
            "removing each one's mean and shrinking its variances as in ComBat (Johnson et al. "
            "2007)."
        )
    return " ".join(sentences)


def search(contrasts: list[Results]) -> str:
    results = contrasts[0]
    methods, inner, tuned = results.settings.methods, results.settings.cv.inner, _tunes(results)
    folds = "leave-one-out" if inner == "loo" else f"{inner}-fold"
    sentences = [
        "Every step that learns from the outcome saw the training set alone, which was split "
        f"again by {folds} cross-validation."
    ]
    if not tuned:
        return f"{sentences[0]} No setting was tuned."
    greedy = [results.labels[name] for name in tuned if methods[name].greedy]
    whole = "Every combination was tried"
    stepwise = "The search began in the middle of the grid, and moved along one setting at a time"
    sentences.append(
        "Where settings were tuned, these inner folds chose those with "
        f"{texts(contrasts)[0].tuning}."
    )
    if 0 < len(greedy) < len(tuned):
        sentences.append(f"{stepwise} for {joined(greedy)}; otherwise {whole.lower()}.")
    else:
        sentences.append(f"{stepwise if greedy else whole}.")
    return " ".join(sentences)


def measures(contrasts: list[Results]) -> str:
    kinds = texts(contrasts)
    sentences = [f"{text.measures}." for text in kinds]
    if contrasts[0].settings.cv.repeats > 1:
        sentences.append("Each measure is the mean over the repeats.")
    factor = contrasts[0].target.design_effect
    sentences.append(
        f"Because folds share training data, every variance was multiplied by {factor}."
    )
    if len(contrasts[0].labels) > 1:
        sentences.append(
            f"Methods were compared with the primary one {kinds[0].comparison}, with correction "
            "for their number (Holm 1979)."
        )
    return " ".join(sentences)


def _stopped_early(results: Results) -> bool:
    if not results.overall.permutations[results.first]:
        return False
    headline, null = results.target.headline, results.null[results.null.method == results.first]
    hits = null[headline] >= results.overall[headline][results.first] - TIE
    return hits.sum() == ENOUGH_HITS and hits.iloc[-1]


def chance(contrasts: list[Results]) -> str:
    first = contrasts[0]
    counts = pd.concat(results.overall.permutations for results in contrasts)
    counts = counts[counts > 0]
    if counts.empty:
        return "No permutation test was run."
    tested = [first.labels[method] for method in counts.index.unique()]
    whose = "each method" if 1 < len(tested) == len(first.labels) else joined(tested)
    number = " to ".join(dict.fromkeys([f"{counts.min():,}", f"{counts.max():,}"]))
    sentence = (
        f"The {measure_in_text(first, first.target.headline)} of {whose} was tested against "
        f"{number} permutations of the outcome, within any sites and respecting any repeated "
        "scans and families, with the whole procedure repeated on each."
    )
    if first.overall.permutation_p_corrected.count() > 1:
        sentence += " The p-values are also given corrected for the number of methods."
    if any(map(_stopped_early, contrasts)):
        sentence += (
            f" The primary method's test stopped once {ENOUGH_HITS} permutations had done as well "
            "as the true outcome (Besag and Clifford 1991)."
        )
    return sentence
