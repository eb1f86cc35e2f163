"""One split on several ranks, or within a limit on memory, against the same split in memory."""

import json
import os
import signal
import subprocess
import sys
import time

import h5py
import numpy as np
import pandas as pd
import pytest
from harness import PROGRAM, call, epitome, refusal

ROWS = 270_000  # The least that is cut into regions is 262,145.
QUICK = ["--effort", 1]
LITTLE = ["--memory", "200M"]


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(1)
    days = pd.Series(np.datetime64("1990-01-01") + random.integers(0, 12_000, ROWS))
    frame = pd.DataFrame(
        {
            "x": random.standard_normal(ROWS).round(4),
            "price": [f"${value:,.2f}" for value in random.lognormal(6, 1, ROWS)],
            "day": days.dt.strftime("%d/%m/%Y"),
            "kind": random.choice(["a", "b", "rare", None], ROWS, p=[0.6, 0.3, 0.001, 0.099]),
            "visit": random.integers(0, ROWS // 3, ROWS),
            "grade": random.integers(1, 5, ROWS).astype(float),
            "fine": random.random(ROWS).round(7),
        }
    )
    frame.loc[random.random(ROWS) < 0.01, ["x", "grade"]] = np.nan
    return frame


@pytest.fixture(scope="module")
def folder(tmp_path_factory, frame):
    folder = tmp_path_factory.mktemp("large")
    frame.to_csv(folder / "table.csv", index=False)
    frame[["x", "kind"]].to_csv(folder / "narrow.csv", index=False)
    matrix = frame[["x", "visit", "grade"]].to_numpy()
    np.save(folder / "table.npy", matrix)
    with h5py.File(folder / "table.h5", "w") as file:
        file["matrix"] = matrix
        file["records"] = np.rec.fromarrays(
            [frame.x, frame.kind.fillna("").to_numpy("S4")], names="x,kind"
        )
    return folder


def split(output, *arguments, **options):
    """The labels, and all of the summary that is no time."""
    done = epitome("split", *arguments, *QUICK, "-o", output, "--json", **options)
    assert "alone" not in done.stderr
    summary = json.loads(done.stdout)
    del summary["seconds"]
    return np.load(output).tolist(), summary


@pytest.mark.parametrize(
    "table, options, ranks",
    [
        ("table.csv", "--parts 70,15,15 --method fair --ignore visit --stratify kind,grade", 3),
        ("table.csv", "--folds 3 --method fair --group visit --stratify kind --columns x,day", 2),
        ("table.csv", "--parts 80,20 --target grade,kind --columns x,price", 2),
        ("table.npy", "--parts 0.1,99.9 --categorical 3 --seed 5", 2),
        ("table.h5:/matrix", "--folds 2 --group 2 --blank-groups free --columns 1", 2),
        ("table.h5:/records", "--folds 2 --stratify kind", 3),
        ("table.npy", "--parts 9,1 --method random --stratify 1 --metric cosine", 2),
        ("table.csv", "--parts 9,1 --method random --stratify fine,kind --columns x", 2),
        ("table.npy", "--parts 3,1 --method random --group 2 --count groups", 3),
        ("table.npy", "--folds 2 --method random --columns 1,2 --keep-duplicates-together", 2),
    ],
)
def test_ranks_and_memory_change_neither_labels_nor_summary(
    folder, tmp_path, table, options, ranks
):
    output = tmp_path / "labels.npy"
    arguments = [f"{folder}/{table}", *options.split()]
    whole = split(output, *arguments, "--threads", 1)
    assert np.bincount(whole[0]).tolist() == whole[1]["sizes"]
    assert split(output, *arguments, *LITTLE, "--threads", 2) == whole
    assert split(output, *arguments, ranks=ranks) == whole


def test_groups_stay_whole_and_strata_get_their_shares(folder, frame, tmp_path):
    arguments = [tmp_path / "labels.npy", folder / "table.csv", "--parts", "80,20", *LITTLE]
    parts = pd.Series(split(*arguments, "--columns", "x", "--group", "visit")[0])
    assert parts.groupby(frame.visit).nunique().max() == 1
    assert parts.sum() == ROWS // 5
    parts = pd.Series(split(*arguments, "--columns", "x", "--stratify", "kind")[0])
    classes = parts.groupby(frame.kind.fillna(""))
    assert (classes.sum() - classes.size() / 5).abs().max() < 1


def test_ids_records_and_extensions_are_the_same_on_ranks_and_in_little_memory(frame, tmp_path):
    table = frame[["x", "kind"]].assign(name=[f"n{row}" for row in range(ROWS)])
    table[:250_000].to_csv(tmp_path / "old.csv", index=False)
    table[::-1].to_csv(tmp_path / "new.csv", index=False)
    design = ["--parts", "3,1", "--id", "name", "--method", "random"]
    epitome("split", "old.csv", *design, "-o", "first.csv", cwd=tmp_path)

    def extended(name, *flags, **options):
        outputs = [tmp_path / f"{name}.csv", tmp_path / f"{name}.json"]
        flags += ("--extend", "first.csv", "-o", outputs[0], "--record", outputs[1])
        done = epitome("split", "new.csv", *design, *flags, cwd=tmp_path, **options)
        assert "region by region" in done.stderr and "alone" not in done.stderr
        return [output.read_text() for output in outputs]

    assert extended("alone") == extended("shared", *LITTLE, ranks=2)
    before, after = (
        pd.read_csv(tmp_path / f"{n}.csv", index_col="name") for n in ("first", "alone")
    )
    assert after.part[before.index].equals(before.part) and after.part.sum() == ROWS // 4


@pytest.mark.parametrize("options", ["--parts 4,1 --target y", "--folds 3 --group a,b"])
def test_copies_and_linked_groups_stay_together_on_ranks_and_in_little_memory(tmp_path, options):
    random = np.random.default_rng(2)
    table = pd.DataFrame(random.normal(size=(ROWS, 4)), columns=list("uvwy")).round(5)
    table["note"] = [f"note on case {number}" for number in random.permutation(ROWS)]
    table["a"], table["b"] = np.arange(ROWS) // 2, (np.arange(ROWS) + 1) // 2 + np.arange(ROWS) // 4
    pairs = random.permutation(ROWS)[:1200].reshape(3, 2, 200)
    table.iloc[pairs[0, 0], :4] = table.iloc[pairs[0, 1], :4]
    table.iloc[pairs[1, 0], :4] = table.iloc[pairs[1, 1], :4] + 1e-5
    table.iloc[pairs[2, 0], 4] = table.note[pairs[2, 1]].str.upper()
    table.drop(columns=[] if "group" in options else ["a", "b"]).to_csv(
        tmp_path / "t.csv", index=False
    )
    arguments = [tmp_path / "labels.npy", tmp_path / "t.csv", *options.split()]
    whole = split(*arguments)
    labels = np.array(whole[0])
    assert (labels[pairs[:, 0]] != labels[pairs[:, 1]]).sum() <= 2 and whole[1][
        "route"
    ] == "regions"
    assert "group" not in options or np.ptp(labels.reshape(-1, 4), axis=1).max() == 0
    assert split(*arguments, *LITTLE, ranks=2) == whole


def test_an_order_with_a_gap_is_the_same_on_ranks(folder, frame, tmp_path):
    arguments = [tmp_path / "labels.npy", folder / "table.csv", "--parts", "4,1", "--order", "day"]
    whole = split(*arguments, "--gap", 30)
    days = pd.to_datetime(frame.day, dayfirst=True).groupby(np.array(whole[0]))
    assert (days.min()[1] - days.max()[0]).days == 31 and whole[1]["route"] == "order"
    assert abs(whole[1]["sizes"][1] - ROWS / 5) < 30
    assert split(*arguments, "--gap", 30, *LITTLE, ranks=2) == whole


def test_an_id_that_another_rank_has_too_is_named_with_its_line(tmp_path):
    names = [f"name {row}" for row in range(ROWS - 1)] + ["name 7"]
    pd.DataFrame({"name": names, "x": np.arange(ROWS) % 9}).to_csv(tmp_path / "t.csv", index=False)
    message = refusal("split", tmp_path / "t.csv", "--folds", 2, "--id", "name", ranks=2)
    assert f"t.csv:{ROWS + 1}: " in message and "'name 7' is also an earlier" in message


def test_a_long_column_of_doubtful_text_is_described_alike_in_pieces(frame, tmp_path):
    units = np.where(np.arange(ROWS) < ROWS // 2, " kg", " lb")
    table = pd.DataFrame({"x": frame.x, "load": frame.visit.astype(str) + units})
    table.to_csv(tmp_path / "t.csv", index=False)
    arguments = [tmp_path / "labels.npy", tmp_path / "t.csv", "--folds", 2, "--method", "random"]
    whole = split(*arguments)
    assert f"{table.load.nunique()} distinct" in whole[1]["read_as"][1]["as"]
    assert "read as text" in whole[1]["warnings"][0] and split(*arguments, *LITTLE) == whole


@pytest.mark.parametrize(
    "kind, ranks", [("text", 3), ("two files", 2), ("six files", 2), ("npy", 2)]
)
def test_each_rank_writes_its_own_range_and_the_files_are_those_of_one(
    folder, tmp_path, kind, ranks
):
    rows = [f"{row * 7919 % 1009},sample number {row}" for row in range(ROWS)]
    rows.insert(ROWS // 2, "")
    count = {"text": 1, "two files": 2, "six files": 6, "npy": 0}[kind]
    for file in range(count):
        own = rows[file * len(rows) // count : (file + 1) * len(rows) // count]
        (tmp_path / f"t{file}.csv").write_text("\r\n".join(["x,name", *own]))
    tables = sorted(tmp_path.glob("t?.csv")) or [folder / "table.npy"]
    options = ["--parts", "a=1,b=3", "--method", "random", *(["--id", "name"] if count else [])]

    def written(name, **launch):
        out = tmp_path / name
        labels = out / ("labels.csv" if count else "labels.npy")
        done = epitome("split", *tables, *options, "--write-parts", out, "-o", labels, **launch)
        assert "alone" not in done.stderr.replace(str(out), "")
        return {file.name: file.read_bytes() for file in out.iterdir()}

    assert written("ranks", ranks=ranks) == written("one")


def test_a_rank_that_cannot_write_its_range_leaves_no_output(folder, tmp_path):
    line = f"{PROGRAM} split {folder}/table.npy --folds 2 --method random --write-parts p -o l.csv"
    launcher = ["mpirun", "--oversubscribe", "--mca", "btl", "self,tcp", "-n", 1, *line.split()]
    limited = [":", "-n", 1, "prlimit", "--fsize=3000000", *line.split()]
    done = call(*launcher, *limited, cwd=tmp_path, status=1, timeout=120)
    assert "rank 1: cannot write" in done.stderr and os.listdir(tmp_path) == []


def test_ranks_write_the_parts_and_the_table_once(folder, tmp_path):
    def written(name, **options):
        out = tmp_path / name
        done = epitome(
            *["split", folder / "narrow.csv", "--parts", "a=1,b=3", *QUICK],
            *["--write-parts", out, "--write-table", out / "all.csv"],
            **options,
        )
        assert done.stderr.count("2 parts of") == 1
        return done.stdout, {file.name: file.read_bytes() for file in out.iterdir()}

    assert written("shared", ranks=2) == written("alone")


def test_several_files_are_dealt_to_the_ranks(folder, frame, tmp_path):
    files = [tmp_path / f"{number}.csv{'.gz' * (number % 2)}" for number in range(5)]
    for number, file in enumerate(files):
        rows = frame[["x", "kind"]][number * ROWS // 5 : (number + 1) * ROWS // 5]
        rows.to_csv(file, index=False)
    output = tmp_path / "labels.npy"
    whole = split(output, folder / "narrow.csv", "--folds", 2)
    for ranks in (None, 2, 3):
        assert split(output, *files, "--folds", 2, ranks=ranks) == whole


def with_lines(folder, tmp_path, changes):
    lines = (folder / "narrow.csv").read_text().split("\n")
    for number, line in changes.items():
        lines[number - 1] = line
    (tmp_path / "changed.csv").write_text("\n".join(lines))
    return tmp_path / "changed.csv"


@pytest.mark.parametrize("line", ["1,a,b", "oops,a", "inf,a", '1,"a', "1,\0"])
def test_a_fault_on_a_later_rank_is_named_once_with_its_line(folder, tmp_path, line):
    table = with_lines(folder, tmp_path, {ROWS - 50: line})
    arguments = ["split", table, "--folds", 2, "-o", tmp_path / "labels.csv"]
    message = refusal(*arguments, ranks=2, timeout=120)
    assert message.count(f"epitome: {table}:{ROWS - 50}: ") == message.count("epitome:") == 1
    assert os.listdir(tmp_path) == [table.name]


def test_odd_rows_of_all_ranks_are_counted_together(folder, tmp_path):
    odd = {2_000: ",", ROWS - 90: ",", ROWS - 80: "# one", ROWS - 70: "# two"}
    arguments = [tmp_path / "labels.npy", with_lines(folder, tmp_path, odd), "--folds", 2]
    whole = split(*arguments)
    assert f"{ROWS - 80}: this line is skipped as a comment (2 such" in whole[1]["warnings"][0]
    assert split(*arguments, ranks=2) == whole


@pytest.mark.parametrize("note", ["one\ntwo\nthree", "a,1\n" * 9 + "b"])
def test_line_ends_in_quotes_do_not_shift_rows(frame, tmp_path, note):
    pd.DataFrame({"note": note, "x": frame.x}).to_csv(tmp_path / "notes.csv", index=False)
    arguments = ["split", tmp_path / "notes.csv", "--folds", 2, *QUICK]
    assert epitome(*arguments, ranks=2).stdout == epitome(*arguments).stdout


@pytest.mark.parametrize(
    "options, reason",
    [("--folds 2", "too few rows"), ("--folds 2 --method hmp", "--method hmp needs the whole")],
)
def test_a_split_that_cannot_be_shared_runs_once_and_says_why(tmp_path, options, reason):
    np.save(tmp_path / "small.npy", np.arange(40.0))
    arguments = ["split", tmp_path / "small.npy", *options.split()]
    done = epitome(*arguments, ranks=3)
    assert done.stderr.count("runs on rank 0 alone") == done.stderr.count(reason) == 1
    assert done.stdout == epitome(*arguments).stdout == epitome(*arguments, *LITTLE).stdout


def test_other_commands_run_on_rank_0_unless_a_script_gives_each_rank_its_own(tmp_path):
    (tmp_path / "rows.txt").write_text("1 2 0\n1 2 0\n0 1 2\n")
    command = [PROGRAM, "median", tmp_path / "rows.txt"]
    median = call(*command).stdout
    launcher = ["mpirun", "--oversubscribe", "-n", 2]
    for wrapper in ([], ["timeout", 60]):
        done = call(*launcher, *wrapper, *command)
        assert done.stdout == median and done.stderr.count("runs on rank 0 alone") == 1
    script = f"import subprocess; subprocess.run({list(map(str, command))})"
    assert call(*launcher, sys.executable, "-c", script).stdout == 2 * median


def test_ranks_with_different_commands_each_do_their_own(tmp_path):
    np.save(tmp_path / "small.npy", np.arange(40.0))
    line = f"exec {PROGRAM} split small.npy --folds 2 -o $OMPI_COMM_WORLD_RANK.csv"
    call("mpirun", "--oversubscribe", "-n", 2, "sh", "-c", line, cwd=tmp_path)
    assert (tmp_path / "0.csv").read_text() == (tmp_path / "1.csv").read_text()


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_full_scratch_disk_ends_the_job_and_leaves_nothing(frame, tmp_path, ranks):
    pd.DataFrame(np.tile(frame.visit % 10, (12, 1)).T).to_csv(tmp_path / "wide.csv", index=False)
    (tmp_path / "scratch").mkdir()
    launcher = ["mpirun", "--oversubscribe", "--mca", "btl", "self,tcp", "-n", ranks]
    done = call(
        *(launcher if ranks else []),
        *["prlimit", "--fsize=1000000", PROGRAM, "split", "wide.csv", "--folds", 2, *LITTLE],
        *["--scratch", "scratch", "-o", "labels.npy", "--write-parts", "parts"],
        cwd=tmp_path,
        status=1,
        timeout=120,
    )
    assert done.stderr.count("cannot use the scratch folder scratch") == 1
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["scratch", "wide.csv"]


def test_a_lost_rank_ends_the_job_and_leaves_nothing(folder, tmp_path):
    (tmp_path / "scratch").mkdir()
    line = f"echo $$ > ../pid$OMPI_COMM_WORLD_RANK; exec {PROGRAM} split {folder}/table.csv"
    line += " --folds 5 --method fair --effort 9 --scratch . -o labels.csv --write-parts parts"
    command = ["mpirun", "--oversubscribe", "-n", "2", "sh", "-c", line]
    with subprocess.Popen(command, cwd=tmp_path / "scratch", stderr=subprocess.PIPE) as job:
        while not (tmp_path / "scratch" / "parts").exists() and job.poll() is None:
            time.sleep(0.01)
        os.kill(int((tmp_path / "pid1").read_text()), signal.SIGKILL)
        assert b"rank 1" in job.communicate(timeout=120)[1] and job.returncode != 0
    assert os.listdir(tmp_path / "scratch") == []


@pytest.mark.parametrize(
    "size, cure", [("2", "a size with a unit"), ("lots", "such as 500M"), ("10M", "--memory 200M")]
)
def test_an_unfit_size_of_memory_is_refused(folder, size, cure):
    assert cure in refusal("split", folder / "table.npy", "--folds", 2, "--memory", size)


@pytest.mark.skipif("sanitize" in str(PROGRAM), reason="the sanitizer reserves terabytes")
def test_out_of_memory_says_how_much_and_what_to_do(tmp_path):
    rows = np.lib.format.open_memmap(tmp_path / "big.npy", "w+", np.int8, (10**6, 80))
    rows[::2] = 1
    rows.flush()
    arguments = ["split", tmp_path / "big.npy", "--folds", 2, "--method", "hmp", "--threads", 1]
    message = epitome(*arguments, *LITTLE, status=1).stderr
    assert "needed at least 306 MB more" in message  # 80 million floats
    assert "--method hmp needs the whole table. Raise --memory" in message
    message = call("prlimit", "--data=200000000", PROGRAM, *arguments, status=1).stderr
    assert "needed at least 306 MB more" in message and "--memory SIZE" in message


@pytest.mark.parametrize("note", ['a ""b""', "a\n1,b,c\n2,d,e\n3,f,g\n4,h,i\n5,j,k\n6,l,m\n7,n,o"])
def test_threads_read_what_one_does(tmp_path, note):
    words = ["\u00e9", "e\u0301", "o"]
    rows = [
        f'{row % 977},{"" if row < 200_000 else words[row % 3]},"{note * (row % 9 == 0)}"'
        for row in range(ROWS)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["x,late,note", *rows, ""]))
    alone, shared = (
        split(tmp_path / "l.npy", tmp_path / "t.csv", "--folds", 2, "--threads", threads)
        for threads in (1, 3)
    )
    assert alone == shared
    assert alone[1]["read_as"][1]["as"].startswith("text, 2 levels")
