"""Runs the manual. A `console` block marks a command that is too long or needs outside data."""

import os
import re
import shutil
import sys

import pytest
from harness import BUILD, ROOT, call

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    return [block for block in BLOCK.findall(page.read_text()) if block[0] in languages]


def for_pages(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@for_pages([page for page in PAGES if blocks(page, "sh", "python")])
def test_the_commands_of_a_page_run_in_order(page, tmp_path):
    for folder in ("configs", "examples", "slurm"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = [BUILD / "bin", os.path.dirname(sys.executable), os.environ["PATH"]]
    environment = {
        **os.environ,
        "PATH": os.pathsep.join(map(str, path)),
        "PYTHONPATH": str(BUILD / "python"),
    }
    for language, interpreter in (("sh", ["bash", "-e"]), ("python", [sys.executable])):
        script = "".join(code for _, code in blocks(page, language))
        call(*interpreter, "-c", script, cwd=tmp_path, env=environment, input="")


@for_pages([page for page in PAGES if blocks(page, "cpp", "cmake")])
def test_cpp_and_cmake_blocks_are_excerpts_of_examples_that_are_built(page):
    def flush_left(text):
        return re.sub(r"^ +", "", text, flags=re.MULTILINE)

    examples = [flush_left(file.read_text()) for file in (ROOT / "examples" / "cpp").iterdir()]
    for _, code in blocks(page, "cpp", "cmake"):
        assert any(flush_left(code) in example for example in examples), code


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@for_pages(PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
