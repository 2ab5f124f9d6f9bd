"""model.zip: a JSON description, NumPy arrays and any atlas files. Nothing in it is code."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from boldsift import __version__
from boldsift.arrays import Arrays
from boldsift.config.checking import checked
from boldsift.errors import StudyError
from boldsift.settings.recipes import NUMBER, SEVERAL_GROUPS, TWO_GROUPS
from boldsift.storage import Record

FORMAT = 3
NOTICE = "boldsift is a research tool. Its scores are not a diagnosis."
MAX_BYTES = 8 << 30
MAX_DESCRIPTION_BYTES = 16 << 20
TEXTS = {"type": "array", "items": {"type": "string"}}
FIELDS = {
    "method": {"type": "string"},
    "groups": TEXTS,
    "setting": {"type": "object"},
    "adjust": {"type": "object"},
    "covariates": {"type": "array"},
    "extraction": {"type": "object"},
    "bandpass": {"type": ["array", "null"]},
    "simulated": {"type": "boolean"},
    "regions": TEXTS,
    "all_regions": TEXTS,
    "trained_on": TEXTS,
}
OF_A_KIND = ["extraction", "regions", "all_regions"]
OPTIONAL_FIELDS = {
    "target": {"enum": [TWO_GROUPS, SEVERAL_GROUPS, NUMBER]},
    "column": {"type": "string"},
    "pipeline": {"type": "object", "required": ["features", "model"]},
    "beside": {"type": "array", "items": {"enum": ["maps", "tables"]}},
    "further_kinds": {
        "type": "array",
        "items": {
            "type": "object",
            "additionalProperties": False,
            "required": OF_A_KIND,
            "properties": {name: FIELDS[name] for name in OF_A_KIND},
        },
    },
}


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


def read_description(path: str | Path) -> Record:
    with _opened(path) as archive:
        description = json.loads(archive.read("model.json"))
        if description["format"] not in range(1, FORMAT + 1):
            raise StudyError(
                f"{path} has model format {description['format']}, and boldsift {__version__} "
                f"reads formats up to {FORMAT}. Upgrade boldsift."
            )
    rules = {"required": list(FIELDS), "properties": FIELDS | OPTIONAL_FIELDS}
    checked(description, rules, [str(path)])
    groups, is_number = len(description["groups"]), "column" in description
    fits = {
        TWO_GROUPS: groups == 2 and not is_number,
        SEVERAL_GROUPS: groups > 2 and not is_number,
        NUMBER: is_number,
    }
    if not fits[target_of(description)]:
        raise StudyError(f"{path} does not say what it predicts. Name a model that boldsift wrote.")
    return description


def target_of(description: Record) -> str:
    return description.get("target", TWO_GROUPS)


def of_each_kind(description: Record) -> list[Record]:
    """The description as it holds for each kind of the model's features."""
    return [description, *(description | kind for kind in description.get("further_kinds", []))]


def read_model_arrays(path: str | Path) -> Arrays:
    with _opened(path) as archive:
        return {
            name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
            for name in archive.namelist()
            if name.endswith(".npy")
        }
