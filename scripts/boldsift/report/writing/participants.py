"""Who was analysed, and who was left out."""

import pandas as pd

from boldsift.report.flow import kind_of_reason
from boldsift.report.results import Results
from boldsift.report.words import counted, joined
from boldsift.settings.reporting import CohortFacts


def source(cohort: CohortFacts) -> str:
    if cohort.simulated:
        return "The data were simulated, and are of no real person."
    if cohort.source == "abide":
        return (
            "The data came from the Autism Brain Imaging Data Exchange (Di Martino et al. 2014), "
            "as released by the Preprocessed Connectomes Project (Craddock et al. 2013)."
        )
    return ""


def criteria(cohort: CohortFacts, people: pd.DataFrame) -> str:
    limits = cohort.limits
    above = [(limits.max_mean_fd, "mm of mean framewise displacement (Power et al. 2012)")]
    if cohort.has_motion:
        above[:0] = [
            (limits.max_translation, "mm of translation"),
            (limits.max_rotation, "degrees of rotation"),
        ]
    sentences = []
    if filters := [f"{column} {joined(values, 'or')}" for column, values in cohort.where.items()]:
        sentences.append(f"People were eligible with {'; '.join(filters)}.")
    if words := [f"{limit:g} {unit}" for limit, unit in above if limit is not None]:
        sentences.append(f"Runs were excluded above {joined(words, 'or')}.")
    if limits.min_alignment and "alignment" in people and people.alignment.notna().any():
        sentences.append(
            "Runs were excluded as misaligned if the detail of their mean image correlated by less "
            f"than {limits.min_alignment:g} with the template's white matter, taken as dark."
        )
    return " ".join(sentences)


def exclusions(contrasts: list[Results], cohort: CohortFacts) -> str:
    """Among the groups that the analysis names, or among everyone if a target names none."""
    subjects = contrasts[0].subjects
    if all(results.names for results in contrasts):
        subjects = subjects[subjects.group.isin({g for each in contrasts for g in each.names})]
    eligible = counted(len(subjects), *(("scan",) if cohort.has_persons else ("person", "people")))
    reasons = subjects.reason[~subjects.included].map(kind_of_reason).value_counts()
    if reasons.empty:
        return f"Of {eligible}, none was excluded for missing or poor data."
    listed = "; ".join(f"{kind[0].lower()}{kind[1:]}: {count}" for kind, count in reasons.items())
    verb = "was" if reasons.sum() == 1 else "were"
    return f"Of {eligible}, {reasons.sum()} {verb} excluded ({listed})."


def _size(people: int, rows: int) -> str:
    return counted(people, "person", "people") + (f" with {rows:,} scans" if rows > people else "")


def _task(results: Results) -> str:
    sizes, values = results.folds.sizes(), results.folds.labels
    if not results.target.column:
        return "to tell apart " + joined(f"{name} ({_size(*size)})" for name, size in sizes.items())
    usable = results.subjects[results.subjects.included]
    usable = usable[usable.group.isin(results.names)] if results.names else usable
    among = f" ({joined(results.names)})" if results.names else ""
    lacking = len(usable) - len(values)
    return (
        f"to predict {results.title} (mean {values.mean():.3g}, standard deviation "
        f"{values.std(ddof=1):.3g}, range {values.min():.3g} to {values.max():.3g}) in "
        f"{_size(*sizes[''])}{among}"
        + (f", leaving out {lacking} without a value" if lacking else "")
    )


def samples(contrasts: list[Results]) -> str:
    return f"Models were trained {'; '.join(map(_task, contrasts))}."


def sites(contrasts: list[Results]) -> str:
    names = {site for results in contrasts for site in results.sites.get("site", [])}
    return f"The data came from {len(names)} sites." if len(names) > 1 else ""


def _covariates(contrasts: list[Results]) -> pd.DataFrame:
    """Of everyone whom any target used."""
    table = pd.concat(results.covariates for results in contrasts)
    return table[~table.index.duplicated()]


def covariates(contrasts: list[Results]) -> str:
    if not any("covariates" in each.reads for each in contrasts[0].settings.methods.values()):
        return ""
    return (
        f"The covariates were {joined(_covariates(contrasts))}; a missing value counted as the "
        "training set's mean."
    )


def characteristics(contrasts: list[Results]) -> str:
    """The age, sex and motion of all who were analysed, as far as they are known."""
    known = _covariates(contrasts)
    facts = [
        f"{words} was {known[name].mean():.3g}{unit} (standard deviation {known[name].std():.2g})"
        for name, words, unit in (("age", "mean age", ""), ("motion", "mean head motion", " mm"))
        if name in known and known[name].notna().sum() > 1
    ]
    if "sex" in known and len(counts := known["sex"].value_counts()):
        facts.append(
            "sex was recorded as " + joined(f"{code} for {n}" for code, n in counts.items())
        )
    return f"Among those analysed, {joined(facts)}." if facts else ""
