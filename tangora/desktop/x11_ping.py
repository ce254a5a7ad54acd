"""Waiting until the program in focus has read the keys that were sent, by EWMH's _NET_WM_PING."""

import select
import time
from contextlib import closing, suppress
from typing import Any

from Xlib import X, error
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage

_PATIENCE_SECONDS = 10


def wait_for_focused_program() -> None:
    """It returns at once if the program answers no pings, as xterm does not."""
    # The answer goes to the root window, whose other events the typing connection should not get.
    with closing(Display()) as display, suppress(error.BadWindow):
        ping, protocols = map(display.intern_atom, ["_NET_WM_PING", "WM_PROTOCOLS"])
        if not (window := _answering_window(display, ping)):
            return
        display.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask)
        question = [ping, X.CurrentTime, window.id, 0, 0]
        message = ClientMessage(window=window, client_type=protocols, data=(32, question))
        window.send_event(message, onerror=error.CatchError())
        display.sync()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while (seconds := deadline - time.monotonic()) > 0:
            if not display.pending_events():
                select.select([display], [], [], seconds)
                continue
            event = display.next_event()
            if event.type == X.ClientMessage and list(event.data[1])[:3] == question[:3]:
                return


def _answering_window(display: Display, ping: int) -> Any:
    """The focus is often on a part of the window that answers."""
    window = display.get_input_focus().focus
    if window == X.PointerRoot:
        window = display.screen().root.query_pointer().child
    while not isinstance(window, int) and ping not in window.get_wm_protocols():
        window = window.query_tree().parent
    return window
