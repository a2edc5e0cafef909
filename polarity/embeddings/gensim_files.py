"""gensim's own files. They are pickles, so they are read without running what they name."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np

_ARRAY_PARTS = {"_reconstruct", "ndarray", "dtype", "scalar", "_frombuffer"}
_ARRAY_MODULES = {"numpy"} | {
    f"numpy.{core}.{module}" for core in ("core", "_core") for module in ("multiarray", "numeric")
}


class _Inert(dict):
    """Stands in for any class or function that the file names, and keeps the attributes."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__()

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, dict):
            self.update(state)


class _ArraysOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module in _ARRAY_MODULES and name in _ARRAY_PARTS:
            return super().find_class(module, name)
        return _Inert


def read_gensim_file(path: Path) -> tuple[list[str], np.ndarray]:
    """The words and vectors of a saved `KeyedVectors`, `Word2Vec` or `FastText`."""
    from gensim import utils

    try:
        with utils.open(str(path), "rb") as file:
            saved = _ArraysOnly(file, encoding="latin1").load()
        keyed = saved.get("wv", saved)
        words = keyed.get("index_to_key") or keyed["index2word"]
    except (pickle.UnpicklingError, AttributeError, KeyError) as error:
        raise ValueError("it is a pickle that holds no word vectors") from error
    matrix = keyed.get("vectors")
    if matrix is None:
        # gensim keeps large arrays beside the file. Those of fastText are before adding subwords.
        name = "vectors_vocab" if "vectors_vocab" in keyed.get("__numpys", ()) else "vectors"
        matrix = keyed.get("vectors_vocab")
        if matrix is None:
            side = f"{path}{'.wv' if 'wv' in saved else ''}.{name}"
            packed = path.suffix in (".gz", ".bz2")
            matrix = np.load(f"{side}.npz")["val"] if packed else np.load(f"{side}.npy", "r")
    return list(words), matrix
