"""What a reader should know about the data before trusting a score."""

import numpy as np

from polarity.bench.document import Checks, Drift, TestFacts
from polarity.bench.splitting.splits import Protocol
from polarity.languages import Language
from polarity.learners.chi_square import chi_square
from polarity.model.ngram_features import text_frequencies
from polarity.text.corpus import Corpus
from polarity.text.near_copies import near_copies, near_copy_groups
from polarity.text.ngrams import count_matrix
from polarity.text.overlap import copy_groups, wordings
from polarity.text.personal import Usage, masked
from polarity.text.view import View

# Past this ratio of the largest class to the smallest, accuracy rewards guessing the largest.
IMBALANCE = 1.5

_DRIFTED_WORDS = 8
_SIGNIFICANT_CHI_SQUARE = 10.83


def data_checks(protocol: Protocol, language: Language) -> tuple[Checks, dict[str, TestFacts]]:
    """The checks on the whole data, and those on each test set."""
    groups, y = copy_groups(protocol.corpus), protocol.y
    classes, worded = protocol.data.classes, wordings(protocol.corpus)
    labelled = np.unique(np.column_stack([groups, y]), axis=0)[:, 0]
    tests: dict[str, TestFacts] = {}
    for name, rows in protocol.tests.items():
        pairs = protocol.parts(name)
        seen = np.concatenate([test[np.isin(worded[test], worded[train])] for test, train in pairs])
        near = np.concatenate([near_copies(protocol.corpus, *pair) for pair in pairs])
        drift: Drift = _drift(protocol, name, language) if protocol.same_period else {}
        tests[name] = {
            "documents": len(rows),
            "overlap": len(seen) / len(rows),
            "near_copies": float(near.mean()),
            "overlapping_rows": np.sort(seen).tolist(),
            "class_shares": (np.bincount(y[rows], minlength=len(classes)) / len(rows)).tolist(),
            **drift,
            "rows": rows.tolist(),
            "labels": protocol.data.labels[rows].tolist(),
        }
        near_groups = near_copy_groups(protocol.corpus)[rows]
        if len(np.unique(near_groups)) < len(rows):
            tests[name]["groups"] = near_groups.tolist()
    ratio = imbalance(y[training_rows(protocol)])
    whole: Checks = {
        "duplicates": int(len(groups) - len(np.unique(groups))),
        "conflicting_duplicates": int(np.count_nonzero(np.bincount(labelled) > 1)),
        "imbalance": ratio,
        "imbalanced": ratio > IMBALANCE,
    }
    return whole, tests


def tested_rows(protocol: Protocol) -> np.ndarray:
    """The rows of all test sets, in the data's order."""
    return np.sort(np.concatenate(list(protocol.tests.values())))


def training_rows(protocol: Protocol) -> np.ndarray:
    """The rows that are trained on and never tested. In folds, where there are none, all rows."""
    trained = np.unique(np.concatenate([split.train for split in protocol.splits]))
    untested = np.setdiff1d(trained, tested_rows(protocol))
    return untested if len(untested) else trained


def imbalance(labels: np.ndarray) -> float:
    """The size of the largest class over that of the smallest."""
    sizes = np.unique(labels, return_counts=True)[1]
    return float(sizes.max() / sizes.min())


def _drift(protocol: Protocol, test: str, language: Language) -> Drift:
    """How a period's words and classes differ from those of the training rows."""
    words: Corpus = View(language, content_only=True)(protocol.corpus)
    counts = count_matrix(words.ids[None], words.offsets, len(words.words))
    parts = protocol.parts(test)
    # The reference's own earlier steps are training rows too, and say nothing about a change.
    sides = (np.setdiff1d(parts[0][1], protocol.tests[test]), protocol.tests[test])
    present = np.column_stack([text_frequencies(counts[rows]) for rows in sides])
    statistic = chi_square(present, np.array([len(side) for side in sides]))[:, 1]
    ranked = np.argsort(-statistic, kind="stable")
    rising = [w for w in ranked[:_DRIFTED_WORDS] if statistic[w] > _SIGNIFICANT_CHI_SQUARE]
    falling = [w for w in ranked[::-1][:_DRIFTED_WORDS] if statistic[w] < -_SIGNIFICANT_CHI_SQUARE]
    unseen = sum(
        (counts[rows] @ (text_frequencies(counts[train]) == 0)).sum() for rows, train in parts
    )
    classes = len(protocol.data.classes)
    before, after = (np.bincount(protocol.y[s], minlength=classes) / len(s) for s in sides)
    return {
        "unseen_words": float(unseen / max(counts[sides[1]].sum(), 1)),
        "class_shift": (after - before).tolist(),
        "rising_words": _without_personal(words, rising, language),
        "falling_words": _without_personal(words, falling, language),
    }


def _without_personal(words: Corpus, ids: list[int], language: Language) -> list[str]:
    """These words, except any that a quote of its first text would mask, as in a signature."""
    shown, usage = [], Usage(words.texts, language)
    for word_id in ids:
        word, text = words.words[word_id], words.texts[words.rows[np.argmax(words.ids == word_id)]]
        if usage.is_name(word):
            continue
        if word not in text.lower() or word in masked(text, language).lower():
            shown.append(word)
    return shown
