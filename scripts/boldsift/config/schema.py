"""Every key's rules and default: those in schema.yaml, and those that the sources declare."""

from functools import cache
from pathlib import Path

import yaml

from boldsift.sources.catalogue import SOURCES
from boldsift.storage import Record

# A PyYAML that was built without libyaml has only the slow one.
QUICK_SAFE_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@cache
def schema() -> Record:
    rules = yaml.load(Path(__file__).with_name("schema.yaml").read_bytes(), QUICK_SAFE_LOADER)
    for source in SOURCES:
        rules["properties"]["cohorts"]["additionalProperties"]["properties"] |= source.rules
    return rules


def cohort_schema() -> Record:
    return schema()["properties"]["cohorts"]["additionalProperties"]


def analysis_schema() -> Record:
    return schema()["properties"]["analyses"]["additionalProperties"]
