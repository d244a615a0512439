"""Checks a fast graph against the float one on this machine.

Int8 kernels differ between processors, and on x86 without VNNI their products can saturate.
"""

import hashlib
import platform
import sys
from contextlib import suppress

import numpy as np

from pictopic.encoders.cache import ConvertedModel, Tower
from pictopic.encoders.onnx.runtime import Runner, runtime_version

LEAST_COSINE = 0.99


def probe_agreement(runner: Runner, model: ConvertedModel, tower: Tower) -> float:
    """The mean cosine between the runner's vectors and those of the float graph."""
    with np.load(model.probes(tower)) as probes:
        return float(np.vecdot(runner.vectors(probes["inputs"]), probes["vectors"]).mean())


def is_accurate(runner: Runner, model: ConvertedModel, tower: Tower) -> bool:
    """Measured once for each machine and runtime, since a cache may be copied or shared."""
    record = model.folder / f"{tower}-on-{_machine()}.cosine"
    try:
        return float(record.read_text()) >= LEAST_COSINE
    except (OSError, ValueError):
        cosine = probe_agreement(runner, model, tower)
    with suppress(OSError):  # a read-only cache only means measuring again
        record.write_text(str(cosine))
    if cosine >= LEAST_COSINE:
        return True
    print(
        f"The int8 {tower} encoder is not accurate enough on this machine (cosine {cosine:.3f}); "
        "using float32, which is slower",
        file=sys.stderr,
    )
    return False


def _machine() -> str:
    from numpy._core._multiarray_umath import __cpu_features__

    traits = platform.node(), platform.machine(), __cpu_features__, runtime_version()
    return hashlib.sha256(ascii(traits).encode()).hexdigest()[:12]
