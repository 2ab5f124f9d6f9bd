"""One array of series, written as each program would write it."""

import h5py
import nibabel
import numpy as np
import pandas as pd
import xlwt
from nibabel import cifti2
from scipy.io import savemat

from boldsift.signals.atlas import AAL_CODES, load_atlas

AAL = load_atlas("aal116")
LABELS = np.arange(1, 117)
SHUFFLED = np.random.default_rng(0).permutation(116)


def named(values, names=AAL.names):
    return pd.DataFrame(values, columns=names)


def roistats(path, values):
    frame = named(values, [f"Mean_{label}  " for label in LABELS])
    frame.insert(0, "Sub-brick", [f"{at}[#{at}]" for at in range(len(values))])
    frame.insert(0, "File", "my scan.nii.gz")
    frame.to_csv(path, sep="\t", index=False)


def roistats_1d(path, values):
    lines = ["#File\tSub-brick", "\t\t#" + "".join(f"\tMean_{label}  " for label in LABELS)]
    for at, row in enumerate(values):
        lines += [f"#scan.nii\t{at}[?]", "\t\t" + "".join(f"\t{value:f}" for value in row)]
    path.write_text("\n".join(lines) + "\n")


def cells(items):
    array = np.empty((1, len(items)), object)
    for at, item in enumerate(items):
        array[0, at] = item
    return array


def conn(path, values, numbers=None):
    """With its tissues, a second set of regions, and its covariates.

    `numbers` count each row within its session; 0 is not of this condition, as the first session
    is by default.
    """
    if numbers is None:
        numbers = np.r_[np.zeros(len(values)), 1 + np.arange(len(values))]
        values = np.vstack([values[::-1], values])
    regions = ["Grey Matter", "CSF", *(f"aal.{name}" for name in AAL.names), "networks.DMN"]
    data = [values[:, :1], values[:, :5], *values.T[:, :, None], values[:, :1]]
    inside = 1.0 * (numbers[:, None] > 0)
    covariates = {
        "realignment": values[:, :6],
        "scrubbing": inside[:, :0],
        "Effect of rest": inside,
    }
    saved = {
        "names": cells([*regions, *covariates]),
        "data": cells([*data, *covariates.values()]),
        "xyz": cells([np.ones(3)] * len(regions) + [np.full(3, np.nan)] * len(covariates)),
        "conditionweights": cells([inside, inside, inside, numbers[:, None], numbers[:, None]]),
    }
    savemat(path, saved)


def matlab_73(path, values):
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("signals", data=values.T).attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def parcels(names):
    voxels = [np.array([[at, 0, 0]]) for at in range(len(names))]
    return cifti2.ParcelsAxis(names, voxels, [{}] * len(names), np.eye(4), (len(names), 1, 1))


def ptseries(path, values):
    axes = cifti2.SeriesAxis(0, 0.8, len(values)), parcels(AAL.names)
    nibabel.save(cifti2.Cifti2Image(values, axes), path)


def dparsf_with_key(path, values):
    savemat(path, {"ROISignals": np.hstack([values[:, :3], values, values[:, :1]])})
    masks = [(label, r"D:\work\Masks\FCROI_1_a.nii") for label in (1, 2, 3)]
    masks += [(label, r"D:\work\Masks\FCROI_2_a.nii") for label in LABELS]
    masks += [("", "Sphere definition (CenterX, CenterY, CenterZ, Radius): 0 0 0 5.")]
    rows = "".join(f"{at}\t{label}\t{mask}\n" for at, (label, mask) in enumerate(masks, 1))
    path.with_name("ROI_OrderKey_a.tsv").write_text("Order\tLabel in Mask\tROI Definition\n" + rows)


def xls(path, rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            sheet.write(down, across, cell)
    book.save(path)


def with_units(path, values):
    header, _, body = named(values).to_csv(index=False).partition("\n")
    path.write_text(f"Region means,,\n\n{header}\n{','.join(['a.u.'] * 116)}\n{body},,\nEnd.\n")


def r_frame(values):
    return pd.DataFrame(values, range(1, len(values) + 1)).rename(columns=lambda at: f"V{at + 1}")


def times(values):
    return np.arange(len(values)) * 0.72


SERIES = {
    "fsl.txt": np.savetxt,
    "dr_stage1_subject00000.txt": lambda p, x: np.savetxt(p, x, "%f", "  ", "  \n"),
    "turned.csv": lambda p, x: np.savetxt(p, x.T, delimiter=", "),
    "trailing.txt": lambda p, x: np.savetxt(p, x, delimiter="\t", newline="\t\r\n"),
    "numpy_header.txt": lambda p, x: np.savetxt(p, x, header=",".join(AAL.names)),
    "labels_first.txt": lambda p, x: np.savetxt(p, np.vstack([LABELS, x])[:, SHUFFLED]),
    "times_first.txt": lambda p, x: np.savetxt(p, np.c_[times(x), x]),
    "afni.netts": lambda p, x: np.savetxt(p, x.T, "%e", "\t"),
    "labelled.netts": lambda p, x: np.savetxt(p, np.c_[LABELS, x.T][SHUFFLED], "%.8g", "\t"),
    "roistats.1D": roistats,
    "roistats_1d.1D": roistats_1d,
    "roistats_quiet.1D": lambda p, x: np.savetxt(p, x, "\t%f" * 116),
    "cpac.1D": lambda p, x: np.savetxt(
        p, x, "%f", ",", header=",".join(f"Mean_{label}" for label in LABELS), comments="#"
    ),
    "abide.1D": lambda p, x: np.savetxt(
        p, x, delimiter="\t", header="\t".join(f"#{code}" for code in AAL_CODES), comments=""
    ),
    "ROI_Subject001_Condition001.mat": conn,
    "dparsf.mat": lambda p, x: savemat(p, {"ROISignals": x, "other": np.eye(3)}),
    "ROISignals_a.mat": dparsf_with_key,
    "ROISignals_b.txt": lambda p, x: np.savetxt(p, np.tile(x, 16)[:, :1833], "%.5f", "\t"),
    "hdf5.mat": matlab_73,
    "array.npy": np.save,
    "a.ptseries.nii": ptseries,
    "sub-1_seg-AAL_stat-mean_timeseries.tsv": lambda p, x: (
        named(x).iloc[:, SHUFFLED].to_csv(p, sep="\t", index=False)
    ),
    "sub-1_feature-a_atlas-aal_timeseries.tsv": lambda p, x: np.savetxt(p, x, "%.10f", "\t"),
    "sub-1_seg-AAL_desc-simple_timeseries.tsv": lambda p, x: pd.DataFrame(x).to_csv(
        p, sep="\t", index=False
    ),
    "pandas.csv": lambda p, x: pd.DataFrame(x).to_csv(p),
    "pandas_turned.csv": lambda p, x: pd.DataFrame(x.T).to_csv(p),
    "pandas_twice.csv": lambda p, x: named(x).reset_index(names="Unnamed: 0").to_csv(p),
    "codes.csv": lambda p, x: named(x, AAL_CODES).to_csv(p, index=False),
    "floats.csv": lambda p, x: named(x, LABELS * 1.0).iloc[:, SHUFFLED].to_csv(p),
    "seconds.csv": lambda p, x: named(x).assign(seconds=times(x)).to_csv(p, index=False),
    "named_rows.csv": lambda p, x: named(x).T.iloc[SHUFFLED].to_csv(p),
    "named_rows_alone.tsv": lambda p, x: named(x).T[::-1].to_csv(p, sep="\t", header=False),
    "numbered_rows.csv": lambda p, x: named(x).T[::-1].reset_index().to_csv(p),
    "rows_over_times.csv": lambda p, x: named(x).set_index(times(x)).T[::-1].to_csv(p),
    "respelled.csv": lambda p, x: (
        named(x, [name.replace("_", " ").upper() for name in AAL.names])
        .sort_index(axis=1)
        .to_csv(p, index=False)
    ),
    "r.csv": lambda p, x: r_frame(x).to_csv(p, quoting=2),
    "r_turned.csv": lambda p, x: r_frame(x.T).to_csv(p, quoting=2),
    "r.txt": lambda p, x: named(x).to_csv(p, sep=" ", index_label=False, quoting=2),
    "r_codes.csv": lambda p, x: named(x, [f"X{code}" for code in AAL_CODES]).to_csv(p),
    "german.csv": lambda p, x: named(x).to_csv(p, sep=";", decimal=",", encoding="utf-8-sig"),
    "unicode.txt": lambda p, x: named(x).to_csv(p, sep="\t", encoding="utf-16"),
    "units.csv": with_units,
    "excel.xlsx": lambda p, x: named(x).to_excel(p),
    "excel.xls": lambda p, x: xls(p, [AAL.names, *x.tolist()]),
}
