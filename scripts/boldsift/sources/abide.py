"""ABIDE I's region series, which nilearn downloads and keeps."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from boldsift.errors import StudyError, listing, nearest
from boldsift.formats.named_atlases import nilearn_folder
from boldsift.formats.tables import Table, read_table
from boldsift.sources.base import TEXT, Found, Search, described
from boldsift.sources.timeseries import Timeseries
from boldsift.storage import Record

# Each site's repetition time in seconds. CMU scanned at two, so it has no default.
SITES = dict.fromkeys(["CALTECH", "NYU", "SDSU", "STANFORD", "TRINITY", "USM", "YALE"], 2.0) | {
    **dict.fromkeys(["UM_1", "UM_2"], 2.0),
    **dict.fromkeys(["MAX_MUN", "UCLA_1", "UCLA_2"], 3.0),
    **dict.fromkeys(["LEUVEN_1", "LEUVEN_2"], 1.667),
    **{"KKI": 2.5, "OHSU": 2.5, "OLIN": 1.5, "PITT": 1.5, "SBL": 2.2, "CMU": 0.0},
}
COLUMNS = {"id": "SUB_ID", "group": "DX_GROUP", "site": "SITE_ID", "age": "AGE_AT_SCAN"}
COLUMNS |= {"sex": "SEX", "motion": "func_mean_fd"}
RATINGS: Record = dict.fromkeys(["qc_rater_1", "qc_anat_rater_3", "qc_func_rater_3"], ("OK",))
RATINGS |= dict.fromkeys(["qc_anat_rater_2", "qc_func_rater_2"], ("OK", "maybe"))
RULES = {
    "sites": described(
        {"type": "array", "items": TEXT, "minItems": 1, "uniqueItems": True}, "As `[NYU, USM]`"
    ),
    "regions": described(
        {
            "enum": ["aal", "cc200", "cc400", "dosenbach160", "ez", "ho", "tt"],
            "default": "aal",
        },
        "The atlas",
    ),
    "pipeline": described(
        {"enum": ["cpac", "ccs", "dparsf", "niak"], "default": "cpac"},
        "Whose preprocessing. `niak`'s series are not band-passed again",
    ),
    "filtered": described(
        {"type": "boolean", "default": False}, "Take the series that are already band-passed"
    ),
    "global_signal": described(
        {"type": "boolean", "default": False},
        "Take the series from which the global signal was removed",
    ),
    "quality_checked": described(
        {"type": "boolean", "default": True}, "Take only the people whom ABIDE's raters passed"
    ),
    "folder": described(
        TEXT, "Where downloads are kept, in place of `NILEARN_DATA` or else `~/nilearn_data`"
    ),
}


@dataclass(frozen=True)
class Download:
    sites: list[str]
    regions: str
    pipeline: str
    filtered: bool
    global_signal: bool
    quality_checked: bool
    folder: str

    @property
    def root(self) -> Path:
        return Path(self.folder).expanduser() / "ABIDE_pcp"

    @property
    def table(self) -> Path:
        return self.root / "Phenotypic_V1_0b_preprocessed1.csv"

    def series(self, file_id: str) -> Path:
        filtering = "filt" if self.filtered else "nofilt"
        regression = "global" if self.global_signal else "noglobal"
        folder = self.root / self.pipeline / f"{filtering}_{regression}"
        return folder / f"{file_id}_rois_{self.regions}.1D"

    @property
    def filters(self) -> dict[str, list[str]]:
        ratings = RATINGS if self.quality_checked else {}
        return {"SITE_ID": self.sites} | {column: list(ok) for column, ok in ratings.items()}

    def _is_cached(self) -> bool:
        if not self.table.exists():
            return False
        table = read_table(self.table, "FILE_ID")
        passes = [[x in ok for x in table.column(title)] for title, ok in self.filters.items()]
        return all(
            self.series(file_id).exists()
            for file_id, *passed in zip(table.column("FILE_ID"), *passes)
            if all(passed) and file_id != "no_filename"
        )

    def fetch(self) -> None:
        """A whole cache costs neither the network nor nilearn's import."""
        if self._is_cached():
            return
        from nilearn.datasets import fetch_abide_pcp

        try:
            fetch_abide_pcp(
                Path(self.folder).expanduser(),
                pipeline=self.pipeline,
                band_pass_filtering=self.filtered,
                global_signal_regression=self.global_signal,
                derivatives=[f"rois_{self.regions}"],
                quality_checked=self.quality_checked,
                SITE_ID=self.sites,
            )
        except (OSError, ValueError) as error:
            raise StudyError(
                f"cannot download ABIDE into {self.folder} ({error}). Run again where there is a "
                "network; what has arrived is kept."
            ) from None


def _tr_by_site(sites: list[str], given: float | dict[str, float]) -> dict[str, float]:
    """One number never replaces a site's own, and cannot be right for all of CMU."""
    known = {site: SITES[site] for site in sites if SITES[site]}
    if "CMU" in sites and not (given and isinstance(given, dict)):
        raise StudyError(
            "CMU scanned at two repetition times. Set 'tr' to {CMU_a: seconds, CMU_b: seconds}, "
            "from ABIDE's scan parameters."
        )
    if isinstance(given, dict):
        return known | {site.upper(): seconds for site, seconds in given.items()}
    if others := [site for site in sites if abs(known[site] - given) > 0.01]:
        raise StudyError(f"'tr' is {given:g}, which {listing(others)} did not scan at. Remove it.")
    return known


@dataclass(frozen=True, kw_only=True)
class Abide(Timeseries):
    key = "abide"
    rules: ClassVar[Record] = {
        "abide": described(
            {
                "type": "object",
                "additionalProperties": False,
                "required": ["sites"],
                "properties": RULES,
            },
            "Download region series of ABIDE I",
        ),
        "orientation": Timeseries.rules["orientation"],
    }
    brings_participants = True

    abide: Download

    @classmethod
    def expand(cls, cohort: Record) -> None:
        """Spell the source out as a `timeseries` cohort. The user's own keys stay."""
        keys = cohort["abide"]
        keys["sites"] = [site.upper() for site in keys["sites"]]
        keys.setdefault("folder", str(nilearn_folder()))
        download = Download(**keys)
        for site in download.sites:
            if site not in SITES:
                raise StudyError(f"ABIDE has no site '{site}'. {nearest(site, SITES)}")
        cohort["participants"] = str(download.table)
        cohort["timeseries"] = str(download.series("{site}_00{id}"))
        cohort["columns"] = COLUMNS | cohort.get("columns", {})
        cohort["where"] = cohort.get("where", {}) | download.filters
        cohort["tr"] = _tr_by_site(download.sites, cohort.get("tr", {}))
        if download.pipeline == "niak":
            cohort.setdefault("denoise", {}).setdefault("bandpass", None)
        cohort.setdefault("atlas", "aal116" if download.regions == "aal" else None)
        if cohort["columns"]["group"] == COLUMNS["group"]:
            cohort.setdefault("groups", {"autism": ["1"], "control": ["2"]})

    def participants(self, path: str, id_column: str) -> Table:
        self.abide.fetch()
        return super().participants(path, id_column)

    def find(self, search: Search) -> Found:
        """NIAK cut out the volumes with much motion, and its series do not say which."""
        found = super().find(search)
        cut = list(found.runs) if self.abide.pipeline == "niak" else []
        return replace(found, with_unseen_cuts=cut)
