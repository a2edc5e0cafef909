"""Training word2vec, once for each corpus and settings."""

import time
from dataclasses import dataclass
from importlib.metadata import version
from itertools import pairwise
from weakref import WeakValueDictionary

import numpy as np

from polarity.core.caching import cached
from polarity.embeddings.vectors import WordVectors
from polarity.errors import NotApplicable
from polarity.text.corpus import Corpus

# gensim silently drops the rest of a longer text.
_LONGEST_TEXT = 10_000
# A small corpus needs many passes and a large one few: this over the root of its length.
_EPOCH_SCALE = 9000
_FEWEST_EPOCHS, _MOST_EPOCHS = 3, 40

_in_memory: "WeakValueDictionary[object, WordVectors]" = WeakValueDictionary()


@dataclass(frozen=True)
class Settings:
    skip_gram: bool = True
    dimensions: int = 100
    window: int = 10
    epochs: int | None = None
    negative: int = 2
    sample: float = 1e-4
    seed: int = 0


def word2vec(corpus: Corpus, settings: Settings, origin: str = "") -> WordVectors:
    """Vectors for the words of a corpus, from the cache if they were trained before."""
    key = (corpus.digest, settings, _EPOCH_SCALE, version("gensim"), "sorted")
    vectors = _in_memory.get((key, origin))
    if vectors is None:
        vectors = cached("vectors", key, lambda: _train(corpus, settings))
        vectors.origin = origin
        # Another thread may have been waiting for the same vectors.
        vectors = _in_memory.setdefault((key, origin), vectors)
    return vectors


def _train(corpus: Corpus, settings: Settings) -> WordVectors:
    from gensim.models import Word2Vec

    if not corpus.words:
        raise NotApplicable("there are no words to train word vectors on")
    started = time.perf_counter()
    tokens = np.array(corpus.words, object)[corpus.ids]
    texts = [
        tokens[start : min(start + _LONGEST_TEXT, end)].tolist()
        for first, end in pairwise(corpus.offsets.tolist())
        for start in range(first, end, _LONGEST_TEXT)
    ]
    epochs = settings.epochs or int(
        np.clip(round(_EPOCH_SCALE / len(tokens) ** 0.5), _FEWEST_EPOCHS, _MOST_EPOCHS)
    )
    model = Word2Vec(
        texts,
        sg=int(settings.skip_gram),
        vector_size=settings.dimensions,
        window=settings.window,
        epochs=epochs,
        negative=settings.negative,
        # Down-sampling and the frequency floor are meant for large corpora.
        sample=max(settings.sample, min(200 / len(tokens), 0.5)),
        min_count=int(np.clip(np.log10(len(tokens)) * 2 - 8, 1, 5)),
        # More than one worker makes the result depend on timing.
        workers=1,
        seed=settings.seed,
    )
    seconds = time.perf_counter() - started
    # gensim leaves equally common words in the order of the texts, which a saved model would show.
    words = sorted(model.wv.index_to_key, key=lambda w: (-model.wv.get_vecattr(w, "count"), w))
    return WordVectors(words, model.wv[words], seconds=seconds)
