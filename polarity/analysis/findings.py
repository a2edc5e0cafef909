"""Which differences between groups, and which changes, are more than noise.

Each text is marked as of a class or not, and the marks are compared by Fisher's exact test.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from polarity.analysis.document import Finding
from polarity.stats.shares import Shares
from polarity.stats.significance import fisher_p_values, holm

#: The chance of any false finding in each of three kinds: groups, time and topics.
ALPHA_EACH = 0.04 / 3
FEWEST_TEXTS = 20
_MOST_CHANGES, _MOST_GROUPS_FOLLOWED = 4, 20


class Axis(NamedTuple):
    """Each text's group or period, or -1, and their names."""

    codes: np.ndarray
    names: list[str]


@dataclass
class Tests:
    """`marks` has, for each class that is tested, its name, its column and each text's mark."""

    shares: Shares
    marks: list[tuple[str, int, np.ndarray]]

    def of_groups(self, groups: Axis) -> list[Finding]:
        count = len(groups.names)
        sizes = np.bincount(groups.codes, minlength=count)
        tested = np.flatnonzero((sizes >= FEWEST_TEXTS) & (sizes.sum() - sizes >= FEWEST_TEXTS))
        # Of two groups, each is the other's rest, so there is one comparison.
        tested = tested[:1] if count == 2 else tested
        hits = np.array([np.bincount(groups.codes, marked, count) for *_, marked in self.marks])
        totals = hits.sum(axis=1, keepdims=True)
        raw = fisher_p_values(hits[:, tested], sizes[tested], totals, sizes.sum())
        p_values = np.reshape(holm(raw.ravel().tolist()), raw.shape)
        estimates, found = self.shares.of(groups.codes, count), []
        for group, column in zip(tested, p_values.T, strict=True):
            for (name, at, _), p_value, counts in zip(self.marks, column, hits, strict=True):
                own = estimates.shares[group, at]
                others = np.delete(np.arange(count), group)
                rest = (
                    np.average(estimates.shares[others, at], weights=sizes[others])
                    if p_value < ALPHA_EACH
                    else own
                )
                lead = counts[group] / sizes[group] - counts.sum() / sizes.sum()
                if _agree(own - rest, lead):
                    label = groups.names[group]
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
        share = 0.5 if followed else 1.0
        dated = periods.codes >= 0
        found = list(self._changes(periods, dated, None, 1 / share, _MOST_CHANGES))
        found.sort(key=lambda each: str(each["period"]))
        for name, rows in followed:
            own = self._changes(periods, dated & rows, name, len(followed) / share, 1)
            # A group that only moves with the whole file is no news.
            told = {each["period"] for each in found if each["group"] is None}
            found += [each for each in own if each["period"] not in told]
        return found

    def _changes(
        self, periods: Axis, rows: np.ndarray, group: str | None, times: float, most: int
    ) -> Iterator[Finding]:
        """The clearest change, and then the clearest in what lies on each side of it."""
        count = len(periods.names)
        sizes = np.bincount(periods.codes[rows], minlength=count)
        hits = np.array(
            [np.bincount(periods.codes[rows], marked[rows], count) for *_, marked in self.marks]
        )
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
            own, rest = self.shares.of(np.where(rows, sides[periods.codes], -1), 2).shares[
                :, column
            ]
            if not _agree(own - rest, clearest.lead):
                continue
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


def _agree(estimated: float, marked: float) -> bool:
    """Whether the corrected shares differ by a point or more, and the way that the marks do."""
    return abs(estimated) >= 0.01 and estimated * marked > 0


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
