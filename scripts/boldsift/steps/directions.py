"""N2EN's weights in each direction."""

from boldsift.evaluation.directions import weights_by_direction
from boldsift.evaluation.loading import load_loop
from boldsift.running.job import Running
from boldsift.settings.fitting import Block
from boldsift.storage import read_arrays, read_groups, write_tsv


def run(job: Running[Block]) -> None:
    features = job.inputs("features")
    loop = load_loop(job.settings, features, job.input("folds"), job.inputs("fitted"))
    chosen, about = read_groups(job.inputs("selections")), read_arrays(features[0], "about/")
    write_tsv(job.output("table"), weights_by_direction(loop, chosen, about))
