"""Running methods on a protocol's splits, and joining their tasks into predictions."""

from collections import defaultdict
from contextlib import ExitStack

import numpy as np

from polarity.bench.candidates import Candidate
from polarity.bench.checks import tested_rows
from polarity.bench.document import Distances, Usage
from polarity.bench.execution import pool
from polarity.bench.execution.journal import Journal, digest, versions
from polarity.bench.execution.schedule import Answered, Job, Schedule
from polarity.bench.predictions import Predictions, Run
from polarity.bench.splitting.splits import Protocol
from polarity.labels import polarities
from polarity.text.corpus import Corpus

_FEWEST_LABELS = 25


def run_methods(
    protocol: Protocol,
    candidates: list[Candidate],
    seed: int,
    *,
    learning_curve: bool = False,
    lanes: int = 1,
    timeout: float | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    progress: bool = False,
    probes: Corpus | None = None,
    answered: dict[str, Answered] | None = None,
) -> Run:
    """`answered` keeps the answers of pretrained plugins from one call to the next."""
    jobs = _jobs(candidates, _curve_sizes(protocol) if learning_curve else [])
    for job in jobs:
        if answered is not None and _is_fixed(job):
            row, classes = job.candidates[0], protocol.data.classes
            language = row.shared_settings().get("language")
            key = digest(row.label, language, polarities(classes) or classes)
            job.answered = answered.setdefault(key, Answered())
    with ExitStack() as cleanup:
        execute = pool.run_in_worker
        cleanup.callback(pool.finish_run)
        if scheduler is not None:
            from polarity.bench.execution.cluster import Cluster

            cluster = Cluster(scheduler)
            cleanup.callback(cluster.close)
            execute, lanes = cluster.run, cluster.threads
        schedule = Schedule(protocol, execute, Journal(resume), timeout, seed, probes)
        schedule.run(jobs, lanes, progress)

    rows, curve = {c.label: _unanswered(c) for c in candidates}, []
    for job in jobs:
        for variant, candidate in enumerate(job.candidates):
            predictions = _predictions(job, variant, schedule)
            if job.size is None:
                rows[candidate.label] = predictions
            else:
                curve.append((job.size, predictions))
    return Run(
        list(rows.values()),
        curve=curve if learning_curve else None,
        distances=_distances(jobs),
        shared_seconds=dict(schedule.shared_seconds),
        word2vec_seconds=sum(schedule.first_training.values()),
        versions=versions(),
    )


def _is_fixed(job: Job) -> bool:
    """Whether a plugin's answers hold in any protocol. Other families may learn from its texts."""
    row, *others = job.candidates
    is_pretrained = row.family == "pretrained" and not row.takes("unlabelled")
    return job.asked_once and is_pretrained and not others


def _curve_sizes(protocol: Protocol) -> list[int]:
    sizes, size = [], _FEWEST_LABELS
    available = min(len(split.train) for split in protocol.splits)
    while size * 1.25 < available:
        sizes.append(size)
        size *= 2
    return sizes


def _jobs(candidates: list[Candidate], curve_sizes: list[int]) -> list[Job]:
    groups: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        if candidate.stopped is None:
            groups.setdefault(candidate.fit_key, []).append(candidate)
    trained = [group for group in groups.values() if group[0].family == "supervised"]
    whole = [Job(group) for group in groups.values()]
    return whole + [Job(group, size) for size in curve_sizes for group in trained]


def _unanswered(candidate: Candidate) -> Predictions:
    return Predictions(
        candidate.label,
        stopped=candidate.stopped,
        family=candidate.family,
        sweep=candidate.sweep,
        nested=candidate.nested,
    )


def _predictions(job: Job, variant: int, schedule: Schedule) -> Predictions:
    """The row of one of the job's candidates."""
    candidate = job.candidates[variant]
    found = _unanswered(candidate)
    if job.stopped is not None and job.stopped.status != "ok":
        found.stopped = job.stopped.status, job.stopped.reason
        return found
    done = sorted(job.done, key=lambda each: each[0])
    _add_answers(found, job, variant, schedule)
    found.parameters = candidate.shared_settings()
    found.weighting = candidate.weighting
    found.chosen = [outcome.chosen for *_, outcome in done if outcome.chosen]
    found.remarks = list(dict.fromkeys(text for *_, outcome in done for text in outcome.remarks))
    found.learned_from, found.outside_labels = list(job.origins), job.outside_labels
    found.seen_rows = sorted(job.seen_rows)
    found.resumed = job.resumed == len(done)
    return found


def _add_answers(row: Predictions, job: Job, variant: int, schedule: Schedule) -> None:
    protocol = schedule.protocol
    answers = np.zeros(len(protocol.y), np.int64)
    class_scores = np.full((len(protocol.y), len(protocol.data.classes)), np.nan)
    has_scores, row.probabilistic = True, True
    for _, task, outcome in job.done:
        if outcome.probe_answers is not None:
            row.probe_answers = outcome.probe_answers[variant]
        for test, rows in task.tests.items():
            answers[rows] = outcome.predicted[test][variant]
            class_scores[rows] = outcome.class_scores.get(test, np.nan)
            has_scores &= test in outcome.class_scores
            row.probabilistic &= outcome.probabilistic

    if job.answered is not None:
        job.answered.probabilistic &= all(o.probabilistic for _, t, o in job.done if t.tests)
        row.probabilistic = job.answered.probabilistic
        _exchange(job.answered, protocol, answers, class_scores, has_scores)
        has_scores = len(job.answered.class_scores) == len(job.answered.positions)

    for test, rows in protocol.tests.items():
        asked = schedule.first_copies[rows] if job.asked_once else rows
        row.answers[test], row.usage[test] = answers[asked], _usage(job, test)
        if has_scores:
            row.class_scores[test] = class_scores[asked]


def _exchange(
    answered: Answered,
    protocol: Protocol,
    answers: np.ndarray,
    class_scores: np.ndarray,
    has_scores: bool,
) -> None:
    """Keep the new answers, and fill in those of the texts that were asked about before."""
    for row in tested_rows(protocol).tolist():
        text = protocol.data.texts[row]
        if has_scores and text not in answered.positions:
            answered.class_scores[text] = class_scores[row]
        answers[row] = answered.positions.setdefault(text, answers[row])
        class_scores[row] = answered.class_scores.get(text, np.nan)


def _usage(job: Job, test: str) -> Usage:
    fits, seconds, documents, covered = defaultdict(list), 0.0, 0, []
    for split, task, outcome in job.done:
        fits[split].append(outcome.fit_seconds)
        if test in task.tests:
            seconds += outcome.predict_seconds[test]
            documents += len(task.tests[test])
            covered.append(outcome.covered[test])
    # A method that is asked once may have met all of these texts in another test set.
    has_coverage = documents and None not in covered
    return {
        "coverage": sum(filter(None, covered)) / documents if has_coverage else None,
        "fit_seconds": float(np.mean([np.mean(times) for times in fits.values()])),
        "predict_seconds": seconds / len(fits),
        "documents_per_second": documents / max(seconds, 1e-9) if documents else None,
    }


def _distances(jobs: list[Job]) -> Distances | None:
    for job in jobs:
        for *_, outcome in job.done:
            if outcome.distances:
                return {"method": job.candidates[0].label, **outcome.distances}
    return None
