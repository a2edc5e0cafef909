"""The examples in the README and the manual run as written."""

import doctest
import importlib
import re
import shlex
from pathlib import Path
from pkgutil import resolve_name

import pytest

import polarity

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# (\w+\.py)\n")


def examples(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples(page, reviews_csv, run, request, monkeypatch):
    """A Python block that starts with a file name is saved under it. The others are run."""
    if page.stem in ("README", "tutorial-analyst", "tutorial-researcher"):
        request.getfixturevalue("mirror")
    monkeypatch.syspath_prepend(reviews_csv.parent)
    namespace = {"__name__": "__main__"}
    for kind, code in examples(page):
        if named := FILE_NAME.match(code):
            Path(named[1]).write_text(code, encoding="utf-8")
            importlib.invalidate_caches()
        elif kind == "python":
            exec(compile(code, page.name, "exec"), namespace)
        for line in re.findall(r"^\$ (.*)", code, re.MULTILINE) if kind == "console" else ():
            program, *arguments = shlex.split(line, comments=True)
            status, _, notes = run(*arguments)
            assert (program, status) == ("polarity", 0), f"{line}\n{notes}"


DOCUMENTED = re.findall(r"^::: (.*)", (ROOT / "docs/api.md").read_text("utf-8"), re.MULTILINE)


def test_every_public_name_is_in_the_api_reference():
    assert {f"polarity.{name}" for name in polarity.__all__} <= set(DOCUMENTED)


@pytest.mark.parametrize("name", DOCUMENTED)
def test_each_docstring_has_an_example_that_is_right(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = resolve_name(name)
    names = {"polarity": polarity, found.__name__: found}
    test = doctest.DocTestParser().get_doctest(found.__doc__, names, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_method_and_parameter_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = {
        p for name in polarity.available() for p in [name, *polarity.create(name).get_params()]
    }
    assert [name for name in names if not re.search(rf"`{name}\b", manual)] == []
