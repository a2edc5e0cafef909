"""Training word2vec (Mikolov et al. 2013), once for each corpus and settings.

The words of a window share their negative samples (Ji et al. 2016), which keeps the work within the
processor's cache. It runs on one thread, so that the result does not depend on timing.
"""

import time
from dataclasses import dataclass
from itertools import pairwise
from weakref import WeakValueDictionary

import numpy as np

from polarity.core.caching import cached
from polarity.embeddings.vectors import WordVectors
from polarity.errors import NotApplicable
from polarity.text.corpus import Corpus
from polarity.utils.arrays import rounded
from polarity.utils.compiling import compiled

# A small corpus needs many passes and a large one few: this over the root of its length.
_EPOCH_SCALE = 9000
_FEWEST_EPOCHS, _MOST_EPOCHS = 3, 40
_RATES = (0.025, 0.0001)
_NOISE_POWER, _NOISE_PLACES = 0.75, 1 << 21

# `_learn` is written out for a word and this many negative samples.
_NEGATIVE_SAMPLES = 2
# Vectors are padded with zeros to a multiple of this, so that their loops have no slow remainder.
_LANES = 32

_in_memory: WeakValueDictionary[object, WordVectors] = WeakValueDictionary()


@dataclass(frozen=True)
class Settings:
    skip_gram: bool = True
    dimensions: int = 100
    window: int = 10
    epochs: int | None = None
    sample: float = 1e-4
    seed: int = 0


def word2vec(corpus: Corpus, settings: Settings, origin: str = "") -> WordVectors:
    """Vectors for the words of a corpus, from the cache if they were trained before."""
    key = (corpus.digest, settings, _EPOCH_SCALE, _RATES)
    vectors = _in_memory.get((key, origin))
    if vectors is None:
        vectors = cached("vectors", key, lambda: _train(corpus, settings))
        vectors.origin = origin
        # Another thread may have been waiting for the same vectors.
        vectors = _in_memory.setdefault((key, origin), vectors)
    return vectors


def random_vectors(corpus: Corpus, settings: Settings, origin: str) -> WordVectors:
    """A control: the same words as `word2vec` would give, in places that mean nothing."""
    words = _vocabulary(corpus)[0]
    matrix = np.random.default_rng(settings.seed).normal(size=(len(words), settings.dimensions))
    return WordVectors(words, rounded(matrix.astype(np.float32)), origin)


def _vocabulary(corpus: Corpus) -> tuple[list[str], np.ndarray]:
    """The words, commonest first, and their counts. A large corpus leaves out its rarest."""
    if not corpus.words:
        raise NotApplicable("there are no words to train word vectors on")
    counts = np.bincount(corpus.ids)
    floor = min(int(np.clip(np.log10(len(corpus.ids)) * 2 - 8, 1, 5)), int(counts.max()))
    # Equally common words go by spelling, since a saved model would show the order of the texts.
    known = sorted(
        (-n, word) for n, word in zip(counts.tolist(), corpus.words, strict=True) if n >= floor
    )
    return [word for _, word in known], -np.array([n for n, _ in known])


def _train(corpus: Corpus, settings: Settings) -> WordVectors:
    started, size = time.perf_counter(), len(corpus.ids)
    words, counts = _vocabulary(corpus)
    # The down-sampling is meant for large corpora.
    usual = max(settings.sample, min(200 / size, 0.5)) * size
    ids = corpus.codes({word: row for row, word in enumerate(words)})
    ids, texts = ids[ids >= 0], corpus.rows[ids >= 0]
    keep, mass = np.sqrt(usual / counts) + usual / counts, np.cumsum(counts**_NOISE_POWER)
    noise = np.searchsorted(mass, np.linspace(0, mass[-1], min(_NOISE_PLACES, 20 * size), False))
    random = np.random.default_rng(settings.seed)
    shape = (len(words), settings.dimensions)
    inputs = (random.random(shape, np.float32) * 2 - 1) / np.float32(settings.dimensions)
    inputs = np.pad(inputs, [(0, 0), (0, -settings.dimensions % _LANES)])
    outputs = np.zeros_like(inputs)
    epochs = settings.epochs or int(
        np.clip(round(_EPOCH_SCALE / size**0.5), _FEWEST_EPOCHS, _MOST_EPOCHS)
    )
    for first, last in pairwise(np.linspace(*_RATES, epochs + 1)):
        kept = random.random(len(ids)) < keep[ids]
        count = int(kept.sum())
        reaches = random.integers(settings.window, size=count) + 1
        targets = np.column_stack([ids[kept], random.choice(noise, (count, _NEGATIVE_SAMPLES))])
        _epoch(targets, texts[kept], reaches, first, last, settings.skip_gram, inputs, outputs)
    matrix = rounded(inputs[:, : settings.dimensions])
    return WordVectors(words, matrix, seconds=time.perf_counter() - started)


@compiled(fastmath=True, error_model="numpy")
def _epoch(
    targets: np.ndarray,
    texts: np.ndarray,
    reaches: np.ndarray,
    first_rate: float,
    last_rate: float,
    skip_gram: bool,
    inputs: np.ndarray,
    outputs: np.ndarray,
) -> None:
    """A row of `targets` is a token's word, and then words that are not there.

    With `skip_gram`, each word near the token learns to tell them apart. Otherwise their mean does.
    """
    size = inputs.shape[1]
    mean, before = np.empty((1, size), np.float32), np.empty(size, np.float32)
    near = np.empty(2 * min(reaches.max(), len(texts)) if len(texts) else 0, np.uint64)
    for at in range(len(texts)):
        rate, count = np.float32(first_rate + (last_rate - first_rate) * at / len(texts)), 0
        for other in range(max(at - reaches[at], 0), min(at + reaches[at] + 1, len(texts))):
            if other != at and texts[other] == texts[at]:
                near[count], count = targets[other, 0], count + 1
        right, first, second = targets[at, 0], targets[at, 1], targets[at, 2]

        if skip_gram:
            for member in range(count):
                _learn(inputs, near[member], outputs, right, first, second, rate)
        elif count:
            for k in range(size):
                before[k] = 0
            for member in range(count):
                for k in range(size):
                    before[k] += inputs[near[member], k] / np.float32(count)
            for k in range(size):
                mean[0, k] = before[k]
            _learn(mean, np.uint64(0), outputs, right, first, second, rate)
            for member in range(count):
                for k in range(size):
                    inputs[near[member], k] += mean[0, k] - before[k]


@compiled(fastmath=True, error_model="numpy", inline="always")
def _learn(
    inputs: np.ndarray,
    word: int,
    outputs: np.ndarray,
    right: int,
    first: int,
    second: int,
    rate: float,
) -> None:
    """One step for an input vector and three outputs, in two passes over them."""
    a, b, c = np.uint64(right), np.uint64(first), np.uint64(second)
    score_a = score_b = score_c = np.float32(0)
    for k in range(np.uint64(inputs.shape[1])):
        score_a += inputs[word, k] * outputs[a, k]
        score_b += inputs[word, k] * outputs[b, k]
        score_c += inputs[word, k] * outputs[c, k]

    # A sample that is the word itself teaches nothing.
    step_a = rate * _sigmoid(-score_a)
    step_b = -rate * _sigmoid(score_b) * np.float32(b != a)
    step_c = -rate * _sigmoid(score_c) * np.float32(c != a)
    for k in range(np.uint64(inputs.shape[1])):
        own = inputs[word, k]
        change = step_a * outputs[a, k] + step_b * outputs[b, k] + step_c * outputs[c, k]
        outputs[a, k] += step_a * own
        outputs[b, k] += step_b * own
        outputs[c, k] += step_c * own
        inputs[word, k] = own + change


@compiled(fastmath=True, error_model="numpy", inline="always")
def _sigmoid(score: np.float32) -> np.float32:
    return np.float32(1) / (np.float32(1) + np.exp(min(-score, np.float32(30))))
