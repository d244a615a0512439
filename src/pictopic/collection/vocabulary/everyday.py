"""What is known of the built-in terms beforehand: how often each is in a photo at all."""

from collections.abc import Sequence

import numpy as np

from pictopic.arrays import Floats
from pictopic.vocabularies.entries import Entry

MOST_A_FACET = 2

# In log-odds. The model sees the subject far more clearly than its surroundings, and takes
# many things for a dish or an animal of the same colour or name.
_BRANCHES = {
    "landscape": 0.5,
    "kind of shot": 0.6,
    "sky and weather": 0.2,
    "people": 0.1,
    "performer": -0.4,
    "worker": -0.4,
    "setting": 0.4,
    "clothing": 0.3,
    "place of worship": -1.0,  # or the model infers one from what people wear
    "activity": -0.2,
    "vehicle": -0.2,
    "leisure": -0.4,
    "object": -0.5,
    "toy": -0.7,
    "animal": -0.6,
    "food": -1.0,
}
_TERMS = {
    2.0: "outdoors, tree, grass, green foliage, sky, blue sky, clouds, overcast sky",
    1.2: """man, woman, child, group of people, crowd, smiling, leaves, branches, flower, window,
        car, boat, sea, coast, mountains, hills, grassland, street, sunset, scenic landscape,
        silhouette, black and white, black background, white background, walking, sitting, playing,
        running, jumping""",
    0.9: """indoors, people, water, countryside, seascape, action shot, street photography, posing,
        road""",
    0.7: "building, city, lake, river, forest, rocks, snow, night, reflection, architectural photo",
    0.4: "close-up, wildlife photo, portrait",
    -0.8: """flood, drought, tornado, sandstorm, hunting, gardening, historical re-enactment,
        litter, prayer flags, microscope image, satellite image""",
}


def everyday_priors(tree: Sequence[Entry]) -> Floats:
    """What to add to each term's log-odds."""
    common = {name.strip(): bonus for bonus, names in _TERMS.items() for name in names.split(",")}
    priors = [
        sum(_BRANCHES.get(name, 0) for name in path) + common.get(path[-1], 0)
        for path, _, _ in tree
    ]
    return np.array(priors, np.float32)
