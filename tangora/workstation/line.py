"""A WebSocket that brings sound, as a plain iterator for code that runs in a thread.

The client sends 16-bit little-endian mono PCM in binary messages, and any text message to end it.
The server sends JSON. Its first message has "send_from", the second of the recording with which the
client is to begin, and its last has either "done" or "error". In between, an empty one comes twice
a second unless sound is overdue, so that silence from the server means that the line has stalled.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import anyio
from anyio import from_thread, to_thread
from fastapi import WebSocket, WebSocketDisconnect

from tangora.arrays import Floats
from tangora.audio.pcm import PcmDecoder
from tangora.errors import TangoraError
from tangora.workstation.wording import for_page

Json = dict[str, Any]

MOST_LINES = 32

_PROTOCOL = "tangora"
_MOST_WAITING = 64
_BEAT_SECONDS = 0.5
_threads = anyio.lowlevel.RunVar[anyio.CapacityLimiter]("threads")


class Line:
    """Iterating gives 16 kHz samples: all that came, even if the connection then dropped.

    Attributes
    ----------
    is_dropped
        Whether the client went without saying that the sound was over.
    """

    def __init__(self, socket: WebSocket, rate: int) -> None:
        self._socket, self._rate = socket, rate
        self._inlet, self._outlet = anyio.create_memory_object_stream[bytes](_MOST_WAITING)
        self.is_dropped = self._is_starved = False
        self._receiving, self._ended = anyio.CancelScope(), anyio.Event()

    def __iter__(self) -> Iterator[Floats]:
        decoder = PcmDecoder(self._rate)
        while data := from_thread.run(self._backlog):
            yield decoder.push(data)
        yield decoder.finish()

    def send(self, message: Json) -> None:
        from_thread.run(self._send, message)

    async def serve(self, listen: Callable[["Line"], Json], earlier: "Line | None" = None) -> None:
        """Run `listen` in a thread, and end with what it returns or raises.

        An `earlier` line is one that this client has given up, though the server may not know it.
        """
        offered = self._socket.scope.get("subprotocols", ())
        await self._socket.accept(_PROTOCOL if _PROTOCOL in offered else None)
        with self._inlet, self._outlet:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._receive)
                tasks.start_soon(self._beat)
                try:
                    if earlier:
                        earlier.is_dropped = True
                        earlier._receiving.cancel()
                        await earlier._ended.wait()
                    last = await to_thread.run_sync(listen, self, limiter=_free_threads())
                    last["done"] = True
                except (TangoraError, OSError) as error:
                    last = {"error": for_page(error)}
                finally:
                    self._ended.set()
                tasks.cancel_scope.cancel()
        await self._send(last)
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.close()

    async def _receive(self) -> None:
        with self._inlet, self._receiving:
            while (data := (message := await self._socket.receive()).get("bytes")) is not None:
                self._is_starved = False
                if data:
                    await self._inlet.send(data)
            self.is_dropped = message["type"] == "websocket.disconnect"

    async def _beat(self) -> None:
        while True:
            await anyio.sleep(_BEAT_SECONDS)
            inlet = self._inlet.statistics()
            if not self._is_starved or inlet.tasks_waiting_send or not inlet.open_send_streams:
                await self._send({})
            self._is_starved = True

    async def _backlog(self) -> bytes:
        """All that waits. Larger blocks cost less, so a busy server catches up by itself."""
        blocks = []
        with suppress(anyio.EndOfStream, anyio.WouldBlock):
            blocks.append(await self._outlet.receive())
            while len(blocks) < _MOST_WAITING:
                blocks.append(self._outlet.receive_nowait())
        return b"".join(blocks)

    async def _send(self, message: Json) -> None:
        # What has arrived is still to be heard and saved, with or without anyone to tell.
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.send_json(message)


def _free_threads() -> anyio.CapacityLimiter:
    """Lines last long, so they have threads apart from those that answer requests."""
    if (threads := _threads.get(None)) is None:
        _threads.set(threads := anyio.CapacityLimiter(MOST_LINES))
    if not threads.available_tokens:
        raise TangoraError(f"{MOST_LINES} people are speaking already; try again soon")
    return threads
