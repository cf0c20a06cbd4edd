import csv
import io
import json
import re

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from convsum_lib.conversations import complete
from convsum_lib.errors import InputError
from convsum_lib.readers.tables import read_table, to_csv

CLEAN = 'speaker,start,text\nAna,0.5,"Hello, café."\nBen,1234.5,Fine.\n'
ROWS = [["Ana", 0.5, "Hello, café."], ["Ben", 1234.5, "Fine."]]


@pytest.fixture
def table_of(tmp_path):
    def read(content, name="talk.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("speaker,start", "Speaker Name,start_time"),
        "Weekly call,,\n\n" + CLEAN + ",,\n  \n",
        "Export of:,text\nRows:,2\n\n" + CLEAN,
        "sep=;\nSpeaker ; START ;Text\nAna;0,5;Hello, café.\nBen;1.234,5;Fine.\n",
        "speaker\tstart\ttext\t\nAna\t0,5\tHello, café.\t\nBen\t1\xa0234,5\tFine.\t\n",
        'speaker, start, text\nAna, 0.5, "Hello, café."\nBen, "1,234.5", Fine.',
        'text,speaker,start\n"Hello, café.", Ana ,0:00.5\nFine.,Ben,00:20:34.500\n',
        json.dumps([{"Speaker": s, "start": str(t), "TEXT": x} for s, t, x in ROWS]),
        "\n".join(json.dumps({"speaker": s, "start": t, "text": x}) for s, t, x in ROWS),
        json.dumps({"rows": [{"speaker": s, "start": t, "text": x} for s, t, x in ROWS]}),
        pd.DataFrame(ROWS, columns=["speaker", "start", "text"]).to_json(),
    ],
)
def test_every_way_of_saving_gives_the_same_table(table_of, content):
    table = table_of(content)
    assert table[["speaker", "start", "text"]].to_numpy().tolist() == ROWS
    assert table.conversation.tolist() == ["talk", "talk"]


def test_text_stays_text_and_rows_stay_whole(table_of):
    table = table_of(
        "conversation,speaker,text,id\n007,NA,null,01\n007,None,1e3,02\n7,NA,One. Two.,03\n7,B,,04\n"
    )
    assert table.text.tolist() == ["null", "1e3", "One. Two.", ""]
    assert table.speaker.tolist() == ["NA", "None", "NA", "B"]
    assert table.conversation.tolist() == ["007", "007", "7", "7"]
    assert table.id.tolist() == ["01", "02", "03", "04"]


def test_a_lone_text_column_needs_no_quotes(table_of):
    assert table_of("Text\nYes, we can; go.\nNo.\n").text.tolist() == ["Yes, we can; go.", "No."]


def test_a_quotation_over_two_rows_of_tsv_swallows_nothing(table_of):
    table = table_of('speaker\ttext\nA\t"We ship.\nB\tOn Friday."\n', "a.tsv")
    assert table.text.tolist() == ['"We ship.', 'On Friday."']


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-03-04 10:15", "2024-03-25T15:00:00+01:00"),
        ("04/03/2024 10:15", "25/03/2024 14:00"),
        ("3/4/24 10:15 AM", "3/25/24 2:00 PM"),
        ("04.03.2024 10:15", "25.03.2024 14:00"),
        ("2024/03/04 10:15", "25 Mar 2024 09:00 EST"),
        ("1709547300000", "1711375200000"),
    ],
)
def test_dates(table_of, dates):
    table = table_of("start,text\n{},a\n{},b\n".format(*dates))
    assert table.start.tolist() == [1709547300, 1711375200]
    assert set(table.modality) == {"email"}


def test_whispers_tsv_counts_milliseconds(table_of):
    table = table_of("start\tend\ttext\n0\t2500\tWe ship on Friday.\n2500\t3000\tGood.\n", "a.tsv")
    assert table.end.tolist() == [2.5, 3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("speaker,text\n", "no rows"),
        ("speaker,words\nA,b\n", "no 'text' column"),
        ("text,Text\na,b\n", "'text' occurs twice"),
        ("speaker,text\nA,b\nA,b, c\n", "line 3 has more cells"),
        ('speaker,text\nA,"b\nA,c\n', "opens in line 2"),
        ("speaker,start,text\nA,1,b\nA,2", "cut short in line 3"),
        ("start,text\n01/02/2024,a\n", "'01/02/2024'.*day or the month"),
        ("start,text\n13/02/2024,a\n02/13/2024,a\n", "day or the month"),
        ('start,text\n"1,234",a\n', "decimals or thousands"),
        ("start,text\n45355.5,a\n", "day number"),
        ("start,text\nabout 3,a\n", "'about 3'"),
        ("label,text\nmaybe,a\n", "'maybe'"),
        ('[{"text": "a"}, {"te', "cut short"),
        ('{"name": "convsum"}', "array of objects"),
        ('[{"a":' * 100_000, "nests too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_tables_name_the_file_and_the_cause(table_of, content, cause):
    with pytest.raises(InputError, match=rf"talk\.csv: .*{cause}"):
        table_of(content)


@pytest.mark.parametrize(
    "cell", ["' Tis the season.", "'-ish, I said.", "'Cause we can. ", "'@noon' she wrote"]
)
def test_an_apostrophe_in_another_programs_table_is_text(table_of, cell):
    assert table_of(f'"speaker","text"\n"Ann","{cell}"\n').text.tolist() == [cell]


cells = st.text("='+-@ \t\r\n\"\\u001b,;\x1b\x00e\u0301é\u202e\ufeff`{[") | st.text()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=100)
@given(st.lists(st.tuples(cells, cells, st.floats(0, 1e4), st.sampled_from([-1, 0, 1])), min_size=1))
def test_csv_is_harmless_and_reads_back_unchanged(table_of, rows):
    table = complete(pd.DataFrame(rows, columns=["speaker", "text", "start", "label"]))
    written = to_csv(table)
    pd.testing.assert_frame_equal(table_of("\ufeff" + written), table)
    assert not re.search("[\x00-\x08\x0b-\x1f\u202e]", written)
    for row in csv.reader(io.StringIO(written)):
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row[:2])
