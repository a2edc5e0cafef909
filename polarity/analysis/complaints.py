"""What the negative texts are about, or the positive ones."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from polarity.analysis.document import Count, Finding, Topic
from polarity.analysis.findings import ALPHA_EACH, FEWEST_TEXTS, Axis, finding
from polarity.analysis.judging import Judge
from polarity.aspects import scoring, topics
from polarity.aspects.clauses import split_clauses
from polarity.aspects.examples import typical
from polarity.labels import polarities
from polarity.stats.significance import fisher_p_values, holm
from polarity.text.personal import Usage

# Past this much text of one sign, topics are counted in a random sample of it.
_MOST_CHARACTERS = 5_000_000
_MOST_TOPICS, _MOST_WORDS, _MOST_IN_A_GROUP = 30, 8, 3
# The topics that are shown are among this many of the most mentioned.
_CANDIDATES = 75
_FEW_CLAUSES, _FEW_TOPICS = 3, 5


@dataclass
class Topics:
    """`explains` marks, for each of the texts `rows` that were read, the topics that it has."""

    found: list[Topic]
    rows: np.ndarray
    explains: np.ndarray
    #: How many texts each one that was read stands for.
    scale: float

    @classmethod
    def of(
        cls,
        texts: list[str],
        rows: np.ndarray,
        sign: int,
        judge: Judge,
        names: list[str],
        examples: int,
    ) -> Topics:
        """The topics of these rows, which all have this sign. `names` are no topics."""
        shuffled = np.random.default_rng(judge.seed).permutation(rows)
        fitting = np.cumsum([len(texts[row]) for row in shuffled.tolist()]) <= _MOST_CHARACTERS
        read = np.sort(shuffled[: max(fitting.sum(), 1)])
        scale = len(rows) / max(len(read), 1)
        reviews, usage = [texts[row] for row in read], Usage(texts, judge.language)
        clauses = split_clauses(reviews, judge.language, ignore=judge.ignore, usage=usage)
        # Single characters make no topics.
        if not len(clauses.texts.ids) or judge.language.word_length > 1:
            return cls([], read, np.zeros((len(read), 0), bool), scale)
        mentions = topics.find_topics(clauses, _CANDIDATES, names, broad=True)
        clause, topic = clauses.texts.rows[mentions.starts], mentions.aspect
        is_event = np.array(
            [topics.is_event(name, judge.language) for name in mentions.names], bool
        )
        signs = np.full(len(clause), sign)
        if judge.ready is not None and len(clause) and polarities(list(judge.ready.classes_)):
            signs = scoring.judge_mentions(judge.ready, clauses, mentions.starts, judge.ignore)
        # A text of several clauses may praise one thing and blame another.
        alone = np.bincount(clauses.review)[clauses.review[clause]] <= _FEW_CLAUSES
        counted = (signs == sign) | ((signs == 0) & (alone | is_event[topic]))
        counted &= ~is_event[topic] | (sign < 0)
        pairs = (clauses.review[clause[counted]], topic[counted])
        explains = csr_array(
            (np.ones(len(pairs[0]), bool), pairs), (len(read), len(mentions.names))
        )
        sizes = np.bincount(explains.indices, minlength=len(mentions.names))
        ranked = np.argsort(-sizes, kind="stable")[:_MOST_TOPICS]
        ranked, words = ranked[sizes[ranked] > 1], topics.spellings(clauses, mentions)
        found = []
        for each in ranked:
            own = counted & (topic == each)
            clear = own & (signs == sign)
            quoted = np.unique(clause[clear if clear.sum() >= examples else own])
            found.append(
                Topic(
                    name=mentions.names[each],
                    words=words[each][:_MOST_WORDS],
                    texts=round(sizes[each] * scale),
                    share=float(sizes[each] / len(read)),
                    examples=typical(clauses, quoted, examples),
                    rising=False,
                )
            )
        return cls(found, read, explains[:, ranked].toarray(), scale)

    def by_group(self, groups: Axis) -> list[list[Count]]:
        counts = np.zeros((len(groups.names), len(self.found)), np.int64)
        np.add.at(counts, groups.codes[self.rows], self.explains)
        return [
            [
                {"name": self.found[at]["name"], "texts": round(row[at] * self.scale)}
                for at in np.argsort(-row, kind="stable")[:_MOST_IN_A_GROUP]
                if row[at] > 1
            ]
            for row in counts
        ]

    def rising(self, periods: Axis) -> list[Finding]:
        """Mark those whose share is higher in the periods of the latest third of the texts."""
        codes = periods.codes[self.rows]
        dated = codes[codes >= 0]
        if len(set(dated)) < 2 or not self.found:
            return []
        first = max(int(np.quantile(dated, 2 / 3, method="higher")), np.unique(dated)[1])
        late, early = self.explains[codes >= first], self.explains[(codes >= 0) & (codes < first)]
        if min(len(late), len(early)) < FEWEST_TEXTS:
            return []
        hits = late.sum(axis=0)
        raw = fisher_p_values(hits, len(late), hits + early.sum(axis=0), len(dated))
        found, period = [], periods.names[first]
        # Where the texts grow longer, every topic is in more of them.
        growth = (
            max(late.mean() / max(early.mean(), 1e-9), 1) if len(self.found) > _FEW_TOPICS else 1
        )
        for topic, p_value, now, then in zip(
            self.found, holm(raw.tolist()), late.mean(0), early.mean(0), strict=True
        ):
            if p_value < ALPHA_EACH and now > growth * then + 0.01:
                topic["rising"] = True
                sentence = (
                    f"Complaints about “{topic['name']}” are rising: they are in {now:.0%} of the "
                    f"negative texts from {period} on, against {then:.0%} before."
                )
                found.append(
                    finding("topic", sentence, topic["name"], None, period, now, then, p_value)
                )
        return found
