"""A folder includes only those that come before it, so no two folders include each other."""

import re
from graphlib import CycleError, TopologicalSorter

import pytest
from harness import ROOT

# The top folders of lib/src. Each may include those before it.
ORDER = """core geometry assignment sharing options table copies correspondence graph ranking median
    match consensus score split effect sample estimate""".split()
LAYERS = ["lib", *(f"drivers/{path.parent.name}" for path in ROOT.glob("drivers/*/src"))]


def includes_of(file):
    return re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)


def edges_of(layer):
    """For each pair of a folder and one that it includes, a line that does so.

    A public header belongs to the folder of the source with its name that includes it. If there is
    none, it stands for what it includes. Below one top folder, all may use its public headers.
    """
    sources, public = layer / "src", layer / "include"
    homes = {file: file.parent.relative_to(sources).as_posix() for file in sources.rglob("*.?pp")}
    for file in sorted(sources.rglob("*.cpp")):
        for header in (public / name for name in includes_of(file)):
            if header.stem == file.stem and header.exists():
                homes.setdefault(header, homes[file])

    def folders_included_by(file):
        for name in includes_of(file):
            paths = (folder / name for folder in (file.parent, sources, public))
            if path := next((path for path in paths if path.exists()), None):
                if path in homes:
                    yield homes[path], name, public in path.parents
                else:
                    yield from ((folder, name, True) for folder, *_ in folders_included_by(path))

    return {
        (home, folder): f"{file.relative_to(layer)} includes {name}"
        for file, home in homes.items()
        for folder, name, is_public in folders_included_by(file)
        if folder != home and not (is_public and folder.split("/")[0] == home.split("/")[0])
    }


def cycle_in(layer):
    edges, sorter = edges_of(layer), TopologicalSorter()
    for folder, included in edges:
        sorter.add(folder, included)
    try:
        sorter.prepare()
    except CycleError as error:
        folders = error.args[1]
        return [edges[pair] for pair in zip(folders[1:], folders)]
    return []


@pytest.mark.parametrize("layer", LAYERS)
def test_no_folders_include_each_other(layer):
    assert cycle_in(ROOT / layer) == []


def test_the_top_folders_of_the_library_keep_their_order():
    assert {path.name for path in (ROOT / "lib" / "src").iterdir()} <= set(ORDER)
    late = [
        line
        for pair, line in edges_of(ROOT / "lib").items()
        for own, included in [[ORDER.index(folder.split("/")[0]) for folder in pair]]
        if included > own
    ]
    assert not late, "\n".join(late)


def test_a_cycle_through_public_headers_is_found(tmp_path):
    files = {
        "src/a/a.cpp": "p/a.hpp p/types.hpp",
        "src/b/b.cpp": "p/b.hpp p/a.hpp",
        "include/p/a.hpp": "",
        "include/p/b.hpp": "",
        "include/p/types.hpp": "p/b.hpp",
    }
    for name, included in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("".join(f'#include "{path}"\n' for path in included.split()))
    assert len(cycle_in(tmp_path)) == 2
    (tmp_path / "include/p/types.hpp").write_text("")
    assert cycle_in(tmp_path) == []


def test_the_manual_lists_each_public_header_and_no_other():
    table = (ROOT / "docs" / "reference" / "library.md").read_text()
    listed = re.findall(r"`(\w+/(?:\w+\.hpp)?)`", table.replace("`epitome/`", ""))
    public = ROOT / "lib" / "include" / "epitome"
    assert [name for name in listed if not (public / name).exists()] == []
    reached = {
        file for name in listed for file in public.glob(name if name[-1] != "/" else name + "*")
    }
    for _ in range(10):
        reached |= {public.parent / name for file in reached for name in includes_of(file)}
    assert set(public.rglob("*.hpp")) <= reached
