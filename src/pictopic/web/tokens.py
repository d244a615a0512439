"""The token that every client of a server must present."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from pictopic.errors import PictopicError
from pictopic.files import replacing
from pictopic.store.permissions import TOKEN_FILE, is_private

_TOKEN = re.compile(r"[\w.~-]{16,}", re.ASCII)


def new_token() -> str:
    return secrets.token_hex(24)


def check_token(token: str) -> None:
    if not _TOKEN.fullmatch(token):
        raise PictopicError("a token is 16 or more letters, digits and the signs . _ ~ -")


def stored_token(index: Path) -> str | None:
    """Made at the first start. None where the index's folder cannot keep it from other accounts."""
    path = index / TOKEN_FILE
    if token := _read(path):
        return token
    with suppress(OSError):
        path.unlink(missing_ok=True)  # or a link that another account put here would be followed
        with replacing(path, 0o600) as file:
            file.write(new_token().encode())
    return _read(path)


def _read(path: Path) -> str | None:
    with suppress(OSError, UnicodeError):
        token = path.read_text(encoding="utf-8").strip() if is_private(os.lstat(path)) else ""
        if _TOKEN.fullmatch(token):
            return token
    return None
