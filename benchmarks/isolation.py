"""What it costs `pictopic index` to read photos in a second process.

Usage: python benchmarks/isolation.py [FOLDER...]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from indexing import PICTOPIC, large_photos, run, small_photos

IN_ONE_PROCESS = [
    sys.executable,
    "-c",
    "from pictopic.media import isolation; isolation._supervisor = None;"
    "from pictopic.cli import main; main()",
]


def compare(folder: Path) -> None:
    seconds: dict[bool, list[float]] = {True: [], False: []}
    for is_isolated in True, False, False, True:
        with TemporaryDirectory() as index:
            program = PICTOPIC if is_isolated else IN_ONE_PROCESS
            seconds[is_isolated].append(run(*program, "index", folder, "--index", index)[0])
    apart, together = (" and ".join(f"{run:.2f}" for run in runs) for runs in seconds.values())
    cost = min(seconds[True]) / min(seconds[False]) - 1
    count = len(list(folder.iterdir()))
    print(f"{folder.name}, {count} photos: {apart} s against {together} s, {cost:+.1%}")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        compare(Path(name))
    for make, number in [] if sys.argv[1:] else [(small_photos, 400), (large_photos, 200)]:
        with TemporaryDirectory(prefix=make.__name__) as name:
            make(Path(name), number)
            compare(Path(name))
