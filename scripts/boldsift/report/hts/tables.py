"""Tables 1 to 4, and the record of the vote."""

import numpy as np

from boldsift.arrays import Array
from boldsift.evaluation.outcome import Outcome
from boldsift.report.brain_view import Layer, Mark, save_layers
from boldsift.report.demographics import demographics
from boldsift.report.estimates import p_text
from boldsift.report.hts.votes import by_band, regions_by_band, ties
from boldsift.report.published import WARNING, beside_published, biomarker_table
from boldsift.report.results import Results
from boldsift.report.tables import TableSet
from boldsift.report.words import band_name
from boldsift.storage import MISSING

MEASURES = ("accuracy", "sensitivity", "specificity", "auc")
TESTS = {"mcnemar_p": "McNemar p", "mcnemar_p_holm": "Holm p", "auc_p_holm": "Holm p for AUC"}
# Table 4 of Wang et al. 2019. All are schizophrenia (SZ) against controls (HC).
PUBLISHED = [
    ("Wang et al. 2019", "fALFF, H-TS", "23 SZ + 23 HC", "93.48%", "95.65%", "91.30%"),
    ("Bassett et al. 2012", "Connectivity, SVM", "29 SZ + 29 HC", "75.00%", "85.00%", "64%"),
    ("Su et al. 2013", "Connectivity, SVM", "23 SZ + 32 HC", "81.20%", "81.20%", "81.20%"),
    ("Cheng et al. 2015", "Connectivity, SVM", "19 SZ + 29 HC", "79.00%", "83.00%", "74.00%"),
    ("Kim et al. 2015", "Connectivity, DNN", "50 SZ + 50 HC", "85.80%", "n/a", "n/a"),
    ("Kaufmann et al. 2015", "Connectivity, R-LDA", "71 SZ + 196 HC", "77.90%", "50.70%", "87.80%"),
    ("Chyzhyk et al. 2015", "ALFF, V-ELM", "72 SZ + 74 HC", "87.67%", "90.00%", "85.00%"),
    ("Chyzhyk et al. 2015", "fALFF, V-ELM", "72 SZ + 74 HC", "82.19%", "n/a", "n/a"),
    (
        "Guo et al. 2014",
        "fALFF of the left ITG, SVM",
        "46 SZ + 46 HC",
        "75.00%",
        "71.74%",
        "78.26%",
    ),
]


def _sets(outcome: Outcome, pooled: bool) -> list[Array]:
    """The folds that hold both groups, or else everyone."""
    folds = [] if pooled else [outcome.fold == number for number in np.unique(outcome.fold)]
    folds = [people for people in folds if 0 < outcome.labels[people].mean() < 1]
    return folds or [np.ones(len(outcome.fold), bool)]


def over_folds(results: Results, method: str, name: str) -> str:
    """The mean and standard deviation. With one set of people, the standard error instead."""
    folds = [
        Outcome(each.labels[people], each.predicted[people], each.score[people], each.fold[people])
        for each in results.outcomes[method]
        for people in _sets(each, results.pooled)
    ]
    values, people = np.transpose([results.target.measure(fold)[name] for fold in folds])
    mean = values.mean()
    spread = values.std(ddof=1) if len(folds) > 1 else np.sqrt(mean * (1 - mean) / people[0])
    return f"{100 * mean:.1f} ± {100 * spread:.1f}"


def _tests(results: Results, method: str) -> dict[str, str]:
    row, is_shown = results.overall.loc[method], results.verdict(method) != "below chance"
    return {title: p_text(row[test]) if is_shown else MISSING for test, title in TESTS.items()}


def means_and_spreads(contrasts: list[Results], tables: TableSet) -> None:
    rows = [
        {"Contrast": results.title, "Method": label}
        | {
            f"{results.target.measures[name]} (%)": over_folds(results, method, name)
            for name in MEASURES
        }
        | {"Pooled AUC": results.estimate(method, "auc").short}
        | _tests(results, method)
        for results in contrasts
        for method, label in results.labels.items()
    ]
    spread = (
        "Each value ± its standard error"
        if contrasts[0].pooled
        else "Mean ± standard deviation over the folds that hold both groups"
    )
    caption = (
        f"{spread}, under {contrasts[0].protocol}. The pooled AUC, of all held-out scores "
        "together, is the one that is tested and shown elsewhere. Tests are against the first "
        "method, and are left out where either is below chance."
    )
    tables.add("table2_performance", "Performance", caption, rows)


def biomarkers(results: Results, tables: TableSet) -> None:
    method, rows, layers = results.paper.methods[0], [], []
    for band, regions in regions_by_band(results).items():
        marks = []
        for rank, row in enumerate(regions.itertuples(), 1):
            cells = {"Band or view": band_name(band), "Rank": rank, "Region": row.region}
            if not np.isnan(row.x):
                place = [round(row.x), round(row.y), round(row.z)]
                cells["MNI"] = str(tuple(place))
                marks.append(Mark(rank, row.region, [place], row.total, f"Weight {row.total:.3g}"))
            cells["Cumulative absolute weight"] = f"{row.total:#.3g}".rstrip(".")
            cells["Features selected per fold"] = f"{row.frequency:.1f}"
            rows.append(cells)
        legend = "A larger dot is more weight."
        layers.append(Layer(f"Table 3: {band_name(band)}", legend, marks, is_signed=False))
    caption = (
        f"The regions in which {results.labels[method]} selected features most often, in the order "
        "of their absolute weight, summed over folds and over any patches. The coordinate is that "
        "of the region's strongest feature."
    )
    if results.beats_chance(method):
        save_layers(tables.folder, "paper", layers)
    tables.add("table3_regions", "Top regions", *biomarker_table(results, method, caption, rows))


def votes(results: Results, tables: TableSet) -> None:
    rows = []
    for method in results.paper.methods:
        alone = {
            band_name(band): results.target.summary(repeats)["accuracy"]
            for band, repeats in by_band(results, method).items()
        }
        tied, strict = ties(results, method)
        rows.append(
            {"Method": results.labels[method]}
            | {f"{band} alone": f"{accuracy:.1%}" for band, accuracy in alone.items()}
            | {"Vote": results.estimate(method, "accuracy").short, "Ties": f"{tied:.3g}"}
            | {"Vote, ties as errors": f"{strict:.1%}"}
        )
    caption = (
        "Accuracy of each band's or view's own SVM, and of their vote. The mean decision value "
        "settles a tie. The last column is the paper's rule, under which guessing with four bands "
        "scores near 30%; it is used nowhere else."
    )
    tables.add("votes", "The vote", caption, rows)


def draw(results: Results, tables: TableSet) -> None:
    votes(results, tables)
    biomarkers(results, tables)


def overview(contrasts: list[Results], tables: TableSet) -> None:
    demographics(contrasts, tables)
    means_and_spreads(contrasts, tables)
    rows = beside_published(contrasts, PUBLISHED)
    tables.add("table4_published", "Beside published figures", WARNING, rows)
