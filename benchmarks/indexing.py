"""`pictopic index` against the same model as a fused float32 graph; start-up, rescan and memory.

Usage: python benchmarks/indexing.py [PHOTOS]
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from photo_sets import DATA
from PIL import Image

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from camera_files import camera_jpeg

PICTOPIC = [sys.executable, "-m", "pictopic"]
BASELINE = [sys.executable, str(Path(__file__).with_name("float_indexer.py"))]
QUIET = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
WARM_UP = 60  # photos of a first round that fills the caches, that of compiled code too


def run(*command: object) -> tuple[float, float]:
    """Seconds and peak megabytes of a whole process."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=QUIET)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def peak_with_children(*command: object) -> float:
    """Megabytes of a process and its decoder together, sampled every 20 ms."""
    process, peak = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=QUIET), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = process, *process.children(recursive=True)
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.02)
    return peak / 2**20


def small_photos(folder: Path, count: int) -> None:
    for path in sorted((DATA / "nuswide" / "images").iterdir())[:count]:
        shutil.copy(path, folder)


def large_photos(folder: Path, count: int, preview: bool = False) -> None:
    """24-megapixel JPEGs: enlarged photos, with grain that gives them a camera file's weight."""
    grain = np.random.default_rng(0).integers(-7, 8, (4000, 6000, 1), dtype=np.int16)
    for path in sorted((DATA / "nuswide" / "images").iterdir())[:count]:
        enlarged = Image.open(path).convert("RGB").resize((6000, 4000), Image.Resampling.BILINEAR)
        pixels = (np.asarray(enlarged) + grain).clip(0, 255).astype(np.uint8)
        image = Image.fromarray(pixels)
        (folder / path.name).write_bytes(
            camera_jpeg(image, image.resize((1620, 1080)) if preview else None)
        )


def camera_photos(folder: Path, count: int) -> None:
    """The same, each with the preview that most cameras append."""
    large_photos(folder, count, preview=True)


def main(count: int) -> None:
    with TemporaryDirectory() as name:
        home = Path(name)
        for make, number in (
            (small_photos, WARM_UP),
            (small_photos, count),
            (large_photos, count // 4),
            (camera_photos, count // 4),
        ):
            folder, index = (
                home / f"{make.__name__}-{number}",
                home / f"index-{make.__name__}-{number}",
            )
            folder.mkdir()
            make(folder, number)
            ours, _ = run(*PICTOPIC, "index", folder, "--index", index)
            theirs, _ = run(*BASELINE, folder)
            if number != WARM_UP or make is not small_photos:
                megabytes = statistics.mean(path.stat().st_size for path in folder.iterdir()) / 1e6
                rescan, _ = run(*PICTOPIC, "index", folder, "--index", index)
                memory = peak_with_children(*PICTOPIC, "index", folder, "--index", f"{index}-again")
                print(
                    f"{number} {make.__name__} of {megabytes:.2f} MB: {number / ours:.1f}/s against"
                    f" {number / theirs:.1f}/s, {theirs / ours:.2f}x; peak {memory:.0f} MB;"
                    f" rescan {rescan:.2f} s, {rescan / ours:.1%}"
                )
        search = (
            *PICTOPIC,
            "search",
            "a dog on a beach",
            "--index",
            home / f"index-small_photos-{count}",
        )
        imports = sys.executable, "-c", "import numpy, onnxruntime"
        ours, theirs = np.median([(run(*search)[0], run(*imports)[0]) for _ in range(9)], axis=0)
        print(f"cold search {ours:.2f} s against {theirs:.2f} s of imports, {ours / theirs:.1f}x")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
