"""How the scans were acquired and prepared, and what was measured in them."""

from pathlib import Path

import numpy as np
import pandas as pd

from boldsift.report.results import Results, read_table
from boldsift.report.words import band_name, counted, joined
from boldsift.settings.reporting import CohortFacts
from boldsift.signals.auto_views import FILTERED_FASTEST, SLOWEST

ATLASES = {
    "aal116": "the AAL atlas (Tzourio-Mazoyer et al. 2002)",
    "harvard-oxford": "the Harvard-Oxford atlas (Desikan et al. 2006)",
}
SCHAEFER = "the Schaefer atlas (Schaefer et al. 2018)"
REGRESSORS = {
    "motion": "six motion parameters",
    "white_matter": "the white matter's signal",
    "csf": "the cerebrospinal fluid's signal",
    "global_signal": "the global signal",
} | {
    name: f"the confounds of nilearn's '{name}' strategy"
    for name in ("simple", "scrubbing", "compcor")
}
AUTO_VIEWS = {
    "pearson": "the Pearson correlations",
    "logarithm": "their shrunk matrix logarithm",
    "wide": "that logarithm over a wider band of frequencies",
}
VIEW_WORDS = AUTO_VIEWS | {"falff": "fALFF", "tables": "the tables' measures"}
UNFILTERED = {"falff", "maps", "tables", "covariates"}  # the kinds of features without a band-pass


def _span(values: pd.Series) -> str:
    low, high = f"{values.min():.4g}", f"{values.max():.4g}"
    return low if low == high else f"{low} to {high}"


def _acquisition(people: pd.DataFrame) -> str:
    if "tr" not in people or people.tr.isna().all():
        return ""
    runs = f"{_span(people.runs)} {'runs' if people.runs.max() > 1 else 'run'}"
    return (
        f"Each person gave {runs} of fMRI at a repetition time of {_span(people.tr)} s, of which "
        f"{_span(people.volumes)} volumes were analysed."
    )


def _share(people: pd.DataFrame, step: str) -> tuple[int, str]:
    """How many it holds for, and words for that unless it is everyone."""
    count = people[step].sum() if step in people else 0
    return count, "" if count == len(people) else f" for {count:.0f} of {len(people)} people"


def _preprocessing(people: pd.DataFrame, voxel_size: float) -> list[str]:
    timed, some_timed = _share(people, "slice_timing")
    through, some_through = _share(people, "through_t1w")
    direct = "by an affine fit of the functional reference image"
    route = direct
    if through:
        route = f"through the T1-weighted image (rigid, then affine and nonlinear){some_through}"
        route += f", and otherwise {direct}" if some_through else ""
    return [
        f"Slice timing was corrected by windowed sinc interpolation{some_timed}."
        if timed
        else "Slice timing was not corrected.",
        "Volumes were rigidly realigned, registered to the ICBM 2009a symmetric template (Fonov "
        f"et al. 2011) {route}, and resampled to {voxel_size:g} mm in one cubic B-spline "
        "interpolation. Susceptibility distortion was not corrected.",
    ]


def _origin(cohort: CohortFacts, people: pd.DataFrame) -> list[str]:
    if cohort.preprocessing:
        return _preprocessing(people, cohort.preprocessing.voxel_size)
    if cohort.source == "fmriprep":
        return ["Scans had been preprocessed into MNI space with fMRIPrep (Esteban et al. 2019)."]
    origins = {
        "voxels": "Scans were already in MNI space.",
        "series": "The input was regional time series that had already been denoised.",
        "matrices": "The input was one correlation matrix per person.",
    }
    return [origins.get(cohort.provides, "")]


def _denoising(cohort: CohortFacts) -> list[str]:
    sentences = []
    if cohort.drop_volumes:
        sentences.append(f"Each run lost its first {counted(cohort.drop_volumes, 'volume')}.")
    if cohort.provides == "voxels":
        if cohort.smooth_fwhm:
            sentences.append(f"Volumes were smoothed at {cohort.smooth_fwhm:g} mm FWHM.")
        words = [REGRESSORS.get(name, name) for name in cohort.confounds]
        sentences.append(f"Regression removed {joined(['a linear trend', *words])}.")
    return sentences


def _regions(results: Results, cohort: CohortFacts) -> str:
    table, atlas = read_table(results.cohort.regions), cohort.atlas
    if table.empty:
        return ""
    table = table[table.part.isna()] if "part" in table else table
    regions = counted(table.included.sum(), "region")
    if isinstance(atlas, dict):
        regions += f" of the atlas {Path(atlas['image']).name}"
    elif atlas:
        regions += f" of {ATLASES.get(atlas, SCHAEFER)}"
    sentence = "Time series were averaged over" if cohort.provides == "voxels" else "It covered"
    unusable = (~table.included).sum()
    return f"{sentence} {regions}" + (
        f", leaving out {unusable} that lacked signal." if unusable else "."
    )


def preparation(results: Results, cohort: CohortFacts, people: pd.DataFrame) -> list[str]:
    """`people` are the rows of subjects.tsv that were analysed."""
    sentences = []
    if cohort.provides not in cohort.views:
        sentences = [_acquisition(people), *_origin(cohort, people)]
        sentences += _denoising(cohort) if cohort.provides != "matrices" else []
        sentences.append(_regions(results, cohort))
    if "volumes_cut" in people and people.volumes_cut.any():
        sentences.append(
            "So that scan length could not tell people apart, runs were cut to the number and "
            "length that nine in ten people of their site reached."
        )
    return sentences + [
        f"Measures came from {kind} of {joined(views)}." for kind, views in cohort.views.items()
    ]


def _auto_views(results: Results, method: str, cohort: CohortFacts) -> list[str]:
    """Those that its features hold, which depends on the data."""
    with np.load(results.layout.root / results.settings.features[method]) as file:
        views = [name for name in AUTO_VIEWS if name in file]
        if "values" in file:
            views.append("falff" if views else cohort.provides)
    return views + [kind for kind in results.settings.methods[method].reads if kind != "views"]


def measurements(results: Results, cohort: CohortFacts, bandpass: list[float] | None) -> list[str]:
    methods, sentences = results.settings.methods, []
    blends = {
        name: _auto_views(results, name, cohort)
        for name, method in methods.items()
        if "views" in method.reads
    }
    kinds = {kind for name, method in methods.items() for kind in blends.get(name, method.reads)}
    screened = {kind for method in methods.values() if method.screens for kind in method.reads}
    if "falff" in kinds and cohort.spectrum:
        bands = [
            f"{band_name(b.name)} ({b.low:.3g} to {b.high:.3g} Hz)" for b in cohort.spectrum.bands
        ]
        sentences.append(
            "The fractional amplitude of low-frequency fluctuations (fALFF; Zou et al. 2008) was "
            f"taken in {joined(bands)}, relative to all frequencies up to "
            f"{cohort.spectrum.ceiling:.3g} Hz."
        )
    in_patches = {"maps", "falff"} if cohort.provides == "voxels" else {"maps"}
    if kinds & in_patches:
        screen = ", which t-tests screened in each training set" if screened & in_patches else ""
        sentences.append(f"Voxels were averaged in patches of 3 x 3 x 3{screen}.")
    if screened & {"falff", "maps", "tables"}:
        sentences.append("Before selection, these features were z-scored in each training set.")
    if kinds - UNFILTERED and cohort.provides in ("voxels", "series") and bandpass:
        low, high = bandpass
        sentences.append(f"For connectivity, series were band-passed at {low:g} to {high:g} Hz.")
    for name, views in blends.items():
        words = joined(VIEW_WORDS.get(view, f"the {view}") for view in views)
        sentences.append(f"The views of {results.labels[name]} were {words}.")
        if "wide" in views and cohort.spectrum:
            fastest = cohort.spectrum.ceiling if "falff" in views else FILTERED_FASTEST
            sentences.append(f"The wider band was {SLOWEST:g} to {fastest:.3g} Hz.")
    return sentences
