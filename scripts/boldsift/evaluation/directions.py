"""N2EN's weights in each direction.

Its weights cannot be negative, so a fold's model sees only edges that are stronger in one group.
The tuned direction serves the classifier; a table of altered edges needs both.
"""

from boldsift.evaluation.explaining.fitted import Fitted
from boldsift.evaluation.explaining.rows import by_weight
from boldsift.evaluation.explaining.stability import stabilities
from boldsift.evaluation.folds import Included
from boldsift.evaluation.nested import ByFold, Loop
from boldsift.settings.fitting import Design
from boldsift.storage import Record


def weights_by_direction(
    loop: Loop, chosen: ByFold, included: Included, design: Design
) -> list[Record]:
    """Rows as in features.tsv. Each fold is fitted again, with its other settings as tuned."""
    folds, rows = loop.folds, []
    final = Fitted.in_fold(loop, len(folds), chosen[str(len(folds))])
    (edges,) = final.feature_sets()
    for direction in ({"direction": "patients"}, {"direction": "controls"}):
        tuned = [
            loop.settings[chosen[str(at)]["candidate"]] | direction for at in range(len(folds))
        ]
        selections = []
        for fold, setting in enumerate(tuned):
            training = folds.split(fold)[0]
            found = loop.method_in(fold).select(
                folds.rows[training], folds.labels[training], setting
            )
            weighted = found["weights"] != 0
            selections.append({key: found[key][weighted] for key in ("selected", "weights")})
        (stability,) = stabilities(final, [edges], tuned, folds, included, design)
        rows += by_weight(edges, selections, stability)
    return rows
