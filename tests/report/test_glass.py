import numpy as np
from matplotlib.figure import Figure

from boldsift.report.glass import glass_brains
from boldsift.signals.atlas import load_atlas
from builders import DATA, ROOT, needs_data


def test_regions_lie_within_the_outline_and_on_their_own_side():
    atlas, axes = load_atlas("aal116"), Figure().subplots()
    centres = atlas.centres(list(atlas.names))
    left, back, right, top = views = glass_brains(axes, "lyrz")
    for view, lines in zip(views, axes.collections):
        outline = np.concatenate([path.vertices for path in lines.get_paths()])
        points = view.project(centres)
        margins = np.r_[points.min(0) - outline.min(0), outline.max(0) - points.max(0)]
        assert np.all((margins > 0) & (margins < 30))  # mm

    pair = atlas.centres(["Frontal_Mid_L", "Occipital_Mid_R"])
    assert (left.shows(pair).tolist(), right.shows(pair).tolist()) == ([True, False], [False, True])
    for view, is_frontal_on_the_left in ((left, True), (back, True), (right, False), (top, True)):
        frontal, occipital = view.project(pair)[:, 0]
        assert (frontal < occipital) == is_frontal_on_the_left


@needs_data
def test_the_examples_names_for_abides_regions_lie_where_aals_do():
    files = {"image": DATA / "atlases/ho_mask_pad.nii.gz"}
    atlas = load_atlas(files | {"labels": ROOT / "examples/abide_harvard_oxford.tsv"})
    aal = load_atlas("aal116")
    assert not any(name.isdigit() for name in atlas.names)
    shared = sorted(set(atlas.names) & set(aal.names))
    assert len(shared) == 40
    assert np.linalg.norm(atlas.centres(shared) - aal.centres(shared), axis=1).max() < 25
