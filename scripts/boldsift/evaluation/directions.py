"""N2EN's weights in each direction.

Its weights cannot be negative, so a fold's model sees only edges that are stronger in one group.
The tuned direction serves the classifier; a table of altered edges needs both.
"""

from boldsift.arrays import Arrays
from boldsift.evaluation.gather import selected_features
from boldsift.evaluation.nested import ByFold, Loop
from boldsift.storage import Record


def weights_by_direction(loop: Loop, chosen: ByFold, about: Arrays) -> list[Record]:
    """Rows as in features.tsv. Each fold is fitted again, with its other settings as tuned."""
    folds, rows = loop.folds, []
    for direction in ("patients", "controls"):
        selections = {}
        for fold in range(len(folds)):
            training = folds.split(fold)[0]
            setting = loop.settings[chosen[str(fold)]["candidate"]] | {"direction": direction}
            found = loop.method_in(fold).select(
                folds.rows[training], folds.labels[training], setting
            )
            weighted = found["weights"] != 0
            selections[str(fold)] = {key: found[key][weighted] for key in ("selected", "weights")}
        rows += selected_features(selections, about)
    return rows
