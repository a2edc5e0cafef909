"""The shape of the package. `lint-imports` checks its layers."""

import ast
from configparser import ConfigParser
from graphlib import TopologicalSorter
from pathlib import Path

import polarity
from polarity.core import registry
from polarity.storable import Storable, class_named

PACKAGE = Path(polarity.__file__).parent
MODULES = {
    ".".join(["polarity", *path.relative_to(PACKAGE).with_suffix("").parts]).removesuffix(
        ".__init__"
    ): path
    for path in PACKAGE.rglob("*.py")
}


def nodes(module):
    return ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8")))


def imported_by(module):
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            whole = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in whole)


def test_no_import_cycles_even_inside_functions():
    graph = {module: MODULES.keys() & set(imported_by(module)) for module in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_folders_stay_small():
    sizes = {path.parent: len(list(path.parent.glob("*.py"))) for path in MODULES.values()}
    assert sizes[PACKAGE] <= 7
    assert max(sizes.values()) <= 18


def test_an_install_gets_every_folder():
    """An editable install finds a folder that is not listed, and so hides the fault."""
    root, setup = Path(__file__).parents[1], ConfigParser()
    setup.read(root / "setup.cfg", encoding="utf-8")
    folders = {file.parent.relative_to(root) for file in (root / "polarity").rglob("*.py")}
    assert {".".join(folder.parts) for folder in folders} <= {*setup["options"]["packages"].split()}


def test_a_type_checker_sees_every_top_level_name():
    typed = {
        alias.name: node.module
        for node in nodes("polarity")
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    homes = {name: getattr(polarity, name).__module__ for name in polarity.__all__}
    assert homes.items() <= typed.items()


def test_each_method_is_registered_where_it_is_defined():
    """A target that named a re-export would save files that a new process cannot load."""
    names = polarity.available()
    assert [registry.name_of(registry.entry(name).load()) for name in names] == names


def test_no_two_stored_classes_share_a_name():
    def below(kind):
        return [found for child in kind.__subclasses__() for found in (child, *below(child))]

    ours = [kind for kind in below(Storable) if kind.__module__.startswith("polarity.")]
    assert [class_named(kind.__name__) for kind in ours] == ours
