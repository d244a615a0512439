"""Runs a converted tower with ONNX Runtime."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pictopic.arrays import Floats, unit_rows
from pictopic.errors import ModelError

if TYPE_CHECKING:
    from numpy.typing import NDArray

CPU = "CPUExecutionProvider"
ALL_CORES = 0


def _onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def runtime_version() -> str:
    return str(_onnxruntime().__version__)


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
        try:
            self._session = runtime.InferenceSession(
                graph, options, providers=[provider], enable_fallback=False
            )
        except Exception as error:  # the runtime's errors share no narrower base
            raise ModelError(f"cannot load {graph} with {provider}: {error}") from error
        if provider not in self._session.get_providers():
            raise ModelError(f"{provider} is installed but did not start; check its drivers")

    def outputs(self, batch: NDArray[Any]) -> list[Floats]:
        return list(self._session.run(None, {"input": batch}))

    def vectors(self, items: Iterable[NDArray[Any]]) -> Floats:
        """Unit vectors. Each item runs alone, so that its vector depends on no other."""
        return unit_rows(np.concatenate([self.outputs(item[None])[0] for item in items]))
