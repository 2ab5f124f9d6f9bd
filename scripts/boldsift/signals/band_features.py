"""Features that come in tasks: patch fALFF, region fALFF, maps and tables.

Each gives `values` (people, tasks, features), what those `values_are`, the `tasks`' names, and what
each feature is. Where features have a place in the brain, `layout` is an image of feature numbers,
counted from 1.
"""

import itertools
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.errors import StudyError, about, listing
from boldsift.formats.images import Grid, Volume, mni_grid
from boldsift.settings.features import Features
from boldsift.signals.atlas import load_atlas, template
from boldsift.signals.denoise import FILTERED_BELOW, HIGH_FREQUENCY, detrend
from boldsift.signals.falff import Falff
from boldsift.signals.maps import read_map
from boldsift.signals.patches import MaskedMaps, PatchGrid, falff_maps, falff_mask
from boldsift.signals.runs import Run, by_person

MAX_MISSING_PATCHES = 0.1
FALFF, MAPS, TABLES = ({"values_are": np.array(name)} for name in ("falff", "maps", "tables"))


def _described(values: Array, tasks: list[str], regions: list[str], positions: Array) -> Arrays:
    columns = {"region": np.array(regions)} | dict(zip("xyz", positions.round().T))
    each = {f"about/{name}": np.tile(column, len(tasks)) for name, column in columns.items()}
    return {
        "values": values,
        "tasks": np.array(tasks),
        "about/task": np.repeat(tasks, len(regions)),
    } | each


def _layout(numbers: Array, grid: Grid) -> Arrays:
    return {
        "layout": numbers.astype(np.int32).reshape(grid.shape, order="F"),
        "affine": grid.affine,
    }


def _by_region(values: Array, tasks: list[str], regions: list[str], settings: Features) -> Arrays:
    if not settings.atlas:
        return _described(values, tasks, regions, np.full((len(regions), 3), np.nan))
    atlas, grid = load_atlas(settings.atlas), mni_grid(3)
    numbers = np.zeros(len(atlas.names) + 1, int)
    for number, name in enumerate(regions, 1):
        if (at := atlas.find(name)) is not None:
            numbers[at] = number
    layout = _layout(numbers[atlas.regions_at(grid.positions())], grid) if numbers.any() else {}
    return _described(values, tasks, regions, atlas.centres(regions)) | layout


def band_passed(runs: list[Run]) -> dict[str, float]:
    """The share of power at high frequencies, for the people who have next to none."""
    return {
        run.id: share
        for run in runs
        if (share := run.quality.get("high_frequency_share")) is not None and share < FILTERED_BELOW
    }


def require_unfiltered(runs: list[Run]) -> None:
    if shares := band_passed(runs):
        raise StudyError(
            f"fALFF needs unfiltered data, but that of {listing(shares, 3)} is already "
            f"band-passed: at most {max(shares.values()):.1%} of its power lies above "
            f"{HIGH_FREQUENCY} Hz. Give unfiltered data, or use connectivity methods."
        )


def region_falff(
    runs: list[Run], settings: Features, cohort: Path, trained: Arrays | None
) -> Arrays:
    require_unfiltered(runs)
    spectrum = settings.spectrum
    assert spectrum

    def falff(run: Run) -> Array:
        with about(f"subject {run.id}"):
            measure = Falff(len(run.series), run.tr, spectrum.limits, spectrum.ceiling)
        return measure(detrend(run.series))

    people, regions = by_person(runs), runs[0].regions
    values = np.array([np.mean([falff(run) for run in each], axis=0) for each in people.values()])
    return FALFF | _by_region(values, spectrum.names, regions, settings)


def _patches(
    runs: list[Run],
    tasks: list[str],
    maps_of: Callable[[Run], MaskedMaps],
    masks: Iterable[Volume],
    settings: Features,
    trained: Arrays | None,
) -> Arrays:
    """Patch means, with the sums of squares and voxel counts that let any fold screen them."""
    people = by_person(runs)
    patches = (
        PatchGrid.saved(trained["layout"], trained["affine"])
        if trained
        else PatchGrid.shared_by(masks)
    )
    moments = [patches.moments(map(maps_of, each)) for each in people.values()]
    means, squares = np.array(moments).transpose(1, 0, 2, 3)
    if trained:  # a new person's mask may miss a patch, which then counts as the typical one
        lacking = np.isnan(means).any(1).mean(1) > MAX_MISSING_PATCHES
        if lacking.any():
            raise StudyError(
                f"the images of {listing(np.array(list(people))[lacking])} miss over "
                f"{MAX_MISSING_PATCHES:.0%} of the model's patches. List them in exclude.ids."
            )
        means = np.where(np.isnan(means), trained["typical"], means)
    names = patches.region_names(load_atlas(settings.atlas or "aal116"))
    features = _described(means, tasks, names, patches.centres())
    return (
        features
        | {"squares": squares, "counts": patches.counts, "typical": means.mean(0)}
        | _layout(patches.numbers, patches.grid)
    )


def patch_falff(
    runs: list[Run], settings: Features, cohort: Path, trained: Arrays | None
) -> Arrays:
    require_unfiltered(runs)
    assert settings.spectrum
    bands = settings.spectrum.names
    masks = (falff_mask(cohort / run.stem) for run in runs)
    return FALFF | _patches(
        runs, bands, lambda run: falff_maps(cohort / run.stem, bands), masks, settings, trained
    )


def _masked_maps(run: Run) -> MaskedMaps:
    images = map(read_map, run.maps)
    return [(x, Volume((x.values != 0).astype(np.uint8), x.grid)) for x in images]


def patch_maps(runs: list[Run], settings: Features, cohort: Path, trained: Arrays | None) -> Arrays:
    """Where every map has a value, inside the template's brain."""
    images = (read_map(path) for run in runs for path in run.maps)
    masks = itertools.chain([template("t1")], images)
    return MAPS | _patches(runs, settings.views, _masked_maps, masks, settings, trained)


def views(runs: list[Run], settings: Features, cohort: Path, trained: Arrays | None) -> Arrays:
    """Tables that share no regions lie side by side, as one task."""
    values = np.array([run.series for run in runs])
    tasks = settings.views if values.shape[1] == len(settings.views) else ["tables"]
    return TABLES | _by_region(values, tasks, runs[0].regions, settings)
