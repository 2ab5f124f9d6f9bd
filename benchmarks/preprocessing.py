"""Raw scans to MNI space, against niimath for the volumes and greedy for the registration.

`--large` adds the memory of a 2 mm run of 1,200 volumes.
"""

from harness import DATA, in_new_process, peak_megabytes, report  # isort: skip

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nibabel
import numpy as np

from boldsift.formats.derivatives import AnatomyFiles, RawAnatomy, RawRun, RunFiles
from boldsift.formats.images import Grid, Scan, Volume, mni_grid, read_volume, write_image

PERSON = DATA / "raw/forrest/sub-02"
BOLD, T1W = PERSON / "func/sub-02_task-oneback_bold.nii.gz", PERSON / "anat/sub-02_T1w.nii.gz"
# The scan has no slice times, so that both sides are given some to correct.
RUN = RawRun(str(BOLD), "run", 2.0, tuple(np.arange(35) * 2 / 35))
LPS = np.diag([-1.0, -1.0, 1.0, 1.0])


def child_seconds(work: Callable[..., Any], *arguments: Any) -> float:
    """The CPU seconds of the processes that a call starts and waits for."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work(*arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def niimath(arguments: str) -> None:
    subprocess.run(["niimath", *arguments.split()], check=True, capture_output=True)


def greedy(*commands: str) -> None:
    program = (
        "import sys, picsl_greedy\n"
        "for each in sys.argv[1:]: picsl_greedy.GreedyFloat3D().execute('-V 0 -threads 1 ' + each)"
    )
    subprocess.run([sys.executable, "-c", program, *commands], check=True, capture_output=True)


def preprocess(run: RawRun, with_t1w: bool, folder: str) -> int:
    from boldsift.preprocess.person import preprocess_person

    preprocess_person([run], RawAnatomy(str(T1W), "t1w") if with_t1w else None, 3, Path(folder))
    return peak_megabytes()


def volumes_only() -> None:
    """Motion, slice timing, one interpolation and writing, with the registration given."""
    from boldsift.preprocess.person import estimate_motion, resampled
    from boldsift.preprocess.writing import write_scan

    scan, grid = Scan(RUN.path), mni_grid(3)
    voxels = np.flatnonzero(read_volume(RunFiles.of(Path("direct/run")).mask).on(grid))
    points = apply(
        read_affines(RunFiles.of(Path("direct/run")).to_template)[0], grid.positions(voxels)
    )
    _, unsteady, transforms = estimate_motion(scan)
    volume = np.zeros(grid.size, np.float32)

    def volumes() -> Any:
        for volume[voxels] in resampled(scan, RUN, unsteady, transforms, points.astype("f4")):
            yield volume

    write_scan(Path("volumes.nii.gz"), volumes(), scan.length, grid, RUN.tr)


def apply(transform: np.ndarray, points: np.ndarray) -> np.ndarray:
    return nibabel.affines.apply_affine(transform, points)


def read_affines(path: Path) -> list[np.ndarray]:
    lines = [line for line in path.read_text().splitlines() if line.startswith("Parameters")]
    rows = [np.array(line.split()[1:], float) for line in lines]
    return [LPS @ nibabel.affines.from_matvec(row[:9].reshape(3, 3), row[9:]) @ LPS for row in rows]


def read_warp(path: str | Path) -> Any:
    from boldsift.preprocess.warp import Warp

    image = nibabel.load(path)
    shifts = np.asarray(image.dataobj)[:, :, :, 0] * [-1, -1, 1]
    return Warp(shifts.T.astype(np.float32), Grid(image.shape[:3], image.affine))


def save(name: str, volume: Volume) -> None:
    write_image(f"{name}.nii.gz", volume.values.ravel(order="F").astype(np.float32), volume.grid)


def prepare_peers() -> None:
    """They get the templates, a T1w of 1.5 mm and the reference image for nothing."""
    from boldsift.preprocess.templates import appearance, tissue
    from boldsift.signals.smoothing import coarsened

    save("template", appearance("t1w"))
    save("brain", Volume(tissue("brain").values > 0.5, tissue("brain").grid))
    blurred = coarsened(tissue("brain"), 2, 6)
    save("brain_and_rim", Volume(blurred.values > 0.12, blurred.grid))  # 3 mm wider
    save("t1w", coarsened(read_volume(T1W), 1.5, 2))
    save("reference", read_volume(RunFiles.of(Path("through/run")).native_reference))
    write_image("grid.nii.gz", np.zeros(mni_grid(3).size, np.float32), mni_grid(3))
    Path("bold.nii.gz").symlink_to(BOLD)


def greedy_registration() -> None:
    pair = "-i template.nii.gz t1w.nii.gz -gm brain.nii.gz -m WNCC 2x2x2"
    greedy(
        f"-a -dof 12 {pair} -ia-identity -n 100x50x10 -o affine.mat",
        f"{pair} -it affine.mat -n 100x50x20 -o warp.nii.gz",
        "-a -dof 6 -i reference.nii.gz t1w.nii.gz -m NMI -ia-identity -n 100x50x20 -o rigid.mat",
    )


def greedy_registration_in_the_brain() -> None:
    """From that fit on, with the brain's edge in the warp's view and the scalp out of the run's."""
    from boldsift.preprocess.sampling import linear

    brain, t1w, reference = (read_volume(f"{x}.nii.gz") for x in ("brain", "t1w", "reference"))

    def brain_on(grid: Grid, to_template: np.ndarray) -> np.ndarray:
        return linear(brain, grid.positions(), to_template).reshape(grid.shape, order="F") > 0.5

    back = np.linalg.inv(np.loadtxt("affine.mat"))
    save(
        "run_brain",
        Volume(brain_on(reference.grid, back @ np.loadtxt("rigid.mat")), reference.grid),
    )
    save("t1w_brain", Volume(t1w.values * brain_on(t1w.grid, back), t1w.grid))
    save("t1w_turned", Volume(t1w.values.max() - t1w.values, t1w.grid))
    pair = "-i template.nii.gz t1w.nii.gz -gm brain_and_rim.nii.gz -m WNCC 2x2x2"
    greedy(
        f"{pair} -it affine.mat -n 100x50x20 -o warp_in_brain.nii.gz",
        "-a -dof 6 -i reference.nii.gz t1w_turned.nii.gz -gm run_brain.nii.gz -m WNCC 2x2x2 "
        "-ia rigid.mat -n 50 -o rigid_in_brain.mat",
    )


def afnis_rigid_fit() -> np.ndarray:
    """By the cost that AFNI made for a run and a T1w, as a third opinion."""
    niimath(
        "reference.nii.gz -allineate t1w_brain.nii.gz -cost lpc -warp shr -nocmass "
        "-source_automask -savemat lpc.json lpc.nii"
    )
    return np.array(json.loads(Path("lpc.json").read_text())["fixed_to_moving"])


def niimath_volumes() -> None:
    np.savetxt("chain.mat", np.linalg.inv(np.loadtxt("rigid.mat")) @ np.loadtxt("affine.mat"))
    times = ",".join(f"{time * 0.89:.4f}" for time in RUN.slice_times)  # the header's TR is short
    niimath("bold.nii.gz -moco -ref reference.nii.gz -estimate motion.1D")
    niimath(
        f"bold.nii.gz -stc --slicetiming {times} -resample grid.nii.gz -hmc motion.1D "
        "-warp warp.nii.gz chain.mat theirs.nii.gz"
    )


def distance(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.linalg.norm(first - second, axis=1).mean())


def compare_registration() -> None:
    from boldsift.preprocess.sampling import linear
    from boldsift.signals.alignment import alignment_score

    grid, through = mni_grid(3), RunFiles.of(Path("through/run"))
    points, mask = grid.positions(), read_volume(through.mask).on(grid) > 0
    warp = read_warp(AnatomyFiles.of(Path("through/t1w")).to_template)
    print(f"Our warp's least Jacobian is {warp.least_expansion:.2f}.")
    in_t1w, rigid = {"boldsift": warp(points)}, {"boldsift": read_affines(through.to_anatomy)[0]}
    greedy_registration_in_the_brain()
    for name, ending in {"greedy": "", "greedy in the brain": "_in_brain"}.items():
        in_t1w[name] = apply(np.loadtxt("affine.mat"), read_warp(f"warp{ending}.nii.gz")(points))
        rigid[name] = np.linalg.inv(np.loadtxt(f"rigid{ending}.mat"))
    in_run = {name: apply(rigid[name], places) for name, places in in_t1w.items()}
    direct = apply(read_affines(RunFiles.of(Path("direct/run")).to_template)[0], points)

    reference, afni, brain = read_volume("reference.nii.gz"), afnis_rigid_fit(), warp(points[mask])
    for name, places in in_run.items():
        score = alignment_score(linear(reference, places), mask, grid)
        print(
            f"{name}: alignment score {score:.3f}; "
            f"rigid step {distance(apply(rigid[name], brain), apply(afni, brain)):.2f} mm from "
            f"AFNI's. Our warp is {distance(brain, in_t1w[name][mask]):.2f} mm from it, our run "
            f"{distance(in_run['boldsift'][mask], places[mask]):.2f}, and without a T1w "
            f"{distance(direct[mask], places[mask]):.2f}."
        )


def compare_volumes() -> None:
    """Our work on the volumes against niimath's, given the same registration."""
    from boldsift.preprocess.person import estimate_motion, resampled

    scan, grid = Scan(RUN.path), mni_grid(3)
    voxels = np.flatnonzero(read_volume(RunFiles.of(Path("through/run")).mask).on(grid))
    points = apply(np.loadtxt("chain.mat"), read_warp("warp.nii.gz")(grid.positions(voxels)))
    _, unsteady, transforms = estimate_motion(scan)
    ours = np.array(list(resampled(scan, RUN, unsteady, transforms, points.astype("f4"))))
    theirs = np.array([volume[voxels] for volume in Scan("theirs.nii.gz").volumes()])
    ours, theirs = ((each - each.mean(0)) / (each.std(0) + 1e-9) for each in (ours, theirs))
    print(
        f"A voxel's series correlates with niimath's by {np.median((ours * theirs).mean(0)):.3f}."
    )


def known_motion() -> None:
    """The real reference, moved by up to 3 mm and 3 degrees by SciPy, with 1% of noise."""
    from scipy.ndimage import affine_transform
    from scipy.spatial.transform import Rotation

    from boldsift.preprocess.realignment import Realigner

    reference, rng = read_volume("reference.nii.gz"), np.random.default_rng(0)
    grid, flat = reference.grid, reference.values.ravel(order="F")
    brain = grid.positions(np.flatnonzero(flat > flat.mean()))
    centre, noise = brain.mean(0), 0.01 * flat[flat > flat.mean()].mean()
    truths, volumes = [], []
    for pose in rng.uniform(-3, 3, (30, 6)):
        turn = Rotation.from_euler("xyz", pose[3:], degrees=True).as_matrix()
        truths.append(nibabel.affines.from_matvec(turn, centre - turn @ centre + pose[:3]))
        back = np.linalg.inv(truths[-1] @ grid.affine) @ grid.affine
        volume = affine_transform(reference.values, back, order=5, mode="nearest")
        volumes.append((volume.ravel(order="F") + rng.normal(0, noise, grid.size)).astype("f4"))
    found = Realigner(flat, grid).follow(volumes)
    errors = [distance(apply(a, brain), apply(b, brain)) for a, b in zip(found, truths)]
    print(f"Known motion: off by {np.mean(errors):.3f} mm on average, {max(errors):.3f} at worst.")


def long_run(name: str, length: int, voxel_size: float | None) -> RawRun:
    """The real run over and over, or its first volume on a finer grid with fresh noise."""
    from boldsift.preprocess.sampling import linear
    from boldsift.preprocess.writing import write_scan

    scan, rng = Scan(BOLD), np.random.default_rng(0)
    grid, stored = scan.grid, [volume.copy() for volume in scan.volumes()]
    if voxel_size:
        shape, affine = (104, 104, 72), np.diag([voxel_size] * 3 + [1.0])
        affine[:3, 3] = grid.positions().mean(0) - voxel_size * np.array(shape) / 2
        first = Volume(stored[0].reshape(grid.shape, order="F"), grid)
        grid = Grid(shape, affine)
        picture = linear(first, grid.positions())
        stored = [np.rint(picture * rng.normal(1, 0.01, grid.size)) for _ in range(20)]
    write_scan(Path(name), (stored[at % len(stored)] for at in range(length)), length, grid, 2)
    return RawRun(name, "run", 2.0, tuple(np.arange(grid.shape[2]) * 2 / grid.shape[2]))


if __name__ == "__main__":
    if not BOLD.exists():
        sys.exit(f"This benchmark needs {PERSON}: see docs/preprocessing.md.")
    with tempfile.TemporaryDirectory() as temporary:
        os.chdir(temporary)
        in_new_process(preprocess, RUN, True, "through")  # compiles, where that is still to do
        whole = child_seconds(in_new_process, preprocess, RUN, True, "through")
        in_new_process(preprocess, RUN, False, "direct")
        volumes = child_seconds(in_new_process, volumes_only)
        prepare_peers()
        registration, their_volumes = map(child_seconds, (greedy_registration, niimath_volumes))
        report("A person with a T1w", whole, registration + their_volumes)
        report("The work on every volume", volumes, their_volumes)
        print(f"The rest: {whole - volumes:.3g} s against greedy's {registration:.3g} s.")
        alone = child_seconds(
            in_new_process, preprocess, long_run("200.nii.gz", 200, None), False, "200"
        )
        print(f"200 volumes without a T1w: {alone:.3g} s.")
        compare_registration()
        compare_volumes()
        known_motion()
        if "--large" in sys.argv:
            peak = in_new_process(preprocess, long_run("large.nii.gz", 1200, 2), True, "large")
            print(f"2 mm, 1,200 volumes: peak {peak} MB.")
