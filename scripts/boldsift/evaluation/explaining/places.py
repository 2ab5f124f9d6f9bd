"""The regions and networks that a set's features belong to."""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.signals.atlas import Atlas

ENDS = ("region", "other_region")


@dataclass(frozen=True)
class Places:
    """An edge belongs to both of its regions, and once to each network that it touches."""

    columns: Arrays  # what each place is
    members: list[Array]  # each place's features

    def __len__(self) -> int:
        return len(self.members)

    def sums(self, values: Array) -> Array:
        """From features on the last axis to places."""
        sums = np.array([values[..., features].sum(-1) for features in self.members])
        return np.moveaxis(sums, 0, -1)

    def by_task(self, tasks: Array) -> "Places":
        """Each place apart in each band or view. `tasks` gives that of each feature."""
        names = list(dict.fromkeys(tasks))
        columns = {name: np.tile(values, len(names)) for name, values in self.columns.items()}
        members = [each[tasks[each] == name] for name in names for each in self.members]
        return Places({"task": np.repeat(names, len(self))} | columns, members)


def regions_of(features: Arrays, atlas: Atlas | None) -> Places:
    """`features` says what each feature is."""
    ends = [features[end] for end in ENDS if end in features]
    if not ends:
        return Places({}, [])
    names, numbers = np.unique(np.concatenate(ends), return_inverse=True)
    by_region = np.argsort(numbers, kind="stable") % len(ends[0])
    members = np.split(by_region, np.bincount(numbers).cumsum()[:-1])
    networks, centres = [""] * len(names), np.full((len(names), 3), np.nan)
    if atlas:
        networks = ["" if at is None else atlas.networks[at] for at in map(atlas.find, names)]
        centres = atlas.centres(names.tolist()).round()
    columns = {"region": names, "network": np.array(networks)} | dict(zip("xyz", centres.T))
    return Places(columns, members)


def networks_of(regions: Places) -> Places:
    """Regions without a network are in none."""
    members: dict[str, list[Array]] = {}
    for network, features in zip(regions.columns.get("network", ()), regions.members):
        if network:
            members.setdefault(network, []).append(features)
    joined = [np.unique(np.concatenate(each)) for each in members.values()]
    return Places({"network": np.array(list(members), str)}, joined)
