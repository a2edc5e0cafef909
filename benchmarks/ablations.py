"""Each option switched away from its default, scored on training rows only.

python benchmarks/ablations.py [METHOD ...]

Each cell is the change in macro F1. No test row of any of the three corpora is read.
"""

import sys

import numpy as np
from tabulate import tabulate

import polarity

OPTIONS = {
    "nb": "negation=false weighting=binary weighting=log ngrams=2 adjectives_only=true forms=stems "
    "balance=weight balance=downsample",
    "svm": "negation=false ngrams=1 ngrams=3 forms=stems forms=lemmas "
    "balance=weight balance=downsample",
    "maxent": "negation=false ngrams=1 weighting=tfidf balance=weight",
    "nbsvm": "negation=true ngrams=3 beta=1 C=0.1 balance=weight",
    "turney": "literal=true back_off=false negation=1 "
    "positive=excellent,negative=poor calibrate=true",
    "afinn": "rules=false negation=1 negation=-1 negation=0 negation_reach=3 inflections=false "
    "neutral_band=0 calibrate=true",
    "pa": "features=100 features=300 features=1000 features=3000 features=10000 average=false C=1 "
    "balance=none",
    # At this size, each of the three corpora has several candidates for each place.
    "pa:features=1000": "order_bonus=false afinn_weighting=false class_quota=false "
    "order_quota=false unordered=true lexicon_attributes=false feature_voting=true retained=0.2 "
    "adapt=true subjective_only=true min_texts=1 ngrams=1 ngrams=5",
    "winnow": "balanced=false margin=0 average=false",
    "stack": "members=pa+ngram-lm members=winnow+pa+ngram-lm+tally+afinn members=pa+pa+pa",
    "embedding-lr": "vectors=random architecture=cbow join_particles=true average=tfidf "
    "unlabelled=none",
    "wmd-knn": "vectors=random k=9 weighting=tfidf remove_shared=true balance=none "
    "balance=downsample,max_references=600 keywords=500 genetic_budget=30 max_words=40",
    "hybrid": "borrow=false lexicon=none unlabelled=none prior_correction=0 prior_correction=1",
}


def development_splits():
    """Short sentences, tweets and long reviews, each cut from its corpus's training side."""
    sst, tweets, imdb = map(polarity.load_dataset, ("sst2", "semeval", "imdb"))
    yield "sst2 dev", sst.take(sst.parts == "train"), sst.take(sst.parts == "dev")
    # The 2013 dev set is the last 1,654 of the training rows.
    tweets = tweets.take(tweets.parts == "train")
    yield "semeval dev", tweets.take(slice(-1654)), tweets.take(slice(-1654, None))
    # Neighbouring reviews are of the same film, so the held-out rows are a block.
    imdb = imdb.take(imdb.parts == "train")
    number = np.arange(len(imdb)) % 12_500
    train, held = (number < 10_000) & (number % 5 == 0), (number >= 10_000) & (number % 3 == 0)
    yield "imdb train", imdb.take(train), imdb.take(held)


def with_own_weights(spec):
    """Naming a class weight, even at its default, keeps the benchmark from setting them."""
    if "neutral_cost" not in polarity.create(spec.partition(":")[0]).get_params():
        return spec
    return f"{spec}{',' if ':' in spec else ':'}neutral_cost=1"


def main(methods):
    variants = {
        method: {o: f"{method}{',' if ':' in method else ':'}{o}" for o in OPTIONS[method].split()}
        for method in methods
    }
    listed = [spec for method, own in variants.items() for spec in (method, *own.values())]
    specs = {with_own_weights(spec): spec for spec in listed}
    columns = {}
    for name, train, held in development_splits():
        plain = (
            polarity.Dataset(name, part.texts, part.labels, language="en") for part in (train, held)
        )
        report = polarity.compare(list(specs), next(plain), test=next(plain))
        columns[name] = {
            specs[row["method"]]: 100 * row.get("macro_f1", np.nan) for row in report.results
        }
    rows = []
    for method, own in variants.items():
        rows.append([f"**{method}**", *(f"**{s[method]:.1f}**" for s in columns.values()), ""])
        for option, spec in own.items():
            changes = [scores[spec] - scores[method] for scores in columns.values()]
            rows.append([f"`{option}`", *(f"{c:+.1f}" for c in [*changes, np.mean(changes)])])
    print(tabulate(rows, ["option", *columns, "mean"], "github", disable_numparse=True))


if __name__ == "__main__":
    main(sys.argv[1:] or list(OPTIONS))
