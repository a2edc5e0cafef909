"""A word list, with the words that WordNet links to it."""

from functools import cache, lru_cache
from typing import Annotated, Any

from polarity.errors import NotApplicable, PolarityError
from polarity.files import lexicons_folder
from polarity.guard import Guard
from polarity.lexical import packaged, wordnet
from polarity.lexical.lexicon import Lexicon
from polarity.methods.lexicons import Afinn
from polarity.parameters import Count, Within, parameters
from polarity.text.corpus import Corpus

Decay = Annotated[float, Within(1e-6, 1, "a number above 0 and at most 1")]


@parameters
class WordNet(Afinn):
    """AFINN, or `lexicon`, with its synonyms and antonyms (Kim and Hovy 2004; Hu and Liu 2004).

    The default expansion ships with the package. Any other needs WordNet, which is downloaded.
    """

    depth: Count = wordnet.DEPTH
    decay: Decay = wordnet.DECAY
    senses: Count = wordnet.SENSES

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        self.require_english(training, "WordNet is an English dictionary")
        seeds = super().gather(training, guard)["lexicon"]
        settings = (self.depth, self.decay, self.senses)
        if self.lexicon is None and settings == (wordnet.DEPTH, wordnet.DECAY, wordnet.SENSES):
            return {"lexicon": _shipped()}
        return {"lexicon": _merged(seeds, _added(tuple(seeds.items()), *settings))}


@cache
def _shipped() -> Lexicon:
    return _merged(packaged.afinn(), packaged.two_columns(lexicons_folder() / "en" / "wordnet.tsv"))


@lru_cache(maxsize=4)
def _added(
    seeds: tuple[tuple[str, float], ...], depth: int, decay: float, senses: int
) -> dict[str, float]:
    from polarity.data.download import fetch

    try:
        archive = fetch(wordnet.ARCHIVE)
    except PolarityError as error:
        raise NotApplicable(str(error)) from error
    return wordnet.expand(dict(seeds), archive, depth, decay, senses).added.entries


def _merged(seeds: Lexicon, added: dict[str, float]) -> Lexicon:
    origin = f"{seeds.origin}, expanded through WordNet 3.0 (Princeton University)"
    return Lexicon(added | seeds.entries, origin, "en")
