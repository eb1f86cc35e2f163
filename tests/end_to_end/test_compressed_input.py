"""Compressed bytes are read whole or refused, from a file and from a pipe alike."""

import bz2
import gzip
import json
import lzma
import struct
import subprocess
import zlib

import pytest
from harness import PROGRAM

FIRST = b"x,y\n" + b"".join(b"%d,%d\n" % (i, i * i % 97) for i in range(300))
SECOND = b"".join(b"%d,%d\n" % (i, i * i % 89) for i in range(300, 500))


def zstd_frame(text):
    """One block that is stored as it is, as in RFC 8878. Python has no zstd before 3.14."""
    return b"\x28\xb5\x2f\xfd\x00\x50" + struct.pack("<I", len(text) << 3 | 1)[:3] + text


def bgzip_block(text):
    packer = zlib.compressobj(wbits=-15)
    packed = packer.compress(text) + packer.flush()
    header = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0" + struct.pack("<H", len(packed) + 25)
    return header + packed + struct.pack("<II", zlib.crc32(text), len(text))


PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd_frame}


@pytest.fixture(params=["file", "pipe"])
def rows_in(request, tmp_path):
    """The rows that the program finds in some bytes, or None if it refuses them as damaged."""

    def read(data):
        (tmp_path / "table").write_bytes(data)
        name = "table" if request.param == "file" else "-"
        command = [PROGRAM, "split", name, "--folds", "2", "--method", "random", "--json"]
        done = subprocess.run(command, input=data, capture_output=True, cwd=tmp_path)
        if done.returncode == 0:
            return json.loads(done.stdout)["rows"]
        assert done.returncode == 2 and b"damaged or cut short" in done.stderr, done.stderr
        return None

    return read


@pytest.mark.parametrize("ending", PACKERS)
def test_all_members_are_read_and_a_cut_anywhere_in_the_last_is_refused(rows_in, ending):
    first, second = PACKERS[ending](FIRST), PACKERS[ending](SECOND)
    assert rows_in(first + second) == rows_in(first + second + bytes(512)) == 500
    for length in 1, 9, len(second) // 2, len(second) - 1:
        assert rows_in(first + second[:length]) is None, length
    assert rows_in(first + SECOND) is None


@pytest.mark.parametrize("ending, place", [("gz", -6), ("bz2", 11), ("xz", -30)])
def test_a_wrong_checksum_is_refused(rows_in, ending, place):
    data = bytearray(PACKERS[ending](FIRST))
    data[place] ^= 1
    assert rows_in(bytes(data)) is None


def test_bgzip_needs_its_end_marker(rows_in):
    blocks = bgzip_block(FIRST) + bgzip_block(SECOND)
    assert rows_in(blocks + bgzip_block(b"")) == 500
    assert rows_in(blocks) is None


def test_a_member_may_be_longer_than_any_buffer(rows_in):
    assert rows_in(gzip.compress(FIRST + SECOND * 400, 0) + gzip.compress(SECOND * 400)) == 160_300
