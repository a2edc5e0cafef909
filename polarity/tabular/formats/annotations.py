"""Exports of labelling tools, in which several people may have labelled one text."""

import json
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from statistics import multimode
from typing import Any

Record = dict[str, Any]

_ANSWERS = frozenset(["annotations", "completions"])
_GROUND_TRUTH = "ground_truth"
# Label Studio's JSON-MIN and CSV have a row for each annotation, with these beside its answers.
_MARKS_OF_ANNOTATION = frozenset(["id", "annotator", "annotation_id"])
_ABOUT_ANNOTATION = frozenset(
    ["annotator", "annotation_id", "created_at", "updated_at", "lead_time", _GROUND_TRUTH]
)
_DOCCANO_TEXTS, _DOCCANO_LABELS = ("text", "data"), ("label", "cats")
_DOCCANO_COMMENTS = "Comments"


def is_task(record: Record) -> bool:
    """Whether it comes from Label Studio's full JSON."""
    return isinstance(record.get("data"), dict) and not _ANSWERS.isdisjoint(record)


def task_row(task: Record) -> Record:
    """The task's data, and the answer to each of its questions."""
    answers = []
    for key in sorted(_ANSWERS):
        for annotation in _objects(task.get(key)):
            if not annotation.get("was_cancelled"):
                answers.append(_answers_in(annotation))
    return {"id": task.get("id"), **task["data"], **_agreed(answers, [_GROUND_TRUTH])}


def _answers_in(annotation: Record) -> Record:
    answers = {_GROUND_TRUTH: annotation.get(_GROUND_TRUTH)}
    for result in _objects(annotation.get("result")):
        value = result.get("value")
        if not isinstance(value, dict):
            continue
        answer = value.get("choices", value.get("rating"))
        if answer is not None:
            answers[str(result.get("from_name", "label"))] = answer
    return answers


def _objects(cell: Any) -> list[Record]:
    if not isinstance(cell, list):
        return []
    return [item for item in cell if isinstance(item, dict)]


def is_annotation(fields: Collection[str]) -> bool:
    """Whether these are the fields of Label Studio's JSON-MIN or CSV."""
    return _MARKS_OF_ANNOTATION.issubset(fields)


def annotated_rows(annotations: Iterable[Record], notes: list[str]) -> Iterator[Record]:
    """A row for each task, from a row for each annotation."""
    records = [{key: _rating(cell) for key, cell in record.items()} for record in annotations]
    tasks = _by_id(records)
    if len(tasks) == len(records):
        yield from records
        return
    notes.append(f"joined {len(records):,} annotations of {len(tasks):,} texts")
    for task in tasks:
        yield _agreed(task, _ABOUT_ANNOTATION)


def annotated_table(
    rows: Iterable[Sequence[str]], columns: list[str], notes: list[str]
) -> tuple[list[list[str]], list[str]]:
    """The same for a CSV file: its rows, and its columns."""
    records = (dict(zip(columns, row, strict=True)) for row in rows)
    tasks = list(annotated_rows(records, notes))
    kept = list(tasks[0]) if tasks else columns
    return [[task[name] or "" for name in kept] for task in tasks], kept


def _rating(cell: Any) -> Any:
    """The number in `[{"rating": 4}]`. Any other cell stays as it is."""
    match cell:
        case [{"rating": stars}]:
            return stars
    return cell


def doccano_rows(members: Mapping[str, list[Record]], notes: list[str]) -> list[Record] | None:
    """A row for each text, from a file for each member. None if these are not doccano's files."""
    records = [record for rows in members.values() for record in rows]
    if not records or not all(map(_is_doccano_row, records)):
        return None

    examples = _by_id(records)
    for example in examples:
        texts = {str(record.get(key)) for record in example for key in _DOCCANO_TEXTS}
        if len(texts - {"None"}) > 1:
            return None
    # Files that share no text and lack doccano's own field are as likely a train and a test set.
    if len(examples) == len(records) and _DOCCANO_COMMENTS not in records[0]:
        return None

    notes.append(f"joined the labels of {len(members):,} members: {', '.join(members)}")
    return [_agreed(example, [_DOCCANO_COMMENTS]) for example in examples]


def _is_doccano_row(record: Record) -> bool:
    has_text = any(key in record for key in _DOCCANO_TEXTS)
    return "id" in record and has_text and any(key in record for key in _DOCCANO_LABELS)


def _by_id(records: list[Record]) -> list[list[Record]]:
    groups: dict[str | int, list[Record]] = {}
    for position, record in enumerate(records):
        key = position if _is_blank(record.get("id")) else str(record["id"])
        groups.setdefault(key, []).append(record)
    return list(groups.values())


def _agreed(records: list[Record], left_out: Collection[str]) -> Record:
    """Each field's commonest answer, or None for a tie. The ground truth is never outvoted."""
    votes: dict[str, list[Any]] = {}
    truths: dict[str, list[Any]] = {}
    for record in records:
        is_truth = str(record.get(_GROUND_TRUTH)).lower() == "true"
        for field, answer in record.items():
            if field in left_out:
                continue
            votes.setdefault(field, [])
            if not _is_blank(answer):
                votes[field].append(answer)
                if is_truth:
                    truths.setdefault(field, []).append(answer)
    return {field: _commonest(answers) for field, answers in (votes | truths).items()}


def _is_blank(answer: Any) -> bool:
    return answer in (None, "", [], "[]")


def _commonest(answers: list[Any]) -> Any:
    spellings = list(map(_spelling, answers))
    best = multimode(spellings)
    return answers[spellings.index(best[0])] if len(best) == 1 else None


def _spelling(answer: Any) -> str:
    """The same for "Positive", "positive " and "positive."."""
    if isinstance(answer, list):
        return "\n".join(sorted(map(_spelling, answer)))
    text = answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
    return unicodedata.normalize("NFKC", text).casefold().strip().rstrip(".")
