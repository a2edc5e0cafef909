"""Writing files and the cache, when the process is killed or the disk says no."""

import errno
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import polarity
from polarity.core.caching import KEPT_DAYS, cached
from polarity.utils.files import atomic_path, lexicons_folder

# The process dies with no clean-up once the first array is in the archive.
KILLED = """
import os, numpy as np, polarity
from polarity.core.caching import cached
save = np.save
np.save = lambda file, *a, **k: (save(file, *a, **k), file.close(), os._exit(9))
"""


def killed_in(code):
    assert subprocess.run([sys.executable, "-c", KILLED + code]).returncode == 9


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("POLARITY_CACHE", str(tmp_path))
    return tmp_path


def test_a_kill_during_a_save_keeps_the_old_model(folder):
    polarity.create("majority").fit(["a", "b", "c"], ["old", "old", "new"]).save("m")
    killed_in("polarity.create('majority').fit(['a', 'b', 'c'], ['old', 'new', 'new']).save('m')")
    assert polarity.load_model("m").predict(["a"])[0] == "old"


def test_a_kill_during_a_cache_write_leaves_nothing_to_trust(folder):
    killed_in("cached('kind', 'key', lambda: [np.zeros(9999), np.zeros(3)])")
    assert list(folder.glob("kind/.partial-*"))
    assert cached("kind", "key", lambda: "afresh") == "afresh"
    assert cached("kind", "key", lambda: "again") == "afresh"
    assert not list(folder.glob("kind/.partial-*"))


def test_a_cut_cache_entry_is_computed_again(folder):
    cached("kind", "key", lambda: np.arange(9999))
    [entry] = folder.glob("kind/*.zip")
    entry.write_bytes(entry.read_bytes()[: entry.stat().st_size // 2])
    assert cached("kind", "key", lambda: "afresh") == "afresh"


def test_the_cache_drops_what_lies_unused_and_no_other_file(folder):
    for key in ("used", "unused"):
        cached("reviews", key, lambda: "first")
    (folder / "reviews" / "mine.csv").touch()
    then = time.time() - (KEPT_DAYS + 1) * 86_400
    for path in (folder / "reviews").iterdir():
        os.utime(path, (then, then))
    assert [cached("reviews", key, lambda: "new") for key in ("used", "unused")] == ["first", "new"]
    assert (folder / "reviews" / "mine.csv").exists()


def test_a_full_disk_names_the_file_and_keeps_the_old_one(folder):
    Path("out").write_text("old")
    with pytest.raises(OSError, match=r"No space left.*'out'"), atomic_path("out") as scratch:
        scratch.write_text("half")
        raise OSError(errno.ENOSPC, "")
    assert [path.read_text() for path in folder.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="reads POSIX permissions")
def test_a_private_file_stays_private_while_it_is_replaced(folder):
    target = Path("a" * 250)
    target.touch(0o600)
    with atomic_path(target) as scratch:
        scratch.write_text("secret")
        assert scratch.stat().st_mode & 0o077 == 0
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("secret", 0o600)


@pytest.mark.parametrize("cache", ["cache", "closed/cache"])
def test_it_runs_where_neither_its_own_folder_nor_home_can_be_written(folder, cache):
    """A file in the place of a folder cannot be written into, even by an administrator."""
    copy, ignore = folder / "polarity", shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(polarity.__file__).parent, copy, ignore=ignore)
    shutil.copytree(lexicons_folder(), copy / "lexicons", dirs_exist_ok=True)
    for package in list(copy.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    Path("closed").touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(folder / "closed"))
    env = os.environ | homes | {"NUMBA_CACHE_DIR": "", "POLARITY_CACHE": cache}
    code = "import polarity; print(polarity.__file__, polarity.tokenize('Not BAD'))"
    printed = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    assert printed == f"{copy / '__init__.py'} ['not', 'BAD']\n"
    assert sys.platform == "win32" or any(Path("cache").rglob("*.nbi")) == (cache == "cache")
