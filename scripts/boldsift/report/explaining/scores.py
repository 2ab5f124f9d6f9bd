"""How the first method's score and leading features follow the clinical scores."""

import pandas as pd

from boldsift.report.explaining.findings import Findings
from boldsift.report.figures import FigureSet
from boldsift.report.results import Results
from boldsift.report.score_panels import COLUMNS, score_panels
from boldsift.report.words import shortened
from boldsift.storage import read_arrays


def draw(results: Results, figures: FigureSet) -> None:
    if not results.beats_chance(results.first):
        return
    findings, target = Findings(results, results.first), results.target
    answers = results.predictions[results.predictions["method"] == results.first]
    column = "predicted" if target.column else target.answer_numbers[0]
    features = {"Held-out score": answers.groupby("id")[column].mean()}
    values = read_arrays(findings.files.leading_values)
    for finding in findings.features[: COLUMNS - 1]:
        of_set, place = values[finding.row["features"]], finding.row["place"]
        if place < of_set.shape[1]:
            label = " to\n".join(shortened(finding.ends)) + (finding.task and f"\n{finding.task}")
            features[label] = pd.Series(of_set[:, place], results.folds.ids)
    if drawn := score_panels(results, figures, features):
        caption = f"The score of {findings.label}, and its leading features. {drawn[1]}"
        figures.add("clinical_scores", "Against clinical scores", caption, drawn[0])
