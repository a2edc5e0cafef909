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
from typing import Any, ClassVar

import numpy as np

from polarity.core import registry
from polarity.core.caching import store_file
from polarity.errors import PolarityError
from polarity.storable import Storable
from polarity.utils.terminal import progress_bars

_TEXTS_AT_ONCE, _WINDOWS_AT_ONCE = 512, 32
# A benchmark's folds ask at the same time, and only the first needs to do the work.
_preparing = threading.Lock()


class Network(Storable):
    """A model at one revision, and its output for a text: the mean over the text's windows."""

    role: ClassVar[str]

    def __init__(self, name: str | os.PathLike) -> None:
        registry.require_packages(f"the {self.role}", registry.NEURAL)
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else str(name)
        with self._failures():
            self.revision = _revision(self.name)

    @property
    def origin(self) -> str:
        name = Path(self.name).name if Path(self.name).is_absolute() else self.name
        return f"the {self.role} {name} at revision {self.revision[:12]}"

    def prepare(self, texts: Sequence[str]) -> None:
        """Work out these texts' outputs now, and keep them here and in the user's cache."""
        with _preparing:
            if "ahead" not in vars(self):
                self.ahead = dict(self._outputs(texts, keep=True))

    def seconds_for(self, texts: Sequence[str]) -> float:
        """What the prepared outputs of these texts took, when they were first computed."""
        ahead = vars(self).get("ahead", {})
        return sum(float(ahead[text][0]) for text in texts if text in ahead)

    def outputs(self, texts: Sequence[str]) -> np.ndarray:
        ahead = vars(self).get("ahead", {})
        new = dict(self._outputs([text for text in texts if text not in ahead], keep=False))
        return np.array([new.get(text, ahead.get(text))[1:] for text in texts])

    def __getstate__(self) -> dict[str, Any]:
        # The outputs would give the training texts away.
        return {"name": self.name, "revision": self.revision}

    def __reduce__(self) -> tuple[Any, ...]:
        """Unlike a model file, a worker gets the prepared outputs."""
        return object.__new__, (type(self),), vars(self)

    def _outputs(self, texts: Sequence[str], keep: bool) -> Iterator[tuple[str, np.ndarray]]:
        """Each distinct text's seconds, and then its output, in one array."""
        if not texts:
            return
        missing = []
        with closing(self._cache()) as cache, progress_bars() as bars:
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

    def _cache(self) -> sqlite3.Connection:
        path = store_file("networks", (self.role, self.name, self.revision))
        cache = sqlite3.connect(path or ":memory:", timeout=600)
        cache.execute("create table if not exists rows (key blob primary key, row blob)")
        return cache

    def _computed(self, texts: list[str]) -> np.ndarray:
        with self._failures():
            model, tokenizer, limit = _loaded(self.load, self.name, self.revision)
        started = time.perf_counter()
        texts = [text.encode(errors="replace").decode() for text in texts]
        cut = tokenizer(
            texts,
            truncation=True,
            max_length=limit,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        owners, spans = np.array(cut["overflow_to_sample_mapping"]), cut["offset_mapping"]
        windows = [
            texts[owner][min((a for a, b in own if b), default=0) : max(b for _, b in own)]
            for owner, own in zip(owners, spans, strict=True)
        ]
        sizes = np.array(list(map(len, spans)))
        outputs = self.run(model, tokenizer, limit, windows)
        means = np.zeros((len(texts), outputs.shape[1]))
        np.add.at(means, owners, outputs * (sizes / np.bincount(owners, sizes)[owners])[:, None])
        seconds = (time.perf_counter() - started) * np.bincount(owners, sizes) / sizes.sum()
        return np.column_stack([seconds, means]).astype(np.float32)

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
    def load(name: str, revision: str | None) -> tuple[Any, Any, int]:
        """The model, its tokenizer, and how many tokens it takes."""
        raise NotImplementedError

    @staticmethod
    def run(model: Any, tokenizer: Any, limit: int, windows: list[str]) -> np.ndarray:
        raise NotImplementedError


class Encoder(Network):
    """Gives sentence embeddings (Reimers and Gurevych 2019)."""

    role = "encoder"

    @staticmethod
    def load(name: str, revision: str | None) -> tuple[Any, Any, int]:
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(name, revision=revision, trust_remote_code=False)
        return model, model.tokenizer, model.max_seq_length

    @staticmethod
    def run(model: Any, tokenizer: Any, limit: int, windows: list[str]) -> np.ndarray:
        return model.encode(
            windows, batch_size=_WINDOWS_AT_ONCE, normalize_embeddings=True, show_progress_bar=False
        )


class TextClassifier(Network):
    """Gives a score for each of its `labels`."""

    role = "classifier"
    outside_labels = True

    def labels(self) -> list[str]:
        from transformers import AutoConfig

        with self._failures():
            revision = None if Path(self.name).is_dir() else self.revision
            config = AutoConfig.from_pretrained(
                self.name, revision=revision, trust_remote_code=False
            )
        if not any("SequenceClassification" in kind for kind in config.architectures or ()):
            raise PolarityError(f"{self.name} is not a text classifier")
        return [label for _, label in sorted(config.id2label.items())]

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
    def load(name: str, revision: str | None) -> tuple[Any, Any, int]:
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        model, tokenizer = (
            kind.from_pretrained(name, revision=revision, trust_remote_code=False)
            for kind in (AutoModelForSequenceClassification, AutoTokenizer)
        )
        device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        # A tokenizer that states no limit gives an enormous one.
        return model.to(device).eval(), tokenizer, min(tokenizer.model_max_length, 512)

    @staticmethod
    def run(model: Any, tokenizer: Any, limit: int, windows: list[str]) -> np.ndarray:
        import torch

        scores = []
        for start in range(0, len(windows), _WINDOWS_AT_ONCE):
            batch = windows[start : start + _WINDOWS_AT_ONCE]
            given = tokenizer(
                batch, truncation=True, max_length=limit, padding=True, return_tensors="pt"
            )
            with torch.inference_mode():
                scores.append(model(**given.to(model.device)).logits.float().cpu().numpy())
        return np.vstack(scores)


@lru_cache(maxsize=2)
def _loaded(load: Any, name: str, revision: str) -> tuple[Any, Any, int]:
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

        return Path(hf_hub_download(name, "config.json")).parent.name
    state = hashlib.sha256()
    for path in sorted(filter(Path.is_file, Path(name).rglob("*"))):
        if not any(part.startswith(".") for part in path.relative_to(name).parts):
            with path.open("rb") as file:
                state.update(hashlib.file_digest(file, "sha256").digest())
    return state.hexdigest()


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:16]
