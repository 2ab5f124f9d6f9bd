"""A whole study from Python."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from boldsift.config.files import read_config
from boldsift.errors import StudyError
from boldsift.running.code import WORKFLOW
from boldsift.storage import MISSING, NAME_COLUMNS, read_tsv
from boldsift.study.study import Study

TRUTHS = {"true": True, "false": False}
LAST_LINES = 30


@dataclass(frozen=True)
class StudyResults:
    """Each table holds the whole study. Its first columns say where each row is from."""

    metrics: pd.DataFrame
    predictions: pd.DataFrame
    selections: pd.DataFrame
    features: pd.DataFrame
    audit: pd.DataFrame
    subjects: pd.DataFrame
    scored: pd.DataFrame  # by the saved models of the config's `predictions`
    folder: Path


def _typed(column: pd.Series) -> pd.Series:
    column = column.mask(column == MISSING)
    if column.name in (*NAME_COLUMNS, "predicted"):
        return column
    if column.notna().any() and column.dropna().isin(list(TRUTHS)).all():
        return column.map(TRUTHS)
    numbers = pd.to_numeric(column, errors="coerce")
    return numbers if numbers.count() == column.count() else column


def _table(files: list[tuple[dict[str, str], Path]]) -> pd.DataFrame:
    rows = [origin | row for origin, path in files for row in read_tsv(path)]
    origins = files[0][0] if files else {}
    table = pd.DataFrame(rows)
    table = table.assign(**{name: _typed(table[name]) for name in table if name not in origins})
    if "training_mean" in table:  # there `predicted` is a number, and elsewhere a group's name
        of_number = table["training_mean"].notna()
        numbers = pd.to_numeric(table["predicted"].where(of_number))
        mixed = table["predicted"].astype(object).mask(of_number, numbers)
        table["predicted"] = mixed.infer_objects()
    return table


def _read_results(study: Study) -> StudyResults:
    layout, contrasts, methods, audits = study.layout, [], [], []
    for name, analysis in study.analyses.items():
        for contrast in analysis.targets:
            origin = {"analysis": name, "contrast": contrast}
            files = layout.analysis(name).contrast(contrast)
            contrasts.append((origin, files))
            methods += [
                (origin | {"method": each}, files.method(each)) for each in analysis.methods
            ]
            audits += [(origin, files.audit)] if analysis.audited else []
    scored = [({"name": name}, layout.prediction(name).predictions) for name in study.predictions]
    return StudyResults(
        metrics=_table([(origin, files.metrics) for origin, files in contrasts]),
        predictions=_table([(origin, files.predictions) for origin, files in contrasts]),
        selections=_table([(origin, files.selections) for origin, files in methods]),
        features=_table([(origin, files.features) for origin, files in methods]),
        audit=_table(audits),
        subjects=_table(
            [({"cohort": name}, layout.cohort(name).subjects) for name in study.cohorts]
        ),
        scored=_table(scored),
        folder=layout.root,
    )


def run_study(
    config: Mapping[str, Any] | str | os.PathLike[str], cores: int = 1, report: bool = False
) -> StudyResults:
    """Bring a study's results up to date, and return them as data frames.

    `config` is a config file, or a mapping with the same keys. Its paths start at the working
    directory. Finished work is kept, as on the command line. With `report`, the figures and the
    page are made too. A problem with the config or the data raises `boldsift.errors.StudyError`.
    """
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(config, Mapping):
            plain = json.loads(json.dumps(dict(config), default=_plain))
            config = Path(folder, "study.yaml")
            config.write_text(yaml.safe_dump(plain, sort_keys=False), encoding="utf-8")
        study = Study(read_config(Path(config)))
        study.problems.raise_any()
        command = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
        command += ["all" if report else "evaluate", "--cores", str(cores)]
        done = subprocess.run(
            [*command, "--configfile", os.fspath(config)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    if done.returncode:
        lines = done.stdout.splitlines()
        errors = [line.removeprefix("Error: ") for line in lines if line.startswith("Error: ")]
        raise StudyError("\n".join(list(dict.fromkeys(errors)) or lines[-LAST_LINES:]))
    return _read_results(study)


def _plain(value: Any) -> Any:
    """Paths as text, and NumPy's numbers and arrays as Python's."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise StudyError(f"a config holds text, numbers, lists and mappings; got {value!r}.")
