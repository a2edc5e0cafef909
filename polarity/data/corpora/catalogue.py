"""The named corpora: their files, protocols and credits."""

import csv
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

import numpy as np

from polarity.data.corpora import absa, parsers
from polarity.data.corpora.download import fetch
from polarity.data.corpora.packaged import rotten_tomatoes
from polarity.data.corpora.parsers import Row
from polarity.data.dataset import Dataset
from polarity.data.scales import Scale
from polarity.data.stars import map_stars
from polarity.errors import PolarityError
from polarity.tabular.archives import DAMAGE
from polarity.utils.files import cache_folder, write_text


@dataclass(frozen=True)
class Entry:
    summary: str
    citation: str
    parse: Callable[..., Iterable[Row]]
    files: tuple[str, ...]
    #: Of the parsed rows, so that it holds however an archive is packed.
    digest: str
    language: str = "en"
    default_folds: int | None = None
    #: The top of the star scale where labels are ratings, and how they are read by default.
    top: int | None = None
    stars: str = "keep"
    note: str = ""
    #: Whether to keep the parsed rows in the cache, because the archive is slow to walk.
    cached: bool = False
    #: Empty where none is known.
    licence: str = ""
    #: False where the licence forbids commercial use. True is no grant if there is no licence.
    commercial: bool = True
    #: What its literature ranks by, where that is not plain from the class sizes.
    metric: str | None = None


def _packaged_rows() -> Iterator[Row]:
    data = rotten_tomatoes()
    yield from map(Row, data.texts, data.labels.tolist(), strict=True)


def _sst(kind: str) -> tuple[str, ...]:
    return tuple(f"sst/stsa.{kind}.{part}" for part in ("train", "dev", "test"))


def _semeval(*names: str) -> tuple[str, ...]:
    return tuple(f"semeval/twitter-{name}-A.tsv" for name in names)


_SEMEVAL = _semeval("2013train", "2013dev", "2013test", "2014test", "2015test")
_VADER = (
    ("tweets", "4,200 tweet-like texts", "tweets", "5344de0099afdb434a64b993b4ad15d6"),
    (
        "amazon",
        "3,708 product review sentences",
        "amazonReviewSnippets",
        "f0b2a2e6f9038d37a9bc942fb8a9bd11",
    ),
    (
        "nyt",
        "5,190 editorial sentences",
        "nytEditorialSnippets",
        "379d02ca86ef38adb06c5859100d71f9",
    ),
    (
        "movie",
        "10,605 film review sentences",
        "movieReviewSnippets",
        "283504779bdfd0d3c79863a8c19cc75f",
    ),
)
_UMSAB = (
    ("arabic", "ar", "Rosenthal et al. 2017", "418fba8f705603631c560c8fd0d69c48"),
    ("french", "fr", "Benamara et al. 2017", "e5043765b43d901e426d351b0615b937"),
    ("german", "de", "Cieliebak et al. 2017", "66c3765aa70bc7a575bc01370e97c47c"),
    ("italian", "it", "Barbieri et al. 2016", "e7856e85b432f8ba7c91eb957c0564aa"),
    ("portuguese", "pt", "Brum and Nunes 2017", "f3ba9ff8b39a096ba973d110c532d58c"),
    ("spanish", "es", "Díaz Galiano et al. 2018", "51000990d622f4f38faba732fe5b33f8"),
)

CATALOGUE = {
    "rt": Entry(
        "8,530 film review sentences",
        "Pang and Lee 2005",
        _packaged_rows,
        (),
        "93937df4b0b35e684828fab58bdef3ce",
    ),
    "pang-lee": Entry(
        "2,000 film reviews in ten official folds",
        "Pang and Lee 2004",
        parsers.pang_lee,
        ("nltk_data/corpora/movie_reviews.zip",),
        "840bd11d8e2963f1129adfbc5de3eb74",
        default_folds=10,
        licence="CC BY 4.0",
    ),
    "mr": Entry(
        "10,662 film review sentences",
        "Pang and Lee 2005",
        parsers.sentence_polarity,
        ("nltk_data/corpora/sentence_polarity.zip",),
        "bfa43b4cfd68eb3c356c505a75d1338e",
        default_folds=10,
        licence="CC BY 4.0",
    ),
    "subjectivity": Entry(
        "10,000 subjective or objective sentences",
        "Pang and Lee 2004",
        parsers.subjectivity,
        ("nltk_data/corpora/subjectivity.zip",),
        "e691a7ac7fd8901e4080d0df6ceb6870",
        default_folds=10,
        licence="CC BY 4.0",
    ),
    "imdb": Entry(
        "50,000 film reviews with stars",
        "Maas et al. 2011",
        parsers.imdb,
        ("imdb/aclImdb_v1.tar.gz",),
        "d696b933ba998579b1e173896db1e6a6",
        top=10,
        cached=True,
        stars="2",
    ),
    "sst2": Entry(
        "9,613 film review sentences, two classes",
        "Socher et al. 2013",
        parsers.sst,
        _sst("binary"),
        "f235e73af31e973e72788e38f00bcc09",
    ),
    "sst5": Entry(
        "11,855 film review sentences, five classes",
        "Socher et al. 2013",
        parsers.sst,
        _sst("fine"),
        "2f870cfd855ee280ee50c8625586e5b0",
        top=5,
        metric="accuracy",
    ),
    "scale": Entry(
        "5,006 film reviews, four grades",
        "Pang and Lee 2005",
        parsers.scale,
        ("scale/scale_data.tar.gz",),
        "fe0f0b3319b1a9234e9dc6fc7fedda54",
    ),
    "semeval": Entry(
        "19,128 tweets, editions 2013 to 2015",
        "Nakov et al. 2013; Rosenthal et al. 2014, 2015",
        parsers.semeval,
        _SEMEVAL,
        "17616f6959027b96c435a211a44e556a",
        metric="f1_pn",
        note="dates are 1 January of each SemEval edition, not the days the tweets were written",
    ),
    "sentirueval-banks": Entry(
        "12,671 dated tweets about banks",
        "Loukachevitch and Rubtsova 2016",
        parsers.sentirueval,
        ("sentirueval/bank_train.csv", "sentirueval/bank_etalon.csv"),
        "fd4214293378954d9958e98596c8f165",
        metric="f1_pn",
        language="ru",
    ),
    "sentirueval-telecom": Entry(
        "10,710 dated tweets about phone companies",
        "Loukachevitch and Rubtsova 2016",
        parsers.sentirueval,
        ("sentirueval/ttk_train.csv", "sentirueval/ttk_etalon.csv"),
        "9df00e6af7f598a180bb1afade289443",
        metric="f1_pn",
        language="ru",
    ),
    "skytrax": Entry(
        "2,264 dated airport lounge reviews",
        "Skytrax reviewers",
        parsers.skytrax,
        ("skytrax/lounge.csv",),
        "16281de8647ad2c8f84b8de461359fcb",
        licence="collection CC0",
    ),
    "muchocine": Entry(
        "3,878 film reviews with stars",
        "Cruz et al. 2008",
        parsers.muchocine,
        ("muchocine/muchocine.zip",),
        "9fc2d154e99e800a323cd725764ecce9",
        language="es",
        default_folds=10,
        top=5,
        stars="2",
        licence="CC BY 2.1 ES",
    ),
    "coah": Entry(
        "1,816 hotel reviews with stars",
        "Molina-González et al. 2014",
        parsers.coah,
        ("coah/corpus_coah.xml",),
        "b6b6c9e878cd15a98ea5a24244306086",
        language="es",
        default_folds=10,
        top=5,
        stars="2",
        licence="CC BY-NC-SA 4.0",
        commercial=False,
    ),
    "absa-restaurants": Entry(
        "3,841 restaurant sentences with aspects",
        "Pontiki et al. 2014",
        parsers.absa,
        tuple(absa.FILES.values()),
        "9c9a2d235f685c34de126a0f00040f60",
        licence="MS-NC-NoReD",
        commercial=False,
    ),
    "semeval-2017": Entry(
        "61,695 tweets, with the test set of 2017",
        "Rosenthal et al. 2017; Barbieri et al. 2020",
        parsers.semeval_2017,
        (
            "tweeteval/test_text.txt",
            "tweeteval/test_labels.txt",
            *_SEMEVAL,
            *_semeval("2015train", "2016train", "2016dev", "2016devtest", "2016test"),
        ),
        "fa20699b6b097ea70dc5ef9363ba0b28",
        metric="macro_recall",
        note="a tweet that is repeated in the training files is read once",
    ),
    "goemotions": Entry(
        "47,080 Reddit comments, three classes",
        "Demszky et al. 2020",
        parsers.goemotions,
        tuple(f"goemotions/{part}.tsv" for part in ("train", "dev", "test")),
        "2b9c022620938472d6943ed8b5a1c969",
        note="skipped 4,805 more whose only emotions are ambiguous",
        licence="CC BY 4.0",
    ),
    **{
        f"vader-{name}": Entry(
            summary,
            "Hutto and Gilbert 2014",
            partial(parsers.vader, member),
            ("vader/hutto_ICWSM_2014.tar.gz",),
            digest,
            note="a mean rating nearer to 0 than 0.2, on a scale from -4 to 4, is neutral",
            licence="MIT",
        )
        for name, summary, member, digest in _VADER
    },
    "clothing": Entry(
        "22,642 clothing reviews with stars",
        "Brooks 2018",
        parsers.clothing,
        ("clothing/reviews.csv.zip",),
        "6730d869229039e12d6227d315c9201e",
        top=5,
        stars="3",
        note="skipped 844 more that have no text",
        licence="CC0",
    ),
    "tweet-extraction": Entry(
        "27,480 tweets, three classes",
        "Figure Eight",
        parsers.tweet_extraction,
        ("tweet-extraction/train.csv",),
        "8415eaf05a7f6a187fc2413a1df69aa1",
        note="skipped 1 more that has no text",
        licence="CC BY 4.0",
    ),
    "pros-cons": Entry(
        "45,867 short pros and cons of products",
        "Ganapathibhotla and Liu 2008",
        parsers.pros_cons,
        ("nltk_data/corpora/pros_cons.zip",),
        "d1a3102aa2f3826176fc7199bd9502e8",
        note="skipped 8 more that have no text",
        licence="CC BY 4.0",
    ),
    "product-reviews": Entry(
        "3,758 product review sentences",
        "Hu and Liu 2004; Ding et al. 2008",
        parsers.product_reviews,
        tuple(f"nltk_data/corpora/product_reviews_{number}.zip" for number in (1, 2)),
        "af8997ac635b2c2fd7b73035e7ffbb54",
        note="skipped 4,363 more that have no signed rating",
        licence="CC BY 4.0",
    ),
    "dynasent": Entry(
        "8,640 hard review sentences, three classes",
        "Potts et al. 2021",
        parsers.dynasent,
        tuple(
            f"dynasent/dynasent-v1.1-{round_}-{part}.jsonl"
            for round_ in ("round01-yelp", "round02-dynabench")
            for part in ("dev", "test")
        ),
        "5e13d21462a2e5167d1b22ce828e73d7",
        note="these are the dev and test sets of both rounds, taken together",
        licence="CC BY 4.0",
    ),
    "cebab": Entry(
        "15,090 short restaurant reviews with stars",
        "Abraham et al. 2022",
        parsers.cebab,
        ("cebab/CEBaB-v1.1.zip",),
        "40ec0b59076c0403033ee71a8c707b95",
        top=5,
        stars="3",
        licence="CC BY 4.0",
    ),
    **{
        f"umsab-{name}": Entry(
            "3,033 tweets, three classes",
            f"Barbieri et al. 2022; {source}",
            parsers.umsab,
            tuple(
                f"umsab/{name}/{part}_{kind}.txt"
                for part in ("train", "val", "test")
                for kind in ("text", "labels")
            ),
            digest,
            language=code,
            metric="macro_f1",
        )
        for name, code, source, digest in _UMSAB
    },
}


class Resource(NamedTuple):
    """A public file that is not a labelled corpus."""

    summary: str
    citation: str
    files: tuple[str, ...]
    language: str = "en"


RESOURCES = {
    "wordnet": Resource("WordNet 3.0", "Princeton University", ("nltk_data/corpora/wordnet.zip",)),
    "opinion-lexicon": Resource(
        "word lists", "Hu and Liu 2004", ("nltk_data/corpora/opinion_lexicon.zip",)
    ),
    "senticon": Resource("word list", "Cruz et al. 2014", ("lexicons/senticon.es.xml",), "es"),
    "rusentilex": Resource(
        "word list", "Loukachevitch and Levchik 2016", ("lexicons/rusentilex_2017.txt",), "ru"
    ),
}


def load_corpus(name: str, stars: str | None = None) -> Dataset:
    entry = CATALOGUE[name]
    rows = _checked_rows(name)
    kept = [row for row in rows if row.label is not None]
    texts, labels, parts, dates, folds, further = zip(*kept, strict=True)
    notes = [f"read {len(rows):,} rows of {name} ({entry.citation})", entry.note]
    data = Dataset(
        name,
        list(texts),
        np.array(labels),
        dates=_if_given(dates),
        language=entry.language,
        folds=_if_given(folds),
        default_folds=entry.default_folds,
        parts=_if_given(parts),
        citation=entry.citation,
        metric=entry.metric,
        columns={
            name: np.array([row[name] for row in further], object) for name in further[0] or ()
        },
        notes=tuple(filter(None, notes)),
    )
    if disputed := len(rows) - len(kept):
        data = data.noting_left_out(f"left out {disputed:,} rows whose labels disagree")
    return map_stars(data, stars or entry.stars, Scale.of(1, entry.top) if entry.top else None)


def _if_given(values: tuple[object, ...]) -> np.ndarray | None:
    return None if values[0] is None else np.array(values)


def _checked_rows(name: str) -> list[Row]:
    entry = CATALOGUE[name]
    paths = [fetch(file) for file in entry.files]
    parsed = cache_folder() / "data" / f"{name}-{entry.digest}.json"
    with suppress(OSError, ValueError, TypeError):
        rows = [Row(*row) for row in json.loads(parsed.read_bytes())]
        if digest_of(rows) == entry.digest:
            return rows
    try:
        rows = list(entry.parse(*paths))
    except (*DAMAGE, ParseError, ValueError, LookupError, TypeError, csv.Error):
        if not paths:
            raise
        rows = []
    if digest_of(rows) != entry.digest:
        files = ", ".join(map(str, paths)) or "the movie-reviews package"
        raise PolarityError(f"this copy of {name} is damaged or altered; delete or replace {files}")
    if entry.cached:
        with suppress(OSError):  # A cache that cannot be written costs only time.
            parsed.parent.mkdir(parents=True, exist_ok=True)
            write_text(parsed, json.dumps(rows))
    return rows


def digest_of(rows: Iterable[Row]) -> str:
    digest = hashlib.sha256()
    for text, *rest, _ in rows:
        digest.update(f"{rest} {len(text)} {text}".encode(errors="surrogatepass"))
    return digest.hexdigest()[:32]
