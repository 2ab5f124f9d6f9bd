import numpy as np

from boldsift.settings.simulation import SimulatedSubject
from boldsift.signals.atlas import load_atlas
from boldsift.signals.denoise import detrend
from boldsift.signals.falff import Falff
from boldsift.signals.simulate import BANDS, PLANTED_BANDS, chance_of, simulate_activity


def planted_falff(strength):
    """(bands, planted regions), from the same random draws at any strength."""
    subject, atlas = SimulatedSubject("a", 0, strength, 2, 8, 180, {}), load_atlas("aal116")
    activity = simulate_activity(subject, chance_of(subject))
    regions = atlas.regions_at(activity.grid.positions(activity.voxels))
    maps = Falff(170, 2, list(BANDS.values()), 0.25)(detrend(activity.changes[10:]))
    return np.transpose(
        [maps[:, regions == atlas.find(planted["region"])].mean(1) for planted in PLANTED_BANDS]
    )


def test_a_band_changes_far_more_in_its_own_region_than_in_another_bands():
    changes = np.abs(np.log(planted_falff(1) / planted_falff(0)))
    side_effects = changes - np.diag(np.diag(changes))
    assert (np.diag(changes) > 2.5 * side_effects.max(1)).all()
