"""Reference rows: how far away is a small neural model?"""

import os
import re
from typing import Any, ClassVar

import numpy as np
from scipy.special import log_expit, log_softmax, logsumexp

from polarity.core.parameters import Positive, parameters
from polarity.embeddings.networks import Encoder, Network, TextClassifier
from polarity.errors import NotApplicable, PolarityError
from polarity.labels import polarities, require_polarities
from polarity.languages import Language
from polarity.learners.batch import check_weights, row_products, standardised_logistic
from polarity.model.base import PolarityClassifier
from polarity.model.scorer import Guard
from polarity.model.supervised import Supervised
from polarity.resources.background import is_from
from polarity.text.corpus import Corpus
from polarity.text.ignoring import Ignored, without

ENCODER, _CLASSIFIER, _SEEN = "encoder", "classifier", "leak check"
_ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ENGLISH_CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
# How a model's name or card speaks of a corpus. The sentences of SST are those of rt and mr.
_TRAINING_DATA = {
    "rt": r"\bsst|rotten.?tomatoes",
    "imdb": r"imdb",
    "semeval-2017": r"tweet.?eval|semeval|twitter.*sentiment",
    "goemotions": r"go.?emotions",
} | {
    f"umsab-{name}": r"tweet.sentiment.multilingual|twitter.xlm.*sentiment"
    for name in ("arabic", "french", "german", "italian", "portuguese", "spanish")
}
# The score of a class that the model has no label for.
_NEVER = -100.0


def encoder_for(
    name: Any,
    prefix: str,
    language: Language,
    training: Corpus,
    guard: Guard | None,
    ignore: Ignored,
) -> Encoder:
    """With the embeddings of every row of the run, which all its folds and methods share."""
    if name == "auto":
        name = _ENGLISH_ENCODER if language.is_english else _MULTILINGUAL_ENCODER
    return _prepared(Encoder, name, without(guard.dataset, ignore) if guard else training, prefix)


def _prepared[N: Network](kind: type[N], name: Any, texts: Corpus, prefix: str = "") -> N:
    network = texts.derived((kind.role, name, prefix), lambda _: kind(name, prefix))
    network.prepare(texts)
    return network


@parameters
class EncoderLogistic(Supervised):
    """Logistic regression on frozen sentence embeddings. `model` is a hub name or a folder.

    `prefix` goes before each text, for an encoder that was trained with one, such as e5's `query:`.
    """

    model: str | os.PathLike = "auto"
    prefix: str = ""
    C: Positive = 0.003

    probabilistic = True

    grid = "C=0.003|0.001|0.01|0.1"

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        language = self.language_of(training)
        encoder = encoder_for(self.model, self.prefix, language, training, guard, self.ignore)
        return {ENCODER: encoder}

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        X = self.resources_[ENCODER].outputs(texts).astype(np.float64)
        self.weights_, self.intercepts_ = standardised_logistic(X, y, self.row_costs(y), self.C)

    def class_scores(self, texts: Corpus) -> np.ndarray:
        X = self.resources_[ENCODER].outputs(texts)
        return row_products(X, self.weights_) + self.intercepts_

    def check_learned(self) -> None:
        check_weights(self.weights_, self.intercepts_)


@parameters
class Transformer(PolarityClassifier):
    """A ready-made text classifier. Its labels are matched to the classes by their polarity.

    `labels` names its outputs in order, as in `negative+neutral+positive`, where it does not.
    """

    model: str | os.PathLike = "auto"
    labels: str | list | tuple | None = None

    family: ClassVar[str] = "pretrained"

    probabilistic = True
    # Whether each of the model's labels has a probability of its own.
    multi_label_ = False

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        language, name = self.language_of(training), self.model
        if name == "auto":
            if not language.is_english:
                raise NotApplicable(f"its default model is for English; name one for {language}")
            name = _ENGLISH_CLASSIFIER
        if guard is None:
            return {_CLASSIFIER: TextClassifier(name), _SEEN: ()}
        network = _prepared(TextClassifier, name, without(guard.test, self.ignore))
        card = network.card()
        named = [corpus for corpus, words in _TRAINING_DATA.items() if re.search(words, card)]
        return {_CLASSIFIER: network, _SEEN: tuple(n for n in named if is_from(guard.dataset, n))}

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        ours, theirs = require_polarities(self.classes_.tolist()), np.array(self._places())
        self.multi_label_ = self.resources_[_CLASSIFIER].is_multi_label()
        if len(theirs) == 1:
            theirs = np.append(theirs, -theirs)
        # Each of its labels goes to the nearest class of the same sign, if there is one.
        same_sign = np.sign(theirs)[:, None] == np.sign(ours)
        gaps = np.where(same_sign, np.abs(theirs[:, None] - ours), np.inf)
        self.matches_ = same_sign & (np.arange(len(ours)) == gaps.argmin(axis=1)[:, None])

    def class_scores(self, texts: Corpus) -> np.ndarray:
        logits = self.resources_[_CLASSIFIER].outputs(texts)
        if logits.shape[1] < len(self.matches_):
            # A single output speaks for its label, and against the opposite one.
            logits = np.hstack([logits, -logits])
        scores = log_expit(logits) if self.multi_label_ else log_softmax(logits, axis=1)
        return logsumexp(np.where(self.matches_, scores[:, :, None], _NEVER), axis=1)

    def remarks(self) -> list[str]:
        never = self.classes_[~self.matches_.any(axis=0)]
        found = [f"never answers {', '.join(map(str, never))}"] * bool(len(never))
        return found + ["its model was trained on this corpus"] * bool(self.resources_[_SEEN])

    def _places(self) -> list[float]:
        own = self.resources_[_CLASSIFIER].labels()
        names = self.labels.split("+") if isinstance(self.labels, str) else self.labels or own
        names = [re.sub(r"(?i)\s*stars?$", "", str(name)) for name in names]
        if len(names) == len(own) and (places := polarities(names)):
            return places
        raise PolarityError(
            f"the model's labels are {', '.join(own[:8])}; give the polarity of each in that "
            "order, as in labels=negative+neutral+positive"
        )
