"""Region fALFF as a table."""

from boldsift.running.job import Running
from boldsift.storage import read_arrays, write_tsv


def run(job: Running[None]) -> None:
    features = read_arrays(job.input("features"))
    regions = features["regions"].tolist()
    rows = (
        {"id": id_, "band": band} | dict(zip(regions, values.tolist()))
        for id_, person in zip(features["ids"], features["values"])
        for band, values in zip(features["tasks"], person)
    )
    write_tsv(job.output("table"), rows)
