"""Markdown and Word documents."""

import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml

from convsum_lib import summarize
from convsum_lib.display.summary import render

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
MINUTES = """# Garden committee

**Date:** 4 March 2024
**Chair:** Ana Silva

## Attendees
- Ana Silva
- Ben Okoye

## The *shed*
- Ana: The roof leaks, see the [survey](https://example.org/s "PDF")\\!
  - It needs new felt
- Ben: I will ask ~~Bo~~ `roofs_r_us` for a price. <!-- private -->
- [x] Nobody objected

### Decision
We mend it in April, once the frost is over and the price that Ben
Okoye asks for is in.

## Water
```
meter = read(7)
```

| Month | Litres |
|---|---|
| May | 400 |

### Decision
![chart](c.png) **Budget:** unchanged.
"""


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def run(text):
    return f"<w:r><w:t xml:space='preserve'>{text}</w:t></w:r>"


def with_paragraphs(*contents):
    document = docx.Document()
    for place, content in enumerate(contents):
        document.element.body.insert(place, parse_xml(f"<w:p {SPACES}>{content}</w:p>"))
    return saved(document)


def rows(table, *columns):
    return [tuple(row) for row in table[list(columns)].to_numpy()]


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_minutes_have_a_title_topics_and_no_markup(table_of, name):
    table = table_of(MINUTES, name)
    assert set(table.title) == {"Garden committee"}
    assert rows(table, "topic", "speaker", "text", "prose") == [
        ("The shed", "Ana", "The roof leaks, see the survey!", True),
        ("The shed", "Ana", "It needs new felt", True),
        ("The shed", "Ben", "I will ask roofs_r_us for a price.", True),
        ("The shed", "", "Nobody objected", True),
        (
            "The shed",
            "",
            "We mend it in April, once the frost is over and the price that Ben Okoye asks for is in.",
            True,
        ),
        ("Water", "", "meter = read(7)", False),
        ("Water", "", "Month | Litres", False),
        ("Water", "", "May | 400", False),
        ("Water", "", "Budget: unchanged.", True),
    ]
    assert "The shed" in render(summarize(table, ratio=1), "text")


def test_meets_notes_lose_their_dates_and_invitations(table_of):
    parts = ["# Notes", "Mar 4, 2024", "## Shed", "Invited [Ana](mailto:a@b.org)", "### Summary", "It leaks."]
    assert rows(table_of("\n\n".join(parts), "a.md"), "topic", "text") == [("Summary", "It leaks.")]


def test_front_matter_gives_the_title_and_no_text(table_of):
    table = table_of('---\ntitle: "Shed: plans"\ntags:\n  - a\n---\n[Ana]: Yes.\n\n[Ben]: No.\n', "a.md")
    assert rows(table, "title", "speaker", "text") == [
        ("Shed: plans", "Ana", "Yes."),
        ("Shed: plans", "Ben", "No."),
    ]


def test_labels_in_a_list_are_no_speakers_and_quotations_make_no_mail(table_of):
    table = table_of("## Costs\n- Felt: 40 pounds.\n- Nails: cheap.\n\n> So be it.\n> Amen.\n", "a.md")
    assert set(rows(table, "speaker", "modality", "topic")) == {("", "meeting", "Costs")}
    assert table.text[0] == "Felt: 40 pounds."


@pytest.mark.parametrize(
    "roll",
    ["- Bo C.\n- Ana Silva: @ana\n", "| Name | Post |\n|---|---|\n| Bo C. | Cook |\n| Ana Silva | Chair |\n"],
)
def test_the_attendees_tell_speakers_from_other_labels(table_of, roll):
    front = f"# Garden\n## Present\n{roll}## Shed\n"
    table = table_of(front + "- Felt: cheap.\n- Ana: It leaks.\n- Nails: dear.\n## Water\nNone.", "a.md")
    assert rows(table, "speaker", "text")[:2] == [("", "Felt: cheap."), ("Ana", "It leaks.")]
    report = "**Damage:** slight.\n\n**Remedy:** felt.\n"
    assert set(table_of(f"{front}{report}## Water\n{report}", "a.md").speaker) == {""}


def test_code_in_plain_text_is_not_prose(table_of):
    table = table_of("Ana: It fails.\n$ make all\n    total = add(1, 2)\nBen: Try again.\n", "a.txt")
    assert rows(table[~table.prose], "speaker", "text") == [
        ("Ana", "$ make all"),
        ("Ana", "    total = add(1, 2)"),
    ]


def test_word_is_read_with_its_changes_accepted_and_a_text_box_once(table_of):
    box = f"<w:txbxContent><w:p>{run('Bring boots.')}</w:p></w:txbxContent>"
    file = with_paragraphs(
        f"<w:moveFrom>{run('We ship.')}</w:moveFrom>{run('It is ')}<w:del>"
        "<w:r><w:delText>not</w:delText></w:r>"
        f"</w:del><w:r><w:rPr><w:vanish/></w:rPr><w:t>x</w:t></w:r><w:ins>"
        f"{run('ready.')}</w:ins>",
        f"{run('Meet at ')}<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}"
        f"</mc:Fallback></mc:AlternateContent></w:r>{run('noon.')}",
        f"<w:moveTo>{run('We ship.')}</w:moveTo>",
    )
    assert table_of(file, "a.docx").text.tolist() == [
        "It is ready.",
        "Meet at noon.",
        "Bring boots.",
        "We ship.",
    ]


@pytest.mark.parametrize("header", [[], [("Time", "Speaker", "Text")]])
def test_a_word_table_of_speakers_under_headings(table_of, header):
    document = docx.Document()
    document.add_heading("Garden committee", 0)
    document.add_heading("Shed", 1)
    table = document.add_table(0, 3)
    for row in [*header, ("0:03", "Ana", "It leaks."), ("0:09", "ben", "Where?"), ("1:00", "Ana", "On top.")]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    table = table_of(saved(document), "a.docx")
    assert rows(table, "speaker", "start", "text") == [
        ("Ana", 3, "It leaks."),
        ("ben", 9, "Where?"),
        ("Ana", 60, "On top."),
    ]
    assert set(rows(table, "title", "topic")) == {("Garden committee", "Shed")}


def test_words_main_part_may_have_any_name(table_of):
    renamed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(with_paragraphs(run("We ship.")))) as old,
        zipfile.ZipFile(renamed, "w") as new,
    ):
        for name in old.namelist():
            content = old.read(name).replace(b'"word/document.xml', b'"/word/document2.xml')
            new.writestr(name.replace("document.xml", "document2.xml"), content)
    assert table_of(renamed.getvalue(), "a.docx").text.tolist() == ["We ship."]


def test_a_table_of_actions_is_a_list_with_its_owners(table_of):
    cells = [
        ("No.", "Action", "Owner", "Due"),
        ("1", "Order the felt.", "Ben", "8 March"),
        ("2", "Ask", "Ana", "-"),
    ]
    document = docx.Document()
    grid = document.add_table(0, 4)
    for row in cells:
        for cell, text in zip(grid.add_row().cells, row, strict=True):
            cell.text = text
    drawn = "".join(f"| {' | '.join(row)} |\n" for row in [cells[0], ["---"] * 4, *cells[1:]])
    for table in table_of(saved(document), "a.docx"), table_of(drawn, "a.md"):
        assert table.text.tolist() == ["Order the felt (Ben, 8 March).", "Ask (Ana)"]
        assert "prose" not in table


def test_alerts_footnotes_and_references_leave_no_marks(table_of):
    text = "> [!NOTE]\n> It leaks.[^1]\n\n[^1]: Only when it rains.\n\nSee [the plan][a] &amp; 2\\*3.\n\n[a]: https://a.org"
    assert table_of(text, "a.md").text.tolist() == ["It leaks.", "Only when it rains.", "See the plan & 2*3."]


@pytest.mark.parametrize(
    "text",
    [
        '0:03\t"Silva, Ana"\t"Well, it leaks."\n0:07\t"Silva, Ana"\tBadly.\n0:09\tBen\tWhere?\n',
        "Silva, Ana (00:03):\nWell, it leaks.\n\n(00:07):\nBadly.\n\nBen (00:09):\nWhere?\n",
    ],
    ids=["saved by a spreadsheet", "Rev"],
)
def test_marks_around_cells_and_times_are_no_speech(table_of, text):
    assert rows(table_of(text, "a.txt"), "speaker", "start", "text") == [
        ("Silva, Ana", 3, "Well, it leaks."),
        ("Silva, Ana", 7, "Badly."),
        ("Ben", 9, "Where?"),
    ]
