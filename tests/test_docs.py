"""The manual's examples and generated pages. MkDocs checks its links, in `make lint`."""

import re
import runpy
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml

from boldsift.config.resolve import resolve
from boldsift.parts.catalogue import FEATURES, MEASURES, MODELS, SELECTORS
from boldsift.study.pipelines import pipeline_entry
from builders import DATA, ROOT, needs_data, run_here, series_study, snakemake, study_for


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_reference_is_current():
    for path, text in runpy.run_path(ROOT / "docs/reference.py")["pages"]().items():
        assert path.read_text("utf-8") == text, "Run `make reference`."


def test_every_part_and_setting_has_a_meaning_of_its_own():
    parts = [part for known in (FEATURES, MEASURES, SELECTORS, MODELS) for part in known.values()]
    assert [part.name for part in parts if not vars(part).get("meaning")] == []
    settings = [setting for part in parts for setting in part.parameters().items()]
    assert [name for name, parameter in settings if not parameter.meaning] == []


def test_the_pipelines_of_the_docs_are_valid():
    for name, pipeline in yaml.safe_load(*blocks("docs/pipelines.md", "yaml"))["pipelines"].items():
        assert pipeline_entry(name, pipeline, seed=0).recipe.model


def test_the_settings_of_the_docs_reach_their_method(here):
    config = series_study(here) | yaml.safe_load(*blocks("docs/parts.md", "yaml"))
    config["cohorts"] = {"mine": config["cohorts"]["c"]}
    config["analyses"]["main"]["cv"] = {"outer": 3, "inner": 2}
    grid = dict(study_for(config).analyses["main"].grids["edges-n2en"])
    assert grid["direction"] == ["both"]


@pytest.mark.parametrize("code", blocks("docs/python.md", "python"))
def test_the_python_examples_run(code, here):
    Path("study.yaml").write_text(yaml.safe_dump(series_study(here, audit=False)))
    exec(code, {})


def test_the_example_configs_are_valid():
    texts = [*blocks("README.md", "yaml"), "".join(blocks("docs/tutorial.md", "yaml"))]
    texts += [path.read_text() for path in ROOT.glob("examples/*.yaml")]
    assert all(resolve(yaml.safe_load(text))[1].analyses for text in texts)
    assert resolve(yaml.safe_load(*blocks("docs/models.md", "yaml")))[1].predictions
    assert resolve(yaml.safe_load(*blocks("docs/preprocessing.md", "yaml")))[1].cohorts


@needs_data
def test_the_tutorial_quotes_what_its_config_gives(here):
    shutil.copytree(DATA / "abide/aal_filtered", "data/series")
    shutil.copy(DATA / "abide/Phenotypic_V1_0b_preprocessed1.csv", "data")
    config = yaml.safe_load("".join(blocks("docs/tutorial.md", "yaml")))
    for analysis in config["analyses"].values():
        analysis["audit"] = False
    run_here(config, "evaluate")
    tables = [pd.read_csv(path, sep="\t") for path in here.glob("results/analyses/*/*/metrics.tsv")]
    assert len(tables) == 2
    paragraph = " ".join(re.findall(r"^> (.*)", (ROOT / "docs/tutorial.md").read_text(), re.M))
    for row in pd.concat(tables).itertuples():
        assert re.search(
            f"{row.auc:.2f}\\D+(95% interval )?{row.auc_low:.2f} to {row.auc_high:.2f}", paragraph
        )


def test_the_new_method_of_the_docs_runs_through_the_workflow(tmp_path):
    root = tmp_path / "workflow"
    for name in ("rules", "scripts", "profiles", "envs"):
        shutil.copytree(ROOT / name, root / name)
    shutil.copy(ROOT / "Snakefile", root)
    page = (ROOT / "docs/adding-a-method.md").read_text()
    for path, code in re.findall(r"Save this as `(.*?)`:\s+```python\n(.*?)```", page, re.DOTALL):
        (root / "scripts/boldsift" / path).write_text(code)
    config = series_study(tmp_path, methods=["mine"], permutations=19)
    config |= yaml.safe_load(*blocks("docs/adding-a-method.md", "yaml"))
    snakemake(tmp_path, config, root=root)
    page = (tmp_path / "out/index.html").read_text()
    assert all(words in page for words in ("mine told", "beats chance", "shortcuts invent"))
    assert list(tmp_path.glob("out/analyses/a/*/mine/model.zip"))


@pytest.mark.parametrize("page", ["README.md", "examples/README.md"])
def test_links_from_outside_the_manual_lead_somewhere(page):
    page = ROOT / page
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / (target or page.name)
        assert path.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [title.lower().replace(" ", "-") for title in titles]
