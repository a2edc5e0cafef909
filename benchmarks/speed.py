"""Our time and memory against each usual tool's, from raw strings to predictions.

python benchmarks/speed.py                 every comparison
python benchmarks/speed.py fasttext wmd    those groups, or scaling
python benchmarks/speed.py --wmd-python PATH

fastText comes from: pip install fasttext

Each side runs in a process of its own, after a small warm-up that loads libraries and compiled
code. The WMD peers need NumPy 1 and an older Python, so they run under that of --wmd-python:
    pip install 'numpy<2' gensim pot joblib setuptools wheel
    pip install --no-build-isolation wmd
"""

import argparse
import json
import os
import pickle
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from tabulate import tabulate

HERE = Path(__file__).parent
# By our side and the input: the peer's side, and the ratio that we want.
COMPARISONS = {
    "wmd": [
        ("wmd", "tweets", "gensim_wmd", 2000),
        ("wmd", "tweets", "relax", 300),
        ("wmd", "reviews", "gensim_wmd", 250),
        ("wmd", "reviews", "relax", 50),
    ],
    "fasttext": [
        *(
            (f"method:{name}", source, "fasttext", 3)
            for name in ("svm", "nbsvm", "maxent")
            for source in ("short_texts", "mixed_tweets")
        ),
        ("method:stack", "short_texts", "fasttext", 0.5),
        ("method:hybrid", "short_texts", "fasttext", 0.2),
        ("uncached:hybrid", "short_texts", "fasttext", 0.2),
        ("method:svm", "imdb", "fasttext", 4),
        ("method:hybrid", "imdb", "fasttext", 1),
    ],
    "scikit-learn": [
        ("method:nb", "imdb", "pipeline:nb", 5),
        ("method:svm", "imdb", "pipeline:svm", 4),
        ("method:nbsvm", "imdb", "pipeline:svm", 4),
        ("method:maxent", "imdb", "pipeline:maxent", 4),
        ("method:pa", "imdb", "pipeline:pa", 6),
        ("method:tfidf-knn", "semeval", "pipeline:knn", 4),
        ("compare", "folds", "cross_val", 10),
    ],
    "lexicons": [
        ("lexicon:afinn", "some_imdb", "afinn", 30),
        ("lexicon:afinn", "all_tweets", "afinn", 30),
        ("lexicon:vader", "some_imdb", "vader", 4),
        ("lexicon:vader", "all_tweets", "vader", 4),
        ("lexicon:general", "all_tweets", "vader", 8),
    ],
    "one-text": [
        ("one:nb", "sentences", "one_pipeline:nb", 2),
        ("one:nbsvm", "sentences", "one_pipeline:svm", 2),
        ("one:vader", "sentences", "vader", 2),
        ("one:afinn", "sentences", "vader", 1.5),
        ("one:general", "sentences", "vader", 1.5),
        ("one:general", "all_tweets", "vader", 1.5),
        *(
            (f"one:{name}", "sentences", "one_fasttext", 0.5)
            for name in ("nb", "svm", "nbsvm", "maxent")
        ),
    ],
}
WMD_PEERS = ("relax", "gensim_wmd")
SCALED = ["nb", "svm", "nbsvm", "pa"]


def measure(side, data_file, python=sys.executable):
    """The side's own report, with the peak memory of its process and children, in MB."""
    script = "relax.py" if side == "relax" else "contenders.py"
    command = [python, str(HERE / script), side, str(data_file)]
    # These two are timed on one thread, and credited with a perfect split over all cores.
    env = os.environ | ({"OMP_NUM_THREADS": "1"} if side in WMD_PEERS else {})
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as process:
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            try:
                family = [watched, *watched.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            except psutil.Error:
                pass
            time.sleep(0.05)
        if process.returncode:
            sys.exit(f"{side} failed")
        return json.loads(process.stdout.read().splitlines()[-1]) | {"mb": peak / 1e6}


def main():
    import inputs

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", help=", ".join([*COMPARISONS, "scaling"]))
    parser.add_argument("--wmd-python", help="an interpreter that can import gensim and wmd")
    args = parser.parse_args()
    wanted = args.names or [*COMPARISONS, "scaling"]
    if strange := set(wanted) - {*COMPARISONS, "scaling"}:
        parser.error(f"there is no group {min(strange)}")
    with tempfile.TemporaryDirectory() as folder:
        measured = {}

        def result(side, source, python=sys.executable):
            file = Path(folder, source)
            if not file.exists():
                file.write_bytes(pickle.dumps(getattr(inputs, source)()))
            if (side, source) not in measured:
                measured[side, source] = measure(side, file, python)
            return measured[side, source]

        rows = []
        chosen = [each for group in wanted for each in COMPARISONS.get(group, ())]
        for our_side, source, peer_side, target in chosen:
            name = f"{our_side} on {source}"
            if peer_side in WMD_PEERS and not args.wmd_python:
                print(f"skipped {name} against {peer_side}: give --wmd-python", file=sys.stderr)
                continue
            ours = result(our_side, source)
            theirs = result(
                peer_side, source, args.wmd_python if peer_side in WMD_PEERS else sys.executable
            )
            ratio = theirs["seconds"] / ours["seconds"]
            scores = " / ".join(
                f"{100 * r['accuracy']:.1f}" for r in (ours, theirs) if "accuracy" in r
            )
            rows.append(
                [
                    name,
                    peer_side,
                    ours["seconds"],
                    theirs["seconds"],
                    f"{ratio:,.2f}x",
                    f"{target:,}x",
                    f"{ours['mb']:.0f} / {theirs['mb']:.0f}",
                    scores,
                ]
            )
            print(f"{name}: {ratio:,.1f}x", file=sys.stderr)
        headers = ["work", "peer", "ours s", "peer s", "ratio", "target", "peak MB", "accuracy"]
        if rows:
            print(tabulate(rows, headers, "github", floatfmt=".3g"), "\n")
        if "scaling" in wanted:
            pairs = {
                m: [result(f"method:{m}", s) for s in ("imdb", "ten_times_imdb")] for m in SCALED
            }
            rows = [
                [m, b["seconds"], b["seconds"] / a["seconds"], b["mb"], b["mb"] / a["mb"]]
                for m, (a, b) in pairs.items()
            ]
            print(
                tabulate(
                    rows,
                    ["ten times imdb", "s", "time ratio", "peak MB", "memory ratio"],
                    "github",
                    floatfmt=".1f",
                ),
                "\n",
            )
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")


if __name__ == "__main__":
    main()
