"""Fractional amplitude of low-frequency fluctuations, by REST and DPABI's convention."""

from collections.abc import Sequence

import numpy as np
from scipy import fft

from boldsift.arrays import Array
from boldsift.errors import StudyError

Bands = Sequence[Sequence[float]]


class Falff:
    """Turns detrended, unfiltered (time, signals) series of one length into (bands, signals)."""

    def __init__(self, length: int, tr: float, bands: Bands, ceiling: float) -> None:
        self._padded = 1 << (length - 1).bit_length()
        hz = np.fft.rfftfreq(self._padded, tr)
        # A ceiling at the Nyquist frequency must keep the last bin, whatever the rounding.
        slack = 1 + 1e-12
        members = [
            (hz * slack >= low) & (hz <= high * slack) for low, high in [*bands, (0, ceiling)]
        ]
        for (low, high), bins in zip(bands, members):
            if not bins.any():
                raise StudyError(
                    f"{length} volumes at TR {tr:g} s hold no frequency from {low:g} to "
                    f"{high:g} Hz. Widen the band, or list the subject in exclude.ids."
                )
        self._bins = int(members[-1].sum())
        self._members = np.array(members, np.float32)[:, 1 : self._bins]

    def __call__(self, series: Array) -> Array:
        sums = self._members @ np.abs(fft.rfft(series, self._padded, axis=0)[1 : self._bins])
        return np.divide(sums[:-1], sums[-1], out=np.zeros_like(sums[:-1]), where=sums[-1] > 0)
