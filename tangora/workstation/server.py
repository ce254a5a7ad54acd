"""Where the workstation listens, and starting and stopping it."""

import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pathlib import Path

from threadpoolctl import threadpool_limits

from tangora.errors import TangoraError
from tangora.workstation.addresses import is_loopback
from tangora.workstation.recognizers import Recognizers
from tangora.workstation.secret import checked_token, doorway, workstation_token

_LIBRARIES = ("fastapi", "uvicorn", "websockets", "python_multipart")
_LARGEST_MESSAGE_BYTES = 1 << 18
_PING_SECONDS = 10


class Workstation:
    """Takes its port when it is made, and answers while `run` lasts.

    Parameters
    ----------
    port
        With 0, any that is free; `url` tells which.
    token
        What every client must present; by default, `workstation_token()`.
    certificate, key
        PEM files, for HTTPS.
    speaker
        Who is meant when a client of the OpenAI-style API names one of OpenAI's models.
    quality
        As for `Recognizer`.
    """

    def __init__(
        self,
        host: str = "127.0.0.1",
        port: int = 8286,
        *,
        token: str | None = None,
        certificate: Path | None = None,
        key: Path | None = None,
        speaker: str | None = None,
        quality: str | None = None,
    ) -> None:
        self.token = workstation_token() if token is None else checked_token(token)
        if key and not certificate:
            raise TangoraError("a key needs its --certificate")
        if not all(map(find_spec, _LIBRARIES)):
            raise TangoraError(
                "the workstation needs FastAPI and uvicorn; in tangora's folder, run: "
                "pip install '.[workstation]'"
            )
        import uvicorn

        from tangora.workstation.app import make_app

        self._recognizers = Recognizers(speaker, quality)
        config = uvicorn.Config(
            make_app(self._recognizers, token=self.token, is_local=is_loopback(host)),
            log_level="warning",
            access_log=False,  # addresses hold names and words
            proxy_headers=False,
            ssl_certfile=certificate,
            ssl_keyfile=key,
            ws_max_size=_LARGEST_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            ws_ping_interval=_PING_SECONDS,
        )
        try:
            config.load()
        except OSError as error:
            raise TangoraError(f"{certificate}: no use for HTTPS: {error.strerror}") from None
        self._server, self._socket = uvicorn.Server(config), _listen(host, port)
        name = socket.gethostname() if host in ("", "0.0.0.0", "::") else host
        name = f"[{name}]" if ":" in name else name
        self.url = f"http{'s' if certificate else ''}://{name}:{self._socket.getsockname()[1]}"
        # What follows a "#" stays in the browser.
        self.page_url = f"{self.url}/#token={self.token}"

    def run(self, launch: Callable[[str], object] | None = None) -> None:
        """Serve until Ctrl-C or `stop`. Dictations in progress are then finished and saved.

        `launch`, such as `webbrowser.open`, is given an address that opens the page and does not
        hold the token.
        """
        # Our matrices are small, and each stream has a thread of its own.
        with self._socket, threadpool_limits(1), suppress(KeyboardInterrupt), ExitStack() as stack:
            if launch:
                launch(stack.enter_context(doorway(self.page_url, self._socket.getsockname()[1])))
            self._recognizers.warm_up()
            self._server.run([self._socket])

    def stop(self) -> None:
        """Make `run` return. Any thread may call this."""
        self._server.should_exit = True


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise TangoraError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Inherited by each connection: a word must not wait for the last one's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
