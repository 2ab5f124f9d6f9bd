"""A cohort's quality figures: motion, coverage, alignment and spectra."""

import textwrap
from pathlib import Path

import numpy as np
import pandas as pd

from boldsift.arrays import Array
from boldsift.formats.images import Volume, mni_grid, read_volume
from boldsift.layout import CohortFiles
from boldsift.report.alignment import draw_overlays, supplied_overlay
from boldsift.report.figures import GREY, PAGE_WIDTH, FigureSet, legend_above, legend_label
from boldsift.report.results import read_table
from boldsift.report.words import band_name
from boldsift.settings.reading import AtlasChoice, Spectrum
from boldsift.settings.reporting import Quality
from boldsift.signals.atlas import load_atlas
from boldsift.signals.denoise import detrend
from boldsift.signals.runs import Run, read_runs
from boldsift.storage import Record

MEASURES = {
    "mean_fd": "Mean FD (mm)",
    "tsnr": "Temporal SNR",
    "coverage": "Region coverage",
    "alignment": "Alignment score",
}
DOTS: Record = {"markersize": 3, "alpha": 0.6, "markeredgewidth": 0.7}
MOST_IMAGES = 100
WORST_SHOWN = 3  # of the runs that arrived in MNI space and are aligned
SLICES = [(2, -26), (2, 0), (2, 24), (2, 50), (1, -20), (0, -8)]  # axis, and place in mm


def by_group(people: pd.DataFrame, groups: list[str], figures: FigureSet) -> None:
    measures = [key for key in MEASURES if key in people and people[key].notna().any()]
    if not measures:
        return
    figure = figures.new(0.9 + 0.45 * len(groups), min(PAGE_WIDTH, 1.6 + 2 * len(measures)))
    panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    rng = np.random.default_rng(0)
    for axes, key in zip(panels, measures):
        for at, group in enumerate(groups):
            members = people[people["group"] == group].dropna(subset=key)
            used, left_out = members[members["included"]], members[~members["included"]]
            for shown, marker, colour in (
                (used, "o", figures.group_colour(group)),
                (left_out, "x", GREY),
            ):
                heights = at + rng.uniform(-0.25, 0.25, len(shown))
                axes.plot(shown[key], heights, marker, color=colour, **DOTS)
            axes.vlines(used[key].median(), at - 0.38, at + 0.38, "black", linewidth=1, zorder=3)
        axes.set(xlabel=MEASURES[key], ylim=(len(groups) - 0.5, -0.5))
        axes.set_yticks(range(len(groups)), [textwrap.fill(group, 18) for group in groups])
        axes.locator_params(axis="x", nbins=4)
    caption = (
        "A dot per person who is used, a cross per person who is not, and each group's median. "
        "Where groups differ in motion (FD is framewise displacement), a classifier can learn that."
    )
    figures.add("quality", "Data quality by group", caption, figure)


def _picture_of(cohort: Path, run: Run) -> Path:
    return cohort / f"{run.stem}_stat-{run.outline}_boldmap.nii.gz"


def alignment(cohort: Path, runs: list[Run], atlas: AtlasChoice, figures: FigureSet) -> None:
    shown = runs[:: -(-len(runs) // MOST_IMAGES)]
    images = [read_volume(_picture_of(cohort, run)) for run in shown]
    grid = mni_grid(max(2, round(float(images[0].grid.voxel_sizes.max()), 3)))
    mean = sum(image.on(grid) / (np.abs(image.values).max() or 1) for image in images)
    regions, fine = load_atlas(atlas), mni_grid(1)
    figure, widths = figures.new(1.9), [fine.shape[axis == 0] for axis, _ in SLICES]
    for axes, (axis, place) in zip(figure.subplots(1, len(SLICES), width_ratios=widths), SLICES):
        across = [other for other in range(3) if other != axis]
        ranges = [np.arange(fine.shape[other]) + fine.affine[other, 3] for other in across]
        points = np.insert(np.stack(np.meshgrid(*ranges), -1), axis, place, -1)
        flat, shape = points.reshape(-1, 3), points.shape[:2]
        picture = Volume(np.reshape(mean, grid.shape, order="F"), grid).nearest(flat).reshape(shape)
        labels = regions.regions_at(flat).reshape(shape)
        borders = (labels != np.roll(labels, 1, 0)) | (labels != np.roll(labels, 1, 1))
        axes.imshow(picture, "gray", origin="lower", vmin=0, vmax=np.max(mean))
        axes.imshow(
            np.where(borders, 1, np.nan), "autumn", origin="lower", vmin=0, vmax=4, alpha=0.8
        )
        axes.set_title(f"{'xyz'[axis]} = {place}", size=7)
        axes.set_anchor("S")
        axes.axis("off")
    caption = (
        f"The atlas's borders over the mean of {len(shown)} runs, inside their masks; the left is "
        "on the left. The borders should follow the brain's outline."
    )
    if any(run.outline == "std" for run in shown):
        caption += " Scans whose mean was removed show their standard deviation, and have no SNR."
    figures.add("alignment", "The atlas on the mean image", caption, figure)


def _spectrum(run: Run, hz: Array) -> Array:
    series = detrend(run.series[:, ~np.isnan(run.series[0])])
    amplitude = np.abs(np.fft.rfft(series / series.std(0), axis=0)).mean(1) * np.sqrt(
        run.tr / len(series)
    )
    return np.interp(hz, np.fft.rfftfreq(len(series), run.tr), amplitude)


def spectra(
    runs: list[Run], people: pd.DataFrame, groups: list[str], spectrum: Spectrum, figures: FigureSet
) -> None:
    hz = np.linspace(0.003, spectrum.ceiling, 200)
    figure = figures.new(2.6)
    axes = figure.subplots()
    for at, band in enumerate(spectrum.bands):
        axes.axvspan(band.low, band.high, color=["#eef1f5", "#dde2e8"][at % 2], linewidth=0)
        middle = (band.low + band.high) / 2
        axes.text(
            middle,
            1.01,
            band_name(band.name),
            transform=axes.get_xaxis_transform(),
            ha="center",
            va="bottom",
            size=7,
        )
    for group in groups:
        members = set(people.loc[people["group"] == group, "id"])
        if amplitudes := [_spectrum(run, hz) for run in runs if run.id in members]:
            colour, label = figures.group_colour(group), legend_label(group)
            axes.plot(hz, np.mean(amplitudes, axis=0), color=colour, label=label)
    axes.set(xlabel="Frequency (Hz)", ylabel="Amplitude", xlim=(0, hz[-1]), ylim=(0, None))
    legend_above(figure)
    caption = (
        "The mean amplitude spectrum of the standardised region series, before our band-pass. A "
        "spectrum that drops to zero was filtered earlier, and cannot give fALFF."
    )
    figures.add("spectra", "Spectra", caption, figure)


def draw(cohort: CohortFiles, all_runs: list[Path], settings: Quality, figures: FigureSet) -> None:
    people = read_table(cohort.subjects)
    people["group"] = [group if pd.notna(group) else "no group" for group in people["group"]]
    groups = sorted(set(people.loc[people["included"], "group"]))
    by_group(people, groups, figures)
    runs = [run for run in read_runs([cohort.series]) if run.regions]
    if runs and settings.spectrum:
        spectra(runs, people, groups, settings.spectrum, figures)
    if runs and settings.has_scans and settings.atlas:
        alignment(cohort.folder, runs, settings.atlas, figures)
    if settings.shows_worst:
        scored = [
            run
            for run in read_runs(all_runs)
            if "alignment" in run.quality and "tsnr" in run.quality
        ]
        overlays = [
            supplied_overlay(run, _picture_of(cohort.folder, run), settings.min_alignment)
            for run in scored
        ]
        failed = sum(overlay.excluded for overlay in overlays)
        draw_overlays(overlays, failed + WORST_SHOWN, figures)
    figures.close()
