"""The time of every command and public call, on a small and a large file of reviews.

python benchmarks/commands.py                  all of them
python benchmarks/commands.py predict explain  those whose lines start so

The reviews are sentences of `skytrax` and `scale`, dealt out afresh. Whole commands include
starting Python. Calls run in this process. Compiled code and word vectors are already cached.
"""

import csv
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pandas as pd
from tabulate import tabulate

import polarity
from polarity import aspects
from polarity.lexical import induction

SIZES = {"small": 500, "large": 100_000}
TEXT = "The lounge was spacious, but the staff were not friendly and the food was stale"
# Each may use the files that those before it wrote.
COMMANDS = [
    "bench --list",
    "data list",
    "summary in.csv --label-column none --html summary.html",
    "summary in.csv --every year",
    "sample in.csv --label-column none -o sheet.xlsx",
    "audit in.csv -o suspects.xlsx",
    "bench in.csv --methods nb,svm,nbsvm,afinn --json results.json",
    "bench in.csv --methods nb,afinn --train-period 2013 --test-period 2014 2015",
    "bench in.csv --methods nb,afinn --learning-curve",
    "report results.json",
    "report results.json -o report.html",
    "report results.json --figures figures",
    "train in.csv --method nbsvm -o nbsvm.polarity",
    "train in.csv -o hybrid.polarity",
    "train in.csv --method ordinal-regression -o stars.polarity",
    "predict nbsvm.polarity in.csv -o out.csv",
    "predict nbsvm.polarity in.jsonl -o out.jsonl",
    "predict nbsvm.polarity in.parquet -o out.parquet",
    "predict nbsvm.polarity in.xlsx -o out.xlsx",
    "predict hybrid.polarity in.csv -o out.csv",
    "predict general in.csv -o out.csv",
    "predict afinn in.csv -o out.csv",
    "predict vader in.csv -o out.csv",
    f"explain hybrid.polarity '{TEXT}'",
    "explain hybrid.polarity",
    "aspects in.csv --html aspects.html",
    "aspects in.csv --aspect food=meal,snack --aspect staff=crew",
    "aspects in.csv --train absa-restaurants",
    "lexicon induce in.csv --by pmi -o words.tsv",
    "lexicon induce in.csv --by conjunctions -o words.tsv",
    "lexicon induce in.csv --by labels -o words.tsv",
    "lexicon compare words.tsv afinn vader",
    "lexicon profile good bad 'not good' --dataset in.csv",
    "lexicon expand afinn -o expanded.tsv",
]
QUERIES = 1000


def write_reviews(size):
    pools = {False: [], True: []}
    for name, liked in (("skytrax", ["positive"]), ("scale", [2, 3])):
        data = polarity.load_dataset(name)
        for text, label in zip(data.texts, data.labels.tolist(), strict=True):
            pools[label in liked] += re.split(r"(?<=[.!?]) ", text)[:6]
    chance, rows = random.Random(size), []
    for number in range(size):
        liked = chance.random() < 0.55
        text = " ".join(chance.choice(pools[liked ^ (chance.random() < 0.2)]) for _ in range(3))
        date = f"{2013 + number % 3}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        rows.append((number, date, text, chance.choice([4, 5] if liked else [1, 2])))
    frame = pd.DataFrame(rows, columns=["id", "date", "review", "stars"])
    frame.to_csv("in.csv", index=False, quoting=csv.QUOTE_MINIMAL)
    frame.to_json("in.jsonl", orient="records", lines=True)
    frame.to_parquet("in.parquet")
    frame.replace(r"[\x00-\x1f]", " ", regex=True).to_excel("in.xlsx", index=False)


def command(line):
    # `sample` never overwrites a sheet.
    Path("sheet.xlsx").unlink(missing_ok=True)
    arguments = [sys.executable, "-m", "polarity", *shlex.split(line)]
    done = subprocess.run(arguments, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{line}: {done.stderr}")


def calls():
    for suffix in ("csv", "jsonl", "parquet", "xlsx"):
        yield f"load_dataset, {suffix}", partial(polarity.load_dataset, f"in.{suffix}")
    data = polarity.load_dataset("in.csv")
    queries = data.texts[:QUERIES]
    yield f"tokenize, {QUERIES:,} calls", lambda: [polarity.tokenize(t, True) for t in queries]
    yield "compare nb, svm", partial(polarity.compare, ["nb", "svm"], data)
    yield "analyse", partial(aspects.analyse, data.texts)
    yield "by_pmi", partial(induction.by_pmi, data.texts)
    for name in polarity.available():
        model = polarity.create(name)
        yield f"{name}: fit", partial(model.fit, data.texts, data.labels)
        if hasattr(model, "classes_"):
            yield f"{name}: predict {QUERIES:,}", partial(model.predict, queries)
            yield f"{name}: explain", partial(model.explain, TEXT)
            yield f"{name}: save", partial(model.save, "call.polarity")
            yield f"{name}: load", partial(polarity.load_model, "call.polarity")


def works(wanted):
    chosen = [line for line in COMMANDS if line.startswith(wanted)]
    for line in COMMANDS:
        output = line.split()[-1]
        if line in chosen:
            yield f"polarity {line}".replace(f"'{TEXT}'", "TEXT"), partial(command, line)
        elif any(output in later.split()[1:3] for later in chosen) and "." in output:
            command(line)
    yield from ((name, call) for name, call in calls() if name.startswith(wanted))


def main():
    wanted, seconds, home = tuple(sys.argv[1:]) or ("",), {}, Path.cwd()
    for label, size in SIZES.items():
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            write_reviews(size)
            for name, work in works(wanted):
                if label == "small":
                    work()
                started = time.perf_counter()
                work()
                seconds.setdefault(name, []).append(time.perf_counter() - started)
                print(f"{seconds[name][-1]:7.2f}  {label}  {name}", file=sys.stderr)
            os.chdir(home)
    headers = ["", *(f"{size:,} reviews, s" for size in SIZES.values())]
    print(tabulate([[n, *s] for n, s in seconds.items()], headers, "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
