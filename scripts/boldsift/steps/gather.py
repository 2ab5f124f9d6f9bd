"""One method's blocks, as tables, an explanation and any saved model."""

from boldsift.evaluation import gather, saved
from boldsift.evaluation.explaining.explanation import EMPTY_HEADERS, Explanation
from boldsift.evaluation.folds import Folds, included_ids
from boldsift.evaluation.loading import make_loop, read_features
from boldsift.running.job import Running
from boldsift.settings.fitting import Gather
from boldsift.storage import read_groups, write_arrays, write_tsv


def run(job: Running[Gather]) -> None:
    search, folds, files = (
        job.settings.search,
        Folds.load(job.input("folds")),
        job.inputs("features"),
    )
    selections, votes = read_groups(job.inputs("selections")), read_groups(job.inputs("votes"))
    loop = make_loop(search, read_features(files, search.recipe), folds, job.inputs("fitted"))
    explanation = Explanation(loop, selections, included_ids(job.input("summary")), job.settings)
    tables = gather.tables(search, folds, files, selections, votes) | explanation.tables()
    for role, rows in tables.items():
        write_tsv(job.output(role), rows, EMPTY_HEADERS.get(role, ()))
    write_arrays(job.output("leading_values"), explanation.leading_values(tables["features"]))
    if "model" in job.order.outputs:
        training = saved.Training(folds, job.input("summary"), files)
        model = votes[str(len(folds))]
        saved.save(job.output("model"), job.settings, explanation.fitted.setting, model, training)
