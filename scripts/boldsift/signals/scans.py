"""One subject's scans, from the files to BIDS-style derivatives."""

from pathlib import Path

import numpy as np

from boldsift.arrays import Array
from boldsift.errors import StudyError, about
from boldsift.signals.atlas import Atlas, load_atlas, template
from boldsift.signals.confounds import Confounds
from boldsift.signals.denoise import MIN_VOLUMES, high_frequency_share
from boldsift.signals.extract import Extraction, extract
from boldsift.signals.images import Scan, read_volume, write_image
from boldsift.signals.runs import Run, export_series, new_runs
from boldsift.storage import Record, write_json

MIN_REGION_COVERAGE = 0.5
# An ellipsoid, in mm, that holds the brain of every MNI152 variant with room to spare.
MNI_BRAIN_CENTRE = np.array([0, -20, 8])
MNI_BRAIN_RADII = np.array([82, 102, 90])
MIN_SHARE_IN_MNI_BRAIN = 0.95


def _brain_mask(scan: Scan, path: Path | None) -> tuple[Array, str]:
    """The given mask, or the template's brain; and any sign that the scan is not in MNI space."""
    axes = np.abs(scan.grid.affine[:3, :3]) / scan.grid.voxel_sizes
    problem = "its axes are oblique" if axes.max(0).min() < 0.9999 else ""
    if problem and not path:
        return np.ones(scan.grid.size, bool), problem
    mask = (read_volume(path) if path else template("t1")).on(scan.grid) > 0
    if not mask.any():
        raise StudyError(f"the mask {path or 'of the MNI brain'} holds no voxel of {scan.path}.")
    offsets = (scan.grid.positions(np.flatnonzero(mask)) - MNI_BRAIN_CENTRE) / MNI_BRAIN_RADII
    if (inside := np.mean((offsets**2).sum(1) <= 1)) < MIN_SHARE_IN_MNI_BRAIN:
        problem = f"{1 - inside:.0%} of its mask lies outside the MNI brain"
    return mask, problem


def _export_maps(run: Run, scan: Scan, result: Extraction, cohort: Path, settings: Record) -> None:
    sidecar = {
        "Sources": list(run.checksums),
        "Simulated": settings["simulated"],
        "RepetitionTime": run.tr,
        "DroppedVolumes": scan.length - run.quality["volumes"],
        "Regressors": ["linear trend", *settings["confounds"]],
        "SmoothingFWHM": settings["smooth_fwhm"],
    }
    if run.regions:
        export_series(run, cohort, sidecar | {"Atlas": settings["atlas"]})
    maps: dict[str, tuple[Array, Record]] = {
        "desc-brain_mask": (np.ones(len(result.voxels), np.uint8), {"Type": "Brain"}),
        "stat-mean_boldmap": (result.mean.astype(np.float32), {}),
    }
    for band, values in zip(settings["bands"], result.falff):
        extra = {"Band": [band["low"], band["high"]], "Ceiling": settings["ceiling"]}
        maps[f"stat-falff_desc-{band['name']}_boldmap"] = values, extra
    for name, (values, extra) in maps.items():
        flat = np.zeros(scan.grid.size, values.dtype)
        flat[result.voxels] = values
        write_image(cohort / f"{run.stem}_{name}.nii.gz", flat, scan.grid, mni=not run.not_mni)
        write_json(cohort / f"{run.stem}_{name}.json", sidecar | extra)


def _process(
    run: Run, files: dict[str, Path], atlas: Atlas, cohort: Path, settings: Record
) -> None:
    scan = Scan(files["data"])
    dropped, regressors = settings["drop_volumes"], None
    if "confounds" in files and scan.length >= MIN_VOLUMES:
        confounds = Confounds.read(str(files["confounds"]), scan.length)
        dropped = max(dropped, confounds.unsteady_volumes())
    run.quality["volumes"] = max(0, scan.length - dropped)
    if run.quality["volumes"] < MIN_VOLUMES:
        return
    if "confounds" in files:
        regressors = confounds.columns(settings["confounds"])
        run.quality |= confounds.motion(dropped)

    bands = [(band["low"], band["high"]) for band in settings["bands"]]
    mask, run.not_mni = _brain_mask(scan, files.get("mask"))
    result = extract(
        scan, mask, atlas, run.tr, bands, settings["ceiling"], regressors, dropped,
        settings["smooth_fwhm"],
    )  # fmt: skip
    if not len(result.voxels):
        raise StudyError(f"{scan.path} has no signal in its mask. Replace it, or use exclude.ids.")
    run.fingerprint, run.quality["tsnr"] = result.fingerprint, float(np.median(result.tsnr))
    if not run.not_mni:
        run.regions = atlas.names
        run.series = np.where(result.coverage >= MIN_REGION_COVERAGE, result.series, np.nan)
        run.quality["coverage"] = float(result.coverage.mean())
        run.quality["high_frequency_share"] = high_frequency_share(result.series, run.tr)
    _export_maps(run, scan, result, cohort, settings)


def extract_subject(settings: Record, folder: Path) -> list[Run]:
    (person,) = settings["people"]
    cohort = folder.parent
    root = cohort / "simulated" if settings["simulated"] else Path()
    folder.mkdir(parents=True, exist_ok=True)
    atlas = load_atlas(settings["atlas"])
    runs = new_runs(person, root)
    with about(f"subject {person['id']}"):
        for run, planned in zip(runs, person["runs"]):
            files = {role: root / path for role, path in planned["files"].items()}
            _process(run, files, atlas, cohort, settings)
    return runs
