"""Short texts: grouped under labels, or matched with a page."""

from pictopic.snippets.clustering import Cluster, cluster, label_groups
from pictopic.snippets.inventory import Inventory, Match, match
from pictopic.snippets.labels import Candidate, LabelWeights

__all__ = [
    "Candidate",
    "Cluster",
    "Inventory",
    "LabelWeights",
    "Match",
    "cluster",
    "label_groups",
    "match",
]
