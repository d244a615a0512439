"""A script that runs ExifTool for as long as its own input is open, then clears its folder.

A waiting ExifTool ignores the end of its input, so on its own it would outlive a killed pictopic.
"""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress


def keep(folder: str, *command: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    reading, writing = os.pipe()
    try:
        with subprocess.Popen(command, stdin=reading, stderr=subprocess.STDOUT, cwd=folder) as tool:
            os.close(reading)
            os.close(sys.stdout.fileno())  # so that the output ends when ExifTool does
            with suppress(OSError), open(writing, "wb") as commands:
                while block := os.read(sys.stdin.fileno(), 1 << 16):
                    commands.write(block)
                    commands.flush()
            tool.kill()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    keep(*sys.argv[1:])
