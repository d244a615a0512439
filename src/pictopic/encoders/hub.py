"""Downloads the files of a model that conversion needs, and no others.

Other programs share the Hugging Face cache, so only huggingface_hub replaces a file in it.
"""

import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from pathlib import Path

from pictopic.encoders.defaults import REVISIONS
from pictopic.encoders.downloads import watched_bar
from pictopic.errors import ModelError

CONFIG = "config.json"
WEIGHTS = "model.safetensors"

_CHECKSUM = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


@dataclass(frozen=True)
class ModelFiles:
    """What a family of models needs besides config.json. The functions take a folder and a name."""

    check_config: Callable[[Path, str], object]
    """Refuses another kind of model, before gigabytes are fetched."""
    required: Callable[[Path, str], Sequence[str]]
    """May read the optional files, which come first."""
    optional: Sequence[str] = ()


def source_folder(name: str, files: ModelFiles) -> Path:
    """The folder that `name` is, or the hub model's folder in the Hugging Face cache."""
    if os.path.isabs(name):
        return Path(name)
    with _explaining_failure(name):
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

        pinned = REVISIONS.get(name)
        cached = _cached_folder(name, pinned, files) or _cached_folder(name, None, files)
        try:
            latest = get_hf_file_metadata(hf_hub_url(name, CONFIG)).commit_hash
        except Exception:  # offline, or the model was withdrawn
            if cached:
                return cached
            raise
        revision = pinned or (cached.name if cached else latest)  # a snapshot's name is its commit
        if revision == latest:  # so that the cache also finds it by name alone, offline
            hf_hub_download(name, CONFIG)
        return _download(name, revision, files)


def _cached_folder(name: str, revision: str | None, files: ModelFiles) -> Path | None:
    """None too if an earlier download was cut short."""
    from huggingface_hub import try_to_load_from_cache

    if isinstance(config := try_to_load_from_cache(name, CONFIG, revision=revision), str):
        folder = Path(config).parent
        with suppress(ModelError):
            if all((folder / file).exists() for file in files.required(folder, name)):
                return folder
    return None


def _download(name: str, revision: str | None, files: ModelFiles) -> Path:
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url

    folder = _verified_file(name, revision, CONFIG).parent
    files.check_config(folder, name)
    for file in files.optional:
        try:
            _verified_file(name, revision, file)
        except errors.HfHubHTTPError as error:
            if error.response.status_code != HTTPStatus.NOT_FOUND:
                raise
    required = files.required(folder, name)
    missing = [
        hf_hub_url(name, f, revision=revision) for f in required if not (folder / f).exists()
    ]
    if size := sum(get_hf_file_metadata(url).size or 0 for url in missing):
        print(f"Downloading {name} ({size / 1e6:,.0f} MB), once", file=sys.stderr)
    for file in required:
        _verified_file(name, revision, file)
    return folder


def _verified_file(name: str, revision: str | None, file: str) -> Path:
    """huggingface_hub checks only a file's length, so its content is compared with the ETag."""
    import huggingface_hub as hub

    etag = hub.get_hf_file_metadata(hub.hf_hub_url(name, file, revision=revision)).etag
    was_cached = isinstance(hub.try_to_load_from_cache(name, file, revision=revision), str)
    download = partial(hub.hf_hub_download, name, file, revision=revision, tqdm_class=watched_bar())
    for again in (False, True):
        if again:
            print(f"{file} of {name} is damaged; downloading it again", file=sys.stderr)
        path = Path(download(force_download=again))
        if _matches(path, etag):
            return path
        if not was_cached:
            path.unlink()  # made just now; left there, it would pass for whole when offline
    raise ModelError(f"{file} of {name} was damaged on the way; try again")


def _matches(path: Path, etag: str | None) -> bool:
    """The hub gives a large file's SHA-256, and a small one's Git id. A mirror may give neither."""
    if not (etag and _CHECKSUM.fullmatch(etag)):
        return True
    algorithm = "sha1" if len(etag) == 40 else "sha256"

    def checksum(header: bytes) -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.new(algorithm, header)).hexdigest()

    return etag in map(checksum, [b"", b"blob %d\0" % path.stat().st_size])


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
