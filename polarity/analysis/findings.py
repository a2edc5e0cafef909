"""Which differences between groups, and which changes, are more than noise.

Each text is marked as of a class or not, and the marks are compared by Fisher's exact test. A
model's marks can differ where the truth does not, so the corrected shares must differ too.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from polarity.analysis.document import Finding
from polarity.stats.shares import Estimates, Shares
from polarity.stats.significance import fisher_p_values, holm

#: The chance of any false finding in each of three kinds: groups, time and topics.
ALPHA_EACH = 0.04 / 3
FEWEST_TEXTS = 20
# A one-sided 95% bound, as a share of half a two-sided interval.
_ONE_SIDED = 0.84
_MOST_CHANGES, _MOST_GROUPS_FOLLOWED = 4, 20


class Axis(NamedTuple):
    """Each text's group or period, or -1, and their names."""

    codes: np.ndarray
    names: list[str]


@dataclass
class Tests:
    """`marks` has, for each class that is tested, its name, its column and each text's mark.

    The marks of the rows `among` count, and these tests are one of `sets` such.
    """

    shares: Shares
    marks: list[tuple[str, int, np.ndarray]]
    among: np.ndarray
    sets: int

    def of_groups(self, groups: Axis) -> list[Finding]:
        count = len(groups.names)
        hits, sizes = self._counts(groups, self.among)
        tested = np.flatnonzero((sizes >= FEWEST_TEXTS) & (sizes.sum() - sizes >= FEWEST_TEXTS))
        # Of two groups, each is the other's rest, so there is one comparison.
        tested = tested[:1] if count == 2 else tested
        totals = hits.sum(axis=1, keepdims=True)
        raw = fisher_p_values(hits[:, tested], sizes[tested], totals, sizes.sum())
        p_values = np.reshape(holm(raw.ravel().tolist()), raw.shape) * self.sets
        estimates, found = self.shares.of(groups.codes, count), []
        for group, column in zip(tested.tolist(), p_values.T, strict=True):
            for (name, at, _), p_value, counts in zip(self.marks, column, hits, strict=True):
                lead = counts[group] / sizes[group] - counts.sum() / sizes.sum()
                if p_value < ALPHA_EACH and (apart := _apart(estimates, group, at, lead)):
                    (own, rest), label = apart, groups.names[group]
                    sentence = (
                        f"{label} has {'more' if own > rest else 'fewer'} {name} texts than the "
                        f"rest: {own:.0%} against {rest:.0%}."
                    )
                    found.append(finding("group", sentence, name, label, None, own, rest, p_value))
                    break
        return sorted(found, key=lambda each: each["p_value"])

    def of_time(self, periods: Axis, groups: Axis | None) -> list[Finding]:
        """Lasting changes and single odd periods: in the whole file, then in the larger groups."""
        followed = []
        if groups is not None and len(groups.names) > 1:
            sizes = np.bincount(groups.codes)
            largest = np.argsort(-sizes, kind="stable")[:_MOST_GROUPS_FOLLOWED]
            followed = [
                (groups.names[g], groups.codes == g)
                for g in largest
                if sizes[g] >= 5 * FEWEST_TEXTS
            ]
        share = (0.5 if followed else 1.0) / self.sets
        dated = periods.codes >= 0
        found = list(self._changes(periods, dated, None, 1 / share, _MOST_CHANGES))
        found.sort(key=lambda each: str(each["period"]))
        for name, rows in followed:
            own = self._changes(periods, dated & rows, name, len(followed) / share, 1)
            # A group that only moves with the whole file is no news.
            told = {each["period"] for each in found if each["group"] is None}
            found += [each for each in own if each["period"] not in told]
        return found

    def _counts(self, axis: Axis, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By group or period: how many of these rows have each mark, and how many there are."""
        codes, count = axis.codes[rows], len(axis.names)
        hits = [np.bincount(codes, marked[rows], count) for *_, marked in self.marks]
        return np.array(hits), np.bincount(codes, minlength=count)

    def _changes(
        self, periods: Axis, rows: np.ndarray, group: str | None, times: float, most: int
    ) -> Iterator[Finding]:
        """The clearest change, and then the clearest in what lies on each side of it."""
        count = len(periods.names)
        hits, sizes = self._counts(periods, rows & self.among)
        stretches = [np.flatnonzero(sizes)]
        while stretches and most:
            stretch = stretches.pop(0)
            clearest = _clearest(hits[:, stretch], sizes[stretch])
            if clearest is None or clearest.p_value * times >= ALPHA_EACH:
                continue
            inside = stretch[clearest.place :] if clearest.lasts else stretch[[clearest.place]]
            outside = np.setdiff1d(stretch, inside)
            sides = np.full(count + 1, -1)
            sides[inside], sides[outside] = 0, 1
            name, column, _ = self.marks[clearest.mark]
            estimates = self.shares.of(np.where(rows, sides[periods.codes], -1), 2)
            if not (apart := _apart(estimates, 0, column, clearest.lead)):
                continue
            own, rest = apart
            period, last = periods.names[inside[0]], periods.names[inside[-1]]
            where, verb = "" if group is None else f" in {group}", "rose" if own > rest else "fell"
            if not clearest.lasts:
                sentence = (
                    f"In {period}, {own:.0%} of the texts{where} were {name}, against {rest:.0%} "
                    "around it."
                )
            else:
                when = f"In {period}" if last == period else f"From {period} to {last}"
                when = f"From {period} on" if inside[-1] == np.flatnonzero(sizes)[-1] else when
                sentence = f"{when}, {name} texts{where} {verb} from {rest:.0%} to {own:.0%}."
            kind = "change" if clearest.lasts else "spike"
            yield finding(kind, sentence, name, group, period, own, rest, clearest.p_value * times)
            stretches += [outside, inside] if clearest.lasts else [outside]
            most -= 1


class _Change(NamedTuple):
    p_value: float
    mark: int
    place: int
    lasts: bool
    lead: float


def _clearest(hits: np.ndarray, sizes: np.ndarray) -> _Change | None:
    """Of each period against the rest, and of each against all before it. Bonferroni-corrected."""
    onwards = [np.cumsum(each[..., ::-1], axis=-1)[..., ::-1] for each in (hits, sizes)]
    inside, counts = np.hstack([onwards[0], hits]), np.append(onwards[1], sizes)
    tested = np.flatnonzero(np.minimum(counts, sizes.sum() - counts) >= FEWEST_TEXTS)
    if not len(tested):
        return None
    totals = hits.sum(axis=1, keepdims=True)
    p_values = fisher_p_values(inside[:, tested], counts[tested], totals, sizes.sum())
    leads = inside[:, tested] / counts[tested] - totals / sizes.sum()
    # In large files several p-values are too small to tell apart, and z-scores are not.
    z = np.abs(leads) * np.sqrt(counts[tested] / (sizes.sum() - counts[tested]))
    mark, best = np.unravel_index(np.lexsort((-z.ravel(), p_values.ravel()))[0], z.shape)
    alone, place = divmod(int(tested[best]), len(sizes))
    return _Change(
        p_values[mark, best] * p_values.size, int(mark), place, not alone, leads[mark, best]
    )


def _apart(estimates: Estimates, at: int, column: int, lead: float) -> tuple[float, float] | None:
    """One entry's share and the others', if they differ clearly and the way that the marks do."""
    shares, low, high = (each[:, column] for each in estimates[2:])
    weights = np.where(np.arange(len(shares)) == at, 0, estimates.texts)
    weights = weights / weights.sum()
    own_reach, reaches = (shares - low, high - shares)[:: 1 if lead > 0 else -1]
    doubt = _ONE_SIDED * np.hypot(own_reach[at], np.linalg.norm(weights * reaches))
    own, rest = shares[at], weights @ shares
    return (own, rest) if (own - rest) * np.sign(lead) >= max(doubt, 0.01) else None


def differences(
    shares: Shares,
    marks: list[tuple[str, int, np.ndarray]],
    groups: Axis | None,
    periods: Axis | None,
) -> list[Finding]:
    """By all the marks, and then by the labels alone, which show what the model cannot see."""
    everything = np.ones(len(shares.values), bool)
    sets = [everything, np.isin(np.arange(len(everything)), shares.known)][: 1 + shares.corrects]
    of_groups: list[Finding] = []
    of_time: list[Finding] = []
    for among in sets:
        tests = Tests(shares, marks, among, len(sets))
        for found, new in (
            (of_groups, tests.of_groups(groups) if groups else []),
            (of_time, tests.of_time(periods, groups) if periods else []),
        ):
            told = {each["group"] for each in found}
            found += [each for each in new if each["group"] not in told]
    return of_groups + of_time


def finding(
    kind: Any, sentence: str, about: str, group: str | None, period: str | None, *figures: float
) -> Finding:
    share, against, p_value = map(float, figures)
    return Finding(
        kind=kind,
        sentence=sentence,
        about=about,
        group=group,
        period=period,
        share=share,
        against=against,
        p_value=p_value,
    )
