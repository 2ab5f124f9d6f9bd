"""Which methods an analysis asks for. One that its cohort cannot feed is refused by name."""

from collections.abc import Mapping

from boldsift.config.types import AnalysisConfig
from boldsift.errors import StudyError, listing, nearest
from boldsift.study.cohort import Cohort
from boldsift.study.entries import Entry
from boldsift.study.features import provider
from boldsift.study.papers import PAPERS


def _require_its_features(pipeline: str, entry: Entry, cohort: Cohort) -> None:
    atlases = cohort.config.atlases
    for kind in entry.kinds:
        assert kind.part
        if not (provides := provider(kind.reads, cohort.found)):
            raise StudyError(
                f"{pipeline} uses {kind.part.name}, which is made from {kind.reads}, and the "
                f"source '{cohort.source.key}' gives none."
            )
        if kind.atlas and kind.atlas not in atlases:
            raise StudyError(
                f"{pipeline} names the atlas '{kind.atlas}', which is not in the cohort's "
                f"'atlases'. {nearest(kind.atlas, atlases)}"
            )
        if kind.atlas and kind.reads == "falff" and provides == "voxels":
            raise StudyError(f"{pipeline}: the fALFF of scans is in patches. Remove 'atlas'.")


def chosen_methods(
    config: AnalysisConfig, cohort: Cohort, entries: Mapping[str, Entry]
) -> list[str]:
    """Those that it names, or else its paper's on the first kind of features that it has."""
    if not config.methods and not config.paper:
        raise StudyError("give 'paper', 'methods' or both.")
    possible = [
        method
        for method, entry in entries.items()
        if all(provider(kind, cohort.found) for kind in entry.reads)
    ]
    of_paper = PAPERS[config.paper].methods if config.paper else []
    usable = [name for name in of_paper if name in possible]
    usable = [name for name in usable if entries[name].features == entries[usable[0]].features]
    methods = config.methods or usable or of_paper
    for method in [*methods, *config.settings]:
        if method not in entries:
            raise StudyError(f"there is no method '{method}'. {nearest(method, entries)}")
        if entries[method].pipeline:
            _require_its_features(method, entries[method], cohort)
        if method not in possible:
            raise StudyError(
                f"{method} cannot run on the source '{cohort.source.key}'. These can: "
                f"{listing(possible, 40)}."
            )
    if of_paper and set(of_paper).isdisjoint(methods):
        raise StudyError(f"paper: {config.paper} needs one of {listing(usable or of_paper)}.")
    return methods
