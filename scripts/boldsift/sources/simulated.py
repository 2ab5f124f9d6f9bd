"""A simulated cohort. Its people, and where their files will be, are known before any job."""

import random
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from boldsift.errors import StudyError
from boldsift.formats.tables import Table
from boldsift.settings.preprocessing import Preprocessing
from boldsift.settings.simulation import Simulation
from boldsift.sources.base import Found, Search, Source, described
from boldsift.sources.raw import PREPROCESS
from boldsift.storage import Record, write_json, write_tsv

TR = 2.0
COARSEST_RAW = 8  # mm; a coarser scan cannot be registered
SPACE = "MNI152NLin2009cAsym"
# People differ in how strongly they show their group's effect, so no classifier can be perfect.
SEVERITY_SPREAD = 0.45


def invent_people(spec: Simulation) -> list[Record]:
    """The first group shows the whole effect, the last none, and any between a share of it."""
    people = []
    last = len(spec.groups) - 1
    for order, (group, size) in enumerate(spec.groups.items()):
        for number in range(1, size + 1):
            id_ = f"sub-{order + 1}{number:03d}"
            chance = random.Random(f"{spec.seed} {id_}")
            severity = chance.gauss(1 - order / last, SEVERITY_SPREAD)
            # With three groups or more, the second holds the siblings of the first.
            related = last > 1 and order < 2
            people.append(
                {
                    "participant_id": id_,
                    "group": group,
                    "family": f"F{number:03d}" if related else "",
                    "age": round(chance.uniform(19, 48), 1),
                    "sex": chance.choice("FM"),
                    "symptoms": round(max(30, 55 + 35 * severity + chance.gauss(0, 6))),
                    "severity": round(severity, 4),
                }
            )
            if spec.sites > 1:
                biased = chance.random() < spec.site_bias
                site = order % spec.sites if biased else chance.randrange(spec.sites)
                people[-1]["site"] = site + 1
    return people


def participants_table(spec: Simulation) -> Table:
    people = invent_people(spec)
    header = [column for column in people[0] if column != "severity"]
    rows = [[str(person[column]) for column in header] for person in people]
    return Table("the simulated participants table", header, rows, list(range(2, len(rows) + 2)))


def run_files(id_: str) -> dict[str, str]:
    """Paths below the simulated folder, as fMRIPrep would name them."""
    stem = f"{id_}/func/{id_}_task-rest"
    return {
        "data": f"{stem}_space-{SPACE}_desc-preproc_bold.nii.gz",
        "mask": f"{stem}_space-{SPACE}_desc-brain_mask.nii.gz",
        "confounds": f"{stem}_desc-confounds_timeseries.tsv",
    }


def raw_files(id_: str) -> dict[str, str]:
    """Likewise, for raw scans in BIDS."""
    stem = f"{id_}/func/{id_}_task-rest_bold"
    t1w = f"{id_}/anat/{id_}_T1w.nii.gz"
    return {"data": f"{stem}.nii.gz", "sidecar": f"{stem}.json", "t1w": t1w}


def describe(spec: Simulation, planted: Record, folder: Path) -> None:
    """Write the participants table and the truth beside the scans."""
    table = participants_table(spec)
    write_tsv(folder / "participants.tsv", (dict(zip(table.header, row)) for row in table.rows))
    severity = {person["participant_id"]: person["severity"] for person in invent_people(spec)}
    write_json(
        folder / "truth.json", {"simulated": True, **asdict(spec), **planted, "severity": severity}
    )
    write_json(
        folder / "dataset_description.json",
        {
            "Name": "Simulated resting-state cohort: no real person's data",
            "BIDSVersion": "1.9.0",
            "DatasetType": "raw" if spec.raw else "derivative",
            "GeneratedBy": [{"Name": "boldsift"}],
        },
    )


RULES = {
    "groups": described(
        {
            "type": "object",
            "minProperties": 2,
            "maxProperties": 9,
            "default": {"patient": 24, "sibling": 20, "control": 24},
            "additionalProperties": {"type": "integer", "minimum": 1, "maximum": 999},
        },
        "The number of people in each group",
    ),
    "effect": described(
        {"type": "number", "minimum": 0, "maximum": 5, "default": 1},
        "The size of the planted effect. 0 gives a cohort with nothing to find",
    ),
    "voxel_size": described({"type": "number", "minimum": 2, "maximum": 12, "default": 5}, "In mm"),
    "volumes": described(
        {"type": "integer", "minimum": 60, "maximum": 2000, "default": 180},
        "Per scan, at a TR of 2 s",
    ),
    "seed": described({"type": "integer", "minimum": 0, "default": 0}, "Decides the invented data"),
    "sites": described(
        {"type": "integer", "minimum": 1, "maximum": 5, "default": 1},
        "Each further site weakens one network in everyone",
    ),
    "site_bias": described(
        {"type": "number", "minimum": 0, "maximum": 1, "default": 0},
        "The chance that a person goes to their group's own site, and not to a random one",
    ),
    "raw": described(
        {"type": "boolean", "default": False}, "Write raw BIDS scans, and preprocess them"
    ),
}


@dataclass(frozen=True)
class Simulate(Source):
    key = "simulate"
    provides = "voxels"
    rules: ClassVar[Record] = {
        "simulate": described(
            {"type": "object", "additionalProperties": False, "properties": RULES},
            "Invent a cohort of scans",
        ),
        "preprocess": PREPROCESS,
    }
    brings_participants = True
    made_in = "simulated"

    simulate: Simulation
    preprocess: Preprocessing = field(default_factory=Preprocessing)

    @classmethod
    def expand(cls, cohort: Record) -> None:
        if "preprocess" in cohort and not cohort["simulate"]["raw"]:
            raise StudyError("'preprocess' needs raw scans. Set simulate.raw to true.")
        if cohort["simulate"]["raw"] and cohort["simulate"]["voxel_size"] > COARSEST_RAW:
            raise StudyError(f"simulate.raw needs a voxel_size of {COARSEST_RAW} or less.")
        roles = ["family", "age", "sex"]
        if cohort["simulate"]["sites"] > 1:
            roles.append("site")
        cohort["columns"] = {role: role for role in roles} | cohort.get("columns", {})
        cohort.pop("tr", None)

    @cached_property
    def people(self) -> dict[str, Record]:
        return {person["participant_id"]: person for person in invent_people(self.simulate)}

    @property
    def has_confounds(self) -> bool:
        return True

    @property
    def preprocessing(self) -> Preprocessing | None:
        return self.preprocess if self.simulate.raw else None

    def files(self, id_: str) -> dict[str, str]:
        return raw_files(id_) if self.simulate.raw else run_files(id_)

    def participants(self, path: str, id_column: str) -> Table:
        return participants_table(self.simulate)

    def find(self, search: Search) -> Found:
        return Found({id_: [self.files(id_)] for id_ in search.wanted})

    def volumes(self, path: str) -> int:
        return self.simulate.volumes

    def recorded_tr(self, path: str, search: Search, needed: bool) -> float:
        return TR
