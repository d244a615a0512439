"""Runs a converted tower with ONNX Runtime."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pictopic.arrays import Floats, unit_rows
from pictopic.errors import ModelError

if TYPE_CHECKING:
    from numpy.typing import NDArray

CPU = "CPUExecutionProvider"
AUTO = "auto"
ALL_CORES = 0
GPU_BATCH = 64

# Only builds that were installed for a GPU have these. CoreML is in every build for macOS, and
# leaves attention to the CPU, so it has to be asked for.
_GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "DmlExecutionProvider")


def _onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def runtime_version() -> str:
    return str(_onnxruntime().__version__)


def installed_gpu_provider() -> str | None:
    installed = _onnxruntime().get_available_providers()
    return next((provider for provider in _GPU_PROVIDERS if provider in installed), None)


def find_provider(device: str) -> str:
    """The execution provider that a name such as "cuda" stands for."""
    if device.lower() == "cpu":
        return CPU
    providers: dict[str, str] = {
        provider.lower().removesuffix("executionprovider"): provider
        for provider in _onnxruntime().get_available_providers()
    }
    providers.pop("azure", None)  # calls remote endpoints; it runs no graph itself
    if provider := providers.get(device.lower().removesuffix("executionprovider")):
        return provider
    raise ModelError(
        f"the device {device!r} is not available; this build of ONNX Runtime offers "
        f"{', '.join(providers)}"
    )


class Session:
    """A loaded graph. Threads may call it at the same time, and share its weights.

    `mapped` uses the weights straight from their file: quick to load and small, but slower to run.
    """

    def __init__(
        self, graph: Path, provider: str = CPU, threads: int = ALL_CORES, mapped: bool = False
    ) -> None:
        runtime = _onnxruntime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.disable_prepacking", str(int(mapped)))
        if provider.startswith("CUDA"):
            runtime.preload_dlls()  # those that pip installed
        options.enable_mem_pattern = not provider.startswith("Dml")  # which refuses it
        self.provider, self.batch_size = provider, 1 if provider == CPU else GPU_BATCH
        # A GPU is full with one batch, and DirectML allows no second.
        self._turn: AbstractContextManager[object] = (
            nullcontext() if provider == CPU else threading.Lock()
        )
        try:
            self._session = runtime.InferenceSession(
                graph, options, providers=[provider], enable_fallback=False
            )
        except Exception as error:  # the runtime's errors share no narrower base
            raise ModelError(f"cannot load {graph} with {provider}: {error}") from error
        if provider not in self._session.get_providers():
            raise ModelError(f"{provider} is installed but did not start; check its drivers")

    def outputs(self, batch: NDArray[Any]) -> list[Floats]:
        with self._turn:
            try:
                return list(self._session.run(None, {"input": batch}))
            except Exception as error:
                raise ModelError(f"{self.provider} failed: {error}") from error

    def vectors(self, items: Iterable[NDArray[Any]]) -> Floats:
        """Unit vectors. On a CPU each item runs alone, as int8 steps would follow the others."""
        rest, vectors = iter(items), []
        while batch := list(islice(rest, self.batch_size)):
            vectors.append(self.outputs(np.stack(batch))[0])
        return unit_rows(np.concatenate(vectors))
