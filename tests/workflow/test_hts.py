"""`paper: hts`, through the workflow."""

import contextlib
import json
import re

import pandas as pd
import yaml

from builders import DATA, ROOT, needs_data, run_here, snakemake

DRAWING = ("sweep", "draw_figures", "overview_figures", "quality")
QUICK = {"paper": "hts", "methods": ["falff-hts", "falff-ttest"], "cv": {"outer": 3, "inner": 2}}
QUICK["settings"] = {"falff-hts": {"lambda": [0.25, 1], "beta": [1, 4]}}


def test_the_demos_planted_effects_lead_their_tables_and_every_exhibit_is_drawn(tmp_path):
    config = yaml.safe_load((ROOT / "config.yaml").read_text())
    config["cohorts"]["simulated"]["simulate"]["groups"]["sibling"] = 1
    edges = config["analyses"]["connectivity"] | {"methods": ["edges-n2en"], "audit": False}
    config["analyses"] = {"a": config["analyses"]["falff"] | {"methods": ["falff-hts"]}}
    with contextlib.chdir(tmp_path):
        run_here(config | {"figures": {"formats": ["png"], "dpi": 50}})
        run_here(config | {"analyses": {"b": edges}}, "figures", without=DRAWING)
    results = tmp_path / "results/demo"
    numbers = {re.match(r"[a-z]+\d*", path.name)[0] for path in results.glob("analyses/a/**/[ft]*")}
    assert {f"fig{n}" for n in range(1, 9)} | {f"table{n}" for n in range(1, 5)} <= numbers
    assert len(list(results.glob("analyses/a/*/figures/fig5*.nii.gz"))) == 4

    table = pd.read_csv(next(results.glob("analyses/a/*/tables/table3*.tsv")), sep="\t")
    leaders = table[table.Rank == 1].set_index("Band or view").Region
    truth = json.loads((results / "cohorts/simulated/simulated/truth.json").read_text())
    assert leaders.tolist() == [planted["region"] for planted in truth["bands"]]

    table = pd.read_csv(next(results.glob("analyses/b/*/tables/table4*.tsv")), sep="\t")
    for planted in truth["edges"]:
        stronger = table[
            table["Stronger in"] == ("patient" if planted["change"] > 0 else "control")
        ]
        leaders = stronger[["Region A", "Region B"]].to_numpy()[:6]
        assert set(planted["regions"]) in map(set, leaders)


def abide(tmp_path, example, **changes):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "data").symlink_to(DATA)
    config = yaml.safe_load((ROOT / f"examples/{example}.yaml").read_text())
    (cohort,) = config["cohorts"].values()
    analysis = {"cohort": "c", "contrasts": [["autism", "control"]]} | QUICK
    return {"cohorts": {"c": cohort | changes}, "analyses": {"a": analysis}}


@needs_data
def test_a_slow_site_runs_on_the_bands_that_exist_and_says_so(tmp_path):
    printed = snakemake(tmp_path, abide(tmp_path, "hts_nyu", where={"SITE_ID": "UCLA_2"}, tr=3))
    votes = pd.read_csv(next(tmp_path.glob("results/analyses/a/*/falff-hts/votes.tsv")), sep="\t")
    assert set(votes.voter) == {"slow5", "slow4", "slow3"}
    for text in (printed, (tmp_path / "results/index.html").read_text()):
        assert "Band slow2 is dropped" in text


@needs_data
def test_band_passed_series_are_refused_for_falff(tmp_path):
    config = abide(tmp_path, "michigan")
    printed = snakemake(tmp_path, config, "features", succeeds=False)
    assert "is already band-passed" in printed
    assert "Traceback" not in printed
