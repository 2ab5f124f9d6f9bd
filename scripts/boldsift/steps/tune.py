"""Score the candidates on one block of the inner training sets."""

from boldsift.evaluation.loading import load_loop
from boldsift.running.job import Running
from boldsift.settings.fitting import Block
from boldsift.storage import write_groups


def run(job: Running[list[Block]]) -> None:
    tuned = {}
    for block in job.settings:
        method = block.search.method
        tuned[method] = load_loop(
            block, job.inputs(method), job.input("folds"), job.inputs("fitted")
        ).tune()
    write_groups(job.output("tuning"), tuned)
