"""Input past a stated limit is refused within a cap on memory and on CPU time."""

import gzip
import resource
import struct
import sys
import zlib
from pathlib import Path

import openpyxl
import pytest
from faults import interruption
from media.photo_files import noise, save, xmp
from media.test_pixels import black_png

from pictopic import Collection, PictopicError
from pictopic.media.decode.pixels import load_pixels
from pictopic.media.keyword_table import read_keyword_table
from pictopic.media.metadata.reading import read_metadata
from pictopic.plain_text import read_lines

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads its size from /proc")

EXTRA_BYTES, CPU_SECONDS = 500 << 20, 20


def sparse(path, megabytes):
    with path.open("wb") as file:
        file.truncate(megabytes << 20)
    return path


def png_with(path, kind, body, times):
    chunk = struct.pack(">I", len(body)) + kind + body + zlib.crc32(kind + body).to_bytes(4)
    data = black_png(path, 8, 8, rows=8).read_bytes()
    path.write_bytes(data[:33] + chunk * times + data[33:])
    return path


def first_problem(photo, sidecar=None):
    raise read_metadata.__wrapped__(photo, sidecar).problems[0]


def pixels(home):
    load_pixels.__wrapped__(black_png(home / "a.png", 32_000, 32_000, rows=1), 224)


def decoding_memory(home):
    path = black_png(home / "a.png", 30_000, 30_000, rows=1)
    data = bytearray(path.read_bytes())
    data[28] = 1  # interlaced, so it cannot be reduced as it is read
    data[29:33] = zlib.crc32(data[12:29]).to_bytes(4)
    path.write_bytes(data)
    load_pixels.__wrapped__(path, 224)


def parts(home):
    read_metadata.__wrapped__(png_with(home / "a.png", b"abCd", b"", 500_001))


def packed_metadata(home):
    text = b"XML:com.adobe.xmp\0\0" + zlib.compress(b"?" * (40 << 20), 1)
    first_problem(png_with(home / "a.png", b"zTXt", text, 50))


def sidecar_size(home):
    first_problem(save(noise(8, 8), home / "a.jpg"), sparse(home / "a.xmp", 4000))


def keywords_of_a_photo(home):
    (home / "a.xmp").write_bytes(xmp(dc_subject=list(map(str, range(10_001)))))
    first_problem(save(noise(8, 8), home / "a.jpg"), home / "a.xmp")


def table_line(home):
    (home / "a.csv").write_bytes(gzip.compress(b"w" * (1 << 20)) * 4000)
    read_keyword_table(home / "a.csv")


def sheet_cells(home):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1000000"] = "file"
    workbook.save(home / "a.xlsx")
    read_keyword_table(home / "a.xlsx")


def word_list(home):
    read_lines(sparse(home / "words.txt", 4000))


def query(home):
    Collection.open(home / "index").search('"' * 2001)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (pixels, "1,000 megapixels"),
        (decoding_memory, "limit is 850 MB"),
        (parts, "500,000 parts"),
        (packed_metadata, "not well-formed"),
        (sidecar_size, "larger than 64 MB"),
        (keywords_of_a_photo, "10,000 keywords"),
        (table_line, "a line is longer"),
        (sheet_cells, "reaches cell XFD1000000"),
        (word_list, "larger than 64 MB"),
        (query, "2000 characters"),
    ],
)
def test_the_refusal_names_the_limit(tmp_path, attempt, message):
    def job():
        sys.setprofile(None)
        kilobytes = int(Path("/proc/self/status").read_text().split("VmData:")[1].split()[0])
        resource.setrlimit(resource.RLIMIT_DATA, (kilobytes * 1024 + EXTRA_BYTES,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
        with pytest.raises(PictopicError, match=message):
            attempt(tmp_path)
        yield

    assert interruption.run(job).acknowledged
