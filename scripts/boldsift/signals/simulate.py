"""A simulated subject's brain activity, and its fMRIPrep output. No real data goes into it."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from boldsift.arrays import Array
from boldsift.formats.images import Grid, mni_grid, write_image
from boldsift.settings.simulation import SimulatedSubject
from boldsift.signals.atlas import Atlas, load_atlas, template
from boldsift.signals.confounds import HEAD_RADIUS, MOTION
from boldsift.signals.smoothing import smoother
from boldsift.storage import Record, write_json, write_tsv

BANDS = {
    "slow5": (0.01, 0.027),
    "slow4": (0.027, 0.073),
    "slow3": (0.073, 0.198),
    "slow2": (0.198, 0.25),
}
# At full effect, a region's amplitude in a band is multiplied by exp(change).
# fALFF is a share, so the region's other bands move the other way, and the further the wider the
# band. The wide bands therefore lose their amplitude to `drift`, the frequencies below all bands.
PLANTED_BANDS: list[Record] = [
    {"region": "Precuneus_L", "band": "slow5", "change": 0.5},
    {"region": "Occipital_Mid_L", "band": "slow4", "change": -0.4, "drift": 0.5},
    {"region": "Temporal_Mid_L", "band": "slow3", "change": -0.35, "drift": 0.75},
    {"region": "Postcentral_R", "band": "slow2", "change": 0.45},
]
# The two regions share a signal whose share of their variance moves by about `change`.
PLANTED_EDGES: list[Record] = [
    {"regions": [first, second], "change": change}
    for first, second, change in [
        ("Cuneus_L", "Frontal_Med_Orb_R", 0.55),
        ("Paracentral_Lobule_L", "Calcarine_R", 0.55),
        ("Temporal_Inf_R", "Frontal_Mid_L", 0.55),
        ("Fusiform_L", "Frontal_Sup_Medial_R", 0.55),
        ("Caudate_R", "Precentral_L", 0.55),
        ("Thalamus_L", "Postcentral_L", 0.55),
        ("Hippocampus_L", "Angular_R", -0.55),
        ("Insula_R", "Parietal_Sup_L", -0.55),
        ("Putamen_L", "Supp_Motor_Area_R", -0.55),
    ]
]
# Regions whose names start alike fluctuate together, as in resting-state networks.
NETWORKS = [
    ("Calcarine", "Cuneus", "Lingual", "Occipital", "Fusiform"),
    (
        "Precentral",
        "Postcentral",
        "Supp_Motor",
        "Paracentral",
        "Rolandic",
        "Heschl",
        "Temporal_Sup",
    ),
    ("Frontal_Sup_Medial", "Frontal_Med", "Cingulum_Post", "Precuneus", "Angular", "Temporal_Mid"),
    ("Frontal_Mid", "Frontal_Inf", "Frontal_Sup", "Parietal", "Temporal_Inf"),
    ("Insula", "Cingulum_Ant", "Cingulum_Mid", "SupraMarginal"),
    ("Hippocampus", "ParaHippocampal", "Amygdala", "Temporal_Pole", "Olfactory", "Rectus"),
    ("Caudate", "Putamen", "Pallidum", "Thalamus"),
    ("Cerebelum", "Vermis"),
]
# How much these networks' regions follow their common signal is multiplied by exp(change).
PLANTED_NETWORKS: list[Record] = [
    {"regions": NETWORKS[0], "change": -0.6},
    {"regions": NETWORKS[1], "change": -0.7},
    {"regions": NETWORKS[6], "change": -0.6},
]
PLANTED = {"bands": PLANTED_BANDS, "edges": PLANTED_EDGES, "networks": PLANTED_NETWORKS}
# Each site after the first weakens one network, whatever the group.
SITE_NETWORKS, SITE_CHANGE = NETWORKS[2:6], -1.0
NOISE_FWHM = 7  # mm
UNSTEADY_VOLUMES = 3


def _filter(gain: Array, length: int) -> Array:
    """The matrix that multiplies each frequency of a series by its gain."""
    return np.fft.irfft(np.fft.rfft(np.eye(length)) * gain, length).astype(np.float32)


def _colouring(length: int, tr: float, floor: float) -> Array:
    """Turns white noise into unit-variance noise whose power falls with frequency, to a floor."""
    gain = np.sqrt(1 / (1 + (np.fft.rfftfreq(length, tr) / 0.035) ** 2) + floor)
    return _filter(gain / np.sqrt(np.mean(gain**2)), length)


def _region_signals(
    rng: np.random.Generator, atlas: Atlas, length: int, strength: float, site: int
) -> Array:
    """(time, regions), white in time and correlated between regions."""
    signals = 0.6 * rng.standard_normal((length, len(atlas.names)))
    twins = [name.removesuffix("_L").removesuffix("_R") for name in atlas.names]
    networks = [next(n for n in NETWORKS if name.startswith(n)) for name in atlas.names]
    changes: dict[object, float] = {
        own["regions"]: own["change"] * strength for own in PLANTED_NETWORKS
    }
    if site:
        changes[SITE_NETWORKS[site % len(SITE_NETWORKS)]] = SITE_CHANGE
    for memberships, weight in ((twins, 0.45), (networks, 0.65)):
        for shared in dict.fromkeys(memberships):
            members = np.array([membership == shared for membership in memberships])
            loadings = weight * rng.lognormal(changes.get(shared, 0), 0.2, members.sum())
            signals[:, members] += np.outer(rng.standard_normal(length), loadings)
    signals /= signals.std(0)  # so that connectivity does not show in fALFF
    for edge in PLANTED_EDGES:
        level = strength if edge["change"] > 0 else 1 - strength
        share = np.clip(0.1 + abs(edge["change"]) * level, 0, 0.9)
        pair = [atlas.names.index(name) for name in edge["regions"]]
        common = rng.standard_normal((length, 1))
        signals[:, pair] = np.sqrt(1 - share) * signals[:, pair] + np.sqrt(share) * common
    return signals


def _head_motion(rng: np.random.Generator, length: int) -> Array:
    """A random walk with jolts; about one person in twenty shifts by several millimetres."""
    steps = rng.standard_normal((length, 6)) * rng.lognormal(np.log(0.018), 0.35)
    steps[rng.random(length) < 0.02] *= 6
    if rng.random() < 0.05:
        steps[rng.integers(length // 3, length), rng.integers(3)] += 4
    return np.cumsum(steps, axis=0) / np.repeat([1, 2 * HEAD_RADIUS], 3)


def _write_confounds(path: Path, motion: Array, tissues: dict[str, Array]) -> None:
    steps = np.abs(np.diff(motion, axis=0, prepend=np.nan)) @ np.repeat([1, HEAD_RADIUS], 3)
    columns = tissues | {"framewise_displacement": steps}
    for volume in range(UNSTEADY_VOLUMES):
        columns[f"non_steady_state_outlier{volume:02d}"] = 1 * (np.arange(len(motion)) == volume)
    columns |= dict(zip(MOTION, motion.T))
    write_tsv(path, (dict(zip(columns, row)) for row in zip(*columns.values())))


@dataclass(frozen=True)
class Activity:
    """What goes on in a subject's brain, in MNI space."""

    grid: Grid
    voxels: Array
    changes: Array  # (volumes, voxels), in percent of the baseline
    motion: Array  # (volumes, 6): millimetres, and then radians
    anatomy: Array  # the template at those voxels, from 0 to 1
    tissues: dict[str, Array]  # masks of those voxels, by their confounds' names


def chance_of(settings: SimulatedSubject) -> np.random.Generator:
    return np.random.default_rng([settings.seed, zlib.crc32(settings.id.encode())])


def simulate_activity(settings: SimulatedSubject, rng: np.random.Generator) -> Activity:
    length, tr, strength = settings.volumes, settings.tr, settings.strength
    grid, atlas = mni_grid(settings.voxel_size), load_atlas("aal116")
    anatomy, everywhere = template("t1").on(grid) / 255, atlas.regions_at(grid.positions())
    voxels = np.flatnonzero((anatomy > 0) | (everywhere >= 0))
    regions, anatomy = everywhere[voxels], anatomy[voxels]
    white = (regions < 0) & (anatomy > 0.75)
    fluid = (regions < 0) & (anatomy < 0.5)

    # Fluctuations, in percent of the baseline.
    smooth = smoother(grid, NOISE_FWHM)
    noise = np.array(
        [smooth(rng.standard_normal(grid.size, np.float32))[voxels] for _ in range(length)]
    )
    values = _colouring(length, tr, 0.2) @ (noise * (0.7 / noise.std()))
    neural = _colouring(length, tr, 0.04) @ _region_signals(
        rng, atlas, length, strength, settings.site
    )
    hz = np.fft.rfftfreq(length, tr)
    below_bands = (hz > 0) & (hz < BANDS["slow5"][0])
    for place, name in enumerate(atlas.names):
        changes = dict(zip(BANDS, rng.normal(0, 0.08, len(BANDS))))
        gain = np.ones(len(hz))
        for planted in PLANTED_BANDS:
            if planted["region"] == name:
                changes[planted["band"]] += planted["change"] * strength
                gain[below_bands] = np.exp(planted.get("drift", 0) * strength)
        for band, (low, high) in BANDS.items():
            gain[(hz >= low) & (hz <= high)] = np.exp(changes[band])
        inside = np.flatnonzero(regions == place)
        values[:, inside] = _filter(gain, length) @ (values[:, inside] + 0.5 * neural[:, [place]])

    motion = _head_motion(rng, length)
    physiology = _colouring(length, tr, 0.1) @ rng.standard_normal((length, 2))
    drift = np.linspace(-1, 1, length)
    settling = 8 * np.exp(-np.arange(length) / 0.7)
    sources = np.column_stack(
        [physiology, drift, settling, motion * np.repeat([1, HEAD_RADIUS], 3)]
    )
    patterns = [
        0.2 + 0.6 * white,
        0.15 + 1.2 * fluid,
        rng.normal(0.5, 0.3, len(voxels)),
        1 + 0 * anatomy,
    ]
    for _ in MOTION:
        pattern = smooth(rng.standard_normal(grid.size, np.float32))[voxels]
        patterns.append(pattern / pattern.std())
    values += sources.astype(np.float32) @ np.array(patterns, np.float32)
    values += 0.3 * rng.standard_normal(values.shape, np.float32)
    tissues = {"global_signal": np.ones_like(white), "csf": fluid, "white_matter": white}
    return Activity(grid, voxels, values, motion, anatomy, tissues)


def simulate_subject(settings: SimulatedSubject, folder: Path) -> None:
    rng = chance_of(settings)
    activity = simulate_activity(settings, rng)
    grid, voxels, length, tr = activity.grid, activity.voxels, settings.volumes, settings.tr
    baseline = (1400 - 600 * np.maximum(activity.anatomy, 0.3)) * rng.uniform(0.8, 1.2)
    values = (1 + activity.changes / 100) * baseline.astype(np.float32)

    paths = {role: folder / path for role, path in settings.files.items()}
    paths["data"].parent.mkdir(parents=True, exist_ok=True)
    scan, mask = np.zeros((length, grid.size), np.int16), np.zeros(grid.size, np.uint8)
    scan[:, voxels], mask[voxels] = np.rint(values), 1
    write_image(paths["data"], scan, grid, tr)
    write_image(paths["mask"], mask, grid)
    sidecar = {"RepetitionTime": tr, "TaskName": "rest", "Simulated": True}
    write_json(paths["data"].with_suffix("").with_suffix(".json"), sidecar)
    means = {name: values[:, where].mean(1, float) for name, where in activity.tissues.items()}
    _write_confounds(paths["confounds"], activity.motion, means)
