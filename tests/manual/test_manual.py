"""Runs the manual.

A page's `sh` blocks run in order in one shell, and then its `python` blocks in one interpreter. An
`output` block shows what the block before it prints on both streams, and must agree with it apart
from timings. With EPITOME_REFRESH_MANUAL=1, as `./dev manual` sets it, those that differ are
rewritten. A `console` block marks a command that is too long or needs outside data.
"""

import os
import re
import shutil
import subprocess
import sys

import pytest
from harness import BUILD, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
END = "-- end of a block --"
# For each language, its interpreter and the line that prints the end of a block.
INTERPRETERS = {
    "sh": (["bash", "-e"], f"echo '{END}'\n"),
    "python": ([sys.executable, "-u"], f"print('{END}')\n"),
}
DURATION = re.compile(r"\d[\d.,]* (s|ms|µs|min)\b")


def blocks(page, *languages):
    return [block for block in BLOCK.finditer(page.read_text()) if block[1] in languages]


def for_pages(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def run_blocks(page, folder):
    """What each `sh` and `python` block prints, by the position at which the block ends."""
    for name in ("configs", "examples", "slurm"):
        shutil.copytree(ROOT / name, folder / name)
    path = [BUILD / "bin", os.path.dirname(sys.executable), os.environ["PATH"]]
    environment = os.environ | {
        "PATH": os.pathsep.join(map(str, path)),
        "PYTHONPATH": str(BUILD / "python"),
        "LC_ALL": "C.UTF-8",
    }
    printed = {}
    for language, (interpreter, print_end) in INTERPRETERS.items():
        found = blocks(page, language)
        done = subprocess.run(
            [*interpreter, "-c", "".join(block[2] + print_end for block in found)],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )
        assert done.returncode == 0, done.stdout
        outputs = done.stdout.split(END + "\n")
        printed |= {block.end(): output for block, output in zip(found, outputs)}
    return printed


def without_timings(output):
    """The words of each line, but for durations and for a table's last column headed `seconds`."""
    lines, in_timed_table = [], False
    for line in DURATION.sub("TIME", output).splitlines():
        words = line.split()
        in_timed_table = line.startswith(" ") and (in_timed_table or words[-1:] == ["seconds"])
        lines.append(" ".join(words[:-1] if in_timed_table else words))
    return lines


def test_outputs_may_differ_in_their_timings_alone():
    shown = "  method  sod  seconds\n  exact    12  1.5e-05\n3 trials after 0.1 s, SOD 12\n"
    slower = shown.replace("1.5e-05", "0.2").replace("0.1 s", "12.0 s")
    assert without_timings(slower) == without_timings(shown)
    for right, wrong in (("exact    12", "exact    13"), ("SOD 12", "SOD 13"), ("3 t", "4 t")):
        assert without_timings(shown.replace(right, wrong)) != without_timings(shown)


@for_pages([page for page in PAGES if blocks(page, "sh", "python", "output")])
def test_the_commands_of_a_page_run_and_print_what_it_shows(page, tmp_path):
    printed = run_blocks(page, tmp_path)
    text = page.read_text()
    for shown in reversed(blocks(page, "output")):
        real = printed.get(len(text[: shown.start()].rstrip()))
        assert real, "an output block must directly follow a block that prints something"
        is_stale = without_timings(shown[2]) != without_timings(real)
        if is_stale and os.environ.get("EPITOME_REFRESH_MANUAL"):
            text = text[: shown.start(2)] + real + text[shown.end(2) :]
            page.write_text(text)
        else:
            assert without_timings(shown[2]) == without_timings(real), "./dev manual refreshes it"


@for_pages([page for page in PAGES if blocks(page, "cpp", "cmake")])
def test_cpp_and_cmake_blocks_are_excerpts_of_examples_that_are_built(page):
    def flush_left(text):
        return re.sub(r"^ +", "", text, flags=re.MULTILINE)

    files = [file for file in (ROOT / "examples").rglob("*") if file.suffix in (".cpp", ".txt")]
    examples = [flush_left(file.read_text()) for file in files]
    for block in blocks(page, "cpp", "cmake"):
        assert any(flush_left(block[2]) in example for example in examples), block[2]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link within the project."""
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


def assert_exists(target, anchor):
    assert target.exists(), target
    assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


@for_pages(PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert_exists(target, anchor)


def test_every_page_is_in_an_index():
    indexes = [page for page in PAGES if page.name == "README.md"]
    listed = {target for index in indexes for target, _ in links(index)}
    assert set(PAGES) - listed <= {ROOT / "README.md"}


def test_the_pages_that_code_and_messages_name_exist():
    folders = ("lib", "drivers", "cmake", "configs", "examples", "slurm")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*") if file.is_file()]
    for file in [*files, ROOT / "dev", ROOT / "environment.yml"]:
        if file.suffix != ".pyc":
            text = file.read_text(errors="replace")
            for page, anchor in re.findall(r"(docs/[\w/-]+\.md)#?([\w-]*)", text):
                assert_exists(ROOT / page, anchor)
