"""How the parts of a request hang together: lists of filters, negations and wishes."""

import re
from itertools import groupby

from pictopic.collection.search.filters import passing
from pictopic.collection.search.request.conditions import AnyOf, filters_in, negated
from pictopic.collection.search.request.dictionary import is_english
from pictopic.collection.search.request.sentence import (
    CLAUSE_END,
    PHOTOS,
    PREPOSITION,
    TAKEN,
    WORD,
    Found,
    Part,
    Sentence,
    joined,
)
from pictopic.collection.search.request.values import ANY_YEAR

_SOME = r"(?:an?|the|all|any|some|every|only|just|my|our|of|a few)"
_ANYTHING = rf"(?:{PHOTOS}|everything|anything|something|stuff|ones|work)"

_MUST_NOT = r"(?:(?:do|does|must|should)(?:n't| not)|can(?:'t| ?not))"
_NOT = (
    r"(?:(?:but|and|with) )?(?:(?:that|which|where) )?(?:(?:is|are|has|have|there|shows?) )*"
    r"(?:without|no|zero|not|never|nothing|none|neither|except(?: for)?|exclud(?:e|ing)|minus|sans"
    r"|other than|(?:apart|aside)(?: from)?|(?:free|devoid|empty|clear) of|lacking"
    r"|leav(?:e|ing) out|avoid(?:ing)?|skip|omit(?:ting)?|(?:any|every)(?:thing|where|one) but"
    rf"|(?:is|are|were)n't|{_MUST_NOT} (?:show|have|contain|include|want|need|be|see))"
    r"(?: (?:showing|containing|including|with|of|an?|the|any|single|those|ones|visible"
    r"|to (?:see|show)|too|much|many|lots?))*"
)
_NOT_CUE = (
    r"^(?:no|zero|cannot|minus|sans|other|apart|aside|but|out|skip|outside)$|n't$|free$"
    r"|^(?:not|non|no-|noone|nob|nev|nei|without|exc|devoid|empty|clear|lack|avoid|omit|unpe)"
)
_ITEM_WORD = (
    rf"(?:¶|(?!(?:{PREPOSITION}|and|or|nor|but|no|not|is|are|please|visible|around"
    r"|wanted|needed|allowed|only|ideally|preferably|since|before|after|between|until|till"
    rf"|{TAKEN})(?![^ ])){WORD})"
)
# A noun after "people" is no part of them, as in "no people landscape"; "people walking" is one.
_ITEM = rf"{_ITEM_WORD}(?:(?:(?<!\bpeople)|(?= [a-z]+ing\b)) {_ITEM_WORD}){{0,2}}"
_SCENE = rf"(?:{PHOTOS}|(?:back|fore)ground|scene|way)"
_IN_SIGHT = rf"(?: (?:(?:in|on) (?:it|them|sight|view|(?:the )?{_SCENE})|visible|around|at all))?"
_PEOPLE = r"(?:any|some)(?:one|body)|persons?|humans?|(?:a )?soul|one|body"

_USES = (
    r"(?:headlines?|titles?|text|copy|type|captions?|logos?|masthead|cover|banner|header|poster"
    r"|brochure|spread|page|article|story|feature|piece|blog|post|website|homepage|newsletter|ad"
    r"|advert|campaign|calendar|catalogu?e|magazine|book|report|slide|presentation|wallpaper"
    r"|background|print|instagram|web)"
)
_REST = rf"(?: (?!(?:but|without|no|not|except)(?![^ ])){WORD})"
_WHERE = r"(?:(?:on|at|to|in) (?:the |one )?(?:left|right|top|bottom|side|sky)|above|below)"
_WISHES = (
    rf"(?:(?:with|and|leaving|(?:that|which) (?:has|have|leaves?)) )(?:{WORD} ){{0,3}}?"
    rf"(?:room|space)(?: {WORD}){{0,4}}? (?:for|to){_REST}+",
    rf"(?:room|space)(?: {_WHERE})? for (?:{WORD} ){{0,2}}{_USES}{_REST}*",
    rf"(?:(?:with|and) (?:{WORD} ){{0,3}}?|(?<=, ))(?:room|space) {_WHERE}",
    rf"(?:(?:with|and) (?:{WORD} ){{0,2}}?)?(?:copy|negative|text)[ -]?space(?: {_WHERE})?",
    r"(?:(?:that|which) (?:we |i )?(?:would|could|can|will|might)"
    rf"|(?:suitable|usable|suited) (?:for|as|to)|to illustrate|to go with"
    rf"|to (?:use|run) (?:as|on|in)){_REST}+",
    rf"(?:good )?(?:for|as) (?:{WORD} ){{0,3}}{_USES}(?: (?:on|about){_REST}+| {_USES})?",
)
_LAYOUT = (
    r"(?:headlines?|masthead|(?:text|copy|type|crop)(?:-?(?:friendly|able|pable|ping))?|logo|cover"
    r"|overlay|gutter|bleed|spread|banner|backgrounds?)"
)
_WISH_CUE = r"room|space|^(?:for|as|to|would|could|can|will|might)$"
_IDEALLY = r"(?:but |and )?(?:ideally|preferably|maybe|perhaps|possibly|especially|bonus if)"
_IF_POSSIBLE = r"if (?:possible|available|(?:you|we) (?:can|have)(?: (?:them|it|any|one|some))?)"
_PRAISE = (
    r"(?:(?:really|very) )?(?:nice|good|great|decent|strong|usable"
    r"|best|beautiful|stunning|striking|dramatic|moody|lovely"
    r"|atmospheric|gorgeous|eye-catching|iconic|evocative|spectacular|dreamy|cinematic|punchy)"
)


def read_purposes(sentence: Sentence) -> None:
    """What a photo is wanted for. It comes early, as its words are not about the photo."""
    if sentence.has_any(_WISH_CUE):
        for pattern in _WISHES:
            sentence.rewrite(pattern, lambda found: _wish(sentence, found, found.text_of()))


def read_wishes(sentence: Sentence) -> None:
    def ideally(found: Found) -> Part | None:
        parts = found.parts_of("a" if found["a"] else "b")
        if parts[0].role == "filter":
            return Part("preference", condition=parts[0].condition)
        return _wish(sentence, found, joined(parts))

    if sentence.has_any(f"^{_LAYOUT}$") and not sentence.is_description:
        sentence.rewrite(
            rf"(?<=, )(?:{WORD} )*{_LAYOUT}(?: {WORD})*(?= [,§¤]|$)",
            lambda found: _wish(sentence, found, found.text_of()),
        )
    if sentence.has_any("ly$|maybe|perhaps|^if$"):
        sentence.rewrite(
            rf"(?:{_IDEALLY}|(?<![^,] ){_IF_POSSIBLE})(?: {_SOME})? (?P<a>§|{WORD}{_REST}*)"
            rf"|(?P<b>§|(?:{PREPOSITION}|(?<=, ){WORD}){_REST}*?) (?:, )?{_IF_POSSIBLE}",
            ideally,
        )
        sentence.rewrite(rf"{_IDEALLY}(?= ¤)|{_IF_POSSIBLE}", lambda _: Part("filler"))
    if not sentence.is_description and sentence.has_any(f"^{_PRAISE}$"):
        sentence.rewrite(
            rf"(?:an? |the |some )?(?P<a>{_PRAISE})(?= [^,])",
            lambda found: _wish(sentence, found, found.text_of("a")),
        )


def _wish(sentence: Sentence, found: Found, text: str) -> Part | None:
    """Alone, or as the owner's keyword, it is what is looked for."""
    others = sentence.parts[: found.first] + sentence.parts[found.first + len(found.parts) :]
    asks = (not re.fullmatch(rf"{_SOME}|{_ANYTHING}|[,¤]", part.sign) for part in others)
    return Part("wish", text) if any(asks) and not sentence.lexicon.terms(text) else None


def join_filters(sentence: Sentence) -> None:
    """A photo has one date, place and creator, so "2018 and 2019" means either."""

    def join(found: Found) -> Part | None:
        conditions = [part.condition for part in found.parts if part.condition]
        fields = {each.field for condition in conditions for each in filters_in(condition)}
        guessed = all(part.guessed for part in found.parts if part.condition)
        exclusive = guessed and (len(fields) == 1 and "is" not in fields) and fields != {"person"}
        if len(fields) > 1 and re.search("§ , §", found[0]):
            return None
        if "or" in found[0] or (exclusive and not fields & {"after", "before"}):
            return Part("filter", condition=AnyOf(tuple(conditions)))
        return None

    if sum(part.role == "filter" for part in sentence.parts) > 1:
        sentence.rewrite(r"(?:either )?§(?: , §)*(?: ,)?(?: n?or §)+|§(?: , §)*(?: and §)+", join)
        size = 0
        while size != (size := len(sentence.parts)):
            sentence.rewrite("§ (?:, )?§", lambda found: _never_together(sentence, found))


def _never_together(sentence: Sentence, found: Found) -> Part | None:
    """So "Kenya, Chile" means either, and "Paris, France" both."""
    parts = found.parts[0], found.parts[-1]
    both = tuple(part.condition for part in parts if part.condition and part.guessed)
    filters = [each for condition in both for each in filters_in(condition)]
    fields = [{each.field for each in filters_in(condition)} for condition in both]
    if len(both) < 2 or not fields[0] & fields[1] & {"date", "place", "creator", "camera", "type"}:
        return None
    if len({each.value.startswith(ANY_YEAR) for each in filters}) > 1:
        return None
    one, other = (passing(sentence.lexicon, condition) for condition in both)
    return None if (one & other).any() else Part("filter", condition=AnyOf(both))


def read_negations(sentence: Sentence) -> None:
    if not sentence.has_any(_NOT_CUE):
        return

    def of_filter(found: Found) -> Part | None:
        condition = found.parts[-1].condition
        return Part("filter", condition=negated(condition)) if condition else None

    def exclusion(found: Found, items: list[str]) -> Part | None:
        """The owner's "no entry" is a subject, but photos may lack people and not say so."""
        text = re.sub("^(?:but|and|with) ", "", found.text_of())
        if sentence.lexicon.terms(text) and items != ["people"]:
            return None
        return Part("exclusion", items=items)

    def of_things(found: Found) -> Part | None:
        runs = groupby(found.parts_of("a"), lambda part: part.sign in ("or", "nor", "and", ","))
        items = [joined(list(run)) for is_joint, run in runs if not is_joint]
        items = [re.sub(rf"(?i)^(?:{_SOME}|no) | {PHOTOS}$", "", item) for item in items]
        items = ["people" if re.fullmatch(_PEOPLE, item.lower()) else item for item in items]
        known = all(item == "people" or sentence.lexicon.terms(item) for item in items)
        # In Portuguese "no" is "in the", and "No 5" is a number.
        beside = (sentence.sign_at(found.first - 1), *items[0].split())
        words = [word for word in beside if word not in ("", ",", "§", "¤", "¶")]
        english = known or found[0].split()[0] != "no" or all(map(is_english, words))
        return (
            exclusion(found, items) if english and (known or not sentence.is_description) else None
        )

    sentence.rewrite(rf"(?:{_NOT}|outside(?: of)?|non)(?: {_ANYTHING})?(?: {TAKEN})? §", of_filter)
    sentence.rewrite(
        rf"(?:(?:with|and|but) )?(?:nobody|no[ -]?one|unpeopled){_IN_SIGHT}",
        lambda found: exclusion(found, ["people"]),
    )
    sentence.rewrite(
        rf"(?:(?<=[,§] )|(?<=but ))(?P<a>{_ITEM}?) (?:(?:(?:is |are )?not|(?:is|are)n't"
        rf"|{_MUST_NOT} be) (?:wanted|needed|allowed|visible|shown|seen"
        rf"|in (?:it|(?:the )?{_SCENE}))|excluded|free{CLAUSE_END})",
        of_things,
    )
    sentence.rewrite(
        rf"(?P<a>{WORD})-free",
        lambda found: exclusion(found, [found["a"]]) if not is_english(found[0]) else None,
    )
    sentence.rewrite(
        rf"{_NOT} (?P<a>{_ITEM}(?:(?: , {_ITEM})*(?: (?:n?or|and) {_ITEM})+)?){_IN_SIGHT}",
        of_things,
    )
