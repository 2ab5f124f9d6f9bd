"""The study as the rules see it: which jobs exist, and exactly what each depends on.

A `*_settings` method holds only what its step uses, since any change to it reruns the job.
"""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from boldsift.errors import about
from boldsift.storage import Record
from boldsift.study import simulated, stamps
from boldsift.study.analysis import Analysis
from boldsift.study.code import code_digest, module_file
from boldsift.study.cohort import Cohort
from boldsift.study.config import resolve
from boldsift.study.ids import subject_folder
from boldsift.study.methods import METHODS, builder

UNFILTERED = ("falff", "tables")
WILDCARDS = ("cohort", "unit", "band", "kind", "network", "analysis", "contrast", "method", "block")


def fingerprints(paths: Iterable[str]) -> list[list[int]]:
    """Size and time catch a file that is replaced by an older one, which Snakemake misses."""
    return [[(status := Path(path).stat()).st_size, status.st_mtime_ns] for path in paths]


class Plan:
    def __init__(self, config: Mapping[str, Any], steps: Path, writes_stamps: bool) -> None:
        self.config = resolve(config)
        self.output = Path(self.config["output"])
        self.steps = steps
        self.writes_stamps = writes_stamps
        self.cohorts: dict[str, Cohort] = {}
        self.analyses: dict[str, Analysis] = {}
        self._finished: dict[Path, bool] = {}
        for name, cohort in self.config["cohorts"].items():
            with about(f"cohort {name}"):
                self.cohorts[name] = Cohort(cohort)
        for name, analysis in self.config["analyses"].items():
            with about(f"analysis {name}"):
                self.analyses[name] = Analysis(analysis, self.cohorts)

    def stamp(self, step: str, wildcards: Mapping[str, str]) -> tuple[str, bool]:
        """The path of a job's stamp, and whether the job has already finished with it."""
        names = [wildcards[name] for name in WILDCARDS if wildcards.get(name)]
        path = self.output / ".stamps" / ("/".join([step, *names]) + ".json")
        if self.writes_stamps and path not in self._finished:
            describe: Callable[..., Record] = getattr(self, f"{step}_settings")
            settings = describe(**wildcards)
            named = module_file(settings.get("implementation", "").partition(":")[0])
            code = code_digest(filter(None, [self.steps / f"{step}.py", named]))
            self._finished[path] = stamps.refresh(path, settings, code)
        return str(path), self._finished.get(path, False)

    def notes(self) -> list[str]:
        """Where the study departs from its defaults without being told to."""
        parts = [("Cohort", self.cohorts), ("Analysis", self.analyses)]
        return [
            f"{kind} {name}: {note}"
            for kind, named in parts
            for name, part in named.items()  # type: ignore[attr-defined]
            for note in part.notes
        ]

    def contrasts(self) -> list[Record]:
        return [
            {"analysis": name, "contrast": contrast}
            for name, analysis in self.analyses.items()
            for contrast in analysis.contrasts
        ]

    def papers(self) -> list[Record]:
        return [{"analysis": name} for name, analysis in self.analyses.items() if analysis.paper]

    def simulated_cohorts(self) -> list[str]:
        return [name for name, cohort in self.cohorts.items() if cohort.source == "simulate"]

    def feature_files(self, analysis: str, method: str) -> list[Record]:
        """The wildcards of the feature files that a method reads."""
        own, kind = self.analyses[analysis], METHODS[method].features
        band = "" if kind in UNFILTERED else own.filter_folder
        kinds = [f"clustering/{name}" for name in own.networks(method)] or [kind]
        return [{"cohort": own.config["cohort"], "band": band, "kind": kind} for kind in kinds]

    def features(self) -> list[Record]:
        return [
            file
            for name, analysis in self.analyses.items()
            for method in analysis.methods
            for file in self.feature_files(name, method)
        ]

    def source_files(self, cohort: str, unit: str) -> list[str]:
        """The user's files that one extraction job reads."""
        own = self.cohorts[cohort]
        if own.source == "tables":
            return [view["file"] for view in own.views]
        runs = [run for person in own.units[unit] for run in person.runs]
        files = [] if own.source == "simulate" else [run["files"] for run in runs]
        return [path for roles in files for path in roles.values()] + own.atlas_files

    def simulate_settings(self, cohort: str, unit: str) -> Record:
        spec = self.cohorts[cohort].config["simulate"]
        person = next(p for p in simulated.invent_people(spec) if p["participant_id"] == unit)
        return {
            **{key: spec[key] for key in ("voxel_size", "volumes", "seed")},
            "id": unit,
            "strength": spec["effect"] * person["severity"],
            "tr": simulated.TR,
            "files": simulated.run_files(unit),
        }

    def truth_settings(self, cohort: str) -> Record:
        spec = self.cohorts[cohort].config["simulate"]
        return spec | {"groups": list(spec["groups"].items())}

    def read_series_settings(self, cohort: str, unit: str) -> Record:
        own = self.cohorts[cohort]
        return {
            "people": [
                {"id": person.id, "folder": subject_folder(person.id), "runs": person.runs}
                for person in own.units[unit]
            ],
            "files": fingerprints(self.source_files(cohort, unit)),
            "atlas": own.config["atlas"],
            "drop_volumes": own.config["denoise"]["drop_volumes"],
            "orientation": own.config.get("orientation"),
        }

    def read_tables_settings(self, cohort: str, unit: str) -> Record:
        own = self.cohorts[cohort]
        scores = [s for a in self.analyses.values() if a.cohort is own for s in a.config["scores"]]
        return {
            "ids": [person.id for person in own.members],
            "views": [
                view | {"roles": view["roles"] + ([] if view["shared"] else scores)}
                for view in own.views
            ],
            "files": fingerprints(self.source_files(cohort, unit)),
        }

    def extract_settings(self, cohort: str, unit: str) -> Record:
        own = self.cohorts[cohort]
        denoise = {key: own.config["denoise"][key] for key in ("confounds", "smooth_fwhm")}
        common = self.read_series_settings(cohort, unit)
        return common | denoise | own.falff | {"simulated": own.source == "simulate"}

    def cohort_settings(self, cohort: str) -> Record:
        own = self.cohorts[cohort]
        return {
            "cohort": cohort,
            "ids": [person.id for person in own.members],
            "limits": {key: value for key, value in own.config["exclude"].items() if key != "ids"},
            "mean_fd": own.mean_fd,
        }

    def subjects_settings(self, cohort: str) -> Record:
        return {
            "people": [
                {"id": person.id, "group": person.group, "reason": person.reason}
                for person in self.cohorts[cohort].people
            ]
        }

    def build_features_settings(self, cohort: str, band: str, kind: str) -> Record:
        own = self.cohorts[cohort]
        settings = {"cohort": cohort, "implementation": builder(kind, own.reader)}
        if kind not in UNFILTERED:
            named = {a.filter_folder: a.bandpass for a in self.analyses.values() if a.cohort is own}
            return settings | {"bandpass": named[band]}
        atlas = {"atlas": own.config["atlas"], "files": fingerprints(own.atlas_files)}
        return settings | atlas | own.falff | {"views": [view["name"] for view in own.views]}

    def networks_settings(self, cohort: str, band: str, network: str) -> Record:
        return next(
            networks[network]
            for analysis in self.analyses.values()
            if analysis.cohort is self.cohorts[cohort]
            for networks in map(analysis.networks, analysis.methods)
            if network in networks
        )

    def _split_settings(self, analysis: str, contrast: str) -> Record:
        own = self.analyses[analysis]
        return {
            "analysis": analysis,
            "groups": own.contrasts[contrast],
            "people": {
                person.id: {"positive": positive, "site": person.site, "family": person.family}
                for person, positive in own.people[contrast]
            },
            "seed": self.config["seed"],
        }

    def folds_settings(self, analysis: str, contrast: str) -> Record:
        return self._split_settings(analysis, contrast) | self.analyses[analysis].cv

    def sweep_settings(self, analysis: str, contrast: str, method: str) -> Record:
        return self._split_settings(analysis, contrast) | {
            "implementation": METHODS[method].implementation,
            "grid": self.analyses[analysis].sweeps[method],
        }

    def gather_settings(self, analysis: str, contrast: str, method: str) -> Record:
        return {"method": method, "grid": self.analyses[analysis].grids[method]}

    def _block_settings(
        self, analysis: str, contrast: str, method: str, block: str, inner: bool
    ) -> Record:
        return self.gather_settings(analysis, contrast, method) | {
            "implementation": METHODS[method].implementation,
            "greedy": METHODS[method].greedy,
            "block": int(block),
            "blocks": self.analyses[analysis].blocks(contrast, method, inner),
        }

    def tune_settings(self, **wildcards: str) -> Record:
        methods = self.analyses[wildcards["analysis"]].tuned_together(wildcards["method"])
        each = [self._block_settings(**wildcards | {"method": m}, inner=True) for m in methods]
        return {"implementation": each[0]["implementation"], "methods": each}

    def select_features_settings(self, **wildcards: str) -> Record:
        return self._block_settings(**wildcards, inner=False)

    train_settings = select_features_settings

    def metrics_settings(self, analysis: str, contrast: str) -> Record:
        return {"methods": self.analyses[analysis].methods}

    def _exhibit_settings(self, analysis: str, contrast: str | None, kind: str) -> Record:
        """For one contrast's exhibits or, without one, for those that span the analysis."""
        own = self.analyses[analysis]
        settings = self._result_settings(analysis) | {"contrast": contrast}
        if own.paper and (own.paper.per_contrast or not contrast):
            function = "draw" if contrast else "overview"
            columns = own.cohort.config["columns"]
            settings |= {
                "implementation": f"{own.paper.exhibits}.{kind}:{function}",
                "top_n": self.config["figures"]["top_n"],
                "own_methods": [method for method in own.methods if method in own.paper.methods],
                "sweeps": list(own.sweeps),
                "networks": {method: list(own.networks(method)) for method in own.methods},
                "scores": own.scores,
                "age": own.ages,
                "sex": own.cohort.texts(columns["sex"]) if "sex" in columns else {},
            }
        return settings

    def _result_settings(self, analysis: str) -> Record:
        own = self.analyses[analysis]
        return {
            "analysis": analysis,
            "cohort": own.config["cohort"],
            "contrasts": list(own.contrasts.items()),
            "features": {name: self.feature_files(analysis, name)[0] for name in own.methods},
            "filter_folder": own.filter_folder,
            "atlas": own.cohort.config["atlas"],
            "labels": own.labels(),
            "simulated": own.cohort.source == "simulate",
            "cv": own.cv,
        }

    def draw_tables_settings(self, analysis: str, contrast: str | None = None) -> Record:
        return self._exhibit_settings(analysis, contrast, "tables")

    def draw_figures_settings(self, analysis: str, contrast: str | None = None) -> Record:
        styles = {method: METHODS[method].style for method in self.analyses[analysis].methods}
        return (
            self._exhibit_settings(analysis, contrast, "figures")
            | self._look()
            | {"styles": styles}
        )

    def _look(self) -> Record:
        return {key: value for key, value in self.config["figures"].items() if key != "top_n"}

    def quality_settings(self, cohort: str) -> Record:
        own = self.cohorts[cohort]
        facts = {"reader": own.reader, "simulated": own.source == "simulate"}
        return self._look() | own.falff | facts | {"atlas": own.config["atlas"]}

    def page_settings(self) -> Record:
        return {
            "config": self.config,
            "cohorts": [
                {
                    "name": name,
                    "simulated": cohort.source == "simulate",
                    "notes": cohort.notes,
                    "has_motion": "confounds" in cohort.members[0].runs[0]["files"],
                    **cohort.falff,
                    "files": cohort.shared_files,
                    "fingerprints": fingerprints(cohort.shared_files),
                }
                for name, cohort in self.cohorts.items()
            ],
            "analyses": [
                self._result_settings(name)
                | {"notes": own.notes, "paper": own.config.get("paper"), "bandpass": own.bandpass}
                | {"grids": own.grids, "kinds": [[m, METHODS[m].features] for m in own.methods]}
                for name, own in self.analyses.items()
            ],
        }
