"""Working archives made of Corel5K's photos: the one that `archive.py` writes, and variants of it.

A photo is a line of that script's `truth.jsonl`, with the `occasions` that it deserves.
"""

import json
import random
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import groupby
from operator import itemgetter
from pathlib import Path

PRESET = "Archive"
_PHOTOS_A_DAY = 5
_HABITS = {"portfolio": 0.9, "blog": 0.5, "published": 0.3, "instagram": 0.2}
_LANDS = {
    "new york": "brooklyn, central park, harlem, coney island, high line, hudson valley",
    "iceland": "reykjavik, vik, golden circle",
    "japan": "tokyo, kyoto, nara",
    "california": "big sur, yosemite, death valley",
    "italy": "rome, cinque terre, dolomites",
    "scotland": "skye, glencoe, edinburgh",
    "peru": "cusco, sacred valley, lima",
}


def read(folder, versions=False):
    """By default the originals: edited versions have no cached vectors."""
    lines = (Path(folder) / "truth.jsonl").read_text("utf-8").splitlines()
    photos = [
        photo for photo in map(json.loads, lines) if versions or photo["version"] == "original"
    ]
    for photo in photos:
        place = [photo["country"], photo["city"]]
        client = [photo["client"].split("|")[-1]] if photo["client"] else []
        photo["occasions"] = place + client
    return photos


def plain(photos):
    return photos


def flat(photos):
    def names(keyword):
        levels = keyword.split("|")
        return levels[1:] if levels[0] == "Places" else levels[-1:]

    return [p | {"typed": [name for each in p["typed"] for name in names(each)]} for p in photos]


def no_folders(photos):
    return [photo | {"path": photo["source"]} for photo in photos]


def no_dates(photos):
    return [photo | {"taken": None, "position": None} for photo in photos]


def bare(photos):
    """Flat keywords and pixels alone."""
    return flat(no_folders(no_dates(photos)))


def short_shoots(photos):
    """One job after another, at five photos a day, in one folder and with no position."""
    dice, day, result = random.Random(0), datetime(2016, 1, 1), []
    for _, job in groupby(photos, itemgetter("folder")):
        day += timedelta(dice.randint(0, 10))
        for number, photo in enumerate(job):
            day += timedelta(number % _PHOTOS_A_DAY == 0)
            moment = day + timedelta(hours=dice.uniform(8, 18))
            result.append(photo | {"taken": moment.isoformat(), "position": None})
    return flat(no_folders(result))


def mixed_shoots(photos):
    """Shoots say nothing of subjects."""
    others = random.Random(0).sample(photos, len(photos))
    subjects = {name for photo in photos for name in photo["subjects"]}
    result = []
    for photo, other in zip(photos, others, strict=True):
        people = other["people"] * photo["tagged"]
        kept = [k for k in photo["typed"] if k.split("|")[-1] not in subjects]
        typed = [k for k in kept if k not in photo["people"]] + other["subjects"] * photo["tagged"]
        shown = {field: other[field] for field in ("source", "subjects", "people")}
        result.append(photo | shown | {"typed": typed + people})
    return result


def portfolio(photos):
    """500 photos of two years in one folder, with flat keywords for places, trips and workflow."""
    dice = random.Random(photos[0]["taken"])
    themes = defaultdict(list)
    for photo in photos:
        themes[photo["folder"]].append(photo)
    themes = [theme for theme in themes.values() if len(theme) > 40]
    home = dice.sample(themes, 8)
    habits = {f"set {name}": sorted(dice.sample(range(-200, 700), 2)) for name in "abcde"}
    result, day = [], 0
    while len(result) < 500:
        away, number = dice.random() < 0.3, dice.randrange(8)
        stay = [f"land {number}", f"trip {day}"] if away else ["home town"]
        scenery = dice.sample(themes, 3) if away else home
        for _ in range(dice.randint(2, 7)):
            day += dice.randint(1, 2) if away else dice.randint(1, 9)
            spot = [f"spot {number if away else 8}{dice.randrange(4)}"] * (dice.random() < 0.7)
            theme = dice.choice(scenery)
            for _ in range(dice.choice([1, 1, 1, 2, 2, 3, 5, 8])):
                source = dice.choice(theme if dice.random() < 0.6 else dice.choice(scenery))
                workflow = [name for name, (start, end) in habits.items() if start < day < end]
                occasions = stay + [name for name in spot + workflow if dice.random() < 0.85]
                tagged, subjects = dice.random() < 0.4, source["subjects"][:2]
                moment = datetime(2020, 1, 1, 8) + timedelta(day, hours=dice.uniform(0, 11))
                typed = occasions + subjects + ["to print"] * (dice.random() < 0.2)
                result.append(
                    source
                    | {"path": f"{len(result)}.jpg", "taken": moment.isoformat(), "position": None}
                    | {"occasions": occasions, "people": [], "client": None}
                    | {"tagged": tagged, "typed": typed * tagged}
                )
    return list({photo["source"]: photo for photo in result}.values())


def travels(photos):
    """Like the portfolio, but with real names, places that have a look, and headings as keywords.

    "blog" and "published" come and go with the months, and "portfolio" is on nearly everything.
    """
    dice, themes = random.Random(photos[0]["taken"]), defaultdict(list)
    for photo in photos:
        themes[photo["folder"]].append(photo)
    themes = [theme for theme in themes.values() if len(theme) > 40]
    lands = {land: spots.split(", ") for land, spots in _LANDS.items()}
    scenery = {spot: dice.sample(themes, 2) for spots in lands.values() for spot in spots}
    (home, *abroad), result, day = lands, [], 0
    habits = dict.fromkeys(_HABITS, True)
    while len(result) < 520:
        land = dice.choice(abroad) if dice.random() < 0.4 else home
        trip = [f"{land} {2020 + day // 365}"] * (land != home)
        habits = {
            name: dice.random() < share if dice.random() < 0.3 else habits[name]
            for name, share in _HABITS.items()
        }
        spot = dice.choice(lands[land])
        for _ in range(dice.randint(2, 8)):
            day += dice.randint(1, 9 if land == home else 2)
            spot = spot if dice.random() < 0.4 else dice.choice(lands[land])
            where = ["places", land, spot] if dice.random() < 0.9 else []
            for _ in range(dice.choice([1, 1, 1, 2, 2, 3, 4, 6])):
                source = dice.choice(dice.choice(scenery[spot] if dice.random() < 0.7 else themes))
                workflow = [k for k, on in habits.items() if dice.random() < (0.9 if on else 0.1)]
                occasions, subjects = where + trip + workflow, source["subjects"][:1]
                moment = datetime(2020, 1, 1, 8) + timedelta(day, hours=dice.uniform(0, 11))
                tagged = dice.random() < 0.4
                result.append(
                    source
                    | {"path": f"{len(result)}.jpg", "taken": moment.isoformat(), "position": None}
                    | {"occasions": occasions, "people": [], "client": None}
                    | {"tagged": tagged, "typed": (occasions + subjects) * tagged}
                )
    return list({photo["source"]: photo for photo in result}.values())


VARIANTS = plain, flat, no_folders, no_dates, bare, short_shoots, mixed_shoots, portfolio, travels
