"""Adding a model's answers to a user's rows."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from polarity.errors import PolarityError
from polarity.labels import ordered
from polarity.languages import OTHER, Language
from polarity.model import estimators, resolve
from polarity.model.decisions import choose
from polarity.model.scorer import is_fitted, needs_labels
from polarity.tabular.cells import cell_text
from polarity.text import detection
from polarity.text.corpus import Corpus
from polarity.text.ignoring import Ignored, without

if TYPE_CHECKING:
    import pandas as pd

    from polarity.tabular.columns import Asked

_DECIMALS, _SAMPLE, _MOST_LABELS = 6, 2000, 20
_EVIDENCE = "evidence"


def predict(
    model: Any,
    texts: Iterable[Any],
    *,
    text_column: "Asked" = None,
    language: str | None = None,
    classes: int = 3,
    ignore: Ignored = None,
) -> "pd.DataFrame":
    """Label texts, with the columns that `polarity predict` adds.

    Parameters
    ----------
    model : classifier, path or str
        A fitted model, a model file, or a method that needs no labels, such as `"general"`.
    texts : list, Series or DataFrame
        A missing or blank text gets a missing label.
    text_column : str, int or list, optional
        Where a DataFrame has its texts. By default that is found, as by `load_dataset`.
    language : str, optional
        Reads every text in this language, where otherwise each one's is checked.
    classes : {3, 2}
        As for `load_model`.
    ignore : list of str, optional
        Words to leave out of the texts, such as a brand's name.

    Returns
    -------
    pandas.DataFrame
        The `label`, `score`, probabilities and `evidence` of each text, under the same index.

    Examples
    --------
    >>> polarity.predict("general", ["Rude staff", None])["label"].isna().tolist()
    [False, True]
    """
    import pandas as pd

    from polarity.data import sources

    if isinstance(texts, str):
        raise PolarityError("expected a list, a Series or a DataFrame of texts")
    index = texts.index if isinstance(texts, pd.Series | pd.DataFrame) else None
    if sources.is_table(texts):
        from polarity.data.loader import Table
        from polarity.data.options import Options

        texts = Table(sources.open_table(texts), Options(text_column)).texts
    if isinstance(model, str | os.PathLike):
        model = resolve.label_free(model, scorer_only=True)
    elif not is_fitted(model) and needs_labels(model):
        raise PolarityError(f"this {type(model).__name__} is not fitted yet; call fit first")
    listed = list(map(cell_text, texts))
    columns = Answers.ready(model, listed, language, classes, ignore).columns(listed)
    return pd.DataFrame(columns, index=index).pipe(_typed)


class Answers:
    """Labels batches of rows, and counts those that the user should know about.

    With a `language`, a row plainly in another is answered by the method's model for that one, or
    else left blank.
    """

    def __init__(self, model: Any, language: Language | None, ignore: Ignored = None) -> None:
        self.model, self.language, self.ignore = model, language, ignore
        self.by_own_list: Counter[str] = Counter()
        self.left_blank: Counter[str] = Counter()
        self.labelled: Counter[Any] = Counter()
        self.without_evidence = self.without_text = 0

    @classmethod
    def ready(
        cls, model: Any, texts: list[str], language: str | None, classes: int, ignore: Ignored
    ) -> "Answers":
        """For texts like these. Unless their `language` is given, each row's is checked."""
        sample = texts[:: len(texts) // _SAMPLE + 1]
        with resolve.sparing_numba(model, sample):
            model = resolve.prepared(model, sample, language, classes)
        by_row = not language and estimators.is_native(model) and model.language_.code != OTHER
        return cls(model, model.language_ if by_row else None, ignore)

    def added_to(
        self, batches: Iterable[tuple["pd.DataFrame", list[str]]]
    ) -> Iterator["pd.DataFrame"]:
        """Each batch with `label`, and the model's `score`, probabilities and `evidence` if any.

        The names get the prefix `predicted_` if the user has such a column. Blank texts get blanks.
        """
        prefix = ""
        for frame, texts in batches:
            columns = self.columns(texts)
            theirs = {str(name).strip().lower() for name in frame.columns}
            while any(prefix + name in theirs for name in columns if name != _EVIDENCE):
                prefix = f"predicted_{prefix}"
            names = {name: prefix + name for name in columns}
            while names.get(_EVIDENCE) in theirs:
                names[_EVIDENCE] = f"predicted_{names[_EVIDENCE]}"
            yield frame.assign(**{names[name]: values for name, values in columns.items()})

    def notes(self) -> list[str]:
        found = [
            f"{_rows(n)} in {name}: scored by its own list" for name, n in self.by_own_list.items()
        ]
        if self.left_blank:
            counts = ", ".join(f"{n:,} in {name}" for name, n in self.left_blank.most_common())
            rows = _rows(self.left_blank.total())
            found.append(f"left {rows} blank, as the model reads {self.language}: {counts}")
        if self.without_text:
            found.append(f"left {_rows(self.without_text)} blank, with no text")
        if self.without_evidence:
            found.append(f"{_rows(self.without_evidence)} with no evidence got the default label")
        labels, blank = ordered(self.labelled), self.without_text + self.left_blank.total()
        totals = [f"{label} {self.labelled[label]:,}" for label in labels[:_MOST_LABELS]]
        totals += [f"{len(labels) - _MOST_LABELS:,} more labels"] * (len(labels) > _MOST_LABELS)
        return [
            *found,
            f"{_rows(self.labelled.total() + blank)}: {', '.join([*totals, f'blank {blank:,}'])}",
        ]

    def columns(self, texts: list[str]) -> dict[str, np.ndarray]:
        """The answers to these texts. A row that gets none has None in each column."""
        with resolve.sparing_numba(self.model, texts):
            return self._columns(texts)

    def _columns(self, texts: list[str]) -> dict[str, np.ndarray]:
        filled = np.array(
            [row for row, text in enumerate(texts) if text and not text.isspace()], int
        )
        edition = self.model.language_.edition if estimators.is_native(self.model) else None
        corpus = without(Corpus.of([texts[row] for row in filled.tolist()], edition), self.ignore)
        answers = _answers(self.model, corpus)
        columns = {name: np.full(len(texts), None) for name in answers}
        for name, values in answers.items():
            columns[name][filled] = values
        foreign = detection.foreign_rows(corpus, self.language) if self.language else {}
        for language, rows in foreign.items():
            other = self.model.for_language(language)
            answers = _answers(other, corpus.take(rows)) if other else {}
            for name, column in columns.items():
                column[filled[rows]] = answers.get(name)
            if other is not self.model:
                (self.by_own_list if other else self.left_blank)[language.name] += len(rows)
        self.without_text += len(texts) - len(filled)
        self.labelled.update(label for label in columns["label"].tolist() if label is not None)
        if _EVIDENCE in columns:
            self.without_evidence += columns[_EVIDENCE].tolist().count(False)
        return columns


def _answers(model: Any, texts: Corpus) -> dict[str, np.ndarray]:
    if not estimators.is_native(model):
        # The empty `evidence` marks these labels as a model's, if the file is read again.
        labels = np.asarray(model.predict(list(texts)) if texts else [])
        return {"label": labels, _EVIDENCE: np.full(len(texts), None)}
    decisions = model.decision_function(texts)
    figures, by_class = {"score": model.score_from(decisions)}, {}
    if model.probabilistic:
        chances = model.probabilities_from(decisions)
        figures["probability"] = chances[np.arange(len(texts)), choose(decisions)]
        classes = model.classes_.tolist()
        by_class = {f"probability_{c}": chances[:, classes.index(c)] for c in ordered(classes)}
    evidence = model.coverage(texts) if texts else np.empty(0, bool)
    return {
        "label": model.labels_from(decisions),
        **_rounded(figures),
        _EVIDENCE: evidence,
        **_rounded(by_class),
    }


def _rounded(figures: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    # Adding zero turns -0.0 into 0.0.
    return {name: values.round(_DECIMALS) + 0.0 for name, values in figures.items()}


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _typed(frame: "pd.DataFrame") -> "pd.DataFrame":
    kinds = {name: "boolean" if name == _EVIDENCE else float for name in frame if name != "label"}
    return frame.astype(kinds)
