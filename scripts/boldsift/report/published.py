"""What the papers' tables share: published figures, and when biomarkers may be claimed."""

from collections.abc import Sequence

from boldsift.report.results import Results
from boldsift.storage import MISSING, Record

MEASURES = ("accuracy", "sensitivity", "specificity")
WARNING = (
    "The published rows come from other cohorts and other protocols, as the paper lists them. "
    "They are context: they cannot be compared with this run, and are no target for it."
)


def beside_published(contrasts: list[Results], published: Sequence[Sequence[str]]) -> list[Record]:
    """`published` rows are source, method, people, accuracy, sensitivity, specificity."""
    rows, data = [], "simulated" if contrasts[0].settings.simulated else "this cohort"
    for results in contrasts:
        method = results.paper.methods[0]
        people = " + ".join(f"{n} {group}" for group, (n, _) in results.folds.sizes().items())
        measures = [results.estimate(method, name).short for name in MEASURES]
        rows.append(("This run", data, results.labels[method], people, *measures))
    rows += [(source, "other cohort and protocol", *rest) for source, *rest in published]
    header = ("Source", "Data", "Method", "People", "Accuracy", "Sensitivity", "Specificity")
    return [dict(zip(header, row)) for row in rows]


def biomarker_table(
    results: Results, method: str, caption: str, rows: list[Record]
) -> tuple[str, list[Record]]:
    """The caption and the rows; but of a method at chance, only the columns."""
    if results.beats_chance(method) or not rows:
        return caption, rows
    caption = (
        f"{results.labels[method]} is not shown to beat chance, so its weights are no biomarkers, "
        "and are neither listed nor drawn. Its features.tsv holds them."
    )
    return caption, [dict.fromkeys(rows[0], MISSING)]
