"""Figs. 5 and 6: where the weights lie, and how the strongest features follow clinical scores."""

import numpy as np
from scipy.special import betainc

from boldsift.evaluation.statistics import holm
from boldsift.formats.images import Grid, write_image
from boldsift.report.adjusting import adjusted, adjustment_note
from boldsift.report.figures import COLOURS, FigureSet
from boldsift.report.hts.votes import top_regions
from boldsift.report.results import Results, band_name, p_text
from boldsift.storage import Record

FEWEST_SCORES = 5
TITLE = "Biomarkers"


def _as_bars(bands: dict[str, list[Record]], figures: FigureSet) -> None:
    columns = min(2, len(bands))
    rows = -(-len(bands) // columns)
    figure = figures.new(rows * (0.8 + 0.16 * max(map(len, bands.values()))))
    for at, (band, regions) in enumerate(bands.items(), 1):
        axes = figure.add_subplot(rows, columns, at)
        axes.barh(
            [row["region"] for row in regions], [row["total"] for row in regions], color=COLOURS[0]
        )
        axes.set(title=band_name(band), xlabel="Cumulative absolute weight")
        axes.invert_yaxis()
    caption = "The regions of Table 3. With an atlas that names them, they are drawn on the brain."
    figures.add("fig5_biomarkers", TITLE, caption, figure)


def on_the_brain(results: Results, figures: FigureSet) -> None:
    method, bands = results.paper.methods[0], top_regions(results)
    features = results.features(method)
    if "layout" not in features or not features["layout"].any():
        return _as_bars(bands, figures)
    import nibabel
    from nilearn.plotting import plot_glass_brain

    layout, shape = features["layout"], features["values"].shape[1:]
    every, top = np.zeros((2, *shape), np.float32)
    for row in results.selected(method):
        every.flat[int(row["feature"])] = row["cumulative_weight"]
    for row in (member for own in bands.values() for region in own for member in region["members"]):
        top.flat[int(row["feature"])] = row["cumulative_weight"]

    figure, files = figures.new(1.65 * len(bands) + 0.2), []
    scale = "Cumulative absolute weight", "magma_r", 0, top.max()
    panels = figures.brain_panels(figure, list(map(band_name, bands)), scale)
    for axes, band, whole, best in zip(panels, bands, every, top):
        files.append(f"fig5_biomarkers_{band}.nii.gz")
        image = np.r_[0, whole].astype(np.float32)[layout]
        write_image(
            figures.folder / files[-1], image.ravel("F"), Grid(layout.shape, features["affine"])
        )
        shown = nibabel.Nifti1Image(np.r_[0, best][layout], features["affine"])
        plot_glass_brain(
            shown, axes=axes, figure=figure, display_mode="lyrz", cmap="magma_r", colorbar=False,
            vmin=0, vmax=top.max() or 1, threshold=1e-9, resampling_interpolation="nearest",
        )  # fmt: skip
    caption = (
        f"The features that {results.labels[method]} selected in the regions of Table 3, seen "
        "through the brain from the left, behind, the right and above. Darker is more weight. The "
        "NIfTI maps hold every selected feature."
    )
    return figures.add("fig5_biomarkers", TITLE, caption, figure, files)


def against_scores(results: Results, figures: FigureSet) -> None:
    features = results.features(results.paper.methods[0])
    people = np.flatnonzero(np.isin(features["ids"], list(results.groups)))
    flat = adjusted(results, features["values"][people].reshape(len(people), -1), people)
    values = dict(zip(features["ids"][people], flat))
    patients = [id_ for id_, group in results.groups.items() if group == results.positive]
    known = {
        name: {id_: own[id_] for id_ in patients if own[id_] is not None}
        for name, own in results.settings.scores.items()
    }
    scores = {
        name: own
        for name, own in known.items()
        if len(own) >= FEWEST_SCORES and len(set(own.values())) > 1
    }
    best = {band: regions[0] for band, regions in top_regions(results).items() if regions}
    if not scores or not best:
        return
    columns = min(4, len(best))
    rows = -(-len(best) // columns)
    figure = figures.new(2.1 * rows * len(scores) + 0.2, 1.8 * max(2, columns))
    panels, p_values = [], []
    for order, (name, own) in enumerate(scores.items()):
        for at, (band, row) in enumerate(best.items()):
            x, y = np.array([(values[id_][int(row["feature"])], own[id_]) for id_ in own]).T
            r = np.corrcoef(x, y)[0, 1] if x.std() else 0.0
            axes = figure.add_subplot(rows * len(scores), columns, order * rows * columns + at + 1)
            axes.plot(x, y, "o", color=COLOURS[0], markersize=3, alpha=0.7, markeredgewidth=0)
            ends = np.array([x.min(), x.max()])
            axes.plot(
                ends, y.mean() + r * y.std() * (ends - x.mean()) / (x.std() or 1), color=COLOURS[1]
            )
            axes.set(
                xlabel=f"{band_name(band)} in\n{row['region']}",
                ylabel=name if at % columns == 0 else "",
            )
            axes.locator_params(nbins=4)
            panels.append((axes, r))
            p_values.append(betainc((len(x) - 2) / 2, 0.5, max(0, 1 - r * r)))
    for (axes, r), p in zip(panels, holm(np.array(p_values))):
        axes.set_title(f"r = {r:.2f}, p {'' if p < 0.001 else '= '}{p_text(p)}", size=8)
    skipped = [name for name in known if name not in scores]
    figures.add(
        "fig6_scores",
        "Biomarkers against clinical scores",
        f"The strongest feature of each band's top region, within {results.positive} alone, so "
        "that the group difference cannot make a correlation. Pearson's r; p is Holm-corrected for "
        f"{len(panels)} tests."
        + adjustment_note(results)
        + (f" Too few values to draw: {', '.join(skipped)}." if skipped else ""),
        figure,
    )
