"""The options that say how `epitome median` reads a table, and the doubts that name them."""

import pytest
from correspondence_files import table_pairs, write
from harness import epitome, refusal, summary

AX_BY = {"a": "x", "b": "y"}
TEA_FIRST = {"tea": "1", "coffee": "2", "milk": "3"}


@pytest.fixture
def read(tmp_path):
    """The median of a text, and the warnings on it."""

    def read(text, *options, name="a.csv"):
        found = summary("median", write(tmp_path / name, text), *options, "-o", tmp_path / "o.tsv")
        return table_pairs((tmp_path / "o.tsv").read_text()), " ".join(found["warnings"])

    return read


@pytest.mark.parametrize(
    "text, options",
    [
        ("p,q\na,x\nb,y\n", "--header"),
        ("p,q\nr,s\na,x\nb,y\n", "--skip 2"),
        ("a,x\nb,y\nc,z\n", "--skip-footer 1"),
        ("a:x\nb:y\n", "--separator :"),
        ("a,x\nb,y\nc,unknown\n", "--missing unknown"),
        ("n,fr,en,p\n1,x,a,1\n2,y,b,1\n", "--source en --target fr --confidence p"),
        ("fr,en\nx,a\ny,b\n", "--source EN"),
        ("fr,en\nx,a\ny,b\n", "--target fr"),
        ("target,source\na,x\nb,y\n", "--source target --target source"),
        ("7,x,a\n7,y,b\n", "--source 3 --target 2"),
        ("en,fr,n,fit\na,w,9,1\na,x,1,2\nb,y,1,1\n", "--source en --target fr --confidence fit"),
        ("note,fr,en\nhm,x,a\nso,y,b\n", "--columns en,fr"),
        ("note,en,fr\nhm,a,x\nso,b,y\n", "--ignore note"),
        ('"en, old",note,fr\na,hm,x\nb,so,y\n', ("--columns", "en, old,fr")),
        ("who,source,target\nu,a,x\nv,a,x\nw,a,z\nu,b,y\nv,b,y\n", "--judge who"),
        ("x,a\ny,b\n", "--swap a.csv"),
        ("subject_id,object_id\na,x\nb,y\n", "--source subject_id --target object_id"),
    ],
)
def test_an_option_settles_how_pairs_are_read(read, text, options):
    assert read(text, *(options.split() if isinstance(options, str) else options)) == (AX_BY, "")


@pytest.mark.parametrize(
    "text, options",
    [
        (",u,v,w\ntea,1,1,2\ncoffee,2,2,1\nmilk,3,3,3\n", "--as ranks"),
        (",u,v,w\ntea,1,1,2\ncoffee,2,2,1\nmilk,3,3,3\n", "--as ranks --by column"),
        ("u,v,drink\n1,1,tea\n2,2,coffee\n3,3,milk\n", "--as ranks --source drink"),
        ("n,tea,coffee,milk\n5,1,2,3\n1,3,1,2\n1,3,1,2\n0,2,1,3\n", "--as ranks --count n"),
        ("tea,coffee,milk,who\n1,2,3,7\n1,2,3,8\n", "--as ranks --judge who"),
        ("age,tea,coffee,milk\n30,1,2,3\n41,1,2,3\n", "--as ranks --ignore age"),
        ("age,tea,coffee,milk\n30,1,2,3\n41,1,2,3\n", "--as rows --columns tea,coffee,milk"),
        ("tea,coffee,milk,gin\n1,2,3,NA\n1,2,3,\n", "--as rows"),
        ("item,rank\ntea,1\ncoffee,2\nmilk,3\n", "--as ranks"),
    ],
)
def test_an_option_settles_how_rankings_are_read(read, text, options):
    assert read(text, *options.split()) == (TEA_FIRST, "")


def test_three_numbers_a_row_are_a_pair_or_a_row_as_the_user_says(read):
    text = "2,3,1\n"
    assert "--as pairs" in read(text)[1]
    assert read(text, "--as", "pairs", name="a.txt") == ({"2": "3"}, "")
    assert read(text, "--as", "rows") == ({"1": "2", "2": "3", "3": "1"}, "")


@pytest.mark.parametrize(
    "text, options, cause",
    [
        (",u,v,w\ntea,1,2,3\ncoffee,2,3,1\nmilk,3,1,2\n", "", "--by row or --by column"),
        ("id,en,fr\n1,a,x\n2,b,y\n", "", "--source and --target"),
        ("source,target\na,x\n", "--source sorce", "a.csv:1: unknown column 'sorce'"),
        ("source,target\na,x\n", "--source 1 --target source", "another role"),
        ("source,target,n\na,x,2\n", "--target 2 --count n", "--count applies to a wide table"),
        ("n,tea,milk\nmany,1,2\n3,1,2\n", "--count n", "a.csv:2: the count 'many'"),
        ("tea,milk\n1,2\n1,top\n", "--as rows --header", "a.csv:3: 'top' in column 2"),
        ("a,x\n", "--swap b.csv", "names none of the inputs"),
        ("a,x\n", "--as pears", "pairs"),
        ("a,x\n", "--skip 5", "no line is left"),
    ],
)
def test_what_the_options_leave_open_or_get_wrong_is_refused(tmp_path, text, options, cause):
    assert cause in refusal("median", write(tmp_path / "a.csv", text), *options.split())


def test_swapped_rows_vote_for_their_inverse(read):
    assert read("1 2 0\n", "--swap", "a.txt", name="a.txt")[0] == {"0": "2", "1": "0", "2": "1"}


def test_a_reference_need_not_have_the_columns_of_the_inputs(tmp_path):
    path = write(tmp_path / "a.csv", "fr,en\nx,a\ny,b\n")
    for text in ["a,x\nb,y\n", "fr,en\nx,a\ny,b\n"]:
        reference = write(tmp_path / "r.csv", text)
        assert summary("median", path, "--source", "en", "--reference", reference)["f1"] == 1


@pytest.mark.parametrize("header", ["english,french", "Word,Translation", "x,y", "list1,list2"])
def test_a_first_row_that_nothing_shows_to_be_data_gets_a_warning(read, header):
    text = f"{header}\ncat,chat\ndog,chien\n"
    assert (
        "a.csv:1: read as a pair, but it may be a header. Say which with --header" in read(text)[1]
    )
    assert read(text, "--header") == ({"cat": "chat", "dog": "chien"}, "")
    assert read(text, "--no-header")[1] == ""


@pytest.mark.parametrize(
    "header, rows",
    [
        ("place,code", {"Oslo": "47", "Bern": "41"}),
        ("Position,salary", {"cook": "30", "clerk": "40"}),
        ("place_id,shop_id", {"7": "1", "9": "2"}),
    ],
)
def test_names_under_a_word_for_rank_are_no_ranks(read, header, rows):
    assert read(header + "".join(f"\n{s},{t}" for s, t in rows.items()))[0] == rows


def test_a_confidence_that_has_two_readings_needs_its_decimal_mark(read, tmp_path):
    text = "source\ttarget\tscore\na\tx\t2,500\na\ty\t30\n"
    message = refusal("median", write(tmp_path / "a.tsv", text))
    assert "a.tsv:2:" in message and "--decimal point" in message
    assert read(text, "--decimal", "point")[0] == {"a": "x"}
    assert read(text, "--decimal", "comma")[0] == {"a": "y"}
    assert read(text + "b\tz\t0.5\n")[0] == {"a": "x", "b": "z"}
    assert "--decimal comma" in read("a;x;2.500\na;y;30\n")[1]


@pytest.mark.parametrize("mark", ["?", "na", "Null", "n/A", "NAN", "NaT", "<na>"])
def test_what_split_takes_for_missing_is_no_element(read, mark):
    assert read(f"source,target\na,x\nb,y\nc,{mark}\n{mark},z\n")[0] == AX_BY
    assert read(f'source,target\nc,"{mark}"\n')[0] == {"c": mark}


@pytest.mark.parametrize("mark", ["-", ".", "none", "n.a."])
def test_among_numbers_a_dash_is_no_element(read, mark):
    assert read(f"item,rank\ntea,1\ngin,{mark}\n")[0] == {"tea": "1"}


@pytest.mark.parametrize("name", ["a.txt", "a.dat", "mappings"])
@pytest.mark.parametrize("text", ["a|x|=|0.5|CLS\nb|y|=|1|OPROP\nc|z|<|1|CLS\n", "a\tx\nb\ty\n"])
def test_a_list_of_pairs_may_have_any_name(read, name, text):
    assert read(text, name=name)[0] == AX_BY


def test_a_slip_in_rows_of_images_does_not_make_them_pairs(tmp_path):
    assert "--as pairs" in refusal("median", write(tmp_path / "a.txt", "0 l 2\n0 1 2\n"))


@pytest.mark.parametrize(
    "text",
    [
        "Our mapping\na,x\nb,y\n",
        "```csv\na,x\nb,y\n```\n",
        "source,target\n------,------\na,x\nb,y\n",
        "source,target\na,x\nsource,target\nb,y\n",
        "source,target\na,x\nb,y\n\nSource: our own work\n",
        '"source","target"\n"1","a","x"\n"2","b","y"\n',
        "source\ttarget\tby\tnote\na\tx\tu|v\nb\ty\tu|v\n",
    ],
)
def test_what_stands_around_pairs_is_passed_over_as_in_any_table(read, text):
    assert read(text)[0] == AX_BY


def test_a_first_pair_with_a_slip_does_not_become_the_header_in_silence(read):
    assert "--no-header" in read("M1,N1,#DIV/0!\nM2,N2,0.5\nM3,N3,0.7\n")[1]


def test_round_numbers_are_read_as_r_writes_them(read):
    assert read("99999,1e+05\n2E+05,7\n")[0] == {"99999": "100000", "200000": "7"}


def test_an_element_may_be_called_mean(read):
    assert read("a,x,1\nmean,y,1\n")[0] == {"a": "x", "mean": "y"}


def test_a_config_takes_the_same_options(tmp_path):
    write(tmp_path / "a.csv", "who,fr,en\nu,x,a\nv,x,a\nw,y,a\n")
    config = write(
        tmp_path / "c.yaml",
        "workload: median\ninstances: {files: a.csv, source: en, target: fr, judge: who}\n"
        "methods: [minimisation]\n",
    )
    assert "warning" not in epitome("run", config, "-o", tmp_path / "r.h5").stderr
