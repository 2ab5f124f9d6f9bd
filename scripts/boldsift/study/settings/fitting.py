"""The settings of the steps that fit, measure and apply models."""

from boldsift.storage import Record
from boldsift.study.methods import METHODS
from boldsift.study.predictions import atlas_files, describe_model
from boldsift.study.settings import reading
from boldsift.study.study import Study


def _people(study: Study, analysis: str, contrast: str) -> Record:
    own = study.analyses[analysis]
    return {
        "analysis": analysis,
        "groups": own.contrasts[contrast],
        "people": {
            person.id: {"positive": positive, "site": person.site, "family": person.family}
            for person, positive in own.people[contrast]
        },
        "seed": study.config["seed"],
    }


def _method(study: Study, analysis: str, method: str) -> Record:
    own, entry = study.analyses[analysis], METHODS[method]
    search = {"grid": own.grids[method], "greedy": entry.greedy, "adjust": own.adjust(method)}
    return {"method": method, "implementation": entry.implementation} | search


def _block(
    study: Study, analysis: str, contrast: str, method: str, block: str, inner: bool
) -> Record:
    blocks = study.workload(analysis, contrast, method).blocks(inner)
    return _method(study, analysis, method) | {"block": int(block), "blocks": blocks}


def folds(study: Study, analysis: str, contrast: str) -> Record:
    return _people(study, analysis, contrast) | study.analyses[analysis].cv


def tune(study: Study, analysis: str, contrast: str, method: str, block: str) -> Record:
    methods = study.analyses[analysis].tuned_together(method)
    return {"methods": [_block(study, analysis, contrast, own, block, True) for own in methods]}


def select_features(study: Study, **wildcards: str) -> Record:
    return _block(study, **wildcards, inner=False)


train = select_features


def gather(study: Study, analysis: str, contrast: str, method: str) -> Record:
    own = study.analyses[analysis]
    return {
        "method": method,
        "grid": own.grids[method],
        "description": describe_model(own, contrast, method),
        "atlas_files": atlas_files(own.cohort),
    }


def metrics(study: Study, analysis: str, contrast: str) -> Record:
    own = study.analyses[analysis]
    return {
        "order": own.methods,
        "permutations": own.config["permutations"],
        "sites": {person.id: person.site for person, _ in own.people[contrast] if person.site},
    }


def sweep(study: Study, analysis: str, contrast: str, method: str) -> Record:
    grid = {"grid": study.analyses[analysis].sweeps[method]}
    return _people(study, analysis, contrast) | _method(study, analysis, method) | grid


def permute(study: Study, analysis: str, contrast: str, method: str, block: str) -> Record:
    size = study.workload(analysis, contrast, method).permutation_block
    numbers = {"first": int(block) * size + 1, "last": (int(block) + 1) * size}
    return folds(study, analysis, contrast) | _method(study, analysis, method) | numbers


def audit(study: Study, analysis: str, contrast: str) -> Record:
    own = study.analyses[analysis]
    methods = [
        _method(study, analysis, method)
        | study.workload(analysis, contrast, method).audit
        | {"features": [f"/{file['kind']}.npz" for file in study.audit_files(analysis, method)]}
        for method in own.audited
    ]
    return _people(study, analysis, contrast) | {"methods": methods}


def predict(study: Study, name: str) -> Record:
    own = study.predictions[name]
    return (
        reading.cohort(study, own.cohort_name)
        | reading.subjects(study, own.cohort_name)
        | reading.tasks(own.cohort)
        | {"implementation": own.entry.implementation, "builder": own.builder}
        | {"kind": own.entry.features, "covariates": own.covariates, "same_atlas": own.same_atlas}
        | {"model": [own.path, reading.fingerprints([] if own.own else [own.path])]}
    )
