"""Whether a group's label is true, by Corel5K's keywords.

A label is true if each of its parts, such as "polar bear" and "in the snow", holds for half or
more of the group's photos. A part holds where the truth has that keyword, or one listed for it
below. A name that is finer than the truth, such as "stone bridge", is judged by its last word. A
part that the truth cannot express counts as false. The lists are model-labelled.
"""

import re
from collections.abc import Collection
from functools import cache

from photo_sets import keywords, photos_by_keyword

_MAMMALS = (
    "antelope bear bulls calf caribou cat cougar cow coyote deer elephant elk foals fox giraffe"
    " goat horses lion lynx mare moose porcupine rodent sheep squirrel tiger whales zebra"
)
_BIRDS, _REPTILES = "birds albatross booby", "reptile lizard iguana snake"
_BUILDINGS = (
    "buildings house church cathedral temple castle palace mosque monastery hut cottage barn hotel"
    " tower lighthouse windmills village town city skyline"
)
_PEOPLE = "people man woman girl baby swimmers monks athlete vendor"
_PLANTS = "plants flowers tree leaf grass garden tulip cactus palm bush shrubs forest vines petals"
_WATER = "water ocean sea lake river pool waves coast harbor canal"
_SHOWN_BY = {
    "animal, wildlife": f"{_MAMMALS} {_BIRDS} {_REPTILES} fish crab butterfly anemone",
    "mammal": _MAMMALS, "bird, seabird": _BIRDS, "reptile": _REPTILES,
    "wild cat": "cat tiger lion lynx cougar", "polar bear": "polar", "brown bear": "grizzly",
    "black bear": "black", "arctic fox": "arctic", "reindeer": "caribou", "foal": "foals",
    "horse": "horses mare foals", "deer": "deer elk caribou moose", "gazelle": "antelope",
    "sea life": "coral reefs anemone fish crab", "coral reef": "coral reefs",
    "underwater": "ocean coral reefs fish", "plant": _PLANTS,
    "flower, blossom, wildflowers, flower bed": "flowers petals tulip blooms orchid",
    "tree": "tree forest palm", "palm tree": "palm", "forest, jungle": "forest tree",
    "grass, grassland, meadow, field, savanna": "grass field meadow lawn tundra",
    "farm, farmland, countryside": "farms field vineyard", "person, people": _PEOPLE,
    "pedestrians, crowd, tourist": "people", "swimming": "swimmers",
    "vehicle": "cars truck train locomotive plane jet boats ships vehicle",
    "airplane, aircraft, airliner": "plane jet", "motor racing": "cars",
    "train": "train locomotive",
    "railway": "railroad train locomotive", "boat, ship, yacht": "boats ships",
    "harbour, marina": "harbor dock boats", "building": _BUILDINGS,
    "architecture": f"{_BUILDINGS} architecture bridge ruins pillar pyramid arch monument",
    "skyscraper": "buildings skyline", "city, town, old town": "city town skyline buildings street",
    "house, cottage, farmhouse": "house cottage hut",
    "church, cathedral, chapel": "church cathedral",
    "castle, fortress": "castle", "columns": "column pillar", "street, alley": "street",
    "road": "road street tracks", "market, shop": "market shops store",
    "statue, sculpture, stone carving, art": "statue sculpture relief buddha sphinx art",
    "monument": "monument statue pyramid sphinx", "mountain, snowy peak": "mountain peaks",
    "hill": "hills hillside", "rock, rock formation": "rocks stone canyon",
    "desert": "desert dunes", "sand": "sand dunes beach", "water": _WATER,
    "sea, coast, bay": "sea ocean coast shore beach waves", "sunset": "sunset sunrise sun",
    "ice": "ice frost frozen", "sky": "sky clouds", "fog": "mist", "indoors": "interior",
    "close up": "close-up head face",
}  # fmt: skip
_SETTING = r"\b(?:in|on|at|by) (?:an? |the )?"


@cache
def _truth() -> dict[str, set[str]]:
    return photos_by_keyword(keywords("corel5k", "train", "test"))


@cache
def showing(part: str, everyday: bool) -> set[str]:
    """The owner's keywords are judged by themselves alone, and `everyday` words by the lists."""
    truth, part = _truth(), part.lower()
    if not everyday and all(word in truth for word in part.split()):
        return set.intersection(*(truth[word] for word in part.split()))
    listed = {name: text.split() for names, text in _SHOWN_BY.items() for name in names.split(", ")}
    for name in part, part.split()[-1]:
        for form in name, name + "s", name.removesuffix("s"):
            if form in listed or form in truth:
                return set().union(*(truth[keyword] for keyword in listed.get(form, [form])))
    return set()


def parts(label: str) -> list[str]:
    return [part.strip() for part in re.split(f",|{_SETTING}", label) if part.strip()]


def is_judged(label: str, everyday: bool) -> bool:
    return all(showing(part, everyday) for part in parts(label))


def share(label: str, files: Collection[str], everyday: bool) -> float:
    """That of the photos for which the least true of its parts holds."""
    return min(len(showing(part, everyday).intersection(files)) for part in parts(label)) / len(
        files
    )
