"""A row of the table from another program's predictions. It never scores the true labels."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polarity.bench.checks import tested_rows
from polarity.bench.outside.classes import meanings, strangest
from polarity.bench.outside.scores import Scores, UnusableScores, is_score_column, read_scores
from polarity.bench.outside.splits import SPLIT_COLUMNS, own_columns
from polarity.bench.outside.tables import PREDICTION, UNNAMED, Table, is_fraction, tables_by_dataset
from polarity.bench.predictions import Predictions
from polarity.bench.splitting.splits import Protocol
from polarity.errors import PolarityError
from polarity.labels import number
from polarity.tabular import names
from polarity.tabular.cells import cell_text
from polarity.text.corpus import Corpus
from polarity.text.overlap import wordings

_CHANCE_MATCHES = 10
_FAMILY = "outside"
_FLAGS = frozenset(["true", "false"])
_MARKS = frozenset(["correct", "incorrect", "right", "wrong", "error", "hit", "match", "ok"])


@dataclass
class _Run:
    """One seed's predictions, in the order of the tested rows."""

    answers: np.ndarray
    scores: Scores | None
    #: Which columns were read.
    note: str


def outside_rows(
    name: str, given: Any, protocols: Mapping[str, Protocol], seeds: int
) -> dict[str, Predictions]:
    """The row for each dataset."""
    tables = tables_by_dataset(name, given, list(protocols))
    rows = {}
    for dataset, protocol in protocols.items():
        if dataset not in tables:
            reason = f"there are no predictions for {dataset}"
            rows[dataset] = Predictions(name, stopped=("skipped", reason), family=_FAMILY)
            continue
        if (count := len(tables[dataset])) not in (1, seeds):
            raise PolarityError(
                f"{name} has {count} sets of predictions for {dataset}, and --seeds is {seeds}; "
                "give one set, or one for each seed"
            )
        reader = _Reader(name, protocol)
        rows[dataset] = _row(name, list(map(reader.read, tables[dataset])), protocol, seeds)
    return rows


def _row(name: str, runs: list[_Run], protocol: Protocol, seeds: int) -> Predictions:
    row = Predictions(name, family=_FAMILY)
    row.read_from = "; ".join(dict.fromkeys(run.note for run in runs if run.note))
    if len(runs) < seeds:
        row.remarks.append("one run")
    if all((run.answers == protocol.y[tested_rows(protocol)]).all() for run in runs):
        row.remarks.append("equal to the true labels")

    scores = [run.scores for run in runs if run.scores]
    row.probabilistic = all(each.probabilistic for each in scores)
    for test, rows in protocol.tests.items():
        places = np.searchsorted(tested_rows(protocol), rows)
        row.answers[test] = np.array([run.answers[places] for run in runs])
        if len(scores) == len(runs):
            row.class_scores[test] = np.array([each.class_scores[places] for each in scores])
    return row


class _Reader:
    def __init__(self, name: str, protocol: Protocol) -> None:
        self.name, self.protocol = name, protocol
        self.classes, self.truth = protocol.data.classes, protocol.y[tested_rows(protocol)]
        own = own_columns(protocol.data, set())
        self.own_columns = {name.strip(): values for name, values in own.items()}
        self.wordings = wordings(protocol.corpus.take(tested_rows(protocol)))

    def read(self, table: Table) -> _Run:
        table = self._tested_rows(self._with_header(table))
        places = self._places(table)
        if places is None:
            self._check_ids(table)
            places = np.arange(len(self.truth))
        columns = {}
        for name, cells in table.columns.items():
            # Beside another dataset's rows, its columns are empty.
            if any(cells) or name == UNNAMED:
                columns[name] = [cells[at] for at in places]
        column = self._prediction_column(table, columns)
        if column is None:
            return self._likeliest(table, columns)
        answers = self._answers(table, columns[column])
        self._check_order(table, columns, column)
        if column == UNNAMED:
            return _Run(answers, None, "" if table.is_list else f"the lines of {table.source}")

        note = f"the column {table.header(column)!r} of {table.source}"
        others = {name: cells for name, cells in columns.items() if name != column}
        try:
            scores = self._scores(others, [column], answers)
        except UnusableScores as problem:
            return _Run(answers, None, f"{note}, and no scores, as {problem}")
        if scores:
            note += f", with scores from {', '.join(repr(table.header(c)) for c in scores.columns)}"
        return _Run(answers, scores, note)

    def _scores(
        self, columns: dict[str, list[str]], owners: list[str], answers: np.ndarray | None
    ) -> Scores | None:
        added = {}
        for name, cells in columns.items():
            # One value for each true class is the truth in some code.
            is_coded = len(set(zip(cells, self.truth, strict=True))) == len(set(self.truth))
            if self._is_added(name) and not is_coded and not self._is_truth(cells):
                added[name] = cells
        return read_scores(added, [*owners, self.name, "predicted", "pred"], answers, self.classes)

    def _likeliest(self, table: Table, columns: dict[str, list[str]]) -> _Run:
        """A table without labels may have probabilities."""
        self._check_order(table, columns, UNNAMED)
        try:
            scores = self._scores(columns, [], None)
        except UnusableScores as problem:
            raise PolarityError(f"{table.source} has no predicted labels, and {problem}") from None
        if scores is None or not scores.probabilistic:
            raise self._no_predictions(table, columns)
        listed = ", ".join(repr(table.header(column)) for column in scores.columns)
        note = f"the likeliest class by {listed} of {table.source}"
        return _Run(scores.class_scores.argmax(axis=1), scores, note)

    def _with_header(self, table: Table) -> Table:
        """A list that is one line too long starts with a header, if that line is no label."""
        cells = table.columns.get(UNNAMED, [])
        if table.is_list or len(cells) != len(self.truth) + 1:
            return table
        if meanings(cells, self.classes) or not meanings(cells[1:], self.classes):
            return table
        return replace(table, columns={cells[0]: cells[1:]})

    def _tested_rows(self, table: Table) -> Table:
        """Without the training rows, which exported splits mark, or which have no prediction."""
        tests = table.columns.get("test")
        if (
            tests
            and any(tests)
            and {_as_name(cell) for cell in tests} <= {"", *self.protocol.tests}
        ):
            table = table.where(list(map(bool, tests)))
        sizes = {len(cells) for cells in table.columns.values()}
        if sizes == {len(self.truth)}:
            return table

        counts = []
        for column in self._named(table) or table.columns:
            filled = list(map(bool, table.columns[column]))
            if sum(filled) == len(self.truth):
                return table.where(filled)
            counts.append(sum(filled))
        raise self._miscount(table, min(counts, default=0))

    def _miscount(self, table: Table, labels: int) -> PolarityError:
        return PolarityError(
            f"{table.source} has {labels:,} labels, and {len(self.truth):,} texts are tested; "
            "--export-splits writes them in their order"
        )

    def _places(self, table: Table) -> np.ndarray | None:
        """Where each of our texts is among theirs. Texts that a model has rewritten say nothing."""
        headers = [column for column in table.columns if names.is_named(column, names.TEXT)]
        if not headers:
            return None
        texts = table.columns["text" if "text" in headers else headers[0]]
        theirs, ours = wordings(Corpus.of(texts)), self.wordings
        places = np.empty(len(ours), np.intp)
        places[np.argsort(ours, kind="stable")] = np.argsort(theirs, kind="stable")
        if (theirs[places] == ours).all():
            return places
        if np.isin(theirs, ours).sum() > 2 * np.sum(theirs == ours) + _CHANCE_MATCHES:
            raise PolarityError(
                f"{table.source} has its rows in another order than --export-splits, and some of "
                "its texts are not among the tested ones"
            )
        return None

    def _check_ids(self, table: Table) -> None:
        """An id might be meant to place the rows or be left over from a shuffle, so none does."""
        for column, cells in table.columns.items():
            if len(set(cells)) < max(len(cells), len(self.classes) + 2):
                continue
            if column in self.own_columns:
                own = self.own_columns[column][tested_rows(self.protocol)]
                ours = [cell_text(cell).strip() for cell in own.tolist()]
                if cells == ours:
                    return
                if set(cells) == set(ours):
                    raise self._disorder(table, column)
            if all(map(str.isdecimal, cells)):
                ids = np.array(cells, float)
                if np.ptp(ids) < len(self.protocol.y) and (np.diff(ids) < 0).any():
                    raise self._disorder(table, column)

    def _disorder(self, table: Table, column: str) -> PolarityError:
        return PolarityError(
            f"by its column {column!r}, {table.source} has its rows in another order than "
            "--export-splits; keep that order, or keep the column 'text'. If the order is right, "
            f"drop {column!r}"
        )

    def _is_added(self, column: str) -> bool:
        """Whether the column is none of those that `--export-splits` writes, bar `label`."""
        return not (
            column in self.own_columns or column == "text" or SPLIT_COLUMNS.fullmatch(column)
        )

    def _named(self, table: Table) -> list[str]:
        """The column that has the row's name, or else those called prediction."""
        columns = [column for column in table.columns if not SPLIT_COLUMNS.fullmatch(column)]
        own = names.words(self.name)
        spellings = [own, [*own, "label"], [*own, "pred"], [*own, "prediction"]]
        same = [column for column in columns if names.words(column) in spellings]
        return same or [column for column in columns if names.is_named(column, PREDICTION)]

    def _prediction_column(self, table: Table, columns: dict[str, list[str]]) -> str | None:
        if UNNAMED in columns:
            return UNNAMED
        # Only a column that was added under a name for predictions may be right in every row.
        truths = [column for column in columns if self._is_truth(columns[column])]
        named = [column for column in self._named(table) if column in columns]
        declared = [c for c in named if self._is_added(c) and not names.is_named(c, names.LABEL)]
        if len(declared) == 1:
            return declared[0]

        unexplained = [column for column in columns if self._may_be_labels(column, columns)]
        possible = [c for c in dict.fromkeys([*named, *unexplained]) if c not in truths]
        fitting = [c for c in possible if meanings(filter(None, columns[c]), self.classes)]
        if len(named) == 1 and named[0] in fitting and not names.is_named(named[0], PREDICTION):
            return named[0]
        if len(possible) == 1:
            return possible[0]
        if len(fitting) == 1 and (fitting[0] in named or names.is_named(fitting[0], names.LABEL)):
            return fitting[0]
        if not possible:
            return None

        listed = " or ".join(repr(table.header(column)) for column in possible[:8])
        raise PolarityError(
            f"in {table.source}, the predictions could be {listed}; call the column of predictions "
            f"{self.name} or prediction"
        )

    def _no_predictions(self, table: Table, columns: dict[str, list[str]]) -> PolarityError:
        truths = [column for column in columns if self._is_truth(columns[column])]
        marks = [column for column in columns if self._is_mark(column, columns)]
        reason = f": {truths[0]!r} holds the true labels" if truths else ""
        if marks:
            reason = f": {marks[0]!r} only says which answers are right"
        return PolarityError(
            f"{table.source} has no predictions{reason}; call a column of labels {self.name} or "
            f"prediction, or one of probabilities probability_{self.classes[-1]}"
        )

    def _is_mark(self, column: str, columns: dict[str, list[str]]) -> bool:
        """Whether it marks answers right or wrong, by its name or by a column of scores."""
        cells = columns[column]
        if not self._is_added(column) or len(set(cells)) != 2 or self._is_truth(cells):
            return False
        if names.mentions(column, _MARKS):
            return True
        for other in columns.values():
            if any(map(is_fraction, other[:100])):
                values = np.array(list(map(number, other)), float)
                is_right = (values > (0 if values.min() < 0 else 0.5)) == self.truth
                if len(set(zip(cells, is_right, strict=True))) == 2 == len(set(is_right)):
                    return True
        return False

    def _may_be_labels(self, column: str, columns: dict[str, list[str]]) -> bool:
        """Whether an added column is not plainly something else: a text, a number or a flag."""
        if names.is_named(column, names.TEXT | names.ID) or is_score_column(column):
            return False
        cells = columns[column]
        if self._is_mark(column, columns) or any(map(is_fraction, cells)):
            return False
        values = set(map(str.casefold, cells))
        is_flag = values <= _FLAGS and not names.is_named(column, names.LABEL)
        is_varied = len(values) > max(2 * len(self.classes), len(cells) / 2)
        return self._is_added(column) and not is_flag and not is_varied

    def _positions(self, cells: list[str]) -> np.ndarray | None:
        """An empty cell is a text that was declined."""
        meaning = meanings(filter(None, cells), self.classes)
        if meaning is None:
            return None
        return np.array([meaning.get(cell, len(self.classes)) for cell in cells])

    def _is_truth(self, cells: list[str]) -> bool:
        """Copies of a text may have changed places, so their labels count in any order."""
        positions = self._positions(cells)
        if positions is None:
            return False
        positions = np.where(positions == len(self.classes), self.truth, positions)
        theirs, ours = (each[np.lexsort((each, self.wordings))] for each in (positions, self.truth))
        return bool((theirs == ours).all())

    def _answers(self, table: Table, cells: list[str]) -> np.ndarray:
        positions = self._positions(cells)
        if positions is None:
            label = strangest(filter(None, cells), self.classes)
            problem = f"has the label {label[:40]!r}, and the classes are {self.classes[:10]}"
            if any(map(is_fraction, cells)):
                problem += f"; call a column of probabilities probability_{self.classes[-1]}"
            raise PolarityError(f"{table.source} {problem}")
        return positions

    def _check_order(self, table: Table, columns: dict[str, list[str]], read: str) -> None:
        """True labels in another order show that the predictions are in another order too."""
        if read == "label" or "label" not in columns or self._is_truth(columns["label"]):
            return
        positions = self._positions(columns["label"])
        if positions is not None and (np.sort(positions) == np.sort(self.truth)).all():
            raise self._disorder(table, "label")


def _as_name(cell: str) -> str:
    """A year that went through a table of numbers comes back as 2014.0."""
    return cell.removesuffix(".0")
