"""A window with GTK's text box, for X11 or Wayland. It keeps its text in the file named."""

import ctypes
import sys
import time
from pathlib import Path

gtk = ctypes.CDLL("libgtk-3.so.0")


def call(name, *arguments, returns=ctypes.c_void_p):
    function = getattr(gtk, f"gtk_{name}")
    function.restype = returns
    result = function(*arguments)
    return ctypes.c_void_p(result) if returns is ctypes.c_void_p else result


call("init", None, None)
window, view = call("window_new", 0), call("text_view_new")
call("window_set_title", window, b"Box")
call("window_set_default_size", window, 400, 300)
call("container_add", window, view)
call("widget_show_all", window)
buffer, path, saved = call("text_view_get_buffer", view), Path(sys.argv[1]), None
start, end = ctypes.create_string_buffer(128), ctypes.create_string_buffer(128)
while True:
    while call("events_pending", returns=ctypes.c_int):
        call("main_iteration")
    call("text_buffer_get_bounds", buffer, start, end)
    text = call("text_buffer_get_text", buffer, start, end, 1, returns=ctypes.c_char_p)
    if text != saved and call("widget_has_focus", view, returns=ctypes.c_int):
        path.with_suffix(".new").write_bytes(saved := text)
        path.with_suffix(".new").replace(path)
    time.sleep(0.01)
