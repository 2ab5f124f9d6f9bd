"""Which runs and regions a cohort keeps. Every rule here is blind to the groups."""

import itertools
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from boldsift.errors import StudyError, listing
from boldsift.lengths import MIN_VOLUMES, Length, equal_lengths
from boldsift.settings.cohort import Listed, MotionLimits, Screening
from boldsift.signals.copies import copies
from boldsift.signals.matrices import as_correlations
from boldsift.signals.revisits import revisits
from boldsift.signals.runs import Run, by_person
from boldsift.signals.screening_notes import SPARE_RUN
from boldsift.storage import Record

MAX_MISSING_REGIONS = 0.1
# How a person's runs add up to one figure, where that is not their mean.
COMBINE = {
    "volumes": sum,
    "volumes_cut": sum,
    "censored": sum,
    "max_translation": max,
    "max_rotation": max,
    "max_fd": max,
    "alignment": min,
    "slice_timing": min,
    "through_t1w": min,
}


def _fault(run: Run, limits: MotionLimits) -> str:
    if run.quality.get("volumes", MIN_VOLUMES) < MIN_VOLUMES:
        return f"only {run.quality['volumes']} volumes; {MIN_VOLUMES} are needed"
    score, least = run.quality.get("alignment"), limits.min_alignment
    if least is not None and score is not None and score < least:
        return f"not aligned to the template: a score of {score:.2f} is under {least:g}"
    for limit, measure, words, unit in [
        (limits.max_translation, "max_translation", "translation", "mm"),
        (limits.max_rotation, "max_rotation", "rotation", "degrees"),
        (limits.max_mean_fd, "mean_fd", "mean framewise displacement", "mm"),
    ]:
        value = run.quality.get(measure)
        if limit is not None and value is not None and value > limit:
            return f"{words} of {value:.3g} {unit} is over {limit:g}"
    if limits.max_mean_fd is not None and run.quality.get("mean_fd") is None:
        return "motion is unknown, and exclude.max_mean_fd is set"
    return ""


def _align(runs: list[Run]) -> list[str]:
    """Give every run the same columns, by name."""
    layouts = Counter(tuple(run.regions) for run in runs)
    usual = layouts.most_common(1)[0][0]
    names = list(dict.fromkeys(name for layout, _ in layouts.most_common() for name in layout))
    for run in runs:
        if run.regions == names:
            continue
        counted = [str(at) for at in range(len(run.regions) + 1)]
        numbered = run.regions in (counted[1:], counted[:-1])
        if (numbered and tuple(run.regions) != usual) or set(run.regions).isdisjoint(usual):
            raise StudyError(
                f"subject {run.id}: {next(iter(run.checksums))} has {len(run.regions)} regions "
                f"({listing(run.regions, 3)}) where most have {len(usual)} ({listing(usual, 3)}). "
                "Give every file the same atlas and header."
            )
        run.use_regions(names)
    return names


def _usable(runs: list[Run]) -> list[Run]:
    if kept := [run for run in runs if not run.reason]:
        return kept
    raise StudyError(f"nobody is left. For {runs[0].id}: {runs[0].reason}. See 'exclude'.")


def _settle_regions(runs: list[Run]) -> list[Record]:
    """Drop each run that lacks many of the regions that most runs have.

    After that, a region that any run lacks is dropped for all, so that its absence can mark no site
    or group.
    """
    names = _align(_usable(runs))
    lacking = np.array([run.lacking for run in _usable(runs)])
    common = lacking.mean(0) <= 0.5
    for run, lacks in zip(_usable(runs), lacking):
        if lacks[common].sum() > max(1, MAX_MISSING_REGIONS * common.sum()):
            run.reason = f"no signal in {lacks.sum()} of {len(names)} regions"
    regions, usable = [], _usable(runs)
    for name, lacks in zip(names, np.transpose([run.lacking for run in usable])):
        ids = list(dict.fromkeys(usable[at].id for at in np.flatnonzero(lacks)))
        reason = f"no signal in {len(ids)} of the people: {listing(ids)}" if ids else ""
        regions.append({"region": name, "included": not ids, "reason": reason})
    kept = [name for name, region in zip(names, regions) if region["included"]]
    unused = {name: reason for run in runs for name, reason in run.unused.items()}
    regions += [{"region": name, "included": False, "reason": why} for name, why in unused.items()]
    if len(kept) < 2:
        raise StudyError("fewer than two regions have a signal in everyone. Check the atlas.")
    for run in _usable(runs):
        run.use_regions(kept)
    return regions


def _keep_regions(runs: list[Run], wanted: list[str]) -> list[Record]:
    """For a saved model: its regions in its order, and only the runs that have them all."""
    names = _align(_usable(runs))
    if absent := [name for name in wanted if name not in names]:
        raise StudyError(
            f"the model needs the regions {listing(absent, 4)}; the cohort has {len(names)} "
            f"others, such as {listing(names, 3)}. Use the model's atlas and headers."
        )
    for run in _usable(runs):
        run.use_regions(wanted)
        if lacking := [name for name, lacks in zip(wanted, run.lacking) if lacks]:
            run.reason = f"no signal in the model's regions {listing(lacking, 4)}"
    return [{"region": name, "included": name in wanted} for name in names]


def _cut_to_equal_lengths(runs: list[Run], sites: dict[str, str]) -> None:
    people = by_person(run for run in runs if "volumes" in run.quality)
    lengths = {
        id_: [Length(run.quality["volumes"], run.tr) for run in each]
        for id_, each in people.items()
    }
    for id_, counts in equal_lengths(lengths, sites).items():
        for run, count in zip(people[id_], counts):
            if not count:
                run.reason = SPARE_RUN
            elif (cut := run.quality["volumes"] - max(count, MIN_VOLUMES)) > 0:
                run.shorten(run.quality["volumes"] - cut)
                run.quality["volumes_cut"] = run.quality.get("volumes_cut", 0) + cut


@dataclass(frozen=True)
class Screened:
    runs: list[Run]  # the usable ones, with the usable regions only
    regions: list[Record]
    people: dict[str, Record]
    other_runs: list[Run] = field(default_factory=list)  # of the other parts of the data
    other_regions: list[Record] = field(default_factory=list)


def _summary(runs: list[Run]) -> Record:
    used = [run for run in runs if not run.reason]
    reasons = [
        (f"{run.stem.rpartition('/')[2]}: " if len(runs) > 1 else "") + run.reason
        for run in runs
        if run.reason
    ]
    summary: Record = {"included": bool(used), "reason": "" if used else "; ".join(reasons)}
    if runs[0].tr:
        summary |= {"runs": len(used), "tr": max(run.tr for run in used or runs)}
    for measure in dict.fromkeys(key for run in used or runs for key in run.quality):
        values = [v for run in used or runs if (v := run.quality.get(measure)) is not None]
        summary[measure] = COMBINE.get(measure, np.mean)(values) if values else None  # type: ignore[operator]
    if problem := next((run.not_mni for run in used if run.not_mni), ""):
        summary["not_mni"] = problem
    return summary | ({"dropped_runs": "; ".join(reasons)} if used and reasons else {})


def _screen_part(runs: list[Run], wanted: list[str] | None) -> list[Record]:
    """Give a reason to each run that is a duplicate or lacks regions, and return the regions."""
    originals: dict[str, Run] = {}
    for run in runs:
        if not run.reason and (first := originals.setdefault(run.fingerprint, run)) is not run:
            run.reason = f"duplicate: same data as {first.id}"
    usable = _usable(runs)
    if usable[0].kind == "maps" or any(run.not_mni for run in usable):
        return []
    if usable[0].kind == "matrix":
        as_correlations(usable)
    return _keep_regions(runs, wanted) if wanted else _settle_regions(runs)


def _screen_main(runs: list[Run], settings: Screening, wanted: list[str] | None) -> Screened:
    for run in runs:
        if run.id in settings.mean_fd:
            run.quality.setdefault("mean_fd", settings.mean_fd[run.id])
        run.reason = run.reason or _fault(run, settings.limits)
    regions, same_people = _screen_part(runs, wanted), []
    if not any(run.not_mni for run in _usable(runs)):
        for copy, original in copies(_usable(runs)):
            copy.reason = f"duplicate: same data as {original.id}"
        if settings.equal_lengths:
            _cut_to_equal_lengths(_usable(runs), settings.sites)
        if settings.find_revisits:
            same_people = revisits(_usable(runs), settings.sites)
    people = {id_: _summary(each) for id_, each in by_person(runs).items()}
    for ids in same_people:
        for id_ in ids[1:]:
            people[id_]["same_person_as"] = ids[0]
    return Screened(_usable(runs), regions, people)


def _screen_other(runs: list[Run], main: Screened, wanted: list[str] | None) -> list[Record]:
    """A further part follows the main one, and whoever it cannot use is left out of both."""
    used = {run.stem: run for run in main.runs}
    for run in runs:
        person, is_series = main.people[run.id], run.kind == "series"
        run.quality["mean_fd"] = person.get("mean_fd")
        if not person["included"] or (is_series and run.stem not in used):
            run.reason = "left out already"
        elif is_series:
            run.shorten(used[run.stem].quality["volumes"])
    regions = _screen_part(runs, wanted)
    for id_, each in by_person(runs).items():
        if main.people[id_]["included"] and all(run.reason for run in each):
            main.people[id_] |= {"included": False, "reason": f"{each[0].part}: {each[0].reason}"}
    return regions


def screen(
    runs: list[Run], settings: Screening, wanted: list[str] | None = None, part: str = ""
) -> Screened:
    """A person is used who has a usable run in every part. `wanted` are regions of `part`."""
    runs = sorted(runs, key=lambda run: (run.part, run.id, run.stem))
    if errors := [run.error for run in runs if run.error]:
        raise StudyError("\n".join(errors))
    parts = {name: list(each) for name, each in itertools.groupby(runs, lambda run: run.part)}
    main = _screen_main(parts.pop(""), settings, None if part else wanted)
    regions = {"": main.regions}
    for name, each in parts.items():
        regions[name] = _screen_other(each, main, wanted if name == part else None)
    used = [run for run in runs if not run.reason and main.people[run.id]["included"]]
    return replace(
        main,
        runs=[run for run in used if run.part == part],
        regions=regions.pop(part),
        other_runs=[run for run in used if run.part != part],
        other_regions=[row | {"part": name} for name, rows in regions.items() for row in rows],
    )


def subject_rows(listed: list[Listed], screened: dict[str, Record]) -> list[Record]:
    """Everyone in the participants table or among the files: used, or why not."""
    return [
        {"id": person.id, "group": person.group or None}
        | screened.get(person.id, {"included": False, "reason": person.reason})
        for person in listed
    ]
