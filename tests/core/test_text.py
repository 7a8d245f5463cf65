import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritualkit.core import text

SAMPLE = "# Café\n\n- naïve — yes\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_reads_alike(encoding, newline):
    decoded = text.decode(SAMPLE.replace("\n", newline).encode(encoding))
    assert (decoded.plain, decoded.newline) == (SAMPLE, newline)


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]), st.binary())
def test_writing_back_gives_the_same_bytes(bom, body):
    decoded = text.decode(bom + body)
    assert decoded.encode(decoded.raw) == bom + body


def test_one_stray_byte_does_not_garble_utf8():
    assert text.decode("é".encode() + b"\xff").plain[0] == "é"


def test_cp1252_becomes_utf8_when_it_has_no_room():
    decoded = text.decode("café".encode("cp1252"))
    assert decoded.encode(decoded.raw + " →") == "café →".encode()


@pytest.mark.parametrize(("content", "cause"), [(b"x" * 11, "limit"), (b"\0\0\0\0", "binary")])
def test_unusable_files_are_refused_by_name(tmp_path, content, cause):
    (tmp_path / "a.md").write_bytes(content)
    with pytest.raises(text.UnreadableError, match=f"^shown: .*{cause}"):
        text.read(str(tmp_path / "a.md"), "shown", limit=10)
