"""Run the application on a socket, with the background work beside it."""

import ctypes
import errno
import platform
import socket
from contextlib import suppress

import uvicorn

from pictopic.errors import PictopicError
from pictopic.web.app import create_app
from pictopic.web.service import Service

DEFAULT_PORT = 8741
_SECONDS_TO_FINISH = 5
_M_ARENA_MAX = -8


def listen(host: str = "127.0.0.1", port: int | None = None) -> socket.socket:
    """Without a port: the usual one, or any other if that is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, DEFAULT_PORT if port is None else port), family=family
        )
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return listen(host, 0)
        raise PictopicError(f"cannot listen on {host}: {error.strerror}") from error
    # Or each small answer would wait 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server:
    def __init__(self, service: Service, listener: socket.socket) -> None:
        self._service, self._listener = service, listener
        config = uvicorn.Config(
            create_app(service),
            log_level="warning",
            access_log=False,  # addresses can hold the token
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        self._uvicorn = uvicorn.Server(config)
        host, port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.origin = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self.address = f"{self.origin}/?token={service.access.token}"

    def run(self) -> None:
        """Until Ctrl+C or `stop`."""
        if platform.libc_ver()[0] == "glibc":  # or each thread keeps the most that it ever needed
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
        self._service.upkeep.start(self._service.photos)
        try:
            with suppress(KeyboardInterrupt):
                self._uvicorn.run([self._listener])
        finally:
            self._service.upkeep.stop()

    def stop(self) -> None:
        self._uvicorn.should_exit = True
