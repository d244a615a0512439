"""File names and frame numbers in a request. Their files come first."""

import re

import numpy as np

from pictopic.arrays import Ids
from pictopic.collection.search.request.conditions import Filter
from pictopic.collection.search.request.sentence import Found, Part, Sentence
from pictopic.media.suffixes import PHOTO_SUFFIXES

_FROM_CAMERA = re.compile(r"(?i)_?(?:img|mg|dsc\w?|dji|pxl)_?[0-9]{4}")
_NUMBER = re.compile("[0-9]{1,7}")
_FRAMES = (
    r"(?:(?P<cue>frames?|files|images|photos|shots|numbers) )?(?:from )?(?P<start>_?[a-z]+_?)?"
    r"(?P<a>[0-9]{1,7})(?: ?(?:-|–|\.\.) ?| (?:to|through|thru) )(?P=start)?(?P<b>[0-9]{1,7})"
)


def read_files(sentence: Sentence) -> list[Ids]:
    """The files that the request names, the surest first.

    Words that can only be a file's name are taken out. Others, such as "sunset" or "2012", stay.
    """
    lexicon, named = sentence.lexicon, []
    files = lexicon.store.names.files

    def find(text: str) -> list[Ids]:
        name = re.split(r"[/\\]", text)[-1]
        stem, _, suffix = name.rpartition(".")
        stem = stem if suffix.lower() in PHOTO_SUFFIXES else name
        found = [files.called(name)]
        if name != text:  # a path tells namesakes apart
            paths = lexicon.store.photos.paths(found[0].tolist())
            folder = text[: -len(name)].lstrip(".~")
            there = [photo for photo, (path, _) in paths.items() if folder in path]
            return [np.array(there, np.int64)] if there else []
        if _NUMBER.fullmatch(stem) and (len(stem) > 2 or len(sentence.parts) == 1):
            frames = files.with_frame(int(stem))
            found += [np.intersect1d(frames, files.matching(f"*{stem}")), frames] * bool(
                len(frames)
            )
        elif _is_name(name):
            found += [files.called(stem), files.starting_with(stem)]
            if _FROM_CAMERA.fullmatch(stem):  # with or without its underscore
                found.append(files.matching(f"{stem[:-4].rstrip('_')}*{stem[-4:]}"))
        return [ids for ids in found if len(ids)]

    def frame(found: Found) -> Part | None:
        number = found["n"]
        if len(ids := files.with_frame(int(number))) == 0 and not re.match(
            "frame|img|dsc", found[0]
        ):
            return None
        named.extend([np.intersect1d(ids, files.matching(f"*{number}")), ids])
        return Part("file", f"{int(number)}..{int(number)}")

    def is_only_a_name(text: str) -> bool:
        """Such a file is missing, and nothing else will do in its place."""
        return (
            bool(_has_suffix(text) or _FROM_CAMERA.match(text)) and not lexicon.typed_on(text).any()
        )

    def take(first: int, last: int, text: str, *, alone: bool) -> bool:
        sure = _is_name(text) and not lexicon.terms(text)
        if not (sure or alone) or not ((found := find(text)) or is_only_a_name(text)):
            return False
        named.extend(found)
        # A product code may also be in captions, and `747` is also an aircraft.
        if sure and (_has_suffix(text) or not len(lexicon.store.words.find("caption", text))):
            sentence.replace(first, last, Part("file", text))
        return True

    if sentence.has_any("[0-9]"):
        sentence.rewrite(_FRAMES, lambda found: _range(sentence, found))
    parts = sentence.parts
    if parts and all(part.role in ("word", "phrase") for part in parts):
        whole = " ".join(part.text for part in parts)
        if (len(parts) == 1 or len(files.called(whole))) and take(0, len(parts), whole, alone=True):
            return named
    if sentence.has_any("[0-9]"):
        cue = r"(?:frame|file|image|photo|shot|img|dsc)(?: number| no| nr)? #?|#"
        sentence.rewrite(
            rf"(?:{cue})(?P<n>[0-9]{{1,7}})",
            lambda found: None if _is_year_of_photo(found) else frame(found),
        )
    for at, part in enumerate(parts):
        if part.role in ("word", "phrase"):
            take(at, at + 1, part.bare.rstrip(","), alone=False)
    return named


def _range(sentence: Sentence, found: Found) -> Part | None:
    """Not "IMG_0042-2", which is an edit, nor "photos 2018-2020"."""
    first, last, lexicon = found["a"], found["b"], sentence.lexicon
    are_years = re.fullmatch("((?:19|20)[0-9]{2}) (?:19|20)?[0-9]{2}", f"{first} {last}")
    is_cued = found["cue"].startswith("frame") or (found["cue"] and not are_years)
    if not (is_cued or _FROM_CAMERA.fullmatch(found["start"] + first)) or int(last) <= int(first):
        return None
    if lexicon.terms(found.text_of()) or len(lexicon.store.names.files.called(found.text_of())):
        return None
    return Part("filter", condition=Filter("name", f"{found['start']}{first}..{last}"))


def _is_year_of_photo(found: Found) -> bool:
    return bool(re.fullmatch(r"(?:photo|image|shot) (?:19|20)[0-9]{2}", found[0]))


def _has_suffix(text: str) -> bool:
    stem, _, suffix = text.rpartition(".")
    return bool(stem) and suffix.lower() in PHOTO_SUFFIXES


def _is_name(text: str) -> bool:
    """As opposed to a word, a number or a date."""
    return _has_suffix(text) or bool(re.fullmatch(r"0[0-9]{2,}|\S*(?:[^\W\d]|_)-?\d{2}\S*", text))
