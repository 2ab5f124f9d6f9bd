import nibabel
import numpy as np
import pytest

from boldsift.errors import StudyError
from boldsift.formats import named_atlases
from boldsift.formats.images import mni_grid
from boldsift.formats.labels import read_labels
from boldsift.signals.atlas import load_atlas
from builders import DATA, needs_data

NAMES = {1: "Left Gyrus, front part", 2: "Heschl's Gyrus (H1)", 7: "Area 4", 9: "Pole"}
PLAIN = {1: "7Networks_LH_Vis_1", 2: "Left-Putamen", 7: "ctx-lh-insula", 9: "V1"}
NUMBERED = {1: "V1", 2: "44", 7: "3b", 9: "4 anterior"}


def lines(form, names, top="", end=""):
    rows = (form.format(n=label, before=label - 1, name=name) for label, name in names.items())
    return top + "\n".join(rows) + "\n" + end


def fsl_xml(names, kind="Probabilistic"):
    top = (
        f'<?xml version="1.0" encoding="ISO-8859-1"?>\n<atlas><header><type>{kind}</type></header>'
    )
    index = "{before}" if kind == "Probabilistic" else "{n}"
    return lines(
        f'<label index="{index}" x="4">{{name}}</label>', names, top + "<data>", "</data></atlas>"
    )


TABLES = {
    "freesurfer": lambda x: lines("{n}  {name}   12 0 255 0", x, "#No. Label Name: R G B A\n\n"),
    "schaefer": lambda x: lines("{n}\t{name}\t120\t18\t131\t0", x),
    "fsleyes": lambda x: lines("{n} 0.5 0.25 0.{n} {name}", x),
    "fsl": fsl_xml,
    "fsl labels": lambda x: fsl_xml(x, "Label"),
    "spm": lambda x: lines(
        "<label><index>{n}</index><name>{name}</name></label>", x, "<a>", "</a>"
    ),
    "workbench": lambda x: lines("{name}\n{n} 10 20 30 255", x),
    "itk-snap": lambda x: lines('  {n}  255  0  0   1  1  1   "{name}"', x, "# ITK-SnAP\n"),
    "mricron": lambda x: lines("{n} {name} 200{n}", x).replace("\n", "\r\n"),
    "bids": lambda x: lines("{n}\t{name}\t#ff00aa", x, "index\tname\tcolor\n"),
    "bids reordered": lambda x: lines("A{n}\t{name}\t{n}", x, "abbreviation\tname\tindex\n"),
    "xcp-d": lambda x: lines("{n}\t{name}\tn/a", x, "index\tlabel\tnetwork_label\n"),
    "pandas": lambda x: lines('{before},{n}.0,"{name}"', x, ",label,name\n"),
    "name first": lambda x: lines('"{name}";{n}', x),
    "name first, spaces": lambda x: lines("{name} {n}", x),
    "other titles": lambda x: lines('{n},"{name}"', x, "My atlas\nNummer,Gebiet\n"),
    "spaces": lambda x: lines("{n} {name}", x, "index name\n"),
}


@pytest.mark.parametrize("names", [NAMES, PLAIN, NUMBERED])
@pytest.mark.parametrize("form", TABLES)
def test_every_label_table_gives_back_the_names(tmp_path, form, names):
    (tmp_path / "labels").write_text(TABLES[form](names))
    assert {label: x.name for label, x in read_labels(tmp_path / "labels").items()} == names


def test_a_name_that_comes_first_may_be_a_number(tmp_path):
    (tmp_path / "labels").write_text("Pole,1\nInsula,2\nCuneus,3\n44,4,x\n")
    assert read_labels(tmp_path / "labels")[4].name == "44"


def test_a_table_of_colours_alone_is_not_taken_for_workbenchs(tmp_path):
    (tmp_path / "labels").write_text(lines("{n} 0.5 0.25 0.1 {n}", PLAIN))
    with pytest.raises(StudyError, match="names no region"):
        read_labels(tmp_path / "labels")


def slabs(path, labels=(1, 2, 7, 9), shift=(0, 0, 0), scale=1.0):
    grid = mni_grid(6)
    places = (grid.positions() - [0, -18, 8] - shift) / (scale * np.array([70, 88, 72]))
    slab = np.digitize(places[:, 1], np.linspace(-1, 1, len(labels) + 1)[1:-1])
    values = np.where((places**2).sum(1) <= 1, np.take(labels, slab), 0).astype(np.int16)
    path.parent.mkdir(parents=True, exist_ok=True)
    nibabel.save(nibabel.Nifti1Image(values.reshape(grid.shape, order="F"), grid.affine), path)
    return {"image": str(path)}


@pytest.mark.parametrize(
    ("name", "shape", "message"),
    [
        ("a.nii", {"shift": (0, 40, 30)}, "outside the MNI brain"),
        ("a.nii", {"scale": 0.75}, "infant"),
        ("tpl-MNIPediatricAsym_dseg.nii", {}, "tpl-MNIPediatricAsym"),
        ("a_space-MNIInfant_dseg.nii", {}, "space-MNIInfant"),
    ],
)
def test_an_atlas_in_another_space_is_refused(tmp_path, name, shape, message):
    with pytest.raises(StudyError, match=message):
        load_atlas(slabs(tmp_path / name, **shape))


def test_an_atlas_of_deep_nuclei_is_no_infants(tmp_path):
    assert load_atlas(slabs(tmp_path / "a.nii", scale=0.5)).labels == [1, 2, 7, 9]


def test_a_table_that_counts_from_0_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text(lines("{before} {name}", PLAIN))
    with pytest.raises(StudyError, match="counts from 0"):
        load_atlas(slabs(tmp_path / "a.nii") | {"labels": str(tmp_path / "a.txt")})


def test_networks_come_from_the_table_the_names_or_the_lobes(tmp_path):
    rows = "1\t7Networks_LH_Vis_1\t\n2\tA\tDefault\n7\tB\tn/a\n9\tRH_Cont_PFCl_2\t\n"
    (tmp_path / "a.tsv").write_text("index\tname\tnetwork\n" + rows)
    atlas = load_atlas(slabs(tmp_path / "a.nii") | {"labels": str(tmp_path / "a.tsv")})
    assert atlas.networks == ["Vis", "Default", "", "Cont"]
    aal = load_atlas("aal116")
    lobes = dict(zip(aal.names, aal.networks))
    assert [lobes[name] for name in ("Cuneus_L", "Heschl_R", "Thalamus_L", "Vermis_3")] == [
        *("Occipital", "Temporal", "Subcortical", "Cerebellum")
    ]


def test_named_atlases_are_read_from_where_nilearn_keeps_them(tmp_path, monkeypatch):
    """The files are put in nilearn's cache, whose fetchers must then find these very ones."""
    from nilearn import datasets

    def no_network(*_, **__):
        raise AssertionError("nilearn did not find the cached file")

    monkeypatch.setenv("NILEARN_DATA", str(tmp_path))
    monkeypatch.setattr("requests.Session.send", no_network)
    (schaefer,) = named_atlases.files_of("schaefer100-17")
    slabs(schaefer.image)
    schaefer.labels.write_text(TABLES["schaefer"](PLAIN))
    assert datasets.fetch_atlas_schaefer_2018(100, 17, 2, tmp_path).maps == str(schaefer.image)
    assert load_atlas("schaefer100-17").names == list(PLAIN.values())

    cortex, deep = named_atlases.files_of("harvard-oxford")
    slabs(cortex.image, (1, 2))
    slabs(deep.image, (1, 2), scale=0.4)
    cortex.labels.write_text(fsl_xml({1: "Left Pole", 2: "Right Pole"}))
    deep.labels.write_text(fsl_xml({1: "Left Cerebral White Matter", 2: "Left Thalamus"}))
    for part, files in zip(named_atlases.HARVARD_OXFORD, (cortex, deep)):
        theirs = datasets.fetch_atlas_harvard_oxford(f"{part}-maxprob-thr25-2mm", tmp_path)
        assert theirs.filename == str(files.image)
    atlas = load_atlas("harvard-oxford")
    assert atlas.names == ["Left Pole", "Right Pole", "Left Thalamus"]
    assert atlas.regions_at(np.array([[0, -30, 8], [0, 0, 8], [0, 50, 8]])).tolist() == [0, 2, 1]


@needs_data
def test_real_atlases_load():
    stem = DATA / "atlases/atlas-Schaefer2018Combined_dseg"
    schaefer = load_atlas({"image": f"{stem}.nii.gz", "labels": f"{stem}.tsv"})
    assert schaefer.networks[0] == "VisCent"
    assert all(schaefer.networks[:400])
    assert not any(schaefer.networks[400:])
    aal = {"image": DATA / "atlases/AAL_61x73x61_YCG.nii", "labels": DATA / "atlases/aal.nii.txt"}
    assert load_atlas(aal).names == load_atlas("aal116").names
    assert len(load_atlas({"image": DATA / "atlases/ho_mask_pad.nii.gz"}).labels) == 111
