"""The texts to ask a method about, and how often its answers fail each capability."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import TypedDict

import numpy as np

from polarity.bench.behaviour.templates import ALLOWED_SIGNS, Case, read_cases
from polarity.errors import NotApplicable
from polarity.labels import NEUTRAL, require_polarities
from polarity.languages import Language
from polarity.utils.files import lexicons_folder


class FailureRate(TypedDict):
    """Of the `texts` that test the capability `name`, the fraction that `failed`."""

    name: str
    texts: int
    failed: float


class Suite:
    """Ask a method for a label for each of `texts`, and give its answers to `failure_rates`."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self.cases = list(dict.fromkeys(cases))

        texts = []
        for case in self.cases:
            if case.original is not None:
                texts.append(case.original)
            texts.append(case.text)
        #: Each text once, so that a slow method is not asked twice.
        self.texts = list(dict.fromkeys(texts))

    def failure_rates(
        self, answers: Iterable[Hashable], classes: Sequence[Hashable]
    ) -> list[FailureRate]:
        """`classes` are those that the method chooses from. Any other answer is a failure.

        Without a neutral class, the tests that expect one are left out, and so is a capability
        that has no others. Classes that are not degrees of polarity raise `NotApplicable`.
        """
        signs = np.sign(require_polarities(list(classes))).tolist()
        sign_of_class = dict(zip(classes, signs, strict=True))
        sign_of_text = dict(zip(self.texts, map(sign_of_class.get, answers), strict=True))

        tested: Counter[str] = Counter()
        failed: Counter[str] = Counter()
        for case in self.cases:
            if case.expected == NEUTRAL and 0 not in signs:
                continue
            tested[case.capability] += 1
            failed[case.capability] += not _passes(case, sign_of_text)

        return [
            FailureRate(name=name, texts=count, failed=failed[name] / count)
            for name, count in tested.items()
        ]


def load_suite(language: Language, own_files: Iterable[str | os.PathLike[str]] = ()) -> Suite:
    """The language's own tests, if it has any, and then those of the user's files."""
    paths = [Path(path) for path in own_files]
    packaged = lexicons_folder() / language.code / "behaviour.txt"
    if packaged.is_file():
        paths.insert(0, packaged)
    if not paths:
        raise NotApplicable(
            f"there are no behaviour tests for {language}; give a file of your own templates"
        )

    cases = []
    spellings: dict[str, str] = {}
    for path in paths:
        for case in read_cases(path):
            name = spellings.setdefault(case.capability.casefold(), case.capability)
            cases.append(case._replace(capability=name))
    return Suite(cases)


def _passes(case: Case, sign_of_text: dict[str, float | None]) -> bool:
    sign = sign_of_text[case.text]
    if case.original is None:
        return sign in ALLOWED_SIGNS[case.expected]
    return sign is not None and sign == sign_of_text[case.original]
