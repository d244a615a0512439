"""Where converted models are kept, and what one consists of."""

import hashlib
import json
import os
import re
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from pictopic.errors import ModelError
from pictopic.files import as_file_error, flush_to_disk

FORMAT = 1
"""Raise this when conversion changes, so that older files are not used."""
MANIFEST = "model.json"

Tower = Literal["image", "text"]
Output = Literal["image", "text", "regions"]
"""What a graph gives vectors of."""
Precision = Literal["float32", "float16", "int8"]


@dataclass(frozen=True)
class ConvertedModel:
    folder: Path
    identity: str
    dimension: int
    image_size: int
    patch_size: int
    resample: int
    text_length: int
    first_generation: bool

    @property
    def tokenizer(self) -> Path:
        return self.folder / "tokenizer.model"

    @property
    def token_table(self) -> Path:
        return self.folder / "tokens.npy"

    def graph(self, tower: Tower, precision: Precision) -> Path:
        return self.folder / f"{tower}-{precision}.onnx"

    def delete_graph(self, tower: Tower, precision: Precision) -> None:
        for suffix in ".onnx", ".weights":
            self.graph(tower, precision).with_suffix(suffix).unlink()

    def probes(self, tower: Tower) -> Path:
        """The sample inputs, with the vectors that the float graph gives for them."""
        return self.folder / f"{tower}-probes.npz"

    def write_manifest(self) -> None:
        """Lists the files with their sizes, so that a half-cleared cache is noticed."""
        settings = {key: value for key, value in asdict(self).items() if key != "folder"}
        sizes = {file.name: file.stat().st_size for file in self.folder.iterdir()}
        checksums = {name: _checksum(self.folder / name) for name in sizes}
        for name in sizes:  # or a power cut could leave the manifest without the files' content
            with (self.folder / name).open("r+b") as file:
                flush_to_disk(file)
        manifest = {"settings": settings, "sizes": sizes, "checksums": checksums}
        (self.folder / MANIFEST).write_text(json.dumps(manifest))

    def discard_if_damaged(self, prefixes: tuple[str, ...]) -> bool:
        """Reads the files whose names start so. If one has changed, the model counts as absent."""
        try:
            checksums = json.loads((self.folder / MANIFEST).read_bytes())["checksums"]
            names = [name for name in checksums if name.startswith(prefixes)]
            if all(_checksum(self.folder / name) == checksums[name] for name in names):
                return False
        except (FileNotFoundError, ValueError, KeyError):
            pass
        with as_file_error(self.folder):
            (self.folder / MANIFEST).unlink(missing_ok=True)
        return True


Converter = Callable[[Path], ConvertedModel]
"""Writes a model's files into an empty folder."""


def tower_of(output: Output) -> Tower:
    return "text" if output == "text" else "image"


def _checksum(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc


def model_name(model: str) -> str:
    """A hub name as it is; a folder as an absolute path."""
    folder = os.path.expanduser(model)
    if os.path.isdir(folder):
        return os.path.realpath(folder)
    if os.path.isabs(folder) or model.startswith("."):
        raise ModelError(f"the model folder {model} does not exist")
    return model


def cache_folder(family: str, name: str) -> Path:
    with _explaining_failure(name):
        return _cache_root() / family / _folder_name(name)


def is_converted(name: str) -> bool:
    """Whether an image-text model opens without a download or a conversion."""
    folder = cache_folder("models", name)
    with _explaining_failure(name):
        return _read(folder) is not None


def convert_once(
    name: str, folder: Path, load_converter: Callable[[str], Converter], subject: str = ""
) -> ConvertedModel:
    """The model in `folder`. If it is not whole, one process converts it while others wait.

    `load_converter` is called only then, since it imports much and may download.
    """
    with _explaining_failure(name):
        if model := _read(folder):
            return model
        from filelock import FileLock

        convert = load_converter(name)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if model := _read(folder):
                return model
            print(f"Preparing {subject or name} for this machine, once", file=sys.stderr)
            with suppress(FileNotFoundError):
                shutil.rmtree(folder)
            folder.mkdir()
            model = convert(folder)
            model.write_manifest()  # last: without it the folder counts as absent
            return model


@contextmanager
def _explaining_failure(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ModelError(
            f"cannot convert {name}: {error}. PICTOPIC_CACHE chooses where the files are kept"
        ) from error


def _cache_root() -> Path:
    if root := os.environ.get("PICTOPIC_CACHE"):
        return Path(root).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("pictopic")


def _folder_name(name: str) -> str:
    source: list[object] = [FORMAT, name]
    if os.path.isabs(name):  # a folder's files may be replaced
        for file in sorted(Path(name).iterdir()):
            if file.suffix in {".json", ".model", ".safetensors"}:
                source += [file.name, file.stat().st_size, file.stat().st_mtime_ns]
    label = re.sub(r"[^\w-]", "_", Path(name).name, flags=re.ASCII)[:60]
    return f"{label}-{hashlib.sha256(ascii(source).encode()).hexdigest()[:12]}"


def _read(folder: Path) -> ConvertedModel | None:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        files = {name: (folder / name).stat() for name in manifest["sizes"]}
        if any(files[name].st_size != size for name, size in manifest["sizes"].items()):
            return None
        model = ConvertedModel(folder, **manifest["settings"])
        listed_at = (folder / MANIFEST).stat().st_mtime_ns
        if touched := tuple(name for name, file in files.items() if file.st_mtime_ns > listed_at):
            if model.discard_if_damaged(touched):
                return None
            with suppress(OSError):  # they were only copied, so spare the next start this reading
                os.utime(folder / MANIFEST)
        return model
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
