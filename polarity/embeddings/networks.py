"""Pretrained neural models from the Hugging Face hub or a folder. They need the extra `neural`."""

import hashlib
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from polarity.core import registry
from polarity.core.caching import store_file
from polarity.embeddings.windows import cut
from polarity.errors import PolarityError
from polarity.storable import Storable
from polarity.text.corpus import Corpus
from polarity.utils.mending import mended
from polarity.utils.terminal import progress_bars

_TEXTS_AT_ONCE, _WINDOWS_AT_ONCE = 512, 32
# A tokenizer that states no limit gives an enormous one.
_MOST_CLASSIFIER_TOKENS = 512
# A benchmark's folds ask at the same time, and only the first needs to do the work.
_preparing = threading.Lock()


class Loaded(NamedTuple):
    model: Any
    tokenizer: Any
    #: How many tokens it takes at once, or None if it takes any number.
    limit: int | None


class Network(Storable):
    """A model at one revision, and its output for a text: the mean over the text's windows."""

    role: ClassVar[str]
    #: What goes before each window.
    prefix = ""

    def __init__(self, name: str | os.PathLike, prefix: str = "") -> None:
        registry.require_packages(f"the {self.role}", registry.NEURAL)
        # A spec cannot end in a space, and a prefix always needs one.
        self.prefix = f"{prefix} " if prefix and not prefix[-1].isspace() else prefix
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else self.hub_name(str(name))
        with self._failures():
            self.revision = _revision(self.name)

    @staticmethod
    def hub_name(name: str) -> str:
        return name

    @property
    def origin(self) -> str:
        name = Path(self.name).name if Path(self.name).is_absolute() else self.name
        prefix = f", with the prefix {self.prefix!r}" if self.prefix else ""
        return f"the {self.role} {name} at revision {self.revision[:12]}{prefix}"

    def prepare(self, texts: Sequence[str]) -> None:
        """Work out these texts' outputs now, and keep them here and in the user's cache."""
        with _preparing:
            if "ahead" not in vars(self):
                self.ahead = dict(self._outputs(_as_meant(texts), keep=True))

    def seconds_for(self, texts: Sequence[str]) -> float:
        """What the prepared outputs of these texts took, when they were first computed."""
        ahead = vars(self).get("ahead", {})
        return sum(float(ahead[text][0]) for text in _as_meant(texts) if text in ahead)

    def outputs(self, texts: Sequence[str]) -> np.ndarray:
        ahead, texts = vars(self).get("ahead", {}), _as_meant(texts)
        new = dict(self._outputs([text for text in texts if text not in ahead], keep=False))
        return np.array([new.get(text, ahead.get(text))[1:] for text in texts])

    def __getstate__(self) -> dict[str, Any]:
        # The outputs would give the training texts away.
        return {"name": self.name, "revision": self.revision, "prefix": self.prefix}

    def __reduce__(self) -> tuple[Any, ...]:
        """Unlike a model file, a worker gets the prepared outputs."""
        return object.__new__, (type(self),), vars(self)

    def _outputs(self, texts: Sequence[str], keep: bool) -> Iterator[tuple[str, np.ndarray]]:
        """Each distinct text's seconds, and then its output, in one array."""
        if not texts:
            return
        missing = []
        with closing(self._cache(create=keep)) as cache, progress_bars() as bars:
            for text in dict.fromkeys(texts):
                found = cache.execute("select row from rows where key = ?", [_key(text)]).fetchone()
                if found:
                    yield text, np.frombuffer(found[0], np.float32)
                else:
                    missing.append(text)
            missing.sort(key=len)
            starts = range(0, len(missing), _TEXTS_AT_ONCE)
            for start in bars.track(starts, description=f"running the {self.role}"):
                batch = missing[start : start + _TEXTS_AT_ONCE]
                rows = self._computed(batch)
                if keep:
                    with cache:
                        pairs = zip(map(_key, batch), map(bytes, rows), strict=True)
                        cache.executemany("insert or ignore into rows values (?, ?)", pairs)
                yield from zip(batch, rows, strict=True)

    def _cache(self, create: bool) -> sqlite3.Connection:
        path = store_file("networks", (self.role, self.name, self.revision, self.prefix), create)
        cache = sqlite3.connect(path or ":memory:", timeout=600)
        cache.execute("create table if not exists rows (key blob primary key, row blob)")
        return cache

    def _computed(self, texts: list[str]) -> np.ndarray:
        with self._failures():
            loaded = _loaded(self.load, self.name, self.revision)
        started = time.perf_counter()
        texts = [text.encode(errors="replace").decode() for text in texts]
        windows = cut(texts, loaded.tokenizer, self._room(loaded))
        outputs = self.run(loaded, [window.text for window in windows])

        owners = np.array([window.owner for window in windows])
        sizes = np.array([window.tokens for window in windows])
        means = np.zeros((len(texts), outputs.shape[1]))
        np.add.at(means, owners, outputs * (sizes / np.bincount(owners, sizes)[owners])[:, None])
        seconds = (time.perf_counter() - started) * np.bincount(owners, sizes) / sizes.sum()
        return np.column_stack([seconds, means]).astype(np.float32)

    def _room(self, loaded: Loaded) -> int | None:
        """How many tokens a window may have beside the prefix."""
        if loaded.limit is None:
            return None
        room = loaded.limit - len(loaded.tokenizer.tokenize(self.prefix))
        if 2 * room < loaded.limit:
            raise PolarityError(f"the prefix takes over half of the {loaded.limit} tokens that fit")
        return room

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except PolarityError:
            raise
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise PolarityError(f"cannot load the {self.role} {self.name}: {cause}") from error

    @staticmethod
    def load(name: str, revision: str | None) -> Loaded:
        raise NotImplementedError

    def run(self, loaded: Loaded, windows: list[str]) -> np.ndarray:
        raise NotImplementedError


class Encoder(Network):
    """Gives sentence embeddings (Reimers and Gurevych 2019)."""

    role = "encoder"

    @staticmethod
    def hub_name(name: str) -> str:
        """As in their own library, the sentence-transformers models need no owner's name."""
        if "/" in name:
            return name
        from sentence_transformers.util import ORIGINAL_TRANSFORMER_MODELS

        is_older = name.lower() in ORIGINAL_TRANSFORMER_MODELS
        return name if is_older else f"sentence-transformers/{name}"

    @staticmethod
    def load(name: str, revision: str | None) -> Loaded:
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(name, revision=revision, trust_remote_code=False)
        # Static embeddings have no positions, and so no limit.
        if model.transformers_model is None:
            return Loaded(model, None, None)
        model.max_seq_length = _within_positions(model.transformers_model, model.max_seq_length)
        return Loaded(model, model.tokenizer, model.max_seq_length)

    def run(self, loaded: Loaded, windows: list[str]) -> np.ndarray:
        return loaded.model.encode(
            windows,
            prompt=self.prefix or None,
            batch_size=_WINDOWS_AT_ONCE,
            normalize_embeddings=True,
            show_progress_bar=False,
        )


class TextClassifier(Network):
    """Gives a score for each of its `labels`."""

    role = "classifier"
    outside_labels = True

    def labels(self) -> list[str]:
        return [label for _, label in sorted(self._config().id2label.items())]

    def is_multi_label(self) -> bool:
        """Whether each label has a probability of its own, as transformers' pipeline reads it."""
        config = self._config()
        return config.problem_type == "multi_label_classification" or config.num_labels == 1

    def _config(self) -> Any:
        with self._failures():
            config = _config_of(self.name, self.revision)
        classifies = any("SequenceClassification" in kind for kind in config.architectures or ())
        if not classifies or config.problem_type == "regression":
            raise PolarityError(f"{self.name} is not a text classifier")
        return config

    def card(self) -> str:
        """Its name, and the front of its card, which lists its training data."""
        from huggingface_hub import hf_hub_download

        try:
            path = Path(self.name, "README.md")
            if not Path(self.name).is_dir():
                path = Path(hf_hub_download(self.name, "README.md", revision=self.revision))
            front = path.read_text("utf-8", "replace").partition("\n---")[0]
        except OSError:
            front = ""
        return f"{Path(self.name).name} {front.partition('model-index')[0]}".casefold()

    @staticmethod
    def load(name: str, revision: str | None) -> Loaded:
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        model, tokenizer = (
            kind.from_pretrained(name, revision=revision, trust_remote_code=False)
            for kind in (AutoModelForSequenceClassification, AutoTokenizer)
        )
        device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        limit = _within_positions(model, min(tokenizer.model_max_length, _MOST_CLASSIFIER_TOKENS))
        return Loaded(model.to(device).eval(), tokenizer, limit)

    def run(self, loaded: Loaded, windows: list[str]) -> np.ndarray:
        import torch

        model, tokenizer, limit = loaded
        if not tokenizer.num_special_tokens_to_add():
            # A blank text would have no token at all, which no network takes.
            filler = tokenizer.unk_token or tokenizer.eos_token
            windows = [window if window.strip() else filler for window in windows]
        # Models such as GPT-2 cannot pad, and so take one window at a time.
        pads = tokenizer.pad_token is not None and model.config.pad_token_id is not None
        at_once = _WINDOWS_AT_ONCE if pads else 1

        scores = []
        for start in range(0, len(windows), at_once):
            batch = windows[start : start + at_once]
            given = tokenizer(
                batch, truncation=True, max_length=limit, padding=pads, return_tensors="pt"
            )
            with torch.inference_mode():
                scores.append(model(**given.to(model.device)).logits.float().cpu().numpy())
        return np.vstack(scores)


def _within_positions(model: Any, limit: int) -> int:
    """The limit, or the number of positions that the model has if that is less."""
    positions = getattr(model.config, "max_position_embeddings", None)
    if positions is None or positions < 1:
        return limit
    # RoBERTa and its kin number their positions from after the padding token's.
    embeddings = getattr(model.base_model, "embeddings", None)
    padding = getattr(getattr(embeddings, "position_embeddings", None), "padding_idx", None)
    if padding is not None:
        positions -= padding + 1
    return min(limit, positions)


def _as_meant(texts: Sequence[str]) -> Sequence[str]:
    return mended(texts, texts.edition) if isinstance(texts, Corpus) else mended(texts)


@lru_cache(maxsize=2)
def _config_of(name: str, revision: str) -> Any:
    from transformers import AutoConfig

    on_hub = None if Path(name).is_dir() else revision
    return AutoConfig.from_pretrained(name, revision=on_hub, trust_remote_code=False)


@lru_cache(maxsize=2)
def _loaded(load: Any, name: str, revision: str) -> Loaded:
    registry.require_packages(name, registry.NEURAL)
    from transformers.utils import logging

    logging.disable_progress_bar()
    if not Path(name).is_absolute():
        return load(name, revision)
    if not Path(name).is_dir() or _revision(name) != revision:
        raise PolarityError(f"the folder {name} no longer holds the model that was used")
    return load(name, None)


def _revision(name: str) -> str:
    """A hub model's commit, or a fingerprint of a folder's files."""
    if not Path(name).is_dir():
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import EntryNotFoundError

        try:
            return Path(hf_hub_download(name, "config.json")).parent.name
        except EntryNotFoundError:
            # An encoder of static embeddings has only this one.
            return Path(hf_hub_download(name, "modules.json")).parent.name
    state = hashlib.sha256()
    for path in sorted(filter(Path.is_file, Path(name).rglob("*"))):
        if not any(part.startswith(".") for part in path.relative_to(name).parts):
            with path.open("rb") as file:
                state.update(hashlib.file_digest(file, "sha256").digest())
    return state.hexdigest()


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:16]
