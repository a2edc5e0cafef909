"""Writes lexicons/en/spellings.tsv, by which typing errors are read. Saved models depend on it.

python benchmarks/spellings.py
"""

from collections import Counter

from common_words import CORPORA

import polarity
from polarity import languages
from polarity.bench.splitting.protocols import part_of
from polarity.data.corpora.catalogue import RESOURCES
from polarity.data.corpora.download import fetch
from polarity.lexical import wordnet
from polarity.resources import word_lists
from polarity.text import tags, tokens
from polarity.text.corpus import Corpus, lowered
from polarity.text.rules.slips import SHORTEST, CommonWords
from polarity.utils.files import lexicons_folder

# A word is common if this many texts have it, or fewer where it has a valence.
FEWEST_TEXTS, FEWEST_WITH_VALENCE = 40, 4
# A word that no dictionary has is meant if it has this many texts, and this share of the other's.
OWN_TEXTS, OWN_SHARE = 4, 0.15


def texts_with_each_word():
    counts = Counter()
    for name in [*CORPORA, "semeval-2017"]:
        words = lowered(Corpus.of(part_of(polarity.load_dataset(name), "train").texts))
        for row in range(len(words)):
            # A film review has ten times the words of the other texts, and many names.
            counts.update(dict.fromkeys(words.tokens(row), 0.25 if name == "imdb" else 1))
    return counts


def dictionary(used):
    lemmas = set(wordnet._open(fetch(RESOURCES["wordnet"].files[0])).all_lemma_names())
    forms = {form for lemma in lemmas for form in tags.regular_forms(lemma)}
    plurals = {f"{lemma}s" for lemma in lemmas}
    return lemmas | forms & used | plurals | tokens.word_counts().keys()


def names_and_rule_words():
    entries = [word.lower() for word in tags.brill_lexicon()]
    for name in ("identities", "given-names", "surnames", "not-people"):
        entries += languages.in_any_language(name)
    entries += [entry for listed in languages.english().lists.values() for entry in listed]
    return {word.strip("?[]()") for entry in entries for word in entry.replace("|", " ").split()}


def main():
    counts = texts_with_each_word()
    sound = dictionary(counts.keys())
    valences = word_lists.broad(languages.english())
    sound |= word_lists.named("afinn").keys()

    def is_plain(word):
        return word.isascii() and word.isalpha() and len(word) >= SHORTEST

    common = []
    for word, texts in counts.most_common():
        fewest = FEWEST_WITH_VALENCE if valences.get(word) else FEWEST_TEXTS
        if is_plain(word) and word in sound and texts >= fewest:
            common.append(word)

    index, sound, own = CommonWords(common), sound | names_and_rule_words(), []
    for word in sorted(filter(is_plain, (sound | counts.keys()) - set(common))):
        other = index.nearest(word)
        if other and (word in sound or counts[word] >= max(OWN_TEXTS, OWN_SHARE * counts[other])):
            own.append(word)

    heading = "# Common words, commonest first, and then sound words that are one slip from them."
    path = lexicons_folder() / "en" / "spellings.tsv"
    lines = [heading, *(f"{word}\t1" for word in common), *own, ""]
    path.write_text("\n".join(lines), encoding="utf-8")
    print(f"wrote {len(common):,} common words and {len(own):,} others to {path}")


if __name__ == "__main__":
    main()
