"""Fetches the files of a model that conversion needs, and no others."""

import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pictopic.encoders.checkpoint import (
    PREPROCESSOR,
    SHARD_INDEX,
    TOKENIZERS,
    Checkpoint,
    read_towers,
    weight_files,
)
from pictopic.errors import ModelError

_CHECKSUM = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


def fetch(name: str) -> Checkpoint:
    """The model from the Hugging Face cache, downloaded first if it is not all there."""
    with _explaining_failure(name):
        if folder := _cached_folder(name):
            with suppress(ModelError):  # an earlier download may have been cut short
                return Checkpoint(folder, name)
        return Checkpoint(_download(name), name)


def fetch_files(name: str, files: Sequence[str], check: Callable[[Path], object]) -> Path:
    """A folder with config.json and these files. `check` may refuse the folder before they come."""
    with _explaining_failure(name):
        folder = _cached_folder(name)
        if not (folder and all((folder / file).exists() for file in files)):
            folder = _download_file(name, "config.json").parent
            check(folder)
            _download_announced(name, files)
        return folder


def _cached_folder(name: str) -> Path | None:
    """What is there of the model, less any file that is damaged."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json")
    if not isinstance(config, str):
        return None
    for file in list(Path(config).parent.rglob("*")):
        _discard_if_damaged(file)
    return Path(config).parent


def _discard_if_damaged(link: Path) -> bool:
    """The hub's cache names each file's content by its checksum, but checks only its length."""
    blob = link.resolve()
    if not (blob.is_file() and _CHECKSUM.fullmatch(blob.name)):
        return False
    git_digest = hashlib.sha1(b"blob %d\0" % blob.stat().st_size)
    digest = git_digest if len(blob.name) == 40 else hashlib.sha256()
    with blob.open("rb") as file:
        if hashlib.file_digest(file, lambda: digest).hexdigest() == blob.name:
            return False
    blob.unlink()
    link.unlink()
    return True


def _download_file(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download

    path = Path(hf_hub_download(name, file))
    if _discard_if_damaged(path):
        raise ModelError(f"{file} of {name} was damaged on the way; try again")
    return path


@contextmanager
def _explaining_failure(name: str) -> Iterator[None]:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import errors

    try:
        yield
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise ModelError(
            f"{name} is neither a folder nor a public model on huggingface.co"
        ) from error
    except errors.RemoteEntryNotFoundError as error:
        raise ModelError(f"{name} lacks config.json or its safetensors weights") from error
    except ModelError:
        raise
    except Exception as error:  # the HTTP client's errors share no base with the hub's own
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ModelError(
            f"cannot download {name} from huggingface.co ({cause}). Check the name and the "
            "connection, or give a folder that holds the model"
        ) from error


def _download(name: str) -> Path:
    from huggingface_hub import errors

    folder = _download_file(name, "config.json").parent
    read_towers(folder, name)  # refuse another kind of model before fetching gigabytes
    for optional in (PREPROCESSOR, SHARD_INDEX, *TOKENIZERS):
        with suppress(errors.EntryNotFoundError):
            _download_file(name, optional)
    _download_announced(name, weight_files(folder, name))
    return folder


def _download_announced(name: str, files: Sequence[str]) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    size = sum(get_hf_file_metadata(hf_hub_url(name, file)).size or 0 for file in files)
    print(f"Downloading {name} ({size / 1e6:,.0f} MB), once", file=sys.stderr)
    for file in files:
        _download_file(name, file)
