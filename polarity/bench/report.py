"""The outcome of a comparison. Everything is rendered from the one JSON document."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polarity.errors import PolarityError
from polarity.files import write_text

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1

_NESTED = ("predictions", "confusion", "per_class", "parameters", "fold_accuracy")


class Report:
    """`data` is the document that `--json` writes; docs/evaluation.md lists its keys."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Report":
        """Read the file that `save` or `--json` wrote."""
        try:
            report = cls(json.loads(Path(path).read_bytes()))
            if report.data["format"] > FORMAT:
                raise PolarityError(
                    f"{path} has format {report.data['format']}, from a newer release than this "
                    f"one, which reads up to format {FORMAT}; upgrade polarity-baselines"
                )
            report.table()
        except PolarityError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            cause = f"{type(error).__name__}: {error}"
            raise PolarityError(f"{path} is damaged or is not a results file ({cause})") from error
        return report

    @property
    def results(self) -> list[dict[str, Any]]:
        return self.data["results"]

    @property
    def ok(self) -> bool:
        """Whether every method ran or was skipped."""
        return all(row["status"] in ("ok", "skipped") for row in self.results)

    def ranked(self, test: str | None = None) -> list[dict[str, Any]]:
        """The finished rows of a test set, by default the first, best first."""
        test = next(iter(self.data["tests"])) if test is None else test
        return [row for row in self.results if row["test"] == test and row["status"] == "ok"]

    def table(self, format: str = "plain") -> str:
        """The ranking as plain text, Markdown, LaTeX or CSV."""
        from polarity.bench.tables import render

        return render(self, format)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_text(path, json.dumps(self.data, default=str) + "\n")

    def to_dataframe(self) -> "pd.DataFrame":
        """One row per method and test set."""
        import pandas as pd

        return pd.DataFrame(
            [{k: v for k, v in r.items() if k not in _NESTED} for r in self.results]
        )

    def __repr__(self) -> str:
        return self.table()

    def _repr_html_(self) -> str:
        return self.table("html")
