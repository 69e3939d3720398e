"""From Python's values to the arrays, the files and the texts of options that the library takes."""

import io
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Path = str | os.PathLike[str]

# These take several values in one text. Any other sequence repeats its option.
SEPARATORS = {"size": "x", "target": ",", "show": ",", "frames": ".."}


def is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def as_array(value: Any) -> NDArray[Any]:
    # A PyTorch tensor gives NumPy nothing while it has a gradient or is on a GPU, or in a type that NumPy lacks.
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        if "bfloat16" in str(value.dtype):
            value = value.float()
    try:
        return np.asarray(value)
    except ValueError as error:
        raise _core.Error(f"expected an array, whose rows all have one length: {error}") from None


def as_numbers(value: Any, width: int) -> NDArray[np.float64]:
    """An array with one value for each of `width` joints along its last axis."""
    array = as_array(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"expected an array of real numbers, not {type(value).__name__} of dtype {array.dtype}")
    if array.shape[-1:] != (width,):
        hint = "; with_motion takes rows of qpos, which have a quaternion" if array.shape[-1:] == (width + 1,) else ""
        raise _core.Error(f"expected the shape (..., {width}), one value for each of `joints`, not {array.shape}{hint}")
    return np.require(array, np.float64, ["C_CONTIGUOUS", "ALIGNED"])


def plain(value: Any) -> Any:
    """With NumPy's arrays for tensors, in dicts and lists too."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return as_array(value) if hasattr(value, "__array__") else value


def as_file(data: Any) -> bytes:
    """The bytes of the .npy that would hold an array, or a dict of arrays."""
    data = plain(data)
    if isinstance(data, dict):
        array = np.array(data, dtype=object)
    elif isinstance(data, list) and len({getattr(item, "shape", None) for item in data}) > 1:
        # Clips of different lengths.
        array = np.fromiter(data, dtype=object, count=len(data))
    else:
        array = as_array(data)
    if array.dtype.kind not in "biufO" or (array.ndim == 0 and not isinstance(array.item(), dict)):
        raise TypeError(f"expected an array of numbers or a dict of arrays, not {array.dtype} of shape {array.shape}")
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def text_of(name: str, value: Any) -> str:
    if is_path(value):
        return os.fsdecode(value)
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Real):
        return str(value) if isinstance(value, numbers.Integral) else repr(float(value))
    raise TypeError(f"`{name}` takes text, a number or a path here, not {type(value).__name__}")


def is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes)) and getattr(value, "ndim", 1) != 0


def joined(name: str, value: Any, separator: str) -> str:
    if not is_several(value):
        return text_of(name, value)
    return separator.join("" if item is None else text_of(name, item) for item in value)


def texts_of(name: str, value: Any) -> list[str]:
    """One for each time that the command line would have the option."""
    if isinstance(value, (slice, range)):
        if value.step not in (None, 1):
            raise _core.Error(f"`{name}` takes no step; `fps` resamples")
        value = (value.start, value.stop)
    if isinstance(value, Mapping):
        sign = ":=" if name == "arguments" else "="
        return [f"{key}{sign}{joined(name, item, ',')}" for key, item in value.items()]
    if name in ("color", "background") and is_several(value) and not all(isinstance(item, str) for item in value):
        raise TypeError(f"`{name}` takes text such as '#ff8000', not numbers")
    if name in SEPARATORS or not is_several(value):
        return [joined(name, value, SEPARATORS.get(name, ""))]
    return [text_of(name, item) for item in value]


def call(files: Sequence[Path], figures: list[_core.Figure], options: Mapping[str, Any]) -> _core.Call:
    if isinstance(options.get("pose"), Mapping):
        raise TypeError("`pose` takes the path of a pose file, and `set` takes a dict")
    given = [(name, text) for name, value in options.items() if value is not None for text in texts_of(name, value)]
    words = [os.fsdecode(file) for file in files] + [text for name, text in given if name == "arguments"]
    return _core.Call(words, figures, [(name, text) for name, text in given if name != "arguments"])
