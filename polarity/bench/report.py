"""The outcome of a comparison. Everything is rendered from the one JSON document."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import starmap, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polarity.bench.document import FORMAT, Document, Finished, Result, SuiteDocument, ranked
from polarity.bench.migration import fill_in
from polarity.bench.ranking import mean_ranks
from polarity.bench.views.references import bibtex
from polarity.errors import PolarityError, too_new, unknown
from polarity.utils.files import atomic_path, write_text
from polarity.utils.guard import check_output

if TYPE_CHECKING:
    import pandas as pd

    from polarity.bench.views.charts import Chart
    from polarity.data.dataset import Dataset

_TABLE_FORMATS = ("plain", "markdown", "latex", "html", "csv", "bibtex")
_FRAMES = ("methods", "texts", "slices", "behaviour")
_NOT_IN_FRAME = (
    "predictions",
    "confusion",
    "per_class",
    "parameters",
    "fold_accuracy",
    "nested",
    "further_predictions",
    "scores",
    "probabilities",
    "slices",
    "behaviour",
)


class Rendered(ABC):
    """What is done alike with the results of one comparison and of several."""

    def __init__(self, data: Any) -> None:
        self.data = data
        self._sources: list[Any] = []
        # For each document, the rows that it scored. A results file does not hold them.
        self._datasets: list[Dataset | None] = []

    @property
    @abstractmethod
    def documents(self) -> list[Document]: ...

    @property
    def ok(self) -> bool:
        """Whether every method ran or was skipped."""
        return all(r["status"] in ("ok", "skipped") for d in self.documents for r in d["results"])

    def table(self, format: str = "plain") -> str:
        """The ranking as plain text, Markdown, LaTeX or CSV, or its sources as BibTeX."""
        if format not in _TABLE_FORMATS:
            raise unknown("format", format, _TABLE_FORMATS)
        with self._blaming_the_file():
            return bibtex(self.documents) if format == "bibtex" else self._table(format)

    def to_json(self) -> str:
        """`data` as JSON."""
        return json.dumps(self.data, default=str)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `data` as JSON, which `Report.load` and `polarity report` read."""
        write_text(path, self.to_json() + "\n")

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write one page with every table and figure. It needs no network and no script."""
        check_output(path, *self._sources)
        with self._blaming_the_file():
            page = self._page()
        write_text(path, page)

    def save_figures(
        self, folder: str | os.PathLike[str], formats: str | Sequence[str] = ("svg", "pdf")
    ) -> list[Path]:
        """Write each of the page's figures as SVG, PDF or PNG. Returns the files."""
        from polarity.render import drawing

        folder = Path(folder)
        formats = [name.lower() for name in ([formats] if isinstance(formats, str) else formats)]
        for format in formats:
            if format not in drawing.FORMATS:
                raise unknown("figure format", format, drawing.FORMATS)
        if folder.exists() and not folder.is_dir():
            raise PolarityError(f"cannot write figures to {folder}: it is not a folder")
        with self._blaming_the_file():
            files = {
                folder / f"{chart.name}.{format}": drawing.rendered(chart.draw, format)
                for chart in self._charts()
                for format in formats
            }
        folder.mkdir(parents=True, exist_ok=True)
        for path in files:
            check_output(path, *self._sources)
        for path, content in files.items():
            with atomic_path(path) as scratch:
                scratch.write_bytes(content)
        return list(files)

    def __repr__(self) -> str:
        return self.table()

    def _repr_html_(self) -> str:
        return self.table("html")

    @abstractmethod
    def _table(self, format: str) -> str: ...

    @abstractmethod
    def _page(self) -> str: ...

    @abstractmethod
    def _charts(self) -> list["Chart"]: ...

    @contextmanager
    def _blaming_the_file(self) -> Iterator[None]:
        """A loaded document can hold anything, so what cannot be shown is taken as damage."""
        try:
            yield
        except OSError, MemoryError, ImportError:
            raise
        except Exception as error:
            if not self._sources:
                raise
            cause = f"{type(error).__name__}: {error!s:.200}"
            raise PolarityError(
                f"{' or '.join(map(str, self._sources))} is damaged or is not a results file "
                f"({cause})"
            ) from error


class Report(Rendered):
    """The results of one comparison. Printing it shows the table.

    Parameters
    ----------
    data : dict
        The document that `--json` writes. It stays available as `data`.

    Examples
    --------
    >>> report = polarity.compare("nb", "rt", folds=2)
    >>> report.save("results.json")
    >>> polarity.Report.load("results.json").results[0]["status"]
    'ok'
    """

    data: Document

    def __init__(self, data: Any, dataset: "Dataset | None" = None) -> None:
        super().__init__(data)
        self._datasets = [dataset]

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Any:
        """Read the file that `save` or `--json` wrote. One of several comparisons is a `Suite`."""
        content, found = Path(path).read_bytes(), cls({})
        found._sources = [path]
        with found._blaming_the_file():
            data = json.loads(content)
            newer = data["format"] > FORMAT
        if newer:
            raise too_new(path, data["format"], FORMAT)
        loaded = Suite(data) if "reports" in data else cls(data)
        loaded._sources = [path]
        with loaded._blaming_the_file():
            for document in loaded.documents:
                # A tool that sorts the keys loses the order of the test sets, which the rows keep.
                tests = document["tests"]
                document["tests"] = {
                    r["test"]: tests[r["test"]] for r in document["results"]
                } | tests
                fill_in(document)
        loaded.table()
        return loaded

    @property
    def documents(self) -> list[Document]:
        return [self.data]

    @property
    def results(self) -> list[Result]:
        """A dictionary for each method and test set, best first."""
        return self.data["results"]

    def ranked(self, test: str | None = None) -> list[Finished]:
        """The finished rows of a test set, by default the first, best first."""
        return ranked(self.data, test)

    @staticmethod
    def overview(reports: Sequence[Rendered], format: str = "plain") -> str:
        """One table of several reports, with a column for each test set."""
        return Suite.joining(reports).table(format)

    def to_dataframe(self, rows: str = "methods", dataset: Any = None) -> "pd.DataFrame":
        """The results as a table.

        Parameters
        ----------
        rows : {"methods", "texts", "slices", "behaviour"}
            What has a row: each method on each test set; each tested text, with the file's own
            columns and every method's label and scores; or each method's slices or capabilities.
        dataset : optional
            Where the texts of a loaded report come from, since a results file holds none.
        """
        import pandas as pd

        if rows not in _FRAMES:
            raise unknown("kind of row", rows, _FRAMES)
        if rows == "texts":
            from polarity.bench.views.frames import texts_frame

            return texts_frame(self.data, self._datasets[0], dataset)

        records: list[dict[str, Any]] = []
        for result in map(dict[str, Any], self.results):
            if rows == "methods":
                records.append({k: v for k, v in result.items() if k not in _NOT_IN_FRAME})
            for entry in result.get(rows, ()):
                records.append({"method": result["method"], "test": result["test"], **entry})
        return pd.DataFrame(records)

    def _table(self, format: str) -> str:
        from polarity.bench.views.tables import render

        return render(self.data, format)

    def _page(self) -> str:
        from polarity.bench.views.page import render

        return render(self.data)

    def _charts(self) -> list["Chart"]:
        from polarity.bench.views.charts import charts

        return charts(self.data)


class Suite(Rendered):
    """The comparisons on several corpora, or those of a matrix.

    Parameters
    ----------
    data : dict
        The document that `--json` writes. It stays available as `data`.

    Examples
    --------
    >>> data = polarity.load_dataset("rt")
    >>> other = polarity.Dataset("half", data.texts[::2], data.labels[::2])
    >>> len(polarity.compare("nb", [data, other], folds=2).reports)
    2
    """

    data: SuiteDocument

    @classmethod
    def of(cls, documents: list[Document]) -> "Suite":
        if not documents:
            raise PolarityError("a table of several reports needs at least one")
        ranks = mean_ranks(documents)
        return cls({"format": FORMAT, "reports": documents, "ranks": ranks, "matrix": None})

    @classmethod
    def joining(cls, reports: Sequence[Rendered]) -> "Suite":
        """One suite from the results of separate runs."""
        suite = cls.of([document for report in reports for document in report.documents])
        suite._sources = [source for report in reports for source in report._sources]
        for report in reports:
            suite._datasets += report._datasets or [None] * len(report.documents)
        return suite

    @property
    def documents(self) -> list[Document]:
        return self.data["reports"]

    @property
    def reports(self) -> list[Report]:
        """One for each corpus, or for each training set of a matrix."""
        return list(starmap(Report, zip_longest(self.documents, self._datasets)))

    def to_dataframe(self, rows: str = "methods") -> "pd.DataFrame":
        """The tables of `Report.to_dataframe` as one, with each training set's name in `train`."""
        import pandas as pd

        matrix = self.data["matrix"]
        names = matrix["names"] if matrix else [d["dataset"]["name"] for d in self.documents]
        frames = [report.to_dataframe(rows) for report in self.reports]
        frame = pd.concat(frames, keys=names, names=["train"]).reset_index(0, allow_duplicates=True)
        return frame if rows == "texts" else frame.reset_index(drop=True)

    def _table(self, format: str) -> str:
        from polarity.bench.views.suite import render

        return render(self.data, format)

    def _page(self) -> str:
        from polarity.bench.views.page import render_suite

        return render_suite(self.data)

    def _charts(self) -> list["Chart"]:
        from polarity.bench.views.charts import suite_charts

        return suite_charts(self.data)
