"""An editor's requests, scored against the truth of a generated archive.

    editor_requests.py ARCHIVE INDEX

ARCHIVE is a folder that the evaluation data's archive.py wrote, and INDEX an index of its photos.
"""

import json
import random
import string
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pictopic import Collection
from pictopic.collection.search.request.dictionary import is_english, is_foreign

Photo = dict
Test = Callable[[Photo], bool]
PAGE = 20


class Request(NamedTuple):
    text: str
    rule: Test
    """What every hit must obey."""
    subject: str | None = None
    """Without one, the request is all filters, and should find every photo that obeys."""
    first: bool = False
    """Only the first hit is judged."""


def every(*tests: Test) -> Test:
    return lambda photo: all(test(photo) for test in tests)


def either(*tests: Test) -> Test:
    return lambda photo: any(test(photo) for test in tests)


def never(test: Test) -> Test:
    return lambda photo: not test(photo)


def place(*names: str) -> Test:
    return lambda photo: photo["country"] in names or photo["city"] in names


def taken(first: str, last: str | None = None) -> Test:
    return lambda photo: first <= photo["taken"] <= f"{last or first}~"


def month(number: int) -> Test:
    return lambda photo: int(photo["taken"][5:7]) == number


def shows(*subjects: str) -> Test:
    return lambda photo: any(subject in photo["subjects"] for subject in subjects)


def typed(name: str) -> Test:
    return lambda photo: any(f"|{name}|" in f"|{keyword}|" for keyword in photo["typed"])


def by(creator: str) -> Test:
    """The archive's TIFF files name no creator."""
    return lambda photo: photo["creator"] == creator and photo["version"] != ".tif"


def camera(word: str) -> Test:
    return lambda photo: word in photo["camera"][1]


def stars(least: int, most: int = 5) -> Test:
    return lambda photo: least <= photo["rating"] <= most


def named(ending: str) -> Test:
    return lambda photo: photo["path"].endswith(ending)


def upright(photo: Photo) -> bool:
    return photo["size"][1] > photo["size"][0]


def red_label(photo: Photo) -> bool:
    return photo["label"] == "Red"


def untagged(photo: Photo) -> bool:
    return not photo["tagged"]


NO_PEOPLE, MONOCHROME = never(shows("people")), named("-BW.jpg")


def first_requests(shoot: Photo) -> list[Request]:
    """Written before the parser was. `shoot` lends a date and a place that the archive has."""
    when, country = np.datetime64(shoot["taken"]).item(), shoot["country"]
    return [
        Request("IMG_0042", named("IMG_0042.jpg"), first=True),
        Request("IMG_0042.jpg", named("IMG_0042.jpg"), first=True),
        Request("img_3117.JPG", named("IMG_3117.jpg"), first=True),
        Request("0815", named("IMG_0815.jpg"), first=True),
        Request("frame 77", named("IMG_0077.jpg"), first=True),
        Request(
            f"photos from {country} in {when:%B %Y}", every(place(country), taken(f"{when:%Y-%m}"))
        ),
        Request(f"taken on {when.day} {when:%B %Y}", taken(f"{when:%Y-%m-%d}")),
        Request(f"{when:%b} {when.day}, {when.year}", taken(f"{when:%Y-%m-%d}")),
        Request("tiger 2019", taken("2019"), "tiger"),
        Request("mountains between 2017 and 2020", taken("2017", "2020"), "mountain"),
        Request("pictures taken before 2018", taken("0", "2017")),
        Request("boats since March 2021", taken("2021-03", "9"), "boats"),
        Request("everything from 2016 or 2023", either(taken("2016"), taken("2023"))),
        Request("snow in December", month(12), "snow"),
        Request("summer 2020", taken("2020-06", "2020-08")),
        Request("2018-2019 flowers", taken("2018", "2019"), "flowers"),
        Request("Kenya", place("Kenya")),
        Request("bridges in Japan", place("Japan"), "bridge"),
        Request("Tromso", place("Tromsø")),
        Request("da nang", place("Đà Nẵng")),
        Request("street scenes from Lodz", place("Łódź"), "street"),
        Request("birds in Chile or Kenya", place("Chile", "Kenya"), "birds"),
        Request("buildings not in France", never(place("France")), "buildings"),
        Request("Bergen, Norway", place("Bergen")),
        Request("place:santiago", place("Santiago")),
        Request("beach without people", NO_PEOPLE, "beach"),
        Request("street, no people", NO_PEOPLE, "street"),
        Request("a temple with nobody in it", NO_PEOPLE, "temple"),
        Request("bear but not polar", never(shows("polar")), "bear"),
        Request("mountain without snow or water", never(shows("snow", "water")), "mountain"),
        Request("horses except foals", never(shows("foals")), "horses"),
        Request("vertical shot of a lighthouse with room for a headline", upright, "lighthouse"),
        Request("portrait format tower", upright, "tower"),
        Request("horizontal pictures of a sunset with copy space", never(upright), "sunset"),
        Request("orientation:portrait", upright),
        Request("I need a tiger for a magazine cover, ideally in snow", shows("tiger"), "tiger"),
        Request("Anna Berg", typed("Anna Berg")),
        Request("Anna Berg in the water", typed("Anna Berg"), "water"),
        Request("photos of tom fox", typed("Tom Fox")),
        Request("Rose Hill", typed("Rose Hill")),
        Request("Maria Rossi", by("Maria Rossi")),
        Request("planes by Ola Nordmann", by("Ola Nordmann"), "plane"),
        Request("creator:rossi after:2020", every(by("Maria Rossi"), taken("2020", "9"))),
        Request("hosres", shows("horses", "mare", "foals"), "horses"),
        Request("Acme Travle", lambda photo: photo["client"] == "Clients|Acme Travel", ""),
        Request("zebar in Kenia", place("Kenya"), "zebra"),
        Request("black and white", MONOCHROME),
        Request("b&w photos of water", MONOCHROME, "water"),
        Request("is:monochrome", MONOCHROME),
        Request("untagged photos", untagged),
        Request("pictures with no keywords from 2021", every(untagged, taken("2021"))),
        Request("keyword:lion OR keyword:tiger", either(typed("lion"), typed("tiger"))),
        Request("zebra or giraffe", shows("zebra", "giraffe"), "zebra"),
        Request("five star photos", stars(5)),
        Request("sky with at least 4 stars", stars(4), "sky"),
        Request("label:red", red_label),
        Request("red label pictures from Poland", every(red_label, place("Poland"))),
        Request("type:tif", named(".tif")),
        Request("shot on the Nikon D850 in 2022", every(camera("D850"), taken("2022"))),
        Request("camera:canon -place:norway", every(camera("Canon"), never(place("Norway")))),
    ]


def later_requests() -> list[Request]:
    """Written after the parser had met the first, in other words."""
    norway, japan = place("Norway"), place("Japan")
    return [
        Request("can you dig up file number 1234?", named("IMG_1234.jpg"), first=True),
        Request("the one called img 2301", named("IMG_2301.jpg"), first=True),
        Request("what did we shoot in Vietnam in 2021?", every(place("Vietnam"), taken("2021"))),
        Request("Norway 2017-2022, uprights only", every(norway, taken("2017", "2022"), upright)),
        Request("anything older than 2017", taken("0", "2016")),
        Request("clouds, 2020 onwards", taken("2020", "9"), "clouds"),
        Request("first quarter of 2019", taken("2019-01", "2019-03")),
        Request("trees shot between Jan and Jun 2022", taken("2022-01", "2022-06"), "tree"),
        Request("Sept '18", taken("2018-09")),
        Request("our Japan trip", japan),
        Request("Kyoto temples", place("Kyoto"), "temple"),
        Request("rocks anywhere other than Norway", never(norway), "rocks"),
        Request("Kenyan wildlife", place("Kenya"), "grass"),
        Request("an empty street, nobody around", NO_PEOPLE, "street"),
        Request("buildings, but I don't want any people in them", NO_PEOPLE, "buildings"),
        Request("people-free coastline", NO_PEOPLE, "coast"),
        Request("planes that aren't jets", never(shows("jet")), "plane"),
        Request("a church in portrait orientation, space at the top for type", upright, "church"),
        Request("wide shot of a bridge that could run across two pages", shows("bridge"), "bridge"),
        Request("flowers, must be vertical", upright, "flowers"),
        Request("every picture Anna Berg is in", typed("Anna Berg")),
        Request("Tom Fox's photos", typed("Tom Fox")),
        Request("everything Ola shot in Chile", every(by("Ola Nordmann"), place("Chile"))),
        Request("credit: Maria Rossi", by("Maria Rossi")),
        Request("greyscale conversions", MONOCHROME),
        Request("which photos still haven't been keyworded?", untagged),
        Request("mountains rated three or better", stars(3), "mountain"),
        Request("the ones I marked red", red_label),
        Request("TIFFs from 2019", every(named(".tif"), taken("2019"))),
        Request("elephnats or girafes", shows("elephant", "giraffe"), "elephant"),
    ]


def score(photos: Collection, truth: dict[str, Photo], requests: list[Request]) -> None:
    """Requests with a subject are judged on their first page, filters on all their hits."""
    obeying, found, answered = [], [], []
    for text, rule, subject, first in requests:
        limit = 1 if first else None if subject is None else PAGE
        hits = [truth[hit.path] for hit in photos.search(text, limit=limit)]
        due = [p for p in truth.values() if rule(p) and (not subject or subject in p["subjects"])]
        obey = np.mean([rule(hit) for hit in hits]) if hits else float(not due)
        obeying.append(obey)
        answered.append(bool(hits) or not due)
        recall = 1.0
        if subject is None and due and not first:
            found.append(recall := sum(map(rule, hits)) / len(due))
        if obey < 0.9 or recall < 0.99:
            print(f"  {text}: {len(hits)} hits of {len(due)}, obey {obey:.0%}, found {recall:.0%}")
    print(
        f"{len(requests)} requests: {np.mean(obeying):.1%} of hits obey, filters find"
        f" {np.mean(found):.1%}, {answered.count(False)} wrongly find nothing"
    )


def slip(word: str, dice: random.Random) -> str:
    """A letter dropped, added or changed, or two of them swapped."""
    at, letter = dice.randrange(len(word) - 1), dice.choice(string.ascii_lowercase)
    before, one, two, after = word[:at], word[at], word[at + 1], word[at + 2 :]
    middle = dice.choice([two, one, one + letter + two, letter + two, one + letter, two + one])
    slipped = before + middle + after
    return slip(word, dice) if slipped.lower() == word.lower() else slipped


def slips(photos: Collection, each: int = 5) -> None:
    dice, right, wrong = random.Random(1), 0, []
    for name in sorted({keyword[-1] for keyword in photos.keywords() if len(keyword[-1]) >= 6}):
        expected = {hit.id for hit in photos.search(name, limit=PAGE)}
        for text in (slip(name, dice) for _ in range(each)):
            if {hit.id for hit in photos.search(text, limit=PAGE)} == expected:
                right += 1
            else:
                wrong.append(text)
    total = right + len(wrong)
    words = [text for text in wrong if is_english(text) or is_foreign(text)]
    print(f"{total} slips: {right / total:.1%} give the keyword's first page")
    print(f"  {len(words)} that do not are real words:", *words)
    print(f"  Without those, {right / (total - len(words)):.1%}:", *sorted({*wrong} - {*words}))


if __name__ == "__main__":
    from photo_sets import RememberingEncoder

    archive, index = map(Path, sys.argv[1:])
    rows = list(map(json.loads, (archive / "truth.jsonl").read_text("utf-8").splitlines()))
    by_path = {str((archive / "photos" / row["path"]).resolve()): row for row in rows}
    with Collection.open(index, model=RememberingEncoder(), create=False) as collection:
        score(collection, by_path, first_requests(rows[len(rows) // 2]))
        score(collection, by_path, later_requests())
        slips(collection)
