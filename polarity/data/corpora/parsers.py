"""One parser for each public corpus's own layout. Each takes its files and yields its rows."""

import csv
import html
import io
import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import compress
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from polarity.data.corpora.absa import read_absa
from polarity.labels import NEGATIVE, NEUTRAL, POSITIVE, sign_name
from polarity.tabular.archives import members
from polarity.utils.decoding import decode

_SIDES = {"neg": NEGATIVE, "pos": POSITIVE}
#: Hutto and Gilbert's 0.05 on a scale from -1 to 1, for ratings that run from -4 to 4.
_VADER_THRESHOLD = 0.2


class Row(NamedTuple):
    text: str
    #: None for a row with no single label, which is left out and counted.
    label: str | int | None
    part: str | None = None
    date: str | None = None
    fold: int | None = None
    #: Columns to group by. They are no part of the corpus's digest.
    columns: dict[str, str] | None = None


def _lines(data: bytes) -> list[str]:
    # bytes.splitlines, unlike str.splitlines, does not split at U+0085 inside a sentence.
    return [line.decode().strip() for line in data.splitlines()]


def _csv_records(data: bytes) -> Iterator[dict[str, str]]:
    return csv.DictReader(io.StringIO(data.decode(), newline=""))


def _agreed(labels: Iterable[str]) -> str | None:
    distinct = set(labels)
    return distinct.pop() if len(distinct) == 1 else None


def pang_lee(archive: Path) -> Iterator[Row]:
    for name, data in members(archive, r"(neg|pos)/cv(\d)\d+_\d+\.txt"):
        yield Row(data.decode(), _SIDES[name[1]], fold=int(name[2]))


def sentence_polarity(archive: Path) -> Iterator[Row]:
    for name, data in members(archive, r"rt-polarity\.(neg|pos)"):
        yield from (Row(line, _SIDES[name[1]]) for line in _lines(data))


def subjectivity(archive: Path) -> Iterator[Row]:
    for name, data in members(archive, r"(plot|quote)\.tok\.gt9\.5000"):
        label = "objective" if name[1] == "plot" else "subjective"
        yield from (Row(line, label) for line in _lines(data))


def imdb(archive: Path) -> Iterator[Row]:
    reviews = members(archive, r"(train|test)/(?:neg|pos)/\d+_(\d+)\.txt")
    for name, data in sorted(reviews, key=lambda review: review[0][1] == "test"):
        yield Row(data.decode(), int(name[2]), name[1])


def sst(*files: Path) -> Iterator[Row]:
    for path in files:
        for line in _lines(path.read_bytes()):
            digit, text = line.split(" ", 1)
            label = int(digit) + 1 if ".fine." in path.name else (NEGATIVE, POSITIVE)[int(digit)]
            yield Row(text, label, path.suffix[1:])


def scale(archive: Path) -> Iterator[Row]:
    files = {name.groups(): data for name, data in members(archive, r"(subj|label\.4class)\.(.+)")}
    for critic in sorted({critic for _, critic in files}):
        texts = decode(files["subj", critic]).strip().split("\n")
        for text, label in zip(texts, files["label.4class", critic].split(), strict=True):
            yield Row(text.strip(), int(label))


def semeval(*files: Path) -> Iterator[Row]:
    for path in files:
        [(edition, part)] = re.findall(r"(\d{4})(train|dev|test)", path.name)
        # The task's systems trained on the 2013 dev set too.
        part = part.replace("dev", "train")
        for _, label, text in _semeval_tweets(path):
            yield Row(text, label, part, f"{edition}-01-01")


def semeval_2017(test_texts: Path, test_labels: Path, *earlier: Path) -> Iterator[Row]:
    # The text is part of the key because a few ids are shared by different tweets.
    labels_by_tweet: dict[tuple[str, str], list[str]] = {}
    for path in earlier:
        for tweet_id, label, text in _semeval_tweets(path):
            labels_by_tweet.setdefault((tweet_id, text), []).append(label)
    for (_, text), labels in labels_by_tweet.items():
        yield Row(text, _agreed(labels), "train")
    for text, label in _parallel_lines(test_texts, test_labels):
        yield Row(_unescape_tweet(text), label, "test")


def _semeval_tweets(path: Path) -> Iterator[tuple[str, str, str]]:
    for line in _lines(path.read_bytes()):
        tweet_id, label, text = line.split("\t")[:3]  # Ten rows of 2016 go on with a date.
        yield tweet_id, label, _unescape_tweet(text)


def _unescape_tweet(text: str) -> str:
    """Undo the JSON, HTML and repeated CSV escaping that these files went through."""
    if text.startswith('"') and text.endswith('"'):
        text = text[1:-1]
    text = re.sub(r'(\\?")+', '"', text)
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), text)
    return _unescape_html(text)


def _unescape_html(text: str) -> str:
    # Only closed entities: html.unescape alone would read "this&nothing" as "this¬hing".
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)


def _unescape_nested_html(text: str) -> str:
    """For texts that were escaped more than once, as in "&amp;amp;quot;"."""
    return _unescape_html(re.sub(r"&(amp;)+", "&", text))


def sentirueval(train: Path, test: Path) -> Iterator[Row]:
    for part, path in (("train", train), ("test", test)):
        with path.open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
            for _, _, seconds, text, *companies in rows:
                label = _agreed(sign_name(int(sign)) for sign in companies if sign)
                named = list(compress(header[4:], companies))
                columns = {"company": named[0] if len(named) == 1 else "several"}
                day = str(datetime.fromtimestamp(int(seconds), UTC).date())
                yield Row(text, label, part, day, columns=columns)


_SKYTRAX_COLUMNS = ("airline_name", "airport", "lounge_type", "type_traveller")


def skytrax(path: Path) -> Iterator[Row]:
    for row in _csv_records(path.read_bytes()):
        label = (NEGATIVE, POSITIVE)[int(row["recommended"])]
        yield Row(
            row["content"].strip(),
            label,
            date=row["date"],
            columns={name: row[name] for name in _SKYTRAX_COLUMNS},
        )


def muchocine(archive: Path) -> Iterator[Row]:
    # 527 of these files are not well-formed, so an XML parser cannot be used.
    review = re.compile(r' rank="(\d)".*?<summary>(.*?)</summary>.*?<body>(.*)</body>', re.DOTALL)
    for _, data in members(archive, r"\d+\.xml"):
        [(stars, summary, body)] = review.findall(data.decode("latin-1"))
        yield Row(_unescape_html(f"{summary.strip()}\n{body.strip()}"), int(stars))


def coah(path: Path) -> Iterator[Row]:
    for review in ElementTree.parse(path).getroot():
        stars, title, body = (
            review.findtext(f"{{*}}{tag}", "").strip() for tag in ("rank", "abstract", "review")
        )
        yield Row(f"{title}\n{body}", int(stars))


def absa(train: Path, test: Path) -> Iterator[Row]:
    for part, path in (("train", train), ("test", test)):
        for sentence in read_absa(path):
            labels = {category.polarity for category in sentence.categories}
            agreed = len(labels) == 1 and labels <= {NEGATIVE, NEUTRAL, POSITIVE}
            yield Row(sentence.text, labels.pop() if agreed else None, part)


def umsab(*files: Path) -> Iterator[Row]:
    for part, texts, labels in zip(("train", "dev", "test"), files[::2], files[1::2], strict=True):
        for text, label in _parallel_lines(texts, labels):
            yield Row(_unescape_nested_html(text.replace('\\"', '"')), label, part)


def _parallel_lines(texts: Path, labels: Path) -> Iterator[tuple[str, str]]:
    """TweetEval's layout: a file of texts, and a file of 0, 1 or 2 for each."""
    for text, digit in zip(_lines(texts.read_bytes()), _lines(labels.read_bytes()), strict=True):
        yield text, (NEGATIVE, NEUTRAL, POSITIVE)[int(digit)]


def goemotions(*files: Path) -> Iterator[Row]:
    # Group 0, "ambiguous", says nothing about polarity.
    names = {"1": NEGATIVE, "2": NEUTRAL, "3": POSITIVE}
    for path in files:
        for text, groups, _ in csv.reader(_lines(path.read_bytes()), delimiter="\t"):
            if labels := [names[group] for group in groups.split(",") if group != "0"]:
                yield Row(_unescape_nested_html(text).strip(), _agreed(labels), path.stem)


def dynasent(*files: Path) -> Iterator[Row]:
    for path in files:
        for record in map(json.loads, _lines(path.read_bytes())):
            yield Row(record["sentence"].strip(), record["gold_label"])


def cebab(archive: Path) -> Iterator[Row]:
    parts = {"train_inclusive": "train", "dev": "dev", "test": "test"}
    for file, part in parts.items():
        [(_, data)] = members(archive, rf"(?<!\._){file}\.json")
        for record in json.loads(data):
            # Where most readers did not agree, this says "no majority".
            stars = record["review_majority"]
            yield Row(record["description"].strip(), int(stars) if stars.isdigit() else None, part)


def vader(member: str, archive: Path) -> Iterator[Row]:
    [(_, data)] = members(archive, rf"{member}_GroundTruth\.txt")
    for line in _lines(data):
        _, mean, text = line.split("\t")
        label = sign_name(float(mean)) if abs(float(mean)) >= _VADER_THRESHOLD else NEUTRAL
        yield Row(_unescape_nested_html(text).strip(), label)


def clothing(archive: Path) -> Iterator[Row]:
    [(_, data)] = members(archive, r"Womens Clothing E-Commerce Reviews\.csv")
    for row in _csv_records(data):
        if text := f"{row['Title'].strip()}\n{row['Review Text'].strip()}".strip():
            yield Row(
                _unescape_nested_html(text),
                int(row["Rating"]),
                columns={
                    name: row[name] for name in ("Division Name", "Department Name", "Class Name")
                },
            )


def tweet_extraction(path: Path) -> Iterator[Row]:
    for row in _csv_records(path.read_bytes()):
        # "ï¿½" is U+FFFD read as Latin-1. Before a contraction's ending it was an apostrophe.
        text = re.sub(r"`|(?<=\w)ï¿½(?=(s|t|m|d|ll|re|ve)\b)", "'", row["text"])
        if text := text.replace("ï¿½", "\ufffd").strip():
            yield Row(_unescape_nested_html(text), row["sentiment"])


def pros_cons(archive: Path) -> Iterator[Row]:
    for name, data in members(archive, r"Integrated(Pros|Cons)\.txt"):
        for escaped in re.findall(rf"<{name[1]}>(.*)</{name[1]}>", data.decode()):
            if text := " ".join(_unescape_nested_html(escaped).split()):
                yield Row(text, POSITIVE if name[1] == "Pros" else NEGATIVE)


def product_reviews(*archives: Path) -> Iterator[Row]:
    for archive in archives:
        for _, data in members(archive, r"(?!README)[^/]+\.txt"):
            for line in _lines(data):
                aspects, _, sentence = line.partition("##")
                # A rating is "[+2]" or "[-]", and now and then has a brace for its bracket.
                signs = re.findall(r"[\[{]([+-])", aspects)
                if signs and sentence:
                    label = _agreed(POSITIVE if sign == "+" else NEGATIVE for sign in signs)
                    text = re.sub(r"##|\\u\w{4}", "", sentence)  # Stray marks and control codes.
                    yield Row(_unescape_nested_html(text).strip(), label)
