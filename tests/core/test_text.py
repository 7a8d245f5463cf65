import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritualkit.core import text

SAMPLE = "# Café\n\n- naïve — yes\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_reads_alike(encoding, newline):
    decoded = text.decode(SAMPLE.replace("\n", newline).encode(encoding))
    assert (decoded.plain, decoded.newline) == (SAMPLE, newline)


@given(st.sampled_from([b"#", b"\xef\xbb\xbf"]), st.binary())
def test_writing_back_gives_the_same_bytes(bom, body):
    decoded = text.decode(bom + body)
    assert decoded.encode(decoded.raw) == bom + body


def test_one_stray_byte_does_not_garble_utf8():
    assert text.decode("é".encode() + b"\xff").plain[0] == "é"


def test_a_stray_byte_is_carried_over_and_its_line_is_known():
    decoded = text.decode("one\ncafé".encode("cp1252"))
    assert decoded.encode(decoded.raw + " →") == b"one\ncaf\xe9" + " →".encode()
    assert (decoded.stray_line, text.decode("café".encode()).stray_line) == (2, None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"x" * 11, "limit"), (b"a\0b\0", "no BOM"), (b"\xff\xfea\0b", "damaged")],
)
def test_unusable_files_are_refused_by_name(tmp_path, content, cause):
    (tmp_path / "a.md").write_bytes(content)
    with pytest.raises(text.UnreadableError, match=f"^shown: .*{cause}"):
        text.read(str(tmp_path / "a.md"), "shown", limit=10)
