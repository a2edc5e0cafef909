"""A word list, with the words that WordNet links to it."""

from functools import lru_cache
from typing import Annotated, Any

from polarity.core.parameters import Count, Share, Within, parameters
from polarity.languages import Language
from polarity.lexical import packaged, wordnet
from polarity.methods.lexicon.afinn import AfinnScorer
from polarity.model.scorer import Guard
from polarity.resources import word_lists
from polarity.text.corpus import Corpus

Decay = Annotated[float, Within(1e-6, 1, "a number above 0 and at most 1")]

# Looser links and more steps find more words, and classify less well.
_DEPTH, _LINKS = 1, ("synonym", "antonym")
_SHIPPED_SETTINGS = (_DEPTH, wordnet.DECAY, wordnet.SENSE_SHARE)


@parameters
class WordNetScorer(AfinnScorer):
    """AFINN, or `lexicon`, with its synonyms and antonyms (Kim and Hovy 2004; Hu and Liu 2004).

    The default expansion ships with the package. Any other needs WordNet, which is downloaded.
    """

    depth: Count = _DEPTH
    decay: Decay = wordnet.DECAY
    sense_share: Share = wordnet.SENSE_SHARE

    def for_language(self, language: Language) -> None:
        return None

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        self.require_english(training, "WordNet is an English dictionary")
        seeds = super().gather(training, guard)["lexicon"]
        settings = (self.depth, self.decay, self.sense_share)
        if self.lexicon is not None:
            return {"lexicon": word_lists.expanded(seeds, _added(tuple(seeds.items()), *settings))}
        if settings == _SHIPPED_SETTINGS:
            return {"lexicon": word_lists.named("wordnet")}
        added = _added(tuple(packaged.afinn().items()), *settings)
        return {"lexicon": word_lists.expanded(seeds, word_lists.rare_qualities(added))}


@lru_cache(maxsize=4)
def _added(
    seeds: tuple[tuple[str, float], ...], depth: int, decay: float, sense_share: float
) -> dict[str, float]:
    archive = word_lists.fetch(wordnet.ARCHIVE)
    return wordnet.expand(dict(seeds), archive, depth, decay, sense_share, _LINKS).added.entries
