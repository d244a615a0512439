"""Checks a fast graph against the float one on this machine.

Int8 kernels differ between processors, and on x86 without VNNI their products can saturate.
"""

from __future__ import annotations

import hashlib
import platform
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from pictopic.arrays import Floats
from pictopic.encoders.cache import ConvertedModel, Tower
from pictopic.encoders.onnx.runtime import Session, runtime_version

if TYPE_CHECKING:
    from numpy.typing import NDArray

LEAST_COSINE = 0.99


def agreement(session: Session, inputs: NDArray[Any], vectors: Floats) -> float:
    """The mean cosine between the session's vectors and the given ones."""
    return float(np.vecdot(session.vectors(inputs), vectors).mean())


def probe_agreement(session: Session, model: ConvertedModel, tower: Tower) -> float:
    with np.load(model.probes(tower)) as probes:
        return agreement(session, probes["inputs"], probes["vectors"])


def is_accurate(session: Session, model: ConvertedModel, tower: Tower) -> bool:
    """Measured once for each machine and runtime, since a cache may be copied or shared."""
    record = model.folder / f"{tower}-on-{_machine()}.cosine"
    try:
        return float(record.read_text()) >= LEAST_COSINE
    except (OSError, ValueError):
        cosine = probe_agreement(session, model, tower)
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
