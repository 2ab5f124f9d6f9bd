"""Registration and its score, on simulated heads whose truth is known and on real scans."""

import nibabel
import numpy as np
import pytest

from boldsift.formats.images import Grid, Volume, mni_grid, read_volume
from boldsift.preprocess.affine import about_centre, rotation
from boldsift.preprocess.registration import anatomy_to_scan, register_anatomy, template_to_scan
from boldsift.preprocess.sampling import depth_inside, linear, moved
from boldsift.preprocess.simulate import Head, scan_anatomy
from boldsift.preprocess.templates import appearance, tissue
from boldsift.signals.alignment import ALIGNED, alignment_score
from boldsift.signals.smoothing import smoother
from builders import DATA, needs_data

GRID = mni_grid(3)
POINTS = GRID.positions()
IN_BRAIN = linear(tissue("brain"), POINTS) > 0.5
BRAIN = POINTS[IN_BRAIN]


def distance(first, second):
    return np.linalg.norm(first - second, axis=1).mean()


def score(image, transform):
    mask = IN_BRAIN & (depth_inside(image.grid, POINTS, transform) > 0)
    return alignment_score(linear(image, POINTS, transform), mask, GRID)


def displaced(image, transform):
    return Volume(image.values, Grid(image.grid.shape, transform @ image.grid.affine))


def test_a_known_warp_is_recovered_whatever_the_headers_say(tmp_path):
    rng = np.random.default_rng(3)
    head = Head.random(rng)
    scan_anatomy(head, tmp_path / "t1w.nii.gz", rng)
    anatomy, grid = register_anatomy(read_volume(tmp_path / "t1w.nii.gz")), head.grid(3.3)
    bold = Volume(head.picture("bold", grid.positions(), 3).reshape(grid.shape, order="F"), grid)
    elsewhere = about_centre(rotation([0.4, 0, 0.3]), np.zeros(3), 50)
    bold, back = displaced(bold, elsewhere), np.linalg.inv(elsewhere)

    direct = template_to_scan(bold, "bold")
    through = moved(anatomy_to_scan(anatomy, bold, direct), anatomy.warp(BRAIN))
    assert distance(head.to_template(moved(back, through)), BRAIN) < 1
    assert 1 < distance(head.to_template(moved(back @ direct, BRAIN)), BRAIN) < 3
    assert anatomy.warp.least_expansion > 0.2


@needs_data
@pytest.mark.parametrize("name", ["b12", "b17", "cor", "ge", "rtcloud", "xa30"])
def test_real_scans_are_aligned_also_when_turned_and_moved(name):
    scan = nibabel.load(DATA / f"raw/short/sub-{name}/func/sub-{name}_task-x_bold.nii.gz")
    image = Volume(scan.get_fdata().mean(3), Grid(scan.shape[:3], scan.affine))
    found, rng = template_to_scan(image, "bold"), np.random.default_rng(list(name.encode()))
    assert score(image, found) > 1.4 * ALIGNED
    assert score(image, found @ about_centre(np.eye(3), np.zeros(3), 9)) < ALIGNED
    upside_down = Volume(image.values[:, :, ::-1], image.grid)
    assert score(upside_down, template_to_scan(upside_down, "bold")) < ALIGNED
    for axis in np.diag(rng.choice([-1, 1], 3)):
        shift = 60 * rotation(rng.normal(size=3))[0]
        change = about_centre(rotation(np.radians(30) * axis), np.zeros(3), shift)
        again = template_to_scan(displaced(image, change), "bold")
        assert distance(moved(again, BRAIN), moved(change @ found, BRAIN)) < 1


@pytest.mark.parametrize("radii", [[65, 85, 55], [80, 80, 80], None], ids=str)
def test_a_phantom_and_noise_score_nothing(radii):
    grid, rng = mni_grid(3.5), np.random.default_rng(0)
    inside = np.linalg.norm(grid.positions() / radii, axis=1) < 1 if radii else 0.2
    shading = 1000 + 3 * grid.positions()[:, 1]
    values = np.abs(shading * inside + rng.normal(0, 30, grid.size)).reshape(grid.shape, order="F")
    image = Volume(values, grid)
    assert abs(score(image, template_to_scan(image, "bold"))) < ALIGNED / 2


def test_a_small_part_of_the_brain_does_not_pass_by_chance():
    rng, corner = np.random.default_rng(0), np.linalg.norm(POINTS - [25, 20, 20], axis=1) < 32
    images = (np.exp(3 * smoother(GRID, 12)(rng.normal(size=GRID.size))) for _ in range(30))
    assert 0 < max(alignment_score(image, corner, GRID) for image in images) < ALIGNED


def test_the_score_needs_a_mean_image():
    mean, noise = (
        linear(appearance("bold"), POINTS),
        np.random.default_rng(0).normal(size=GRID.size),
    )
    assert alignment_score(mean, IN_BRAIN, GRID) > 0.6
    assert alignment_score(1e-6 * noise, IN_BRAIN, GRID) is None
    assert alignment_score(100 + 1e-3 * noise, IN_BRAIN, GRID) is None
    assert alignment_score(mean, IN_BRAIN & (POINTS[:, 2] > 65), GRID) == 0
