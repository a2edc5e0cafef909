"""The counted figures of docs/privacy.md.

POLARITY_DATA=FOLDER python benchmarks/privacy.py
"""

import csv
import json
import os
from pathlib import Path

import pandas as pd

from polarity import languages
from polarity.text.personal import find_details

DATA = Path(os.environ["POLARITY_DATA"])
UNSEEN = {
    "en-oats-hotels": "en",
    "es-cuba-hotels": "es",
    "fr-restaurants-grenoble": "fr",
    "ru-sentirueval2015-reviews": "ru",
}


def english_people():
    """NewsMTSC marks mentions of people. Those with capitals are names, or else pronouns."""
    for line in (DATA / "newsmtsc/devtest_rw.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        for target in row["targets"]:
            mention = target["mention"]
            if mention.istitle() and mention.lower() not in languages.english()["stopwords"]:
                yield row["sentence_normalized"], target["to"]


def russian_people():
    path = DATA / "rusentne/validation_data_labeled.csv"
    rows = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE).query("entity_tag == 'PERSON'")
    for text, entity in zip(rows["sentence"], rows["entity"], strict=True):
        if entity.istitle() and entity in text:
            yield text, text.index(entity) + len(entity)


def recall(people, code, respell):
    """The share of the names whose last word, which is mostly the surname, is masked."""
    hits = 0
    for text, end in people:
        details = find_details(respell(text), languages.get(code))
        hits += any(detail.start < end <= detail.end for detail in details)
    return hits / len(people)


def main():
    for code, people in (("en", list(english_people())), ("ru", list(russian_people()))):
        written, lower = (recall(people, code, respell) for respell in (str, str.lower))
        print(
            f"{code} news: {len(people):,} names, {written:.0%} masked, {lower:.0%} in lower case"
        )

    for name, code in UNSEEN.items():
        texts = pd.read_csv(DATA / f"development/{name}.csv.gz")["text"].dropna()[:3000]
        words = hidden = 0
        for text in texts:
            words += len(text.split())
            for start, end, _ in find_details(text, languages.get(code)):
                hidden += len(text[start:end].split())
        print(f"{name}: {hidden / words:.1%} of {words:,} words masked")


if __name__ == "__main__":
    main()
