"""The word-list scorers as scikit-learn classifiers."""

from polarity.core.parameters import parameters
from polarity.methods.lexicon.afinn import AfinnScorer
from polarity.methods.lexicon.vader import VaderScorer
from polarity.methods.lexicon.wordnet import WordNetScorer
from polarity.model.base import PolarityClassifier


@parameters
class Afinn(AfinnScorer, PolarityClassifier):
    """Sums the valence of listed words and phrases (Nielsen 2011)."""


@parameters
class WordNet(WordNetScorer, PolarityClassifier):
    """AFINN, or `lexicon`, with its synonyms and antonyms."""


@parameters
class Vader(VaderScorer, PolarityClassifier):
    """VADER's compound score."""
