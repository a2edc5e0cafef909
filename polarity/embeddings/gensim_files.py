"""gensim's own files. They are pickles, so they are read without running what they name."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import smart_open

from polarity.errors import PolarityError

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
        # gensim 3 wrote protocol 2, which spells an array's bytes as Latin-1 text.
        return _from_latin_1 if (module, name) == ("_codecs", "encode") else _Inert


def _from_latin_1(text: str, _encoding: str) -> bytes:
    return text.encode("latin-1")


def read_gensim_file(path: Path) -> tuple[list[str], np.ndarray]:
    """The words and vectors of a saved `KeyedVectors`, `Word2Vec` or `FastText`."""
    try:
        with smart_open.open(path, "rb") as file:
            saved = _ArraysOnly(file, encoding="latin1").load()
        keyed = saved.get("wv", saved)
        words = keyed.get("index_to_key") or keyed.get("index2word") or keyed["index2entity"]
    except (pickle.UnpicklingError, AttributeError, KeyError) as error:
        raise ValueError("it is a pickle that holds no word vectors") from error

    def array(name: str) -> np.ndarray:
        if keyed.get(name) is not None:
            return keyed[name]
        # gensim keeps large arrays in files beside the main one.
        side = f"{path}{'.wv' if 'wv' in saved else ''}.{name}"
        packed = path.suffix in (".gz", ".bz2")
        return np.load(f"{side}.npz")["val"] if packed else np.load(f"{side}.npy", "r")

    if "bucket" not in keyed or keyed.get("vectors") is not None:
        return list(words), array("syn0" if "syn0" in keyed else "vectors")
    # fastText stores a word's own part and its subwords' parts. Its vector is their mean.
    try:
        from gensim.models.fasttext import ft_ngram_hashes
    except ImportError:
        raise PolarityError(
            f"{path.name} is a FastText model, which needs gensim. Install the extra gensim, or "
            "export the vectors with model.wv.save_word2vec_format"
        ) from None

    matrix, subwords = np.array(array("vectors_vocab")), array("vectors_ngrams")
    for row, word in enumerate(words if keyed["bucket"] else ()):
        parts = ft_ngram_hashes(word, keyed["min_n"], keyed["max_n"], keyed["bucket"])
        matrix[row] = (matrix[row] + subwords[parts].sum(axis=0)) / (len(parts) + 1)
    return list(words), matrix
