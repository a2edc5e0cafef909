import pandas as pd
import pytest

from polarity.errors import PolarityError
from polarity.tabular.tables import TableReader

SPANISH = ["Qué película", "El guión es flojo", "La niña está genial", "Sí", "Un baño pequeño"]
SPANISH += ["La habitación tenía humedad", "También la atención", "Más caro que ningún otro"]


def read(folder, **options):
    reader = TableReader(folder, **options)
    return pd.concat(reader, ignore_index=True), " | ".join(reader.notes)


def parquet(*texts):
    return pd.DataFrame({"text": texts, "label": 1}).to_parquet()


def test_tiny_files_are_judged_together_and_unicode_ones_alone(save, tmp_path):
    for number, text in enumerate(SPANISH):
        save(text.encode("cp1252"), f"neg/{number}.txt")
    save("Así sí 😍", "pos/1.txt")
    save("Señorial".encode("utf-16"), "pos/2.txt")
    frame, notes = read(tmp_path)
    assert frame["text"].tolist() == [*SPANISH, "Así sí 😍", "Señorial"]
    assert "read as cp1252 (see --encoding)" in notes


@pytest.mark.parametrize("name", ["pos/1.txt", "texts.txt"])
def test_a_folder_reports_encodings_and_damage_as_a_file_does(save, tmp_path, name):
    if name == "texts.txt":
        save("1\n", "labels.txt")
    save("плохо".encode("cp1251"), name)
    with pytest.raises(PolarityError, match=f"{name}: its encoding is unclear.*--encoding"):
        read(tmp_path)
    assert "read as cp1251" in read(tmp_path, encoding="cp1251")[1]

    save("Очень плохо. ".encode() * 100 + b"\xf0\x9f!", name)
    frame, notes = read(tmp_path)
    assert frame["text"][0] == "Очень плохо. " * 100 + "\ufffd!"
    assert "1 damaged characters" in notes


@pytest.mark.parametrize(
    ("texts", "labels", "rows"),
    [
        ("a\n\nb\nc\n\n", "1\n0\n1\n\n", [("a", "1"), ("", "0"), ("b", "1"), ("c", "")]),
        ("a\nb\n\n\n", "1\n0", [("a", "1"), ("b", "0")]),
        ("a\nb\n\n", "1\n0\n1\n", [("a", "1"), ("b", "0"), ("", "1")]),
        ("a\n\nb\n\nc\n\n", "1\n0\n1\n", [("a", "1"), ("b", "0"), ("c", "1")]),
    ],
)
def test_lines_stay_paired(save, tmp_path, texts, labels, rows):
    save(texts, "texts.txt")
    save(labels, "labels.txt")
    assert list(read(tmp_path)[0].itertuples(index=False, name=None)) == rows


def test_an_empty_line_that_could_shift_the_labels_is_refused(save, tmp_path):
    save("a\n\nb\nc\n", "texts.txt")
    save("1\n0\n1\n", "labels.txt")
    with pytest.raises(PolarityError, match=r"4 texts.*3 labels, empty lines included"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "used"),
    [
        ("classes.txt", "positive\nnegative\n", False),
        ("mapping.txt", "7 cat\n8 dog\n", False),
        ("mapping.txt", "0 positive\n1 negative\n", True),
        ("lists/classes.txt", "positive\nnegative\n", True),
    ],
)
def test_only_a_documented_mapping_counts_and_a_note_names_it(save, tmp_path, name, content, used):
    save("a\nb\n", "lists/texts.txt")
    save("0\n1\n", "lists/labels.txt")
    mapping = save(content, name)
    frame, notes = read(tmp_path / "lists")
    assert frame["label"].tolist() == (["positive", "negative"] if used else ["0", "1"])
    assert (f"{mapping.name} names the labels: 0 positive" in notes) == used


@pytest.mark.parametrize("place", [".", "data", "plain_text", "data/en"])
@pytest.mark.parametrize(
    "names",
    [
        ["train-00000-of-00002-0fa1b2c3d4e5f607", "train-00001-of-00002-ab12cd34ef567890", "test"],
        ["train/0000", "train/0001", "test/0000"],
    ],
)
def test_a_repository_of_the_hub(save, tmp_path, place, names):
    save("# A dataset", "README.md")
    for text, name in zip("abc", names, strict=True):
        save(parquet(text), f"{place}/{name}.parquet")
    frame = read(tmp_path)[0]
    assert frame["text"].tolist() == ["a", "b", "c"]
    assert frame["split"].tolist() == ["train", "train", "test"]


def test_shards_that_are_missing_or_there_twice(save, tmp_path):
    save(parquet("a"), "train-00000-of-00002-0fa1b2c3d4e5f607.parquet")
    assert "only 1 of 2 shards" in read(tmp_path)[1]
    save(parquet("a"), "train-00000-of-00002-ab12cd34ef567890.parquet")
    with pytest.raises(PolarityError, match="several files could hold one split"):
        read(tmp_path)


def test_a_repository_of_several_datasets_is_refused(save, tmp_path):
    save(parquet("a"), "en/train.parquet")
    save(parquet("b"), "fr/train.parquet")
    with pytest.raises(PolarityError, match=r"\['en', 'fr'\]; name one"):
        read(tmp_path)


def test_a_text_about_a_train_is_no_split(save, tmp_path):
    save("It was late", "neg/train delays.txt")
    save("It was fine", "pos/bus.txt")
    assert read(tmp_path)[0]["label"].tolist() == ["neg", "pos"]
