"""Figs. 5 and 6: where the weights lie, and how the strongest features follow clinical scores."""

import numpy as np
import pandas as pd
from matplotlib.colors import Normalize

from boldsift.arrays import Arrays
from boldsift.formats.images import Grid, write_image
from boldsift.report.adjusting import adjusted
from boldsift.report.figures import COLOURS, FigureSet
from boldsift.report.glass import glass_brains
from boldsift.report.hts.votes import regions_by_band
from boldsift.report.results import Results
from boldsift.report.score_panels import score_panels
from boldsift.report.words import band_name, shortened

WEIGHT = "Cumulative absolute weight"
SHADES = "magma_r"
VALUES = {"falff": "fALFF", "maps": "Patch mean", "tables": "Value"}  # by the kind of features
Bands = dict[str, pd.DataFrame]  # each one's top regions


def _as_bars(bands: Bands, figures: FigureSet) -> None:
    height = 0.7 + 0.16 * max(map(len, bands.values()))
    figure, panels = figures.panels(len(bands), 2, height)
    for axes, (band, regions) in zip(panels, bands.items()):
        axes.barh(range(len(regions)), regions.total, color=COLOURS[0])
        axes.set_yticks(range(len(regions)), shortened(regions.region.tolist()))
        axes.set(title=band_name(band), xlabel=WEIGHT)
        axes.invert_yaxis()
    caption = "The regions in which most was selected, by their weight summed over the folds."
    figures.add("fig5_biomarkers", "Biomarkers", caption, figure)


def _on_the_brain(results: Results, bands: Bands, features: Arrays, figures: FigureSet) -> None:
    method, layout = results.paper.methods[0], features["layout"]
    grid, selected = Grid(layout.shape, features["affine"]), results.selected_features(method)
    leading = selected.merge(pd.concat(bands.values())[["task", "region"]])
    every, top = np.zeros((2, *features["values"].shape[1:]), np.float32)
    every.flat[selected.feature] = selected.cumulative_weight
    top.flat[leading.feature] = leading.cumulative_weight

    voxels, heaviest = np.flatnonzero(layout.ravel("F")), top.max() or 1
    columns, positions = layout.ravel("F")[voxels] - 1, grid.positions(voxels)
    titles = [
        ", led by ".join([band_name(band), *regions.region[:1]]) for band, regions in bands.items()
    ]
    figure, files = figures.new(1.62 * len(bands) + 0.2, 5.9), []
    panels = figures.brain_panels(figure, titles, (WEIGHT, SHADES, 0, heaviest))
    scale = Normalize(0, heaviest)
    for axes, band, whole, best in zip(panels, bands, every, top):
        files.append(f"fig5_biomarkers_{band}.nii.gz")
        image = np.zeros(layout.size, np.float32)
        image[voxels] = whole[columns]
        write_image(figures.folder / files[-1], image, grid)
        weights = np.where(best > 0, best, np.nan)[columns]
        for view in glass_brains(axes, "lyrz"):
            seen, extent = view.largest(positions, weights, grid.voxel_sizes.max())
            axes.imshow(seen, SHADES, scale, origin="lower", interpolation="none", extent=extent)
    caption = (
        f"The features that {results.labels[method]} selected in each band's top regions, seen "
        "through the brain from the left, behind, the right and above. Darker is more weight. The "
        "NIfTI maps hold every selected feature."
    )
    figures.add("fig5_biomarkers", "Biomarkers", caption, figure, files)


def against_scores(results: Results, bands: Bands, features: Arrays, figures: FigureSet) -> None:
    (kind,) = results.settings.methods[results.paper.methods[0]].reads
    rows, name = results.folds.rows, VALUES[kind]
    values = adjusted(results, features["values"][rows].reshape(len(rows), -1), rows)
    leaders = {
        f"{name} ({band_name(band)}) in\n{shortened([row.region])[0]}": values[:, row.feature]
        for band, regions in bands.items()
        for row in regions.head(1).itertuples()
    }
    if drawn := score_panels(results, figures, dict(pd.DataFrame(leaders, results.folds.ids))):
        figure, how = drawn
        caption = f"The strongest feature of each band's top region. {how}"
        figures.add("fig6_scores", "Biomarkers against clinical scores", caption, figure)


def draw(results: Results, figures: FigureSet) -> None:
    method = results.paper.methods[0]
    if not results.beats_chance(method):
        return
    bands, features = regions_by_band(results), results.features(method)
    if "layout" in features and features["layout"].any():
        _on_the_brain(results, bands, features, figures)
    else:
        _as_bars(bands, figures)
    against_scores(results, bands, features, figures)
