"""Files of real rows in the encodings that people's programs write, for benchmarks/decoding.py."""

import csv
import io
import os
import random
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pandas as pd

SIZES = (5, 20, 50, 200, 1000, 2500)
UNICODE = ("utf-8", "utf-16")
DAMAGED = ("utf-8", "utf-8-sig")
WESTERN = ("cp1252", "mac-roman")
# An emoji cut after two or three bytes, and the first half of its surrogate pair.
CUT_EMOJI = (b"\xf0\x9f", b"\xf0\x9f\x98", b"\xed\xa0\xbd")

#: A file of the mirror, its column of texts, and the older encodings of its language.
SOURCES = [
    ("tweeteval/test_text.txt", None, WESTERN),
    ("goemotions/train.tsv", 0, WESTERN),
    ("skytrax/lounge.csv", "content", WESTERN),
    ("newsmtsc/train.jsonl", "sentence_normalized", WESTERN),
    ("development/es-cuba-hotels.csv.gz", "text", WESTERN),
    ("development/fr-restaurants-grenoble.csv.gz", "text", WESTERN),
    ("umsab/german/train_text.txt", None, WESTERN),
    ("umsab/italian/train_text.txt", None, WESTERN),
    ("development/pt-m-absa.csv.gz", "text", WESTERN),
    ("development/ru-semeval2016-restaurants.csv.gz", "text", ("cp1251",)),
    ("cedr/cedr-main-train.csv", "text", ("cp1251",)),
    ("user-files/ChnSentiCorp_htl_all.csv", 1, ("gbk",)),
]
# The mirror has no Japanese, so these rows are made up of a subject and a verdict.
JAPANESE_SUBJECTS = (
    "部屋は 朝食は スタッフの対応は 駅からの道は この商品は 配送は 料理の味は アプリは"
)
JAPANESE_VERDICTS = (
    "とても良かったです。 思ったより残念でした。 まあまあだと思います。 最高でした！ "
    "二度と利用したくありません。 値段の割に満足できました。 "
    "少し分かりにくかった。 期待どおりでした。"
)


class EncodedFile(NamedTuple):
    source: str
    encoding: str
    rows: int
    #: The line that has the cut emoji, if one has.
    damaged_line: int | None
    lines: list[str]
    data: bytes


def encoded_files(half: int, draws: int) -> Iterator[EncodedFile]:
    """Files from the first or the second half of each source's rows, which share no row."""
    generator = random.Random(half)
    sources = [(name, _texts(name, column), older) for name, column, older in SOURCES]
    japanese = product(JAPANESE_SUBJECTS.split(), JAPANESE_VERDICTS.split())
    sources.append(("Japanese", list(map("".join, japanese)), ("shift_jis",)))
    for name, texts, older in sources:
        middle = len(texts) // 2
        pool = texts[middle:] if half else texts[:middle]
        for size, _ in product(SIZES, range(draws)):
            for encoding in (*UNICODE, *older):
                lines = _lines(generator.choices(pool, k=size), encoding)
                yield EncodedFile(
                    name, encoding, size, None, lines, "\n".join(lines).encode(encoding)
                )
            for encoding in DAMAGED:
                lines = _lines(generator.choices(pool, k=size), encoding)
                line = generator.randint(1, size)
                encoded = "\n".join(lines).encode(encoding).split(b"\n")
                text, _, label = encoded[line].rpartition(b'",')
                encoded[line] = text + b" " + generator.choice(CUT_EMOJI) + b'",' + label
                yield EncodedFile(name, encoding, size, line, lines, b"\n".join(encoded))


def _texts(name: str, column: str | int | None) -> list[str]:
    path = Path(os.environ["POLARITY_DATA"], name)
    if column is None:
        texts = path.read_text(encoding="utf-8").split("\n")
    elif path.suffix == ".jsonl":
        texts = pd.read_json(path, lines=True)[column].tolist()
    elif isinstance(column, int):
        separator = "\t" if path.suffix == ".tsv" else ","
        texts = pd.read_csv(path, sep=separator, header=None)[column].dropna().tolist()
    else:
        texts = pd.read_csv(path)[column].dropna().tolist()
    return list(dict.fromkeys(" ".join(text.split()) for text in texts if text.strip()))


def _lines(texts: list[str], encoding: str) -> list[str]:
    """The lines of a CSV file. As in a spreadsheet, what the encoding lacks becomes "?"."""
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows((text, row % 2) for row, text in enumerate(texts))
    content = f"text,label\n{table.getvalue()}"
    return content.encode(encoding, "replace").decode(encoding).split("\n")
