"""3D images in MNI space, such as fALFF, ReHo or grey matter. Each pattern is a view."""

from dataclasses import dataclass
from typing import ClassVar

from boldsift.errors import StudyError, about, listing
from boldsift.sources.base import PATTERN, VIEWS, VISIT, Found, Search, described
from boldsift.sources.by_pattern import ByPattern
from boldsift.storage import Record


@dataclass(frozen=True)
class Maps(ByPattern):
    key = "maps"
    provides = "maps"
    rules: ClassVar[Record] = {
        "maps": described(
            VIEWS | {"additionalProperties": PATTERN},
            "By the name of a view, a pattern for 3D images in MNI space",
        ),
        "visit": VISIT,
    }
    stands_beside = True

    maps: dict[str, str]

    @property
    def view_names(self) -> list[str]:
        return list(self.maps)

    def find(self, search: Search) -> Found:
        """A person's runs pair up in the order of their names."""
        views = {}
        for name, pattern in self.maps.items():
            with about(f"view {name}"):
                views[name] = self.runs(pattern, search)
        runs = {}
        for id_ in search.wanted.intersection(*(view.runs for view in views.values())):
            paths = [[run["data"] for run in view.runs[id_]] for view in views.values()]
            with search.problems.about(f"subject {id_}"):
                if len(set(map(len, paths))) > 1:
                    counts = listing(f"{len(each)} of {name}" for name, each in zip(views, paths))
                    raise StudyError(f"there are {counts}. Give each run a map of every view.")
                runs[id_] = [dict(zip(views, run)) for run in zip(*paths)]
        lacking = {
            id_: f"no map of {listing(name for name in views if id_ not in views[name].runs)}"
            for id_ in search.wanted - runs.keys()
        }
        strays = {id_: path for view in views.values() for id_, path in view.strays.items()}
        return Found(runs, strays, lacking=lacking)
