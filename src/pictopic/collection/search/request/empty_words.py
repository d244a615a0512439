"""The words of a request that say nothing about what a photo shows."""

from pictopic.collection.search.typed_words import FUNCTION_WORDS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PHOTO_WORDS = _words(
    "photo photos photograph photographs picture pictures pic pics image images shot shots snaps"
    " files versions conversions edits ones everything anything something anywhere stuff material"
    " imagery coverage options examples selects scenes"
)
SPEAKER_WORDS = _words(
    "i i'm i'd i've we we're we'd we've you me us our my please find need want fetch search"
    " searching asap thanks"
)
EMPTY_WORDS = (FUNCTION_WORDS - {"up", "down"}).union(
    PHOTO_WORDS,
    SPEAKER_WORDS,
    _words(
        "all any every only just few but also either both which what where who there them during"
        " am been being has have had do does did could would should must needs got yet ever"
        " already currently taken took photographed made captured dated dating created called named"
        " showing shows featuring containing depicting appears appearing wanted needed anywhere"
        " what's there's urgent urgently definitely absolutely really actually"
        " basically strictly mainly mostly"
    ),
)
# These are empty beside other empty words, but not in "tin can", "still life" or "road trip".
OFTEN_EMPTY_WORDS = _words(
    "can will show give get send bring list pull dig look looking like see after out up one still"
    " shoot shoots trip trips holiday vacation visit job assignment work file frames"
    " collection library set selection hi hey hello cheers regards hold available"
    " photographer byline"
)
