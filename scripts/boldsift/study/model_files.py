"""model.zip: a JSON description, NumPy arrays and any atlas files. Nothing in it is code."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from boldsift import __version__
from boldsift.arrays import Arrays
from boldsift.config.checking import require_modest
from boldsift.errors import StudyError, about
from boldsift.settings.fitting import Adjustment
from boldsift.settings.recipes import TWO_GROUPS, Setting
from boldsift.settings.targets import TargetSettings
from boldsift.storage import Record

FORMAT = 3
NOTICE = "boldsift is a research tool. Its scores are not a diagnosis."
MAX_BYTES = 8 << 30
MAX_DESCRIPTION_BYTES = 16 << 20


@dataclass(frozen=True)
class ModelCovariate:
    name: str
    text: bool
    levels: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class ModelKind:
    """One kind of a model's features. Its regions are known once it is fitted."""

    extraction: Record  # what the features depend on, in words that a message may show
    regions: list[str] = field(default_factory=list)
    all_regions: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class PlannedModel(ModelKind):
    """What model.json holds before anything is fitted. It describes its first kind itself."""

    method: str
    groups: list[str]
    column: str | None = None
    simulated: bool
    further_kinds: list[ModelKind] = field(default_factory=list)
    beside: list[Literal["maps", "tables"]] = field(default_factory=list)
    pipeline: Record | None = None  # as the config had it
    bandpass: list[float] | None
    adjust: Adjustment
    covariates: list[ModelCovariate]

    @property
    def kinds(self) -> list[ModelKind]:
        return [self, *self.further_kinds]

    @property
    def predicts(self) -> TargetSettings:
        return TargetSettings(self.groups, self.column)


@dataclass(frozen=True, kw_only=True)
class SavedModel(PlannedModel):
    format: int
    target: str = TWO_GROUPS
    setting: Setting
    regions: list[str]
    all_regions: list[str]
    trained_on: list[str]  # fingerprints of runs


def write_model(
    path: str | Path, description: Record, arrays: Arrays, files: Mapping[str, str]
) -> None:
    """Entries are dated 1980, so that equal models are equal files."""
    header = {"format": FORMAT, "boldsift": __version__, "notice": NOTICE}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(zipfile.ZipInfo("model.json"), json.dumps(header | description, indent=1))
        for name, source in files.items():
            archive.writestr(zipfile.ZipInfo(name), Path(source).read_bytes())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                np.save(entry, array, allow_pickle=False)


@contextmanager
def _opened(path: str | Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
            if size > MAX_BYTES or archive.getinfo("model.json").file_size > MAX_DESCRIPTION_BYTES:
                raise StudyError(f"{path} is over the limit of {MAX_BYTES >> 30} GB for a model.")
            yield archive
    except StudyError:
        raise
    except Exception as error:  # zipfile, json and NumPy raise many kinds for a damaged file
        raise StudyError(
            f"cannot read the model {path} ({error}). Name a whole model.zip that boldsift wrote."
        ) from None


def read_description(path: str | Path) -> SavedModel:
    with _opened(path) as archive:
        description = json.loads(archive.read("model.json"))
        if description["format"] not in range(1, FORMAT + 1):
            raise StudyError(
                f"{path} has model format {description['format']}, and boldsift {__version__} "
                f"reads formats up to {FORMAT}. Upgrade boldsift."
            )
        with about(str(path)):
            require_modest(description)
        model = msgspec.convert(description, SavedModel)
    if model.predicts.kind != model.target or (not model.column and len(model.groups) < 2):
        raise StudyError(f"{path} does not say what it predicts. Name a model that boldsift wrote.")
    if model.pipeline is not None and not {"features", "model"} <= model.pipeline.keys():
        raise StudyError(f"{path} holds half a pipeline. Name a model that boldsift wrote.")
    return model


def read_model_arrays(path: str | Path) -> Arrays:
    with _opened(path) as archive:
        return {
            name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
            for name in archive.namelist()
            if name.endswith(".npy")
        }
