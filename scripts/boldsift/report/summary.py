"""What a sceptic asks of a target: how well, how sure, and is it chance or a confound?"""

import math

import numpy as np

from boldsift.evaluation.metrics import SIGNIFICANT
from boldsift.report.added_value import added_value
from boldsift.report.adjusting import adjusted_for
from boldsift.report.answers import Answer, Finding, Tone, main_numbers
from boldsift.report.confounds import differences
from boldsift.report.estimates import Estimate, p_words
from boldsift.report.glossary import method_meanings
from boldsift.report.results import Results
from boldsift.report.words import joined
from boldsift.settings.reporting import AnalysisFacts
from boldsift.signals.screening_notes import length_notes, revisit_notes
from boldsift.storage import read_tsv

USUAL_CONFOUNDS = ("age", "sex", "motion", "site")
OF_ONE_GROUP = ("sensitivity", "specificity")


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds > 1.5 * length:
            return f"about {seconds / length:.0f} {unit}"
    return "under two minutes"


def _headline(results: Results, method: str) -> Estimate:
    return results.estimate(method, results.target.headline)


def _headline_name(results: Results) -> str:
    return results.target.measures[results.target.headline]


def _how_well(results: Results) -> Finding:
    target, row = results.target, results.overall.loc[results.first]
    if target.column:
        error = results.estimate(results.first, "mae").short
        done = f"it missed {target.column} by {error} on average"
        context = "That is no better than guessing the mean."
        if row["r2"] > 0:
            context = f"It explained {row['r2']:.0%} of the variance."
    else:
        shares = [row[name] for name in target.measures if name.endswith(OF_ONE_GROUP)]
        parts = [f"{share:.0%} of the {group} group" for share, group in zip(shares, target.groups)]
        done = f"it recognised {joined(parts)}"
        context = f"Guessing averages {1 / len(target.groups):.0%}."
    return Finding("How well?", [f"In people whom it had not seen, {done}.", context])


def _how_sure(results: Results) -> Finding:
    headline, folds = _headline(results, results.first), results.folds
    people = len(set(folds.person))
    sample = f"{people} people"
    if not results.target.column:
        sizes = [f"{group}: {size}" for group, (size, _) in folds.sizes().items()]
        sample += f" ({', '.join(sizes)})"
    if people < len(folds.ids):
        sample += f" with {len(folds.ids)} scans"
    sentence = (
        f"The true {_headline_name(results)} is likely between {headline.low:z.2f} and "
        f"{headline.high:z.2f}, from {sample} under {results.protocol}."
    )
    return Finding("How sure?", [sentence])


def _against_chance(results: Results, seconds: float) -> Finding:
    question, row = "Better than chance?", results.overall.loc[results.first]
    count, p = int(row["permutations"]), row["permutation_p"]
    if not results.is_tested(results.first):
        advice = (
            f"Add `permutations: 999` to the analysis {results.settings.analysis}, which takes "
            f"{_duration(seconds)} on one core for this target's methods."
        )
        too_few = [f"The {count} that ran are too few."] if count else []
        return Finding(question, [advice, *too_few], "Not tested")
    test = f"({p_words(p)}, {count} permutations)"
    if results.beats_chance(results.first):
        sentences = [f"Its {_headline_name(results)} beats chance {test}."]
        if _headline(results, results.first).low <= results.target.chance:
            sentences.append("Its interval, which errs on the wide side, still includes guessing.")
        return Finding(question, sentences, "Yes", Tone.GOOD)
    return Finding(question, [f"Shuffled labels can do as well {test}."], "Not shown", Tone.WARNING)


def against_covariates(results: Results, baseline: str | None) -> Finding:
    question, target = "Better than covariates?", results.target
    if baseline == results.first:
        return Finding(question, ["This method is the covariates alone."], "Not tested")
    if baseline is None:
        advice = "Name age, sex, motion or site in the cohort's `columns`, with `covariates` on."
        return Finding(question, [advice], "Not tested")
    alone, first = _headline(results, baseline), _headline(results, results.first)
    name, label = _headline_name(results), results.labels[results.first]
    both = [method for method, facts in results.settings.methods.items() if facts.joins_covariates]
    added = added_value(results, both, baseline)
    if alone.value <= target.chance:  # beating that would show nothing
        sentence = (
            f"Covariates alone predict nothing here ({name} {alone.short}), so they cannot explain "
            "the result."
        )
        return Finding(question, [sentence, *added], "Nothing to beat", Tone.NEUTRAL)
    # This comparison is always planned, so the number of methods does not count against it.
    p = results.overall.at[baseline, f"{target.headline}_p"]
    verdict, tone, standing = "Not shown", Tone.WARNING, "not clearly better"
    if p < SIGNIFICANT and first.value > alone.value:
        verdict, tone, standing = "Yes", Tone.GOOD, "better"
    elif p < SIGNIFICANT:
        verdict, standing = "No", "worse"
    sentence = (
        f"Covariates alone reach an {name} of {alone.text}, and {label} is {standing} "
        f"({p_words(p)})."
    )
    return Finding(question, [sentence, *added], verdict, tone)


def _within_sites(results: Results) -> str:
    headline, sites = results.target.headline, results.sites
    sites = sites[sites["method"] == results.first].dropna(subset=headline)
    if sites.empty:
        return f"No site allows a test of its own, so {results.title} cannot be told from site."
    weights = sites["n"]
    if "n_positive" in sites:  # an AUC is a mean over pairs
        weights = sites["n_positive"] * (sites["n"] - sites["n_positive"])
    return (
        f"Among people of the same site, {results.labels[results.first]}'s "
        f"{_headline_name(results)} is {np.average(sites[headline], weights=weights):z.2f}."
    )


def _confounds(results: Results) -> Finding:
    question, column = "Confounds?", results.target.column
    compared = differences(results)
    tested = {each.name: each.p for each in compared if not math.isnan(each.p)}
    found = {name: p for name, p in tested.items() if p < SIGNIFICANT}
    sentences = []
    if found:
        start = f"The column {column} goes with" if column else "The groups differ in"
        listed = joined(f"{name} ({p_words(p)})" for name, p in found.items())
        sentences.append(f"{start} {listed}.")
    if "site" in found:
        sentences += [f"Sites are confounded with {column or 'diagnosis'}.", _within_sites(results)]
    if clear := [name for name in tested if name not in found]:
        start = (
            f"The column {column} does not clearly go with"
            if column
            else "The groups do not clearly differ in"
        )
        sentences.append(f"{start} {joined(clear, 'or')}.")
    if removed := adjusted_for(results):
        sentences.append(f"The features were adjusted for {joined(removed)}.")
    if kept := [name for name in found if name not in removed]:
        sentences.append(f"The features were not adjusted for {joined(kept, 'or')}.")
    names = [each.name for each in compared]
    if alike := [name for name in names if name not in tested]:
        sentences.append(f"People hardly differ in {joined(alike, 'or')}.")
    if unknown := [name for name in USUAL_CONFOUNDS if name not in names]:
        sentences.append(f"Not among the covariates, and so not checked: {joined(unknown)}.")
    if found:
        return Finding(question, sentences, joined(list(found)).capitalize(), Tone.WARNING)
    if tested:
        return Finding(question, sentences, "None found", Tone.GOOD)
    return Finding(question, sentences, "Not checked")


def _which_method(results: Results, baseline: str | None) -> Finding:
    labels, headline, name = results.labels, results.target.headline, _headline_name(results)
    first, table = labels[results.first], results.overall
    if baseline not in (None, results.first):  # it has a finding of its own
        table = table.drop(baseline)
    meaning = method_meanings(results.settings)[first]
    sentences = [f"{first} ({meaning}) was named in advance, by being listed first."]
    if len(table) > 1:
        best = table[headline].fillna(-np.inf).idxmax()
        if best == results.first:
            sentences.append(f"It also did best of the {len(table)} in hindsight.")
        else:
            sentences.append(
                f"In hindsight {labels[best]} did best of the {len(table)}, with an {name} of "
                f"{_headline(results, best).text}; a winner that is picked afterwards looks better "
                "than it is."
            )
            if not math.isnan(p := table.at[best, "permutation_p_corrected"]):
                sentences.append(f"Allowing for that, its test against chance gives {p_words(p)}.")
        verdicts, compared = table[f"{headline}_verdict"], []
        for verdict, words in (("lower", "better"), ("higher", "worse")):
            if others := [labels[method] for method in table.index[verdicts == verdict]]:
                compared.append(f"{first} is clearly {words} than {joined(others)}.")
        sentences += compared or [f"None that is above chance clearly differs from {first}."]
    return Finding("Which method?", sentences)


def _lead(results: Results, chance: Finding) -> str:
    """It claims no more than the permutation test allows."""
    target, label = results.target, results.labels[results.first]
    if target.column:
        task, done = f"predict {target.column}", f"predicted {target.column}"
    else:
        groups = " from ".join(target.groups)
        groups = groups if len(target.groups) == 2 else f"{joined(target.groups)} apart"
        task, done = f"tell {groups}", f"told {groups}"
    if chance.tone is Tone.GOOD:
        return f"{label} {done} better than chance."
    if chance.tone is Tone.WARNING:
        return f"{label} is not shown to beat chance: it may be unable to {task}."
    if results.beats_chance(results.first):
        return f"{label} seems to {task}, but was not tested against chance."
    return f"There is no clear sign that {label} can {task}."


def answer_for(results: Results, facts: AnalysisFacts) -> Answer:
    target, folder = results.target, results.files.folder
    baseline = facts.baseline
    chance = _against_chance(results, facts.permutation_seconds[folder.name])
    covariates = against_covariates(results, baseline)
    lead = _lead(results, chance)
    covariates_predict = baseline and _headline(results, baseline).low > target.chance
    if covariates_predict and covariates.tone is Tone.WARNING:
        lead += " It did not clearly beat the covariates alone."
    findings = [_how_well(results), _how_sure(results), chance, covariates, _confounds(results)]
    findings.append(_which_method(results, baseline))
    rows = {row["id"]: row for row in read_tsv(results.cohort.subjects)}
    people = {id_: rows[id_] for id_ in results.folds.ids}
    if notes := facts.notes + length_notes(people) + revisit_notes(people):
        findings.append(Finding("Also note", notes))
    return Answer(
        section=results.layout.link(folder),
        title=f"{results.settings.analysis}: {results.title}",
        simulated=results.settings.simulated,
        method=results.labels[results.first],
        lead=lead,
        numbers=main_numbers(target, results.overall.loc[results.first]),
        chance=target.chance,
        findings=findings,
    )
