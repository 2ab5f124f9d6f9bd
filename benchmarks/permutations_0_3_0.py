"""The CPU seconds of one permutation in boldsift 0.3.0. permutations.py runs it.

Its arguments are the method, and a file of its features with `autism` beside them. PYTHONPATH
must name the `scripts` folder of a checkout of 0.3.0, whose interfaces these are.
"""

import sys
import time
from dataclasses import replace

import numpy as np

from boldsift.evaluation.folds import make_folds
from boldsift.evaluation.loading import make_loop
from boldsift.evaluation.permutations import permute
from boldsift.settings.fitting import Contrast, CrossValidation, Design, Member, Permute, Search
from boldsift.study.analysis import method_grid
from boldsift.study.methods import METHODS

method, arrays = sys.argv[1], dict(np.load(sys.argv[2]))
people = {f"{at:03d}": Member(label) for at, label in enumerate(arrays.pop("autism").tolist())}
design = Design(Contrast("a", ["autism", "control"], people, 0), CrossValidation(10, 5))
included = dict.fromkeys(people, "")
search = Search(method, METHODS[method].recipe, method_grid(method, {}))
loop = make_loop(search, arrays, make_folds(included, design))
replace(loop, blocks=50).tune()  # loads the compiled code
start = time.process_time()
permute(loop, included, Permute(design, search, 1, 1))
print(time.process_time() - start)
