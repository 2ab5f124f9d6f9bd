"""An analysis's methods section, as prose that can be pasted."""

from dataclasses import dataclass

import pandas as pd

from boldsift.report.results import Results
from boldsift.report.words import joined
from boldsift.report.writing import evaluation, imaging, participants
from boldsift.report.writing.interpretation import interpretation
from boldsift.report.writing.models import models, several_groups
from boldsift.report.writing.references import cited_in
from boldsift.settings.reporting import AnalysisFacts, CohortFacts

LIBRARIES = {"python": "Python", "numpy": "NumPy", "scipy": "SciPy", "numba": "Numba"}


@dataclass(frozen=True)
class MethodsText:
    sections: list[tuple[str, str]]  # headings and paragraphs
    references: list[str]
    bibtex: str

    @property
    def plain(self) -> str:
        sections = [*self.sections, ("References", "\n".join(self.references))]
        return "\n".join(f"{heading}\n\n{text}\n" for heading, text in sections)


def paragraph(*sentences: str) -> str:
    return " ".join(dict.fromkeys(filter(None, sentences)))


def analysed(contrasts: list[Results]) -> pd.DataFrame:
    """The rows of subjects.tsv that any target used."""
    return contrasts[0].subjects.loc[sorted(set().union(*(each.groups for each in contrasts)))]


def software(versions: dict[str, str]) -> str:
    libraries = joined(f"{name} {versions[key]}" for key, name in LIBRARIES.items())
    return (
        f"Analyses used boldsift {versions['boldsift']}, run by Snakemake {versions['snakemake']} "
        f"(Mölder et al. 2021), with {libraries}."
    )


def describe(
    contrasts: list[Results], analysis: AnalysisFacts, cohort: CohortFacts, versions: dict[str, str]
) -> MethodsText:
    first, people, kinds = contrasts[0], analysed(contrasts), evaluation.texts(contrasts)
    primary, *comparators = models(first)
    sections = {
        "Participants": [
            participants.source(cohort),
            participants.criteria(cohort, people),
            participants.exclusions(contrasts, cohort),
            participants.samples(contrasts),
            participants.characteristics(contrasts),
            participants.sites(contrasts),
        ],
        "Data and features": [
            *imaging.preparation(first, cohort, people),
            *imaging.measurements(first, cohort, analysis.bandpass),
            participants.covariates(contrasts),
        ],
        "Model": [primary, evaluation.adjustment(first)],
        "Comparison methods": comparators,
        "Validation": [
            evaluation.partition(contrasts, cohort),
            evaluation.search(contrasts),
            several_groups(first),
            *(text.imbalance for text in kinds),
            *(text.output for text in kinds),
        ],
        "Statistics": [evaluation.measures(contrasts), evaluation.chance(contrasts)],
        "Interpretation": interpretation(contrasts),
        "Software": [software(versions)],
    }
    written = [(heading, paragraph(*lines)) for heading, lines in sections.items() if any(lines)]
    references = cited_in(" ".join(text for _, text in written))
    return MethodsText(
        written, [each.text for each in references], "\n".join(each.bibtex for each in references)
    )
