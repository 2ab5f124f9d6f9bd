"""Several groups and a number, from the config to the tables and the saved models."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from boldsift.commands.check import check
from boldsift.planning.jobs.fitting import design_of
from boldsift.study.study import Study
from boldsift.study.workload import Workload
from builders import region_series, run_here, series_study

COUNT = 36
GROUPS = ["patient", "sibling", "control"]


def table(path):
    return pd.read_csv(Path("out", path), sep="\t")


def study(folder, **analysis):
    """The coupling of two regions follows a score, and so do three groups. Two people lack it."""
    config = series_study(folder, COUNT, methods=["auto"])
    at = np.arange(COUNT)
    severity = 1 - at % 3 / 2 + np.random.default_rng(0).normal(0, 0.1, COUNT)
    for number in at:
        series = region_series(number, 1.5 * severity[number], length=300, regions=6)
        np.savetxt(f"series/sub-{number:02d}.txt", series)
    people = pd.read_csv("participants.tsv", sep="\t").assign(
        group=np.array(GROUPS)[at % 3],
        panss=np.where(at < 2, np.nan, 50 + 30 * severity).round(1),
        age=20 + at * 7 % 31,
        months=12 * (20 + at * 7 % 31),
        site=np.where(at % 2, "north", "south"),
        yes=at % 2,
    )
    people.to_csv("participants.tsv", sep="\t", index=False)
    config["cohorts"]["c"]["columns"] = {"age": "age", "site": "site"}
    del config["analyses"]["a"]["contrasts"]
    config["analyses"]["a"] |= analysis
    return config


def with_a_copy_to_score(config, model):
    """The same people and scores under other data."""
    Path("new").mkdir()
    people = pd.read_csv("participants.tsv", sep="\t")
    for number, id_ in enumerate(people.participant_id):
        series = region_series(100 + number, 1.5 - number % 3 * 0.75, length=300, regions=6)
        np.savetxt(f"new/{id_}.txt", series)
    config["cohorts"]["new"] = config["cohorts"]["c"] | {"timeseries": "new/sub-{id}.txt"}
    config["predictions"] = {"p": {"model": f"out/analyses/a/{model}/model.zip", "cohort": "new"}}
    return config


def test_three_groups_beside_a_pair(here):
    folder = "_vs_".join(GROUPS)
    config = study(here, contrasts=[GROUPS, GROUPS[::2]], permutations=19)
    run_here(with_a_copy_to_score(config, f"{folder}/auto"), "evaluate")
    assert table("analyses/a/patient_vs_control/metrics.tsv").sensitivity[0] > 0.9
    for results in (f"analyses/a/{folder}", "predictions/p"):
        rows = table(f"{results}/predictions.tsv").query("method == 'auto'")
        measured = table(f"{results}/metrics.tsv").iloc[0]
        scores = rows[[f"score_{group}" for group in sorted(GROUPS)]]
        assert measured.auc == pytest.approx(roc_auc_score(rows.group, scores, multi_class="ovo"))
        assert measured.auc > 0.75
        assert (scores.idxmax(axis=1) == "score_" + rows.predicted).all()
        siblings = rows[rows.group == "sibling"]
        assert measured.sibling_sensitivity == pytest.approx(
            np.mean(siblings.predicted == "sibling")
        )
        np.testing.assert_allclose(rows.filter(like="probability_").sum(axis=1), 1)
    auto, covariates = table(f"analyses/a/{folder}/metrics.tsv").itertuples()
    assert (auto.permutations, auto.permutation_p, auto.permutation_p_corrected) == (19, 0.05, 0.05)
    assert covariates.auc_difference < 0
    assert set(table(f"analyses/a/{folder}/audit.tsv").protocol) == {"honest", "selected_on_all"}


def test_a_number_among_some_groups(here):
    config = study(here, targets=["panss"], among=GROUPS[:2], methods=["auto", "cpm"])
    config["analyses"]["a"]["adjust"] = {"regress": ["age"]}
    assert "Analysis a: Left out for having no panss, 2: sub-00, sub-01." in check(config)[0]
    run_here(with_a_copy_to_score(config, "panss/auto"), "evaluate")
    metrics = table("analyses/a/panss/metrics.tsv").set_index("method")
    assert metrics.n.to_dict() == {"auto": 22, "cpm": 22, "covariates-ridge": 22}
    assert metrics.r["auto"] > 0.5 > metrics.r["covariates-ridge"]
    rows = table("analyses/a/panss/predictions.tsv").query("method == 'auto'")
    others = [rows.observed[rows.fold != fold].mean() for fold in rows.fold]
    np.testing.assert_allclose(rows.training_mean, others)
    errors = rows.predicted - rows.observed
    explained = 1 - (errors**2).sum() / ((rows.observed - others) ** 2).sum()
    assert metrics.loc["auto", ["r", "r2", "mae"]].tolist() == pytest.approx(
        [rows.observed.corr(rows.predicted), explained, errors.abs().mean()]
    )
    assert len(table("analyses/a/panss/metrics_by_site.tsv")) == 6
    scored, (measured,) = (
        table("predictions/p/predictions.tsv"),
        table("predictions/p/metrics.tsv").itertuples(),
    )
    assert (len(scored), measured.n) == (COUNT, COUNT - 2)
    assert measured.r == pytest.approx(scored.observed.corr(scored.predicted))
    assert measured.r > 0.5


def test_the_number_is_no_covariate_and_no_feature_and_needs_no_groups(here):
    config = study(here, targets=["months"], audit=False)
    people = pd.read_csv("participants.tsv", sep="\t").drop(columns=["group", "panss"])
    noise = np.random.default_rng(0).standard_normal((3, COUNT)).round(3)
    people = people.assign(months_part=people.months / 2 + 60 * noise[0])
    people.assign(**dict(zip("xyz", noise))).to_csv("participants.tsv", sep="\t", index=False)
    cohort = config["cohorts"]["c"]
    del cohort["timeseries"], cohort["tr"]
    cohort["tables"] = {"all": "participants.tsv"}
    assert "Analysis a: Since it is predicted, age is no covariate here." in Study(config).notes()
    run_here(config, "evaluate")
    metrics = table("analyses/a/months/metrics.tsv")
    assert metrics.n.tolist() == [COUNT, COUNT]
    assert metrics.r.max() < 0.5


def test_a_copy_of_the_number_among_the_measures_is_refused(here):
    config = study(here, targets=["age"], audit=False)
    people = pd.read_csv("participants.tsv", sep="\t")
    measures = pd.DataFrame(np.random.default_rng(0).random((COUNT, 3)), columns=[*"xyz"])
    days = 365 * (people.age + measures.x)
    measures.assign(participant_id=people.participant_id, days=days).to_csv("m.csv")
    config["cohorts"]["c"]["tables"] = {"volumes": "m.csv"}
    with pytest.raises(SystemExit, match="measure days is age under another name"):
        run_here(config, "evaluate")
    config["cohorts"]["c"]["tables"] = {"volumes": {"file": "m.csv", "drop": ["days"]}}
    run_here(config, "evaluate")
    assert table("analyses/a/age/metrics.tsv").r.max() < 0.5


@pytest.mark.parametrize(
    ("role", "groups"),
    [("age", {"old": [">35"], "young": ["<=35"]}), ("site", {"n": ["north"], "s": ["south"]})],
)
def test_the_column_that_gives_the_groups_is_no_covariate(here, role, groups):
    config = study(here, contrasts=[list(groups)])
    config["cohorts"]["c"]["groups"] = groups
    config["cohorts"]["c"]["columns"]["group"] = role.upper()
    (kept,) = Study(config).analyses["a"].covariates
    assert kept.name != role
    people = design_of(Study(config), "a", "_vs_".join(groups)).contrast.people.values()
    assert all(member.site for member in people) == (role != "site")
    config["analyses"]["a"]["adjust"] = {"regress": [role]}
    assert f"{role} tells each person's group" in Study(config).problems.lines[0]


def test_a_model_of_a_score_reads_a_new_table_that_holds_its_subscales(here):
    config = study(here, targets=["panss"], audit=False)
    people = pd.read_csv("participants.tsv", sep="\t", index_col="participant_id")
    values = np.random.default_rng(0).random((COUNT, 4))
    pd.DataFrame(values, people.index, ["lh_a", "lh_b", "lh_c", "panss_pos"]).to_csv("m.csv")
    cohort = {"participants": "participants.tsv", "tables": {"v": "m.csv"}}
    config["cohorts"] = {"c": cohort, "new": dict(cohort)}
    config["predictions"] = {"p": {"model": "out/analyses/a/panss/auto/model.zip", "cohort": "new"}}
    run_here(config, "evaluate")
    assert table("cohorts/c/regions.tsv").query("included").region.tolist() == [*"abc"]
    assert table("predictions/p/predictions.tsv").predicted.notna().sum() == COUNT


def test_an_adjusted_model_that_only_reads_the_site_scores_a_new_one(here):
    config = study(here, targets=["panss"], methods=["p"], adjust={"regress": ["age"]})
    config["pipelines"] = {"p": {"features": ["pearson", "covariates"], "model": "ridge"}}
    people = pd.read_csv("participants.tsv", sep="\t")
    people.assign(site=["west", None] * (COUNT // 2)).to_csv("new.csv")
    with_a_copy_to_score(config, "panss/p")["cohorts"]["new"]["participants"] = "new.csv"
    run_here(config, "evaluate")
    assert table("predictions/p/metrics.tsv").r[0] > 0.3


def test_sites_that_are_numbered_stay_categories_under_their_columns_title(here):
    config = study(here, contrasts=[GROUPS], adjust={"regress": ["yes"]})
    config["cohorts"]["c"]["columns"]["site"] = "yes"
    assert Study(config).analyses["a"].adjusted_for[0].text
    config["analyses"]["a"]["cv"] = {"outer": "site"}
    assert "a site that training never saw" in Study(config).problems.lines[0]


@pytest.mark.parametrize(
    ("analysis", "words"),
    [
        ({}, "give 'contrasts' of groups, or 'targets'"),
        ({"targets": ["panss"], "contrasts": [GROUPS]}, "not both"),
        ({"among": ["patient"], "contrasts": [GROUPS]}, "'among' chooses the people of 'targets'"),
        ({"contrasts": [GROUPS], "paper": "n2en"}, "for pairs of groups"),
        ({"contrasts": [[*GROUPS, "Patient"]]}, "are the same group"),
        ({"targets": ["pans"]}, "no column 'pans'"),
        ({"targets": ["site"]}, "is not a number"),
        ({"targets": ["yes"]}, "yes is only ever 0 or 1"),
        ({"targets": ["tables"]}, "the folder tables is the report's"),
        ({"targets": ["panss"], "among": ["patients"]}, "no group 'patients'"),
        ({"targets": ["panss"], "methods": ["tangent-logistic"]}, "tangent-logistic"),
        ({"targets": ["months"], "adjust": {"regress": ["age"]}}, "age tells each person's months"),
    ],
)
def test_what_cannot_work_is_refused_by_name(here, analysis, words):
    assert words in "\n".join(Study(study(here, **analysis)).problems.lines)


def test_permutations_follow_the_cost_by_default(here):
    def planned(*methods):
        config = study(here, contrasts=[GROUPS[::2]], methods=list(methods), cv={})
        del config["analyses"]["a"]["permutations"]
        analysis = Study(config).analyses["a"]
        return [Workload(analysis, "patient_vs_control", each).permutations for each in methods]

    first, cheap, costly = planned("edges-n2en", "auto", "edges-lasso")
    assert 99 <= first.count < 999 == cheap.count
    assert (first.stops_early, cheap.stops_early, costly.count) == (True, False, 0)
    assert planned("falff-hts")[0].count == 0


def test_the_audit_takes_more_shuffles_where_they_are_cheap(here):
    methods = {"auto": 20, "edges-svm": 5, "falff-hts": 1}
    analysis = Study(study(here, contrasts=[GROUPS], methods=list(methods), cv={})).analyses["a"]
    for method, shuffles in methods.items():
        assert Workload(analysis, "_vs_".join(GROUPS), method).audit == (5, shuffles)


def test_a_method_that_goes_by_pairs_costs_more_for_each_further_group(here):
    config = study(here, contrasts=[GROUPS], methods=["edges-n2en", "edges-ttest"])
    analysis = Study(config).analyses["a"]
    for method, pairs in (("edges-n2en", 2), ("edges-ttest", 1)):
        once = analysis.entries[method].seconds * COUNT / 100
        seconds = Workload(analysis, "_vs_".join(GROUPS), method).seconds(1)
        assert seconds == pytest.approx(pairs * once)


def test_by_default_a_first_method_at_chance_stops_early(here):
    config = study(here, targets=["age"], methods=["cpm", "auto"], permutations="auto", audit=False)
    config["analyses"]["a"] |= {"covariates": False, "cv": {"outer": 4, "inner": 3}}
    run_here(config, "evaluate")
    first, cheap = table("analyses/a/age/metrics.tsv").itertuples()
    null = table("analyses/a/age/permutations.tsv").query("method == 'cpm'")
    assert len(null) == first.permutations < 200 < cheap.permutations == 999
    assert (null.r >= first.r).sum() == 20
    assert first.permutation_p == pytest.approx(21 / (1 + len(null)))
