"""A matrix of regions by regions."""

from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.image import AxesImage

from boldsift.arrays import Array
from boldsift.report.connectome import DIVERGING

NUMBERED = "Regions are numbered in the order of the used rows of regions.tsv."


def region_matrix(axes: Axes, matrix: Array, limit: float) -> AxesImage:
    far = len(matrix) + 0.5
    axes.set(xlabel="Region", ylabel="Region")
    axes.spines[:].set_visible(True)
    axes.locator_params(integer=True, nbins=4)
    scale, extent = Normalize(-limit, limit), (0.5, far, far, 0.5)
    return axes.imshow(matrix, DIVERGING, scale, aspect="auto", interpolation="none", extent=extent)
