"""Whether a model's memory stays flat while it meets ten million distinct words.

python benchmarks/memory.py
"""

from collections.abc import Iterator
from itertools import islice, product
from string import ascii_lowercase

import psutil
from tabulate import tabulate

import polarity
from polarity.model.scorer import Scorer

WORDS_IN_A_TEXT, TEXTS_IN_A_CALL = 20, 50
MILLIONS = (1, 2, 5, 10)
CALLS_IN_A_MILLION = 1_000_000 // (WORDS_IN_A_TEXT * TEXTS_IN_A_CALL)


def calls() -> Iterator[list[str]]:
    words = map("".join, product(ascii_lowercase, repeat=6))
    while True:
        yield [" ".join(islice(words, WORDS_IN_A_TEXT)) for _ in range(TEXTS_IN_A_CALL)]


def megabytes(model: Scorer) -> list[float]:
    """The size of this process after each of `MILLIONS`."""
    sizes, texts = [], calls()
    for million in range(1, MILLIONS[-1] + 1):
        for batch in islice(texts, CALLS_IN_A_MILLION):
            model.predict(batch)
        if million in MILLIONS:
            sizes.append(psutil.Process().memory_info().rss / 1e6)
    return sizes


def main() -> None:
    data = polarity.load_dataset("rt")
    models = {
        "svm": polarity.create("svm").fit(data.texts, data.labels),
        "general": polarity.load_model("general"),
    }
    rows = [[name, *megabytes(model)] for name, model in models.items()]
    headers = ["MB after millions of words", *map(str, MILLIONS)]
    print(tabulate(rows, headers, "github", floatfmt=".0f"))


if __name__ == "__main__":
    main()
