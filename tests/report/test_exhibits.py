"""The papers' exhibits show what is in the data."""

import contextlib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

from boldsift.report.hts import biomarkers, votes
from boldsift.report.n2en import figures as n2en_figures
from builders import run_here

PEOPLE, REGIONS = 40, 16
CONTRAST = "patient_vs_control"


def table(path):
    return pd.read_csv(path, sep="\t")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Edge 1-2 is stronger in patients and 3-4 in controls. Age drives regions 9 to 16."""
    folder, rng = tmp_path_factory.mktemp("exhibits"), np.random.default_rng(0)
    patient = np.arange(PEOPLE) % 2
    age = 30 + 12 * patient + rng.normal(0, 4, PEOPLE)
    for at in range(PEOPLE):
        series = rng.standard_normal((200, REGIONS))
        series[:, 1] += patient[at] * series[:, 0]
        series[:, 3] += (1 - patient[at]) * series[:, 2]
        series[:, 8:] += np.sqrt(max(age[at] - 18, 0) / 60) * rng.standard_normal((200, 1))
        np.savetxt(folder / f"{at:02d}.txt", series)
    people = {"participant_id": range(PEOPLE), "group": np.where(patient, "patient", "control")}
    pd.DataFrame(people | {"age": age, "score": age}).to_csv(folder / "people.csv", index=False)
    plain = {"cohort": "c", "contrasts": [["patient", "control"]], "audit": False}
    plain |= {"cv": {"outer": 2, "inner": 2}, "bandpass": None}
    n2en = plain | {"paper": "n2en", "methods": ["edges-n2en"]}
    n2en["settings"] = {"edges-n2en": {"direction": ["patients", "controls"], "gamma1": 1}}
    ssn = plain | {"paper": "ssn", "methods": ["ssn-pca"]}
    ssn["settings"] = {"ssn-pca": {"group": 0.05, "smooth": 0.5}}
    adjust = {"adjust": {"regress": "age"}}
    config = {
        "cohorts": {"c": {"participants": "people.csv", "timeseries": "{id}.txt", "tr": 2}},
        "analyses": {"n2en": n2en, "n2en-age": n2en | adjust, "ssn": ssn, "ssn-age": ssn | adjust},
    }
    with contextlib.chdir(folder):
        run_here(
            config, "figures", without=("draw_figures", "overview_figures", "quality", "sweep")
        )
    return folder, config, patient.astype(bool), age


def test_n2ens_table_4_has_both_directions(study):
    edges = table(study[0] / f"results/analyses/n2en/{CONTRAST}/tables/table4_connections.tsv")
    first = edges[edges.Rank == 1][["Region A", "Region B", "Stronger in"]]
    assert first.to_numpy().tolist() == [[1, 2, "patient"], [3, 4, "control"]]


def test_n2ens_sweeps_are_drawn_in_the_tuned_direction():
    sweep = [
        {"direction": direction, "threshold": threshold, "accuracy": accuracy}
        for direction, accuracy in (("patients", 0.9), ("controls", 0.5))
        for threshold in ("0", "0.1")
    ]
    chosen = [
        {"direction": each, "threshold": "0"} for each in ("controls", "patients", "patients")
    ]
    results = SimpleNamespace(sweep=lambda method: sweep, choices=lambda method: chosen)
    assert n2en_figures._as_tuned(results, "edges-n2en") == sweep[:2]


def test_ssns_regions_are_tested_without_smoothing(study):
    folder, _, patient, _ = study
    unsmoothed = np.load(next(folder.glob("results/**/clustering/group-0.05_smooth-0.npz")))
    patient = patient[unsmoothed["ids"].astype(int)]
    t = stats.ttest_ind(unsmoothed["clustering"][patient], unsmoothed["clustering"][~patient])[0]
    shown = table(folder / "results/analyses/ssn/tables/fig4_regions.tsv")
    np.testing.assert_allclose(shown.t, t[shown.Region - 1], atol=0.006)


@pytest.mark.parametrize(
    "path", [f"n2en{{}}/{CONTRAST}/tables/table5_topology.tsv", "ssn{}/tables/fig4_regions.tsv"]
)
def test_what_age_explains_is_gone_under_adjust(study, path):
    plain, adjusted = (table(study[0] / "results/analyses" / path.format(n)) for n in ("", "-age"))
    assert plain.t.abs().max() > 4
    assert adjusted.t.abs().max() < 2.5


def test_biomarkers_meet_clinical_scores_adjusted(study, monkeypatch):
    """A feature that is age and a little noise says nothing of age once that is removed."""
    folder, _, patient, age = study
    covariates = next(folder.glob("results/cohorts/c/features/covariates*.npz"))
    ids = np.load(covariates)["ids"]
    values = age[ids.astype(int)] + np.random.default_rng(1).normal(0, 0.5, PEOPLE)
    monkeypatch.setattr(
        biomarkers, "top_regions", lambda _: {"slow4": [{"feature": 0, "region": "r"}]}
    )

    scores = {"score": dict(zip(map(str, range(PEOPLE)), age))}

    def correlation(file):
        adjust = SimpleNamespace(regress=["age"], harmonize=None)
        results = SimpleNamespace(
            features=lambda method: {"ids": ids, "values": values[:, None, None]},
            groups={str(at): "patient" if patient[at] else "control" for at in range(PEOPLE)},
            positive="patient",
            paper=SimpleNamespace(methods=["m"]),
            settings=SimpleNamespace(adjust=adjust, adjusted_for=file, scores=scores),
            layout=SimpleNamespace(root=Path()),
        )
        figure = Figure()
        biomarkers.against_scores(
            results, SimpleNamespace(new=lambda *_: figure, add=lambda *_: None)
        )
        return float(figure.axes[0].get_title().split()[2].rstrip(","))

    assert correlation(None) > 0.95
    assert abs(correlation(covariates)) < 0.5


def test_hts_picks_regions_by_frequency_and_orders_them_by_weight(monkeypatch):
    patches = [("heavy", 0.2, 9), ("often", 1, 1), ("often", 1, 1), ("usual", 1, 3)]
    rows = [
        {"task": "slow4", "region": region, "selected": share, "cumulative_weight": weight}
        for region, share, weight in patches
    ]
    monkeypatch.setattr(votes, "by_band", lambda *_: ["slow4"])
    results = SimpleNamespace(
        paper=SimpleNamespace(methods=["m"]),
        settings=SimpleNamespace(top_n=2),
        selected=lambda _: rows,
    )
    assert [row["region"] for row in votes.top_regions(results)["slow4"]] == ["usual", "often"]
