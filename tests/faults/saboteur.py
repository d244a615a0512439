"""Installed as `sitecustomize`, this makes reading some photos slow, crash or hang, in any process.

A photo is hit if its name is FAULT-STAGE, such as crash-pixels.jpg, or if the variable SABOTAGE
has that form.
"""

import ctypes
import os
import resource
import sys
import time
import traceback
from pathlib import Path


def sabotage(event, arguments):
    if event != "open" or not str(arguments[0]).endswith(".jpg"):
        return
    fault, _, stage = os.environ.get("SABOTAGE", Path(arguments[0]).stem).partition("-")
    files = [Path(frame.f_code.co_filename) for frame, _ in traceback.walk_stack(None)]
    modules = {name for file in files for name in (file.stem, file.parent.name)}
    if stage in modules and fault == "crash":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        ctypes.string_at(0)
    if stage in modules and fault == "slow":
        time.sleep(0.4)
    if stage in modules and fault == "hang":
        ctypes.PyDLL(None).sleep(600)  # like a decoder that keeps the interpreter's lock


sys.addaudithook(sabotage)
