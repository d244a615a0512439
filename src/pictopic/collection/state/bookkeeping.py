"""Keywords that say nothing of what a photo shows, by their form."""

import re

_BOOKKEEPING = re.compile(
    r"^(1[89]|20)\d\d(s|[-/.]\d\d?([-/.]\d\d?)?)?$|©|\b(photo by|photographers?\W+\w|clients?\b"
    r"|customers?\W+\w|copyright|invoice|credit\s*:|job\W*\d|import(ed)?\W*\d)",
    re.IGNORECASE,
)


def is_bookkeeping(levels: tuple[str, ...]) -> bool:
    """Years, clients and photographers go with whole shoots, so pixels seem to predict them."""
    return bool(_BOOKKEEPING.search(levels[-1]) or _BOOKKEEPING.search(": ".join(levels)))
