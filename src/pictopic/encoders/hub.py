"""Fetches the files of a model that conversion needs, and no others."""

import os
import sys
from contextlib import suppress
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


def fetch(name: str) -> Checkpoint:
    """The model from the Hugging Face cache, downloaded first if it is not all there."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import errors, try_to_load_from_cache

    try:
        if isinstance(config := try_to_load_from_cache(name, "config.json"), str):
            with suppress(ModelError):  # an earlier download may have been cut short
                return Checkpoint(Path(config).parent, name)
        return Checkpoint(_download(name), name)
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
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url

    folder = Path(hf_hub_download(name, "config.json")).parent
    read_towers(folder, name)  # refuse another kind of model before fetching gigabytes
    for optional in (PREPROCESSOR, SHARD_INDEX, *TOKENIZERS):
        with suppress(errors.EntryNotFoundError):
            hf_hub_download(name, optional)
    files = weight_files(folder, name)
    size = sum(get_hf_file_metadata(hf_hub_url(name, file)).size or 0 for file in files)
    print(f"Downloading {name} ({size / 1e6:,.0f} MB), once", file=sys.stderr)
    for file in files:
        hf_hub_download(name, file)
    return folder
