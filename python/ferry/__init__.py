"""Shows any array, from a GPU or the host, in a window, a browser or a notebook.

    ferry.imshow(array)

Importing this starts neither CUDA nor GL: the libraries are loaded by the first call.
"""

import os

from ferry._channel import Channel, ChannelInfo
from ferry._errors import (
    ArgumentError,
    CudaError,
    DeviceLostError,
    Error,
    GLError,
    InstallError,
    OutOfMemoryError,
    RefusedError,
    StateError,
)
from ferry._frame import Frame
from ferry._imshow import close, imshow, wait
from ferry._programs import doctor
from ferry._viewer import Viewer, ViewerInfo

# A viewer's thread needs this, and the library would set it too late for a program that has made a
# GL context of its own by then. docs/display.md has the reason.
os.environ.setdefault("__GLVND_DISALLOW_PATCHING", "1")

__version__ = "0.1.0"

__all__ = [
    "ArgumentError",
    "Channel",
    "ChannelInfo",
    "CudaError",
    "DeviceLostError",
    "Error",
    "Frame",
    "GLError",
    "InstallError",
    "OutOfMemoryError",
    "RefusedError",
    "StateError",
    "Viewer",
    "ViewerInfo",
    "close",
    "doctor",
    "imshow",
    "wait",
]
