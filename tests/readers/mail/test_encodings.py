import pytest

from convsum_lib.errors import InputError
from convsum_lib.files import decode
from convsum_lib.readers.mail.headers import read_headers, to_text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Proszę o przesłanie umowy do piątku."),
        ("cp1250", "Schůzka se přesouvá na čtvrtek, přijďte včas."),
        ("cp1251", "Встреча переносится на четверг."),
        ("cp1252", "La réunion est déplacée à jeudi, après le déjeuner."),
        ("cp1252", "naïve"),
        ("cp1252", "speaker,text\nIbáñez,A naïve plan for 40 m².\n"),
        ("cp1250", "Dziękuję."),
        ("cp932", "会議は木曜日に変更になりました。"),
        ("gb18030", "会议改到星期四，请准时参加。"),
        ("utf-16-le", "Ann: The meeting moves to Thursday."),
        ("utf-16-be", "Оля: Встреча переносится на четверг."),
        pytest.param("cp1252", "Ann: We agree.\n" * 20_000 + "Bo: It’s at the café.", id="late"),
    ],
)
def test_undeclared_text_is_read_in_its_encoding(encoding, text):
    assert decode(text.encode(encoding)) == text


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(InputError, match="not text"):
        decode(bytes(range(256)) * 4)


def test_a_declared_western_character_set_is_believed():
    assert to_text("Zoë: naïve".encode("latin-1"), "ISO-8859-1") == "Zoë: naïve"


def test_outlooks_iso_2022_jp_has_windows_characters():
    data = b"\x1b$B-!-5-j|b\x1b(I1\x1b(B ok " + "予算の承認。熙".encode("iso-2022-jp")
    assert to_text(data, "iso-2022-jp") == "①Ⅰ㈱髙ｱ ok 予算の承認。熙"
    assert read_headers(b"Subject: =?ISO-2022-JP?B?GyRCLSEbKEI=?=\n\n")["subject"] == "①"
