"""The TRIPOD+AI checklist in our own words, answered where a run knows the answer."""

from pathlib import Path

from boldsift.report.exhibits import Exhibit
from boldsift.report.results import Results
from boldsift.report.words import joined, measure_in_text
from boldsift.report.writing import evaluation, participants
from boldsift.report.writing.methods_text import MethodsText, analysed, paragraph
from boldsift.report.writing.references import cited_in
from boldsift.settings.reporting import CohortFacts
from boldsift.storage import read_tsv

UNKNOWN = "For the authors."
NO_UPDATING = "Does not apply: no existing model was updated."
SAME_COHORT = "Development and evaluation used different folds of the same cohort."


def _performance(results: Results) -> str:
    measures = [
        f"{measure_in_text(results, name)} {results.estimate(results.first, name).text}"
        for name in results.target.shortcut_measures
    ]
    return f"For {results.title}, {results.labels[results.first]} gave {joined(measures)}."


def _saved_model(results: Results) -> str:
    if not results.settings.methods[results.first].is_saved:
        return ""
    return f"The primary model, fitted on everyone, is saved as {results.first}/model.zip."


def _answers(contrasts: list[Results], cohort: CohortFacts, methods: MethodsText) -> dict[str, str]:
    first, kinds = contrasts[0], evaluation.texts(contrasts)
    text = dict(methods.sections)
    samples = participants.samples(contrasts)
    exclusions = participants.exclusions(contrasts, cohort)
    sites = participants.sites(contrasts)
    by_site = "Held-out results are given for each site." if sites else ""
    by_subgroup = "Held-out results are given by sex, age, motion and site, where these are known."
    return {
        "4": paragraph("To develop prediction models and validate them internally.", samples),
        "5a": participants.source(cohort),
        "6a": sites,
        "6b": participants.criteria(cohort, analysed(contrasts)),
        "7": text.get("Data and features", ""),
        "8a": samples,
        "9b": f"{first.labels[first.first]}: {first.settings.methods[first.first].meaning}.",
        "9c": "Does not apply to the imaging features, which were computed.",
        "11": paragraph(
            "People without usable imaging data or without an outcome were left out.",
            participants.covariates(contrasts),
        ),
        "12a": evaluation.partition(contrasts, cohort),
        "12b": paragraph(
            "Any scaling was estimated in each training set.", evaluation.adjustment(first)
        ),
        "12c": paragraph(text["Model"], evaluation.search(contrasts)),
        "12d": by_site,
        "12e": text["Statistics"],
        "12f": NO_UPDATING,
        "12g": "Each person was scored by a model that had been trained without them.",
        "13": paragraph(*(each.imbalance for each in kinds)) or "Does not apply to a number.",
        "14": by_subgroup if first.settings.covariates else "",
        "15": paragraph(*(each.output for each in kinds)),
        "16": SAME_COHORT,
        "18f": f"{text['Software']} provenance.json holds the config and the inputs' checksums.",
        "20a": paragraph(exclusions, samples),
        "20b": participants.characteristics(contrasts),
        "20c": SAME_COHORT,
        "21": paragraph(samples, "folds.tsv says who was held out when."),
        "22": _saved_model(first),
        "23a": paragraph(*map(_performance, contrasts), "Brackets hold 95% intervals."),
        "23b": by_site,
        "24": NO_UPDATING,
    }


def checklist(contrasts: list[Results], cohort: CohortFacts, methods: MethodsText) -> Exhibit:
    answers = _answers(contrasts, cohort, methods)
    rows = [
        [item["number"], item["section"], item["asks"], answers.get(item["number"]) or UNKNOWN]
        for item in read_tsv(Path(__file__).parent / "tripod.tsv")
    ]
    caption = (
        "What journals ask of a prediction study, in our own words, with what this run knows. "
        "Check each answer, and submit the statement's own form: "
        + cited_in("Collins et al. 2024")[0].text
    )
    header = ["Item", "Section", "Question", "Answer"]
    return Exhibit("tripod_ai", "TRIPOD+AI checklist", caption, [], header=header, rows=rows)
