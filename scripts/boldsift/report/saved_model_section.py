"""The page's answer and section for a saved model that scored other people."""

import pandas as pd

from boldsift.evaluation.targets import target_of
from boldsift.layout import Layout, PredictionFiles
from boldsift.report.answers import Answer, Finding, main_numbers
from boldsift.report.results import read_table
from boldsift.report.sections import Part, Section, as_exhibit
from boldsift.settings.reporting import PredictionFacts
from boldsift.storage import NAME_COLUMNS

NOT_SHOWN = ("method", "training_mean", "note")


def _scored(files: PredictionFiles, facts: PredictionFacts) -> pd.DataFrame:
    return read_table(
        files.predictions, NAME_COLUMNS if facts.target.column else [*NAME_COLUMNS, "predicted"]
    )


def saved_model_answer(layout: Layout, facts: PredictionFacts) -> Answer:
    files, target = layout.prediction(facts.name), target_of(facts.target)
    scored, numbers, sentences = _scored(files, facts), {}, []
    known = target.column or "group"
    if files.metrics.exists():
        metrics = read_table(files.metrics).iloc[0]
        numbers = main_numbers(target, metrics)
        results = ", ".join(f"{name} {estimate.text}" for name, estimate in numbers.items())
        sentences.append(f"On the {metrics['n']} new people whose {known} is known: {results}.")
    else:
        sentences.append(f"No new person's {known} is known, so that cannot be told.")
    if trained := scored["in_training"].sum():
        sentences.append(f"It was trained on {trained} of them, who count in no metric.")
    findings = [Finding("How well?", sentences)]
    if facts.notes:
        findings.append(Finding("Also note", facts.notes))
    return Answer(
        section=layout.link(files.folder),
        title=f"{facts.name}: {target.title}",
        simulated=facts.simulated,
        method=facts.label,
        lead=f"A saved {facts.label} model scored {len(scored)} people of cohort {facts.cohort}.",
        numbers=numbers,
        chance=target.chance,
        findings=findings,
    )


def saved_model_section(layout: Layout, facts: PredictionFacts) -> Section:
    files = layout.prediction(facts.name)
    scored, paragraphs = _scored(files, facts), [f"From {facts.model}."]
    if unscored := (~read_table(files.subjects)["included"]).sum():
        paragraphs.append(f"{unscored} people have no score, and subjects.tsv says why.")
    caption = "These are research results, not diagnoses."
    if "score" in scored:
        caption += f" A score above 0 points to {facts.target.groups[0]}."
    headings = {
        name: name[0].upper() + name[1:].replace("_", " ", 1)
        for name in scored
        if name not in NOT_SHOWN
    }
    return Section(
        id=layout.link(files.folder),
        group="Saved models",
        title=facts.name,
        simulated=facts.simulated,
        parts=[Part("Predictions", [as_exhibit("Everyone's score", caption, scored, headings)])],
        paragraphs=[" ".join(paragraphs)],
        files=[
            path for path in (files.predictions, files.subjects, files.metrics) if path.exists()
        ],
    )
