"""Writes lexicons/en/common-words.txt, by which a text is seen to be English with no identifier.

python benchmarks/common_words.py
"""

from collections import Counter

import polarity
from polarity import languages
from polarity.bench.splitting.protocols import part_of
from polarity.text.corpus import Corpus, lowered
from polarity.utils.files import lexicons_folder

CORPORA = ["tweet-extraction", "goemotions", "clothing", "pros-cons", "imdb"]
# A film review has ten times the words of the other texts, and many names.
FEWEST_TEXTS = {"imdb": 30, "short": 4}


def main():
    texts_with = {kind: Counter() for kind in FEWEST_TEXTS}
    for name in CORPORA:
        words = lowered(Corpus.of(part_of(polarity.load_dataset(name), "train").texts))
        for row in range(len(words)):
            texts_with.get(name, texts_with["short"]).update(set(words.tokens(row)))

    common = set()
    for kind, counts in texts_with.items():
        common |= {word for word, count in counts.items() if count >= FEWEST_TEXTS[kind]}
    english = languages.english()
    foreign = languages.in_any_language("stopwords").keys() - english["stopwords"].keys()
    kept = sorted(word for word in common - foreign if word[0].isalpha() and word.isascii())

    heading = f"# The common words of the training rows of {', '.join(CORPORA)}."
    path = lexicons_folder() / "en" / "common-words.txt"
    path.write_text("\n".join([heading, *kept, ""]), encoding="utf-8")
    print(f"wrote {len(kept):,} words to {path}")


if __name__ == "__main__":
    main()
