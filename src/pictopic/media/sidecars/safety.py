"""What replacing a sidecar and replacing a photo have in common."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pictopic.errors import FileError
from pictopic.keywords import Keyword
from pictopic.media.apple_library import is_in_apple_library
from pictopic.media.containers.source import Unreadable

CHANGED = "it or its sidecar has changed since the last scan; index it again first"

_COPYFILE_ACL, _COPYFILE_XATTR = 1, 4


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise FileError(path, CHANGED) from error
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from error
    except Unreadable as error:
        raise FileError(path, str(error)) from error


def check_writable(path: Path, is_new: bool) -> None:
    if is_in_apple_library(path) or is_in_apple_library(path.parent):
        raise FileError(path, "it lies in a library of Apple Photos, which only Photos may change")
    if is_new and os.path.lexists(path):
        raise FileError(path, "a folder, a link or another photo's sidecar has this name")
    if not os.access(path.resolve().parent, os.W_OK):
        raise FileError(path, "its folder is read-only")
    if not is_new and not os.access(path, os.W_OK):
        raise FileError(path, "it is read-only")


def check_read_back(path: Path, read: Sequence[Keyword], written: Sequence[Keyword]) -> None:
    if lost := set(written) - set(read) or set(read) - set(written):
        raise FileError(path, f"the keyword {'|'.join(min(lost))!r} would not read back as it is")


def copy_permissions(target: Path, photo: Path, temporary: Path) -> None:
    """A new sidecar is as private as its photo. Cards and shares may refuse any of this."""
    exists = target.exists()
    status = (target if exists else photo).stat()
    if hasattr(os, "chown"):
        for user, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(temporary, user, group)
    with suppress(OSError):
        if exists:
            shutil.copystat(target, temporary)
        else:
            os.chmod(temporary, status.st_mode & 0o666 | 0o200)
    if exists and sys.platform == "darwin":  # where copystat leaves out Finder's tags
        flags = _COPYFILE_ACL | _COPYFILE_XATTR
        ctypes.CDLL(None).copyfile(bytes(target), bytes(temporary), None, flags)
