"""Growing a lexicon through WordNet (Kim and Hovy 2004; Hu and Liu 2004)."""

import os
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from polarity.errors import PolarityError, unknown
from polarity.lexical.lexicon import Lexicon
from polarity.text import languages

ARCHIVE = "nltk_data/corpora/wordnet.zip"
DEPTH, DECAY, SENSES = 1, 0.25, 2
LINKS = ("synonym", "antonym")

_SIGNS = {"synonym": 1, "similar": 1, "derived": 1, "antonym": -1}


class Expansion(NamedTuple):
    """The words that were added, and for each the path from a seed."""

    added: Lexicon
    paths: dict[str, str]


def expand(
    seeds: Mapping[str, float],
    archive: str | os.PathLike[str],
    depth: int = DEPTH,
    decay: float = DECAY,
    senses: int = SENSES,
    links: Sequence[str] = LINKS,
) -> Expansion:
    """Follow WordNet's links from the seeds for `depth` steps.

    A new word gets `decay` times the mean valence of the words that reach it, an antonym's with
    the sign turned. A word reached with both signs is dropped. Only a word's `senses` commonest
    senses in each part of speech count, at both ends of a link. `archive` is NLTK's wordnet.zip.
    """
    if depth < 1 or senses < 1 or not 0 < decay <= 1:
        raise PolarityError("depth and senses must be at least 1, and decay above 0 and at most 1")
    for link in links:
        if link not in _SIGNS:
            raise unknown("WordNet link", link, _SIGNS)
    wordnet = _open(Path(archive).resolve())
    frontier = {word.lower(): value for word, value in seeds.items() if value}
    closed = {*map(str.lower, seeds), *languages.word_list("en", "stopwords")}
    closed.update(languages.word_list("en", "negators"))
    paths = {word: word for word in frontier}
    added: dict[str, float] = {}
    for _ in range(depth):
        arrivals = defaultdict(list)
        for source, value in sorted(frontier.items()):
            for word, link in sorted(set(_neighbours(wordnet, source, senses, links))):
                if word not in closed:
                    path = f"{paths[source]} >{link}> {word}"
                    arrivals[word].append((value * _SIGNS[link], path))
        closed.update(arrivals)
        frontier = {}
        for word, found in sorted(arrivals.items()):
            if len({value > 0 for value, _ in found}) == 1:
                # Rounded, so that a saved expansion equals a fresh one.
                frontier[word] = float(f"{decay * fmean(value for value, _ in found):.3g}")
                paths[word] = max(found, key=lambda arrival: abs(arrival[0]))[1]
        added |= frontier
        if not frontier:
            break
    words = sorted(added)
    lexicon = Lexicon({word: added[word] for word in words}, "a WordNet expansion", "en")
    return Expansion(lexicon, {word: paths[word] for word in words})


def _neighbours(
    wordnet: Any, word: str, senses: int, links: Sequence[str]
) -> Iterator[tuple[str, str]]:
    for lemma, link in product(_common_senses(wordnet, word.replace(" ", "_"), senses), links):
        for other in _linked(lemma, link):
            name = other.name()
            # Capitals mark proper names, and the shortest entries are abbreviations.
            if name.islower() and len(name) > 2 and other in _common_senses(wordnet, name, senses):
                yield name.replace("_", " "), link


def _linked(lemma: Any, link: str) -> list[Any]:
    if link == "antonym":
        return lemma.antonyms()
    if link == "derived":
        return lemma.derivationally_related_forms() + lemma.pertainyms()
    synsets = [lemma.synset()] if link == "synonym" else lemma.synset().similar_tos()
    return [other for synset in synsets for other in synset.lemmas()]


@lru_cache(maxsize=1 << 16)
def _common_senses(wordnet: Any, name: str, senses: int) -> list[Any]:
    return [lemma for part in "arvn" for lemma in wordnet.lemmas(name, part)[:senses]]


@lru_cache(maxsize=1)
def _open(archive: Path) -> Any:
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class EnglishWordNet(WordNetCorpusReader):
        def map_wn(self, version: str = "") -> None:
            """Other languages need this mapping, which would look for a second copy of WordNet."""

    # NLTK reads only below the folders that it lists.
    if str(archive.parent) not in nltk.data.path:
        nltk.data.path.append(str(archive.parent))
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            return EnglishWordNet(nltk.data.ZipFilePathPointer(str(archive), "wordnet/"), None)
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise PolarityError(f"cannot read {archive} as WordNet: {error}") from None
