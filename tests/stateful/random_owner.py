"""An owner who does random things to a library, and tells the model of each.

Several steps may come between two scans, but only one for each picture, and none that would leave
even a person unable to tell from the files which of some identical copies is which.
"""

import os
import random
import shutil
from contextlib import suppress
from itertools import count

import numpy as np
from colour_world import COLOURS, xmp
from lxml import etree
from PIL import Image
from stateful.keyword_model import Action, Model, Photo

KEYWORDS = ["People|Paris", "Places|Paris", "Cats|tiger", "Cats|lion", "car", "cars", "auto"]
RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
LISTS = "subject", "hierarchicalSubject", "TagsList"
UNMATCHED = "unmatched.jpg"
MOST_PHOTOS = 24


class Impossible(Exception):
    """The library has nothing that this step could be done to."""


def sidecars_of(path):
    both = path.with_suffix(".xmp"), path.with_name(f"{path.name}.xmp")
    return {sidecar: path.name in sidecar.name for sidecar in both if sidecar.exists()}


def carry(how, source, target, *, only_sidecars=False):
    """Move or copy a photo, as photo managers do: with its sidecar."""
    target.parent.mkdir(exist_ok=True)
    for sidecar, has_suffix in sidecars_of(source).items():
        how(sidecar, target.with_name(f"{target.name if has_suffix else target.stem}.xmp"))
    if not only_sidecars:
        how(source, target)


class RandomOwner:
    def __init__(self, seed, home, collection):
        self.random, self.home, self.collection = random.Random(seed), home, collection
        self.model, self.numbers, self.log = Model(), count(1), []
        self.drives = {"left": home / "left", "right": home / "right"}
        self.unplugged, self.unscanned, self.table = set(), set(), home / "tags.csv"
        for name, drive in self.drives.items():
            # One photo stays put, since a drive with none looks unplugged.
            self.model.photos.append(photo := Photo(drive / f"{name}.jpg", next(self.numbers)))
            self.paint(photo)
            self.model.table |= {f"{name} {number}/{UNMATCHED}": {"stray"} for number in (0, 1)}
        self.touch_table()
        for _ in range(8):
            self.take_photo()
        collection.index(self.drives.values(), tags=self.table)
        self.scan()

    def step(self):

        while True:
            [name] = self.random.choices(list(STEPS), list(STEPS.values()))
            with suppress(Impossible):
                self.log.append(f"{name} {getattr(self, name)() or ''}".replace(str(self.home), ""))
                return

    def one_of(self, options):
        if not (options := list(options)):
            raise Impossible
        return self.random.choice(options)

    def within_reach(self):
        return [
            photo
            for photo in self.model.photos[len(self.drives) :]
            if not photo.deleted and photo.picture not in self.unscanned and photo.path.exists()
        ]

    def twins(self, photo):
        return [p for p in self.model.photos if p.picture == photo.picture and p is not photo]

    def has_own_time(self, photo):
        return all(twin.time != photo.time for twin in self.twins(photo))

    def pick(self, condition=bool):
        photo = self.one_of(filter(condition, self.within_reach()))
        self.unscanned.add(photo.picture)
        return photo

    def new_path(self):
        name = self.one_of(name for name in self.drives if name not in self.unplugged)
        folder = self.drives[name] / f"{name} {self.random.randrange(2)}"
        return folder / f"{next(self.numbers)}.jpg"

    def need_room(self):
        if sum(not photo.deleted for photo in self.model.photos) >= MOST_PHOTOS:
            raise Impossible

    def stamp(self, path):
        """The clock of a file system is too coarse for steps as quick as these."""
        os.utime(path, (seconds := next(self.numbers), seconds))
        return seconds

    def paint(self, photo):
        rng = np.random.default_rng(photo.picture)
        pixels = rng.normal(self.random.choice(list(COLOURS.values())), 8, (48, 64, 3))
        photo.path.parent.mkdir(parents=True, exist_ok=True)
        image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
        image.save(photo.path, xmp=xmp(photo.embedded).encode())
        photo.time = self.stamp(photo.path)
        self.unscanned.add(photo.picture)

    def scan(self, *folders):
        self.collection.index(*folders)
        self.unscanned.clear()
        self.compare()

    def compare(self):
        found = {
            photo.path: {*map("|".join, photo.hierarchy), *photo.keywords}
            - {keyword[-1] for keyword in photo.hierarchy}
            for photo in self.collection.photos()
        }
        expected = self.model.listing()
        wrong = {
            path: (found.get(path), expected.get(path))
            for path in found | expected
            if found.get(path) != expected.get(path)
        }
        assert not wrong, "\n".join([*self.log, f"(found, expected): {wrong}"])

    def take_photo(self):
        self.need_room()
        embedded = tuple(self.random.sample(KEYWORDS, self.random.randrange(3)))
        photo = Photo(self.new_path(), next(self.numbers), embedded)
        self.paint(photo)
        self.model.photos.append(photo)
        if self.random.random() < 0.7:
            photo.rows = (f"{photo.path.parent.name}/{photo.path.name}",)
            self.model.table[photo.rows[0]] = {f"row {photo.picture}", self.one_of(KEYWORDS)}
            self.touch_table()
        return photo

    def move(self):
        target, photo = self.new_path(), self.pick()
        carry(os.rename, source := photo.path, target)
        photo.path = target
        return source, target

    def move_slowly(self):
        """To another drive, while scans see the file empty or cut short."""
        target, photo = self.new_path(), self.pick(self.has_own_time)
        source, whole = photo.path, photo.path.read_bytes()
        carry(shutil.copy2, source, target, only_sidecars=True)
        for length in sorted(self.random.sample([0, 30, len(whole) // 2, len(whole) - 99], 2)):
            target.write_bytes(whole[:length])
            self.collection.index()
        shutil.copy2(source, target)
        if is_seen_twice := self.random.random() < 0.3:
            self.collection.index()
            self.model.photos.append(trace := photo.copy(source))
            trace.deleted = True
        carry(lambda file, _: file.unlink(), source, target)
        photo.path = target
        return source, target, is_seen_twice

    def copy(self):
        self.need_room()
        target, photo = self.new_path(), self.pick(self.has_own_time)
        carry(shutil.copy2, photo.path, target)
        copy = photo.copy(target)
        if not self.twins(photo) and self.random.random() < 0.5:
            copy.time = self.stamp(target)
        self.model.photos.append(copy)
        return photo.path, target

    def touch(self):
        photo = self.pick()
        photo.time = self.stamp(photo.path)
        return photo.path

    def renumber(self):
        """Each photo of a folder takes the name of the next, and the last that of a spare row."""
        folder = self.one_of(self.within_reach()).path.parent
        photos = [p for p in self.within_reach() if p.path.parent == folder]
        photos = list(filter(self.has_own_time, photos))
        if len(photos) < 2:
            raise Impossible
        self.random.shuffle(photos)
        names, spare = [photo.path for photo in photos], folder / UNMATCHED
        names.append(names[0] if spare.exists() else spare)
        for photo in photos:
            carry(os.rename, photo.path, self.home / photo.path.name)
        for photo, name in zip(photos, names[1:], strict=True):
            carry(os.rename, self.home / photo.path.name, name)
            photo.path = name
            self.unscanned.add(photo.picture)
        return names

    def edit(self):
        photo = self.pick()
        photo.picture = next(self.numbers)
        self.paint(photo)
        return photo.path

    def edit_beside_original(self):
        self.need_room()
        photo = self.pick()
        kept = photo.copy(photo.path.with_stem(f"{photo.path.stem}_orig{next(self.numbers)}"))
        carry(shutil.copy2, photo.path, kept.path, only_sidecars=True)
        self.random.choice([shutil.copy2, os.rename])(photo.path, kept.path)
        self.model.photos.append(kept)
        photo.picture = next(self.numbers)
        self.paint(photo)
        return photo.path, kept.path

    def delete(self):
        photo = self.pick()
        carry(os.rename, source := photo.path, binned := self.home / f"{next(self.numbers)}.jpg")
        photo.path, photo.deleted = binned, True
        return source, binned

    def restore(self):
        self.need_room()
        target = self.new_path()
        deleted = (p for p in self.model.photos if p.deleted and p.path.parent == self.home)
        photo = self.one_of(p for p in deleted if p.picture not in self.unscanned)
        carry(os.rename, source := photo.path, target)
        photo.path, photo.deleted = target, False
        self.unscanned.add(photo.picture)
        return source, target

    def unplug(self):
        name = self.one_of([] if self.unplugged else self.drives)
        self.scan()
        self.drives[name].rename(self.home / "unplugged")
        if self.random.random() < 0.5:
            self.drives[name].mkdir()
        self.unplugged.add(name)
        return name

    def plug_in(self):
        name = self.one_of(self.unplugged)
        with suppress(FileNotFoundError):
            self.drives[name].rmdir()
        (self.home / "unplugged").rename(self.drives[name])
        self.unplugged.clear()
        self.scan()

    def rename_drive(self):
        name = self.one_of(name for name in self.drives if name not in self.unplugged)
        self.scan()
        old = self.drives[name]
        new = self.drives[name] = old.rename(self.home / f"{name}{next(self.numbers)}")
        for photo in self.model.photos:
            if photo.path.is_relative_to(old):
                photo.path = new / photo.path.relative_to(old)
        self.scan(new)
        return old, new

    def touch_table(self):
        rows = (f"{name},{';'.join(sorted(words))}\n" for name, words in self.model.table.items())
        self.table.write_text("file,keywords\n" + "".join(rows))
        self.stamp(self.table)

    def edit_table(self):
        name = self.one_of(self.model.table)
        self.model.table[name].add(f"cell {next(self.numbers)}")
        self.touch_table()
        self.unscanned.add(None)
        return name

    def add_keyword(self):
        photos = {self.one_of(self.within_reach()) for _ in range(2)}
        keyword, paths = self.one_of(KEYWORDS), sorted(photo.path for photo in photos)
        self.collection.add_keyword(keyword, paths)
        self.model.act(Action(next(self.numbers), None, keyword), photos)
        return keyword, paths

    def remove_keyword(self):
        photo = self.one_of(self.within_reach())
        keyword = self.one_of(sorted(self.model.keywords(photo)))
        self.collection.remove_keyword(keyword, photo.path)
        self.model.act(Action(next(self.numbers), keyword, None), [photo])
        return keyword, photo.path

    def merge(self):
        carried = self.model.keywords(self.one_of(self.within_reach()))
        source = self.one_of(keyword for keyword in KEYWORDS if keyword in carried)
        target = self.one_of(keyword for keyword in KEYWORDS if keyword != source)
        self.collection.merge_keywords(source, into=f"|{target}")  # not a new name in its branch
        self.model.act(Action(next(self.numbers), source, target))
        return source, target

    def undo(self):
        self.one_of(self.model.done)
        assert self.collection.undo()
        self.model.undo()

    def redo(self):
        self.one_of(self.model.undone)
        assert self.collection.redo()
        self.model.redo()

    def write_sidecars(self):
        self.scan()
        failed = self.collection.write_sidecars(apply=True).failed
        assert [each for each in failed if "offline" not in each.reason] == []
        self.compare()
        for photo in self.within_reach():
            in_file = self.keywords_in_file(photo)
            assert in_file == self.model.keywords(photo), "\n".join([*self.log, str(photo)])

    def keywords_in_file(self, photo):
        if not (sidecars := sidecars_of(photo.path)):
            return set(photo.embedded)
        tree = etree.parse(*sidecars)
        paths, flat = (
            {item.text for item in tree.iterfind(f".//{{*}}{name}//{RDF}li")}
            for name in LISTS[1::-1]
        )
        return paths | flat - {level for path in paths for level in path.split("|")}

    def edit_elsewhere(self):
        """Another program saves the sidecar: with a keyword more, one fewer, or none changed."""
        photo = self.pick()
        if not sidecars_of(photo.path):
            photo.path.with_suffix(".xmp").write_text(xmp(photo.embedded))
        [sidecar] = sidecars_of(photo.path)
        tree, change = etree.parse(sidecar), self.random.choice(["add", "remove", "nothing"])
        lists = [each for name in LISTS for each in tree.iterfind(f".//{{*}}{name}/*")]
        removable = sorted(photo.added_outside & self.keywords_in_file(photo))
        if change == "add" and lists:
            photo.added_outside.add(keyword := f"outside {next(self.numbers)}")
            for each in lists:
                etree.SubElement(each, f"{RDF}li").text = keyword
        elif change == "remove" and removable:
            photo.added_outside.remove(keyword := self.one_of(removable))
            for item in [item for each in lists for item in each if item.text == keyword]:
                item.getparent().remove(item)
        tree.write(sidecar)
        self.stamp(sidecar)
        return photo.path, change


STEPS = {
    "scan": 5, "take_photo": 2, "move": 3, "move_slowly": 1, "copy": 3, "touch": 1, "renumber": 2,
    "edit": 1, "edit_beside_original": 1, "delete": 3, "restore": 2, "unplug": 0.5, "plug_in": 2,
    "rename_drive": 0.3, "touch_table": 1, "edit_table": 1, "add_keyword": 4, "remove_keyword": 3,
    "merge": 2, "undo": 4, "redo": 3, "write_sidecars": 1.5, "edit_elsewhere": 3,
}  # fmt: skip
