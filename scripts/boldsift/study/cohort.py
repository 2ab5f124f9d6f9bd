"""A cohort as far as it can be known without reading a scan."""

import math
from collections import Counter
from dataclasses import replace
from pathlib import Path

from boldsift.config.types import CohortConfig
from boldsift.errors import Problems, StudyError, listing, nearest
from boldsift.formats import named_atlases
from boldsift.formats.text import canonical, require_present
from boldsift.settings.reading import Provides, RunFiles, Spectrum
from boldsift.sources.base import Found, Search
from boldsift.sources.ids import Ids, near_misses
from boldsift.sources.simulated import Simulate
from boldsift.study.bands import resolve_bands
from boldsift.study.features import FILES
from boldsift.study.participants import Person, read_people
from boldsift.study.repetition import RepetitionTimes
from boldsift.study.scan_lengths import cut_scans

TIMED = ("voxels", "series")


class Cohort:
    def __init__(
        self, config: CohortConfig, needs_groups: bool = True, only_scored: bool = False
    ) -> None:
        self.config = config
        self.only_scored = only_scored
        self.source = config.sources[0]
        self.provides = self.source.provides
        self.problems = Problems()  # of single people, who are left out until they are mended
        self.notes: list[str] = []
        self.table = self.source.participants(config.participants, config.columns["id"])
        self.people = read_people(self.table, config, needs_groups)
        self.found: dict[Provides, Found] = {}  # by what each source provides
        self._find_runs()
        self.members = [person for person in self.people if not person.reason]
        if not self.members:
            self.problems.raise_any()
            raise StudyError("nobody has data from every source. Check their ids.")
        self.spectrum: Spectrum | None = None
        self.with_unseen_cuts = self.found[self.provides].with_unseen_cuts
        trs = [run.tr for person in self.members for run in person.runs]
        if self.has_scans or (all(trs) and not self.with_unseen_cuts):
            self.spectrum, notes = resolve_bands(config.falff, max(trs) or 1)
            self.notes += notes
        motion = config.columns.get("motion")
        self.mean_fd = self.numbers(motion) if motion else {}
        self.sites = {person.id: person.site for person in self.members if person.site}
        # A saved model's score depends on the person alone, and not on who else is scored.
        self.equal_lengths = config.equal_lengths and not only_scored
        if self.equal_lengths and self.has_scans:
            cut_scans(self.members, self.sites, config.denoise.drop_volumes, self.source.volumes)
        self.atlas_files = self._fetch_atlases()

    @property
    def has_scans(self) -> bool:
        return self.provides == "voxels"

    @property
    def simulated(self) -> bool:
        return isinstance(self.source, Simulate)

    @property
    def has_motion(self) -> bool:
        return self.source.has_confounds

    @property
    def atlas_by_role(self) -> dict[str, str]:
        """The files of a user's atlas."""
        return self.config.atlas if isinstance(self.config.atlas, dict) else {}

    def _fetch_atlases(self) -> list[str]:
        """The files of all its atlases, but for the AAL that is installed."""
        files: list[str] = []
        for atlas in [self.config.atlas, *self.config.other_atlases.values()]:
            if isinstance(atlas, dict):
                files += atlas.values()
            elif atlas in named_atlases.NAMES:
                named_atlases.fetch(atlas)
                files += [
                    str(x) for part in named_atlases.files_of(atlas) for x in vars(part).values()
                ]
        for path in files:
            require_present(path)
        return files

    def views(self, provides: str) -> list[str]:
        """The names of its maps or of its tables."""
        sources = (source for source in self.config.sources if source.provides == provides)
        return [name for source in sources for name in source.view_names]

    def part(self, provides: str) -> str:
        """Which part of the cohort's data comes from a source."""
        return "" if provides == self.provides else provides

    @property
    def shared_files(self) -> list[str]:
        """The input files that belong to no one person."""
        return [*filter(None, [self.config.participants]), *self.atlas_files]

    def keep_from_features(self, target: str) -> None:
        """No table of measures may give this column, or its subscales."""
        if found := self.found.get("tables"):
            title = self.column_of(target)
            views = [replace(x, predicted=sorted({*x.predicted, title})) for x in found.views]
            self.found["tables"] = replace(found, views=views)

    def _find_runs(self) -> None:
        wanted = {person.id for person in self.people if not person.reason}
        listed = Ids(filter(None, self.table.column(self.config.columns["id"])))
        columns, confounds = self.config.columns, self.config.denoise.confounds
        search = Search(self.table, columns, listed, wanted, confounds, self.problems)
        for source in self.config.sources:
            found = self.found[source.provides] = source.find(search)
            if not any(found.runs.values()):
                self.problems.raise_any()
                raise StudyError(
                    f"no file of '{source.key}' belongs to a participant. The table has ids such "
                    f"as {listing(sorted(wanted), 3) or 'none'}; the files have "
                    f"{listing(found.strays, 3) or 'those of other rows'}. Check columns.id and "
                    "'where'."
                )
        times = RepetitionTimes(self.config, search)
        for person in self.people:
            if all(found.runs.get(person.id) for found in self.found.values()):
                with self.problems.about(f"subject {person.id}"):
                    person.runs = self._runs_of(person, times)
        self.notes += times.notes()
        self._account_for([p for p in self.people if not p.runs and not p.reason])

    def _runs_of(self, person: Person, times: RepetitionTimes) -> list[RunFiles]:
        if person.conflict:
            raise StudyError(person.conflict)
        for source in self.config.sources:
            if source.made_in:  # its jobs have yet to write them
                continue
            for run in self.found[source.provides].runs[person.id]:
                for path in run.values():
                    require_present(path)
        return [
            RunFiles(files, times.of(person, files["data"]) if self.provides in TIMED else 0)
            for files in self.found[self.provides].runs[person.id]
        ]

    def _account_for(self, lacking: list[Person]) -> None:
        """Say who has no data, and whose data is in no row."""
        strays = {id_: path for found in self.found.values() for id_, path in found.strays.items()}
        near = near_misses([person.id for person in lacking], list(strays))
        faulty = {line.split()[1].rstrip(":") for line in self.problems.lines}
        for person in lacking:
            without = [found for found in self.found.values() if not found.runs.get(person.id)]
            reasons = [found.lacking.get(person.id, "no file") for found in without] or ["no file"]
            if person.id in faulty:
                reasons = ["a problem that must be mended"]
            if person.conflict:
                reasons.append("several rows have this id")
            if person.id in near:
                reasons.append(f"the nearest is {near[person.id]}")
            person.reason = "; ".join(reasons)
        self.people += [
            Person(id_, reason=f"not in the participants table: {Path(path).name}")
            for id_, path in strays.items()
        ]
        if lacking and not self.problems.lines:
            ids = listing((person.id for person in lacking), 3)
            self.notes.append(f"No data was found for {ids}.")
        if strays:
            self.notes.append(f"The participants table has no row for {listing(strays, 3)}.")
        if near:
            pairs = listing((f"{id_} and {stray}" for id_, stray in near.items()), 3)
            self.notes.append(f"These are spelled nearly alike, and were not matched: {pairs}.")

    def require_tr(self, features: str, bandpass: list[float] | None) -> None:
        file = FILES[features]
        needs_tr = file.of_series and (file.in_tasks or bandpass)
        if not needs_tr or self.provides != "series" or self.spectrum:
            return
        if self.with_unseen_cuts:
            raise StudyError(
                f"volumes were cut out of the series of {listing(self.with_unseen_cuts, 3)}, and "
                "nothing says where, so they have no spectrum for fALFF, auto or a band-pass. Set "
                "denoise.bandpass to null, and use connectivity methods."
            )
        raise StudyError("fALFF, auto and a band-pass need the cohort's 'tr', in seconds.")

    def group_named(self, name: str) -> str:
        sizes = Counter(person.group for person in self.members)
        known = sorted({person.group for person in self.people} - {""})
        for group in known:
            if canonical(group) == canonical(name):
                if not sizes[group]:
                    raise StudyError(
                        f"nobody in group '{name}' has data. See 'where' and the files."
                    )
                return group
        raise StudyError(f"the cohort has no group '{name}'. {nearest(name, known)}")

    def texts(self, column: str) -> dict[str, str]:
        cells = self.table.column(column)
        return {person.id: cells[person.row] for person in self.members}

    def column_of(self, name: str) -> str:
        """The title of a column, which may be named by its role."""
        return self.config.columns.get(name, name)

    def numbers(self, column: str, people: list[Person] | None = None) -> dict[str, float | None]:
        """A numeric column, for these people or else all members."""
        people = people or self.members
        values = self.table.only(person.row for person in people).numbers(column)
        return {
            person.id: None if math.isnan(value) else value for person, value in zip(people, values)
        }
