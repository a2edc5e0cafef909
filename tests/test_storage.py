import json
import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polarity
from polarity.testing import sample

FIXTURES = Path(__file__).parent / "fixtures" / "models-format-1"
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


@pytest.mark.parametrize("name", json.loads((FIXTURES / "expected.json").read_text())["scores"])
def test_models_of_format_1_still_open(name):
    expected = json.loads((FIXTURES / "expected.json").read_text())
    model = polarity.load_model(FIXTURES / f"{name}.polarity")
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
        (b'"format": 1', b'"format": 2', "newer release"),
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


@settings(max_examples=300)
@given(st.sampled_from(sorted(FIXTURES.glob("*.polarity"))), st.data())
def test_a_rebuilt_archive_with_wrong_contents_fails_cleanly(saved, path, data):
    """The checksums are right here, so only the loader's own checks stand guard."""
    with zipfile.ZipFile(path) as archive:
        victim = data.draw(st.sampled_from(archive.namelist()))

    def change(name, content):
        at = data.draw(st.integers(0, len(content) - 1)) if name == victim else None
        byte = (
            b"" if at is None else data.draw(st.sampled_from([b"9", b"-", b"\x7f", b"\xff", b"x"]))
        )
        return content if at is None else content[:at] + byte + content[at + 1 :]

    try:
        with np.errstate(all="ignore"):
            model = polarity.load_model(rewritten(path, saved.with_name("rebuilt"), change))
            assert len(model.predict(QUERIES)) == len(QUERIES)
    except polarity.PolarityError as error:
        assert str(error)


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
