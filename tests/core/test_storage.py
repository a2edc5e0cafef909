import io
import json
import os
import pickle
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polarity
from polarity.core import storage
from polarity.testing import sample

# Never regenerate these: they stand for the files that users have kept.
FIXTURES = sorted((Path(__file__).parents[1] / "fixtures").glob("*/*.polarity"))
QUERIES = ["a truly wonderful story", "not good, it was awful", "the recent music", "zzqx", ""]
RELOAD = """
import json, pathlib, sys, polarity
models = {path.stem: polarity.load_model(path) for path in pathlib.Path().glob("*.polarity")}
print(json.dumps({name: m.decision_function(sys.argv[1:]).tolist() for name, m in models.items()}))
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "pa.polarity"
    polarity.create("pa", afinn_weighting=False, lexicon_attributes=False).fit(*sample()).save(path)
    return path


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


def test_every_method_loads_in_a_new_process_with_empty_caches(tmp_path, reviews):
    expected = {}
    for name in polarity.available():
        model = polarity.create(name).fit(reviews.texts, reviews.labels)
        model.save(tmp_path / f"{name}.polarity")
        expected[name] = model.decision_function(QUERIES).tolist()
    env = os.environ | {"POLARITY_CACHE": str(tmp_path / "cache"), "POLARITY_DATA": ""}
    command = [sys.executable, "-c", RELOAD, *QUERIES]
    assert json.loads(subprocess.check_output(command, cwd=tmp_path, env=env)) == expected
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_models_of_every_released_format_still_open(path, tmp_path):
    expected, name = json.loads(path.with_name("expected.json").read_text()), path.stem
    polarity.load_model(path).save(tmp_path / "again")
    model = polarity.load_model(tmp_path / "again")
    assert np.allclose(
        model.decision_function(expected["texts"]), expected["scores"][name], atol=1e-6
    )
    assert model.explain(expected["texts"][0]).label == model.predict(expected["texts"])[0]


def test_a_pickle_is_refused_without_being_loaded(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    (tmp_path / "m").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(polarity.PolarityError, match="pickles are never loaded"):
        polarity.load_model(tmp_path / "m")
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"format": 4', b'"format": 5', "newer release"),
        (b'"name": "View"', b'"name": "os:system"', "needs 'os:system'"),
        (b'"name": "pa"', b'"name": "theirs"', "install its plugin"),
        (b"(1,), }   ", b"(9999,), }", "damaged"),
    ],
)
def test_altered_files_name_the_cause(saved, tmp_path, old, new, message):
    altered = rewritten(saved, tmp_path / "m", lambda _, data: data.replace(old, new))
    with pytest.raises(polarity.PolarityError, match=message):
        polarity.load_model(altered)


@settings(max_examples=200)
@given(st.data())
def test_a_damaged_file_is_refused_or_unchanged(saved, data):
    content = bytearray(saved.read_bytes())
    at = data.draw(st.integers(0, len(content) - 1))
    if data.draw(st.booleans()):
        del content[at:]
    else:
        content[at] ^= data.draw(st.integers(1, 255))
    saved.with_name("damaged").write_bytes(content)
    try:
        model = polarity.load_model(saved.with_name("damaged"))
    except polarity.PolarityError:
        return
    expected = polarity.load_model(saved).decision_function(QUERIES)
    assert np.array_equal(model.decision_function(QUERIES), expected)


def places(node):
    """Every value of a JSON tree, as its container and key. Long lists give their first few."""
    items = node.items() if isinstance(node, dict) else enumerate(node[:3])
    for key, value in items:
        yield node, key
        if isinstance(value, dict | list):
            yield from places(value)


ARRAY_FAULTS = [
    lambda a: a[:-1],
    lambda a: a[:0],
    lambda a: a[::-1],
    lambda a: a.T[:1].T,
    lambda a: np.concatenate([a, a]),
    lambda a: a * 1000 if a.dtype.kind in "if" else a,
    lambda a: -a if a.dtype.kind in "if" else a,
    lambda a: a.astype(float) if a.dtype.kind == "i" else a,
]


@settings(max_examples=600)
@given(st.sampled_from(FIXTURES), st.integers(0, 2**32))
def test_a_rebuilt_archive_with_wrong_contents_fails_cleanly(saved, path, seed):
    """The checksums are right here, so only the loader's own checks stand guard."""
    chance = random.Random(seed)
    with zipfile.ZipFile(path) as archive:
        victim = chance.choice(["model.json", chance.choice(archive.namelist())])

    def change(name, content):
        if name != victim:
            return content
        if name != "model.json":
            np.save(out := io.BytesIO(), chance.choice(ARRAY_FAULTS)(np.load(io.BytesIO(content))))
            return out.getvalue()
        node, key = chance.choice(list(places(tree := json.loads(content))))
        resized = [node[key][:-1], node[key] * 2] if isinstance(node[key], list) else []
        node[key] = chance.choice([None, 0, -1, 1.5, "x", [], *resized])
        return json.dumps(tree)

    with np.errstate(all="ignore"):
        try:
            model = polarity.load_model(rewritten(path, saved.with_name("rebuilt"), change))
        except polarity.PolarityError as error:
            # With bounds checks on, this is how numba reports a read that would have gone astray.
            assert str(error.__cause__) != "index is out of bounds"
            return
        assert len(model.predict(QUERIES)) == len(QUERIES)
        assert str(model.explain(QUERIES[0]))


def test_a_failed_save_keeps_the_old_file(saved, tmp_path, monkeypatch):
    (tmp_path / "m").write_text("old")
    model = polarity.load_model(saved)
    monkeypatch.setattr(np, "save", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        model.save(tmp_path / "m")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_what_cannot_be_saved_is_named(saved, tmp_path):
    model = polarity.load_model(saved)
    model.helper_ = print
    with pytest.raises(polarity.PolarityError, match=r"model\.helper_"):
        model.save(tmp_path / "m")


@pytest.mark.parametrize("kind", ["i4", "u8", "f4", "f8", "i1"])
@pytest.mark.parametrize("rising", [False, True])
def test_large_arrays_come_back_bit_for_bit(kind, rising, tmp_path):
    array = np.frombuffer(np.random.default_rng(0).bytes(48_000), kind)
    array = np.sort(array) if rising else array.reshape(2, -1).T
    storage.write_object(array, tmp_path / "a")
    found = storage.read_object(tmp_path / "a")
    assert (found.dtype, found.shape, found.tobytes()) == (
        array.dtype,
        array.shape,
        array.tobytes(),
    )
