"""Model files: a zip archive of one JSON document and NumPy arrays. Nothing in it is ever run."""

import io
import json
import math
import os
import zipfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from polarity.core import registry
from polarity.errors import PolarityError, too_new
from polarity.storable import Storable, class_named, require, stored_name
from polarity.utils import limits
from polarity.utils.files import atomic_path
from polarity.utils.version import __version__

FORMAT = 4

_LARGE = 4096
_MANIFEST = "model.json"
_PICKLE_STARTS = (b"\x80", b"(", b"c")


def write_object(model: Any, path: str | os.PathLike[str]) -> None:
    writer = _Writer()
    manifest = {"format": FORMAT, "polarity": __version__, "model": writer.encode(model, "model")}
    with atomic_path(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        # Entries carry no date, so the same model always gives the same bytes.
        archive.writestr(zipfile.ZipInfo(_MANIFEST), json.dumps(manifest), zipfile.ZIP_DEFLATED)
        for number, array in enumerate(writer.arrays):
            np.save(content := io.BytesIO(), array, allow_pickle=False)
            entry = zipfile.ZipInfo(f"{number}.npy")
            archive.writestr(entry, content.getbuffer(), zipfile.ZIP_DEFLATED, compresslevel=1)


def read_object(
    path: str | os.PathLike[str],
    check: Callable[[Any], object] | None = None,
    scorer_only: bool = False,
) -> Any:
    """With `scorer_only`, a method comes back as its `Scorer`, if it has one of its own."""
    if not Path(path).is_file():
        raise PolarityError(f"the model file {path} does not exist")
    with Path(path).open("rb") as file:
        start = file.read(2)
        if start != b"PK":
            hint = "; pickles are never loaded" if start.startswith(_PICKLE_STARTS) else ""
            raise PolarityError(f"{path} is not a polarity model file{hint}")
        try:
            found = _read(zipfile.ZipFile(file), path, scorer_only)
            if check:
                check(found)
            return found
        except PolarityError, MemoryError:
            raise
        except Exception as error:
            cause = registry.described(error)
            if registry.place_in_plugin(error):
                raise PolarityError(f"the plugin of {path} fails on it: {cause}") from error
            raise PolarityError(f"{path} is damaged or is not a model file ({cause})") from error


def _read(archive: zipfile.ZipFile, path: object, scorer_only: bool) -> Any:
    if sum(entry.file_size for entry in archive.infolist()) > limits.MODEL_BYTES:
        raise PolarityError(f"{path} unpacks to more than {limits.MODEL_BYTES >> 30} GB")
    if archive.getinfo(_MANIFEST).file_size > limits.UNPACKED_BYTES:
        raise PolarityError(f"the JSON in {path} is over {limits.UNPACKED_BYTES:,} bytes")
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["format"] > FORMAT:
        raise too_new(path, manifest["format"], FORMAT)
    return _Reader(archive, manifest["format"], scorer_only).decode(manifest["model"])


class _Writer:
    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self.numbers: dict[int, int] = {}

    def encode(self, value: Any, where: str) -> Any:
        """A JSON tree in which every object is tagged by the key `is`."""
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if value is None or type(value) in (bool, int, float, str):
            return value
        if type(value) is list:
            return [item if type(item) is str else self.encode(item, where) for item in value]
        if type(value) in (tuple, set, frozenset):
            items = list(value) if type(value) is tuple else sorted(value, key=repr)
            return {"is": type(value).__name__, "items": self.encode(items, where)}
        if isinstance(value, dict):
            keys, items = (self.encode(list(part), where) for part in (value, value.values()))
            return {"is": "dict", "keys": keys, "items": items}
        if isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1:
            return {"is": "objects", "items": self.encode(value.tolist(), where)}
        if isinstance(value, np.ndarray) and value.dtype != object:
            return self._array(value)
        if type(value).__name__ in ("csr_array", "csr_matrix"):
            parts = [value.data, value.indices, value.indptr, value.shape]
            return {"is": "sparse", "items": self.encode(parts, where)}
        if isinstance(value, Storable):
            return self._object(value, where)
        raise PolarityError(
            f"cannot save {where}, a {type(value).__name__}: a model file holds only plain values, "
            "arrays and Storable objects (see docs/plugins.md)"
        )

    def _array(self, array: np.ndarray) -> dict[str, Any]:
        """A large one is stored so that it compresses: as steps if it rises, and byte by byte."""
        node: dict[str, Any] = {"is": "array", "number": len(self.arrays)}
        if array.size >= _LARGE and array.dtype.kind in "iuf" and array.dtype.isnative:
            steps = (
                array.dtype.kind in "iu"
                and array.ndim == 1
                and bool(np.mean(array[1:] >= array[:-1]) > 0.9)
            )
            node |= {
                "is": "planes",
                "type": array.dtype.str,
                "shape": list(array.shape),
                "steps": steps,
            }
            flat = (
                np.diff(array, prepend=array.dtype.type(0))
                if steps
                else np.ascontiguousarray(array).ravel()
            )
            array = np.ascontiguousarray(flat.view(np.uint8).reshape(len(flat), -1).T)
        self.arrays.append(array)
        return node

    def _object(self, value: Storable, where: str) -> dict[str, Any]:
        if id(value) in self.numbers:
            return {"is": "again", "number": self.numbers[id(value)]}
        number = self.numbers[id(value)] = len(self.numbers)
        state = {k: self.encode(v, f"{where}.{k}") for k, v in value.__getstate__().items()}
        method = registry.name_of(type(value))
        kind, name = ("method", method) if method else ("object", stored_name(type(value)))
        return {"is": kind, "name": name, "number": number, "state": state}


class _Reader:
    def __init__(self, archive: zipfile.ZipFile, format: int, scorer_only: bool) -> None:
        self.archive, self.format, self.scorer_only = archive, format, scorer_only
        self.objects: dict[int, Storable] = {}

    def decode(self, node: Any) -> Any:
        if isinstance(node, list):
            return [item if type(item) is str else self.decode(item) for item in node]
        if not isinstance(node, dict):
            return node
        items = self.decode(node.get("items"))
        match node["is"]:
            case "tuple" | "set" | "frozenset" as kind:
                return {"tuple": tuple, "set": set, "frozenset": frozenset}[kind](items)
            case "dict":
                return dict(zip(self.decode(node["keys"]), items, strict=True))
            case "objects":
                return np.fromiter(items, object, len(items))
            case "array":
                return self._array(f"{node['number']}.npy")
            case "planes":
                dtype = np.dtype(node["type"])
                require(dtype.kind in "iuf", "arrays")
                flat = np.ascontiguousarray(self._array(f"{node['number']}.npy").T).view(dtype)
                return (flat.cumsum(dtype=dtype) if node["steps"] else flat).reshape(node["shape"])
            case "sparse":
                matrix = import_module("scipy.sparse").csr_array(tuple(items[:3]), shape=items[3])
                matrix.check_format(full_check=True)
                require((np.diff(items[2]) >= 0).all(), "sparse rows")
                return matrix
            case "again":
                return self.objects[node["number"]]
            case "method" | "object":
                return self._object(node)
        raise ValueError(f"unknown kind of value {node['is']!r}")

    def _array(self, name: str) -> np.ndarray:
        with self.archive.open(name) as entry:
            # The header's word is checked first, or a few bytes could claim a terabyte.
            np.lib.format.read_magic(entry)
            shape, _, dtype = np.lib.format.read_array_header_1_0(entry)
            if (
                math.prod(shape) * dtype.itemsize + entry.tell()
                != self.archive.getinfo(name).file_size
            ):
                raise ValueError(f"{name} is not as long as it says")
            entry.seek(0)
            return np.lib.format.read_array(entry, allow_pickle=False)

    def _object(self, node: dict[str, Any]) -> Storable:
        name = node["name"]
        if node["is"] == "method":
            # A method inside another may be asked for more than its scores.
            scorer_only = self.scorer_only and not self.objects
            cls = registry.entry(name).load(scorer_only) if name in registry.entries() else None
        else:
            cls = class_named(name)
        if not (isinstance(cls, type) and issubclass(cls, Storable)):
            raise PolarityError(f"this model needs {name!r}: install its plugin or pass --plugin")
        found = self.objects[node["number"]] = object.__new__(cls)
        vars(found).update({key: self.decode(value) for key, value in node["state"].items()})
        found.migrate_from(self.format)
        found.check_loaded()
        return found
