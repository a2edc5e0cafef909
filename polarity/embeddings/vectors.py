"""Word vectors, and reading them from the usual files."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from itertools import islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import smart_open
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from polarity.embeddings.gensim_files import read_gensim_file
from polarity.errors import PolarityError
from polarity.storable import Storable, require
from polarity.tabular.archives import DAMAGE
from polarity.tabular.opening import only_member
from polarity.text.corpus import Corpus
from polarity.text.ngrams import count_matrix
from polarity.utils import limits

# Published files list words by frequency, and those past this point are nearly all noise.
MAX_WORDS = 500_000

_COMMON_WORDS = 5000
_SAMPLE_BYTES = 1 << 16
_LONGEST_LINE = 1 << 20


class WordVectors(Storable):
    """One row of `matrix` per word. `seconds` is how long they took to train, if trained here."""

    def __init__(
        self, words: list[str], matrix: np.ndarray, origin: str = "", seconds: float = 0.0
    ) -> None:
        self.words, self.matrix = words, np.ascontiguousarray(matrix, np.float32)
        self.origin, self.seconds = origin, seconds

    @classmethod
    def of(cls, source: Any) -> WordVectors:
        """Vectors from a file, a gensim model, gensim `KeyedVectors` or a dictionary."""
        if isinstance(source, WordVectors):
            return source
        if isinstance(source, str | os.PathLike):
            path = Path(source)
            if not path.is_file():
                raise PolarityError(f"the vectors file {path} does not exist")
            return _read(path.resolve(), path.stat().st_mtime_ns)
        source = getattr(source, "wv", source)
        if hasattr(source, "index_to_key"):
            return _folded(source.index_to_key, source.vectors, "word vectors given by the caller")
        if isinstance(source, dict) and source:
            rows = np.array(list(source.values()))
            return _folded(list(source), rows, "word vectors given by the caller")
        raise PolarityError(f"vectors must be a file or gensim vectors, not {source!r:.60}")

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def unit(self) -> np.ndarray:
        return unit_length(self.matrix)

    @cached_property
    def centre(self) -> np.ndarray:
        """The mean vector of the first words, which are the common ones."""
        return self.matrix[:_COMMON_WORDS].mean(axis=0)

    def counts(self, corpus: Corpus) -> csr_array:
        """Texts by known words."""
        codes = corpus.codes(self.rows)
        return count_matrix(codes[None], corpus.offsets, len(self.words))

    def nearest(self, rows: np.ndarray, count: int) -> np.ndarray:
        """The rows of the `count` nearest other words of each given row, in no set order."""
        count = min(count, len(self.words) - 1)
        found = [np.empty((0, count), np.int64)]
        for block in np.array_split(rows, len(rows) // 64 + 1):
            distance = -(self.unit[block] @ self.unit.T)
            distance[np.arange(len(block)), block] = np.inf
            found.append(np.argpartition(distance, count, axis=1)[:, :count])
        return np.concatenate(found)

    def check_loaded(self) -> None:
        require(self.matrix.ndim == 2 and len(self.matrix) == len(self.words), "word vectors")


def unit_length(matrix: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(normalize(matrix), np.float32)


def _folded(words: list[Any], matrix: np.ndarray, origin: str) -> WordVectors:
    """Lower-case keys. A word written in lower case wins over its other spellings."""
    words = list(map(str, words[:MAX_WORDS]))
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        if word == word.lower() or word.lower() not in rows:
            rows[word.lower()] = row
    kept = matrix[list(rows.values())]
    if not kept.size or not np.isfinite(kept).all():
        raise PolarityError(f"the {origin} are empty or hold values that are not finite")
    cut = f" (the first {MAX_WORDS:,} words)" if len(words) == MAX_WORDS else ""
    return WordVectors(list(rows), kept, origin + cut)


@lru_cache(maxsize=2)
def _read(path: Path, _changed: int) -> WordVectors:
    try:
        with _unzipped(path) as plain:
            words, matrix = _read_plain(plain)
    except (ValueError, EOFError, OSError, MemoryError, IndexError, TypeError, *DAMAGE) as error:
        formats = "word2vec, GloVe, fastText .vec or gensim vectors"
        raise PolarityError(f"cannot read {path.name} as {formats}: {error}") from error
    return _folded(words, matrix, f"word vectors from {path.name}")


@contextmanager
def _unzipped(path: Path) -> Iterator[Path]:
    """The readers take a path, so a zip's one file is unpacked for the time being."""
    with path.open("rb") as file:
        is_zip = file.read(4) == b"PK\3\4"
    if not is_zip:
        yield path
        return
    with zipfile.ZipFile(path) as archive, TemporaryDirectory() as folder:
        name = only_member(archive)
        if archive.getinfo(name).file_size > limits.MODEL_BYTES:
            raise ValueError(f"it unpacks to more than {limits.MODEL_BYTES >> 30} GB")
        yield Path(archive.extract(name, folder))


def _read_plain(path: Path) -> tuple[list[str], np.ndarray]:
    with smart_open.open(path, "rb") as file:
        start = file.read(_SAMPLE_BYTES)
    return read_gensim_file(path) if start.startswith(b"\x80") else _read_word2vec(path, start)


def _read_word2vec(path: Path, start: bytes) -> tuple[list[str], np.ndarray]:
    """The binary form, and the text form with a header (word2vec, fastText) or none (GloVe)."""
    first, _, rest = start.removeprefix(b"\xef\xbb\xbf").lstrip().partition(b"\n")
    has_header = len(first.split()) == 2 and all(map(bytes.isdigit, first.split()))
    width = int(first.split()[1]) if has_header else len(first.split()) - 1
    # In the text form, only digits, signs and spaces follow the first word on its line.
    values = rest.lstrip().partition(b"\n")[0].split()[1:]
    if has_header and (len(values) != width or b"".join(values).strip(b"0123456789+-.eE")):
        return _read_binary(path, width)
    # GloVe's largest file has words with a space in them, so lines are split from the right.
    words, rows = [], []
    # As bytes, a line is split only at ASCII spaces, so a no-break space can be a word.
    with smart_open.open(path, "rb") as file:
        numbered = enumerate(iter(partial(file.readline, _LONGEST_LINE), b""), 1)
        lines = ((number, line) for number, line in numbered if line.strip())
        for number, line in islice(lines, has_header, MAX_WORDS + has_header):
            word, *numbers = line.rsplit(None, width)
            if len(numbers) != width or not width:
                raise ValueError(f"line {number} does not hold a word and {width or 'its'} numbers")
            words.append(word.decode("utf-8-sig", "replace"))
            rows.append(np.array(numbers, np.float32))
    if has_header and len(words) < min(int(first.split()[0]), MAX_WORDS):
        raise ValueError(f"it ends after {len(words):,} of its {int(first.split()[0]):,} words")
    return words, np.array(rows)


def _read_binary(path: Path, width: int) -> tuple[list[str], np.ndarray]:
    """After the header, each word is followed by a space and by its 32-bit numbers."""
    words: list[str] = []
    rows = bytearray()
    with smart_open.open(path, "rb") as file:
        count = int(file.readline().split()[0])
        for _ in range(min(count, MAX_WORDS)):
            letters = takewhile(lambda byte: byte != b" ", iter(partial(file.read, 1), b""))
            word, row = b"".join(islice(letters, _LONGEST_LINE)), file.read(4 * width)
            if len(row) < 4 * width:
                raise ValueError(f"it ends after {len(words):,} of its {count:,} words")
            # The original tool ends each vector with a line break, and gensim does not.
            words.append(word.lstrip(b"\n").decode("utf-8", "replace"))
            rows += row
    return words, np.frombuffer(rows, "<f4").reshape(len(words), width)
