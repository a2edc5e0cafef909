"""BibTeX for the corpora, methods and statistics that a run used."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from polarity.bench.document import Document, finished

_METHODS = {
    "encoder-lr": "reimers2019",
    "nb": "pang2002",
    "nb-binary": "pang2002",
    "maxent": "pang2002",
    "svm": "pang2002",
    "nbsvm": "wang2012",
    "turney": "turney2002",
    "afinn": "nielsen2011",
    "wordnet": "kim2004 hu2004 miller1995 nielsen2011",
    "vader": "hutto2014",
    "ngram-lm": "cui2006",
    "winnow": "cui2006 littlestone1988",
    "pa": "cui2006 crammer2006",
    "stack": "cui2006 littlestone1988 crammer2006",
    "embedding-lr": "rubtsova2018 mikolov2013",
    "wmd-knn": "kusner2015 mikolov2013",
    "hybrid": "wang2012",
    "ordinal-hybrid": "wang2012",
    "linear-regression": "pang2005",
    "one-vs-rest": "pang2005",
    "metric-labelling": "pang2005",
}


def bibtex(documents: list[Document]) -> str:
    text = Path(__file__).with_suffix(".bib").read_text(encoding="utf-8")
    entries = {re.split("[{,]", entry)[1]: entry for entry in text.strip().split("\n\n")}
    keys = [key for document in documents for key in _keys(document)]
    keys += ["demsar2006"] * (len(documents) > 1)
    corpora = [c for d in documents for c in d["dataset"]["citation"].split("; ") if c]
    outside = [o for d in documents for row in finished(d["results"]) for o in row["learned_from"]]
    named = {c: [k for k, entry in entries.items() if _cites(c, entry)] for c in corpora + outside}
    keys = [key for found in named.values() for key in found] + keys
    unchecked = [
        f"% No entry here for {' '.join(credit.replace('@', ' ').split())}"
        for credit in dict.fromkeys(corpora)
        if not named[credit]
    ]
    return "\n\n".join([*(entries[key] for key in dict.fromkeys(keys)), *unchecked])


def _keys(document: Document) -> Iterator[str]:
    rows, protocol = finished(document["results"]), document["protocol"]
    for row in rows:
        yield from _METHODS.get(row["method"].partition(":")[0], "").split()
        if "behaviour" in row:
            yield "ribeiro2020"
    exact = protocol["ranked_by"] == "accuracy" and "seeds" not in protocol
    yield "wilson1927" if exact else "efron1979"
    if "against" in protocol or protocol["same_period"]:
        yield "efron1979"
    if len({row["method"] for row in rows}) > 1:
        yield from ("mcnemar1947" if exact else "noreen1989", "holm1979")


def _cites(credit: str, entry: str) -> bool:
    """Whether a credit such as "Pang and Lee 2005" is for this entry."""
    fields = dict(re.findall(r"^  (\w+) += \{(.*)\},?$", entry, re.MULTILINE))
    authors = re.sub(r"\\\W|[{}]", "", fields["author"]).split(" and ")
    surnames = [author.partition(",")[0] for author in authors]
    short = " and ".join(surnames) if len(surnames) < 3 else f"{surnames[0]} et al."
    plain = unicodedata.normalize("NFKD", credit).encode("ascii", "ignore").decode()
    return bool(re.search(rf"\b{re.escape(short)} (\d+, )*{fields['year']}", plain))
