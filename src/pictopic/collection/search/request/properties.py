"""A photo's properties in plain English: its shape, colour, stars, label, type, size and folder."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pictopic.collection.search.filters import in_folder
from pictopic.collection.search.request.conditions import Filter, or_typed
from pictopic.collection.search.request.sentence import (
    CLAUSE_END,
    COUNT,
    PHOTOS,
    PREPOSITION,
    WORD,
    Found,
    Part,
    Sentence,
    count_of,
)
from pictopic.media.suffixes import RAW_SUFFIXES

_FORMAT = r"[ -](?:format|orientation|oriented|orientated|mode|layout|aspect(?: ratio)?|crop)s?"
_OF_PHOTOS = rf"(?=(?: §)* {PHOTOS}\b)"
_AS_SHAPE = rf"(?= {PHOTOS} of )"
_ALONE = r"(?:(?<![^,§¤] )|(?<=in ))"  # nothing before it in its clause, or "in"
_RATHER_THAN = r"(?:, )?(?:not|rather than|instead of)"
_BLACK_AND_WHITE = r"black[ -]?(?:and|&|n|/)[ -]?white|black[ -]white"
_COLOUR = r"red|yellow|green|blue|purple|orange|pink|gr[ae]y"
_MARK = r"(?:colou?r[ -])?(?:label|flag)"
_KEYWORDS = r"(?:key ?words?|tags?|keywording)"
_TYPES = "|".join(("jpe?g", "tiff?", "png", "gif", "hei[cf]", "webp", "avif", *RAW_SUFFIXES))
_SIGNS = {
    ">=": "at least|min(?:imum)?(?: of)?|no (?:less|fewer) than|>=",
    ">": "(?:more|higher|better|larger|bigger|greater) than|over|above|>",
    "<=": "at most|max(?:imum)?(?: of)?|no more than|up to|<=",
    "<": "(?:less|fewer|lower|worse|smaller) than|under|below|<",
}
_BEFORE = rf"(?:(?P<sign>{'|'.join(_SIGNS.values())}) ?)?"
_UP = r"\+| plus| min(?:imum)?| (?:or|and) (?:more|up(?:wards)?|above|over|better|higher|larger)"
_DOWN = r" max(?:imum)?| (?:or|and) (?:less|fewer|below|under|worse|lower|smaller)"
_AFTER = rf"(?:{_UP}|{_DOWN})?"
_STARS = rf"{_BEFORE}(?P<n>{COUNT})(?:(?: (?:or|to|and) |[-–])(?P<to>{COUNT}))?{_AFTER}"
_RATED = r"(?:rated|(?:with )?(?:a )?rating(?: of)?)"


class _Rule(NamedTuple):
    cue: str
    """Found in some word of any match."""
    pattern: str
    field: str
    value: str | Callable[[Found], str | None]
    in_descriptions: bool = True


def _amount(found: Found, number: str) -> str:
    signs = (sign for sign, words in _SIGNS.items() if re.fullmatch(words, found["sign"]))
    after = ">=" if re.search(_UP, found[0]) else "<=" if re.search(_DOWN, found[0]) else ""
    sign = next(signs, after)
    return f"{number}+" if sign == ">=" else sign + number


def _stars(found: Found) -> str | None:
    """A range of stars gives a value for each."""
    least, most = count_of(found["n"]), count_of(found["to"] or found["n"])
    values = (_amount(found, str(stars)) for stars in range(least, most + 1))
    return " ".join(values) if least <= most <= 5 else None


def _shape(names: str, value: str) -> _Rule:
    return _Rule(names, rf"(?:in )?(?:{names}){_FORMAT}", "orientation", value)


_RULES = (
    _Rule("^portrait", rf"portrait {_RATHER_THAN} landscape", "orientation", "portrait"),
    _Rule("^portrait", rf"landscape {_RATHER_THAN} portrait", "orientation", "landscape"),
    _shape("portrait|vertical|upright|tall", "portrait"),
    _shape("landscape|horizontal|wide", "landscape"),
    _shape("square", "square"),
    _Rule("vertical|upright|tall", rf"(?:vertical|upright|tall){_OF_PHOTOS}|taller than wide",
          "orientation", "portrait"),
    _Rule("horizontal|wider", rf"horizontal{_OF_PHOTOS}|wider than tall", "orientation",
          "landscape"),
    _Rule("vertical|upright|portrait", rf"vertical(?:s|ly)?|uprights?|portrait{_AS_SHAPE}"
          rf"|(?:in |(?<=[,§] ))portrait{CLAUSE_END}",
          "orientation", "portrait", False),
    _Rule("horizontal|landscape", rf"horizontal(?:s|ly)?|(?:in |(?<=, ))landscape{CLAUSE_END}"
          rf"|landscape(?= {PHOTOS} of an? )", "orientation",
          "landscape", False),
    _Rule("square", rf"{_ALONE}square(?:{_OF_PHOTOS}|(?<=. square){CLAUSE_END})", "orientation",
          "square"),
    _Rule("^b|mono|scale",
          rf"(?:in )?(?:(?:{_BLACK_AND_WHITE}|mono){_OF_PHOTOS}|b ?[&/n+] ?w|b (?:and|or) w"
          r"|bw|gr[ae]yscale|monochrom(?:e|es|atic))", "is", "monochrome"),
    _Rule("^black|^mono$", rf"(?<!dressed in )(?:{_BLACK_AND_WHITE}|mono){CLAUSE_END}", "is",
          "monochrome", False),
    _Rule("^colou?r", rf"in (?:full )?colou?r{CLAUSE_END}|colou?r{_OF_PHOTOS}|colou?r only", "is",
          "colour", False),
    _Rule("key|tag|^unlabel",
          rf"un(?:tagged|keyworded|labell?ed)"
          r"|(?:(?:with |(?:that |which )?ha(?:ve|s) )?no|without(?: any)?"
          rf"|(?:that |which )?(?:still )?(?:missing|awaiting|lack(?:ing|s)?|need(?:ing|s)?)"
          rf"(?: any)?) {_KEYWORDS}(?: yet)?|(?:not|never|(?:have|has|are|is)n't"
          r"|(?:yet|still|needs?) to be|to be|(?:nobody|no one)(?: has)?)(?: yet)?"
          rf"(?: been)? (?:tagged|keyworded)(?: yet)?{CLAUSE_END}", "is", "untagged"),
    _Rule("date", r"undated|(?:without|with no|no)(?: an?| any)? dates?", "is", "undated", False),
    _Rule("^reject", r"reject(?:ed|s)", "is", "rejected", False),
    _Rule("rat|star", r"un(?:rated|starred)|not(?: yet)? rated|(?:without|with no|no)(?: an?| any)?"
          r" ratings?", "rating", "0"),
    _Rule("rat|^stars$", rf"(?:{_RATED}|(?<![^,§] )stars) ?{_STARS}(?:[ -]stars?)?{_AFTER}",
          "rating", _stars),
    _Rule("star|[*★⭐]", rf"{_STARS}(?:[ -]?stars|[ -]?star(?:{_OF_PHOTOS}|(?= {PREPOSITION} )"
          rf"|{CLAUSE_END}|(?={_UP}|{_DOWN})| rating| rated)| ?[*★⭐]){_AFTER}", "rating", _stars),
    _Rule("[★⭐]", r"(?P<a>[★⭐]{1,5})(?P<b>\+)?", "rating",
          lambda found: f"{len(found['a'])}{found['b']}"),
    _Rule("^starred", "starred", "rating", "1+", False),
    _Rule("label|flag|marked|tagged",
          rf"(?:{_MARK}(?:l?ed|ged)|marked|(?:colou?r )?label)(?: as| in)?"
          rf" (?P<a>{_COLOUR})|(?:an? |the )?(?P<b>{_COLOUR})[ -](?:colou?r )?(?:label(?:s|l?ed)?"
          r"|flagged|tagged)", "label", lambda found: found["a"] or found["b"], False),
    _Rule("^raw", rf"raw{_OF_PHOTOS}|(?:in )?raws?(?: format)?{CLAUSE_END}|raws", "type", "raw",
          False),
    _Rule(rf"^(?:{_TYPES})s?$", rf"(?:in |as )?(?P<a>{_TYPES})s?(?: format)?", "type",
          lambda found: found["a"], False),
    _Rule("mp|megapixel", rf"{_BEFORE}(?P<n>[0-9]{{1,4}}(?:\.[0-9])?){_AFTER}[ -]?"
          rf"(?:mpx?|megapixels?){_AFTER}", "megapixels", lambda found: _amount(found, found["n"])),
    _Rule("^hi", r"hi(?:gh)?[ -]?res(?:olution)?", "megapixels", "8+"),
)  # fmt: skip

_ORDERS = {
    "newest": "newest|latest|most recent|recent",
    "oldest": "oldest|earliest",
    "rating": "(?:top|best|highest|highly)[ -]rated",
}
_SORTED = "(?:sort(?:ed)?|order(?:ed)?) by"


def read_properties(sentence: Sentence) -> None:
    text = sentence.words(0, len(sentence.parts))
    if text in ("square", "raw", "mono", "upright") and sentence.lexicon.terms(text):
        return  # as the owner's keyword, it has its other meaning
    for rule in _RULES:
        if sentence.has_any(rule.cue) and (rule.in_descriptions or not sentence.is_description):
            sentence.rewrite(rule.pattern, lambda found, rule=rule: _filter(found, rule))  # type: ignore[misc]
    if sentence.has_any("^black") and sentence.subject_words <= 4:
        sentence.rewrite(_BLACK_AND_WHITE, lambda found: _toned_subject(sentence, found))
    if sentence.has_any("star") and not sentence.is_description:
        pattern = rf"{_STARS}[ -]?star(?= {WORD})"
        sentence.rewrite(pattern, lambda found: _rated_subject(sentence, found))
    if sentence.has_any("folder|directory|tagged|keyword"):
        _read_folders_and_keywords(sentence)
    if sentence.has_any("est$|recent|rat(?:ed|ing)$|^date$"):
        _read_order(sentence)


def _filter(found: Found, rule: _Rule) -> Part | None:
    values = rule.value if isinstance(rule.value, str) else rule.value(found)
    if not values:
        return None
    filters = (Filter(rule.field, value) for value in values.split())
    return Part("filter", condition=or_typed(found.text_of().removeprefix("in "), *filters))


def _toned_subject(sentence: Sentence, found: Found) -> Part | None:
    """The photos are meant in "black and white horses", but not in "a black and white horse"."""
    if re.fullmatch(rf"an?|the|with|wearing|in|of|{COUNT}", sentence.sign_at(found.first - 1)):
        return None
    return _filter(found, _Rule("", "", "is", "monochrome"))


def _rated_subject(sentence: Sentence, found: Found) -> Part | None:
    """The photos are meant in "five star tigers", but not in "five star hotel"."""
    after = sentence.sign_at(found.first + len(found.parts))
    if re.match("hotel|resort|restaurant|general", after):
        return None
    return _filter(found, _Rule("", "", "rating", _stars))


def _read_folders_and_keywords(sentence: Sentence) -> None:
    lexicon, name = sentence.lexicon, rf"(?:¶|{WORD})"

    def folder(found: Found) -> Part | None:
        value = found.text_of("a" if found["a"] else "b")
        exists = len(in_folder(lexicon.snapshot, value))
        return Part("filter", condition=Filter("folder", value)) if exists else None

    def keyword(found: Found) -> Part | None:
        value = found.text_of("a")
        return Part("filter", condition=Filter("keyword", value)) if lexicon.terms(value) else None

    for words in (3, 2, 1):
        some = " ".join([name] * words)
        sentence.rewrite(
            rf"(?:in|from|under|inside)(?: the| my| our)? (?:(?:folder|directory)"
            rf"(?: called| named)? (?P<a>{some})|(?P<b>{some}) (?:folder|directory))",
            folder,
        )
        sentence.rewrite(
            rf"(?:(?:tagged|keyworded)(?: with| as)?|(?:with )?(?:the )?keyword) (?P<a>{some})",
            keyword,
        )


def _read_order(sentence: Sentence) -> None:
    def order(name: str) -> Callable[[Found], Part | None]:
        return lambda found: None if sentence.lexicon.terms(found.text_of()) else Part("sort", name)

    sentence.rewrite(rf"{_SORTED} date|by date{CLAUSE_END}", order("newest"))
    sentence.rewrite(rf"{_SORTED} rating|by rating{CLAUSE_END}|best first", order("rating"))
    for name, words in _ORDERS.items():
        # "The oldest tree" is a tree.
        sure = name != "oldest" and not sentence.is_description
        ending = "(?: first)?" if sure else f"(?: first|{_OF_PHOTOS})"
        sentence.rewrite(rf"(?:{_SORTED} |the )?(?:{words}){ending}", order(name))
    if any(part.role == "sort" for part in sentence.parts):  # "newest tigers first"
        sentence.rewrite(rf"first{CLAUSE_END}", lambda _: Part("filler"))
