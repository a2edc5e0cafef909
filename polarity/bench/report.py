"""The outcome of a comparison. Everything is rendered from the one JSON document."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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

_TABLE_FORMATS = ("plain", "markdown", "latex", "html", "csv", "bibtex")
_NOT_IN_FRAME = (
    "predictions",
    "confusion",
    "per_class",
    "parameters",
    "fold_accuracy",
    "nested",
    "further_predictions",
)


class Rendered(ABC):
    """What is done alike with the results of one comparison and of several."""

    def __init__(self, data: Any) -> None:
        self.data = data
        self._sources: list[Any] = []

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
        except (OSError, MemoryError, ImportError):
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

    def to_dataframe(self) -> "pd.DataFrame":
        """One row per method and test set."""
        import pandas as pd

        return pd.DataFrame(
            [{k: v for k, v in r.items() if k not in _NOT_IN_FRAME} for r in self.results]
        )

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
        return suite

    @property
    def documents(self) -> list[Document]:
        return self.data["reports"]

    @property
    def reports(self) -> list[Report]:
        """One for each corpus, or for each training set of a matrix."""
        return list(map(Report, self.documents))

    def to_dataframe(self) -> "pd.DataFrame":
        """One row per training set, method and test set."""
        import pandas as pd

        matrix = self.data["matrix"]
        names = matrix["names"] if matrix else [d["dataset"]["name"] for d in self.documents]
        frames = [report.to_dataframe() for report in self.reports]
        return pd.concat(frames, keys=names, names=["train"]).reset_index(0).reset_index(drop=True)

    def _table(self, format: str) -> str:
        from polarity.bench.views import matrix, overview

        return (matrix if self.data["matrix"] else overview).render(self.data, format)

    def _page(self) -> str:
        from polarity.bench.views.page import render_suite

        return render_suite(self.data, self._table("html"))

    def _charts(self) -> list["Chart"]:
        from polarity.bench.views.charts import suite_charts

        return suite_charts(self.data)
