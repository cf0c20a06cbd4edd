import pytest

from convsum_lib import read, summarize
from convsum_lib.readers.prose import prose_lines, text_rows
from convsum_lib.readers.tables import to_csv

BLOCKS = [
    "def total(rows):\n    # skip the header\n    return sum(rows[1:])",
    "    for key in all_keys: cache.drop(key, now, force=True)",
    "SELECT id, name\nFROM users\nWHERE id = 3;",
    "make clean && make\npip install desk",
    "    server:\n      port: 8080",
    "+----+------+\n| id | name |\n+----+------+",
    '{"size": 1, "tags": [1, 2]}',
    "2025-01-07 10:00:01 starting the import of all files\n2025-01-07 10:00:02 done",
    "import numpy as np\nsizes = np.zeros(4)",
    "if (count > 0) {\n  flush(buffer);\n}",
    "fit <- lm(y ~ x, data = trial)\nsummary(fit)",
    'Traceback (most recent call last):\n  File "a.py", line 3, in run\n    go\nKeyError: no key was found',
    "java.io.IOException: the disk is full\n\tat org.acme.Store.save(Store.java:88)",
    "2025-01-07 10:00:01 ERROR the job gave up after three tries and will not run again",
    "Jan  7 10:00:01 host sshd[41]: connection closed by the other side",
    "$ make install\nmain.c:4:2: error: this is not a type",
    "| item | cost |\n|---|---|\n| desk | 200 |",
    "Region     Units    Price\nNorth        12     4.50",
    "Desk\t200\nChair\t80",
    "[1] https://example.org/a\n[2] https://example.org/b",
    "- Agenda: https://example.org/a\n- Slides: https://example.org/b",
    "```text\nThis is what it printed.\n```",
]
PROSE = [
    "You can call load(path) with strict=True when the file is clean.",
    "The notes are at\nhttps://example.org/notes\nif you want them.",
    "1.\tBook the hall by 10:30\n2.\tAsk the speaker(s) for slides",
    "We met at noon.   It went well.   Ann agreed\nto pay.   Bo did not.   We left",
    "    An indented paragraph (as some people write it)\n    is still prose = fine",
    "Ann to update https://example.org/a\nBo will review https://example.org/b",
    "KeyError: is what I get, any idea why?",
    "$ 500 is the most that we can pay",
    "~~~\nAfter a rule the text goes on.",
    "git is what we use (for now)",
]


@pytest.mark.parametrize("block", BLOCKS)
@pytest.mark.parametrize("gap", [[], [""]])
def test_a_block_is_not_prose_and_its_neighbours_are(block, gap):
    above, lines, below = ["Here it is:", *gap], block.splitlines(), [*gap, "Any ideas?"]
    assert prose_lines(above + lines + below) == [True] * len(above) + [False] * len(lines) + [True] * len(
        below
    )


@pytest.mark.parametrize("text", PROSE)
def test_prose_that_looks_technical_stays_prose(text):
    assert all(prose_lines(text.splitlines()))


def test_a_post_keeps_its_code_lines_with_their_indentation():
    rows = text_rows("Try this. It works:\n```py\nif x:\n    go. Now\n```")
    assert rows == [("Try this.", True), ("It works:", True), ("if x:", False), ("    go. Now", False)]


@pytest.mark.parametrize("kind", ["plain", "html"])
def test_mail_keeps_code_and_tables_but_never_selects_them(tmp_path, kind):
    code = ["def total(rows):", "    return add(rows, start=0)"]
    body = "The sum is wrong.\n\n" + "\n".join(code) + "\n\nNorth\t12\nSouth\t14\n\nCan you look at it?\n"
    if kind == "html":
        cells = "<tr><td><p class=MsoNormal>{}</p></td>\n<td>\n<p class=MsoNormal>{}</p></td></tr>".format
        body = "<p>The sum is wrong.<pre>{}\n{}</pre><table>{}{}</table><p>Can you look at it?</p>\n"
        body = body.format(*code, cells("North", 12), cells("South", 14))
    (tmp_path / "a.eml").write_text(f"From: ann@example.org\nContent-Type: text/{kind}\n\n{body}", "utf-8")
    table = read(tmp_path / "a.eml")
    assert table.text[~table.prose].tolist() == [*code, "North\t12", "South\t14"]
    (tmp_path / "a.csv").write_text(to_csv(table), "utf-8")
    summary = summarize(read(tmp_path / "a.csv"), sentences=5)
    assert summary.text[summary.selected].tolist() == ["The sum is wrong.", "Can you look at it?"]
