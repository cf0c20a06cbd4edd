import json
import shutil

import pytest

from convsum_lib import InputError, read
from convsum_lib.cli import main

T = 1_710_000_000


def message(seconds, user, text, thread=None, **more):
    more |= {} if thread is None else {"thread_ts": f"{T + thread}.000100"}
    return {"type": "message", "ts": f"{T + seconds}.000100", "user": user, "text": text} | more


@pytest.fixture
def export(tmp_path):
    files = {
        "users.json": [
            {"id": "U1", "name": "ana", "profile": {"real_name": "Ana Silva"}},
            {"id": "U2", "name": "ben"},
        ],
        "channels.json": [{"id": "C1", "name": "shed"}],
        "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
        "integration_logs.json": [],
        "shed/2024-03-09.json": [
            message(0, "U2", "<@U2> has joined the channel", subtype="channel_join"),
            message(10, "U1", "<!here> is *felt* &lt; £40 in <#C1>, <@U2>?", thread=10),
            message(20, "U3", "See <https://a.org|the list>.", user_profile={"real_name": "Guest Cy"}),
        ],
        "shed/2024-03-11.json": [
            message(200_000, "U2", "&gt; is felt\nYes: ```sum(prices)```", thread=10),
            message(200_001, "U2", "This message was deleted.", thread=10, subtype="tombstone"),
        ],
        "D1/2024-03-09.json": [message(5, "U1", "Psst.")],
    }
    for name, content in files.items():
        (path := tmp_path / "in" / "Garden export" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(json.dumps(content).encode())
    return tmp_path / "in" / "Garden export"


def test_a_slack_thread_runs_across_days_with_names_for_ids(export):
    table = read(export / "shed")
    assert table[["speaker", "turn", "text", "quoted", "prose"]].to_numpy().tolist() == [
        ["Ana Silva", 0, "@here is felt < £40 in #shed, @ben?", False, True],
        ["ben", 1, "is felt", True, True],
        ["ben", 1, "Yes:", False, True],
        ["ben", 1, "sum(prices)", False, False],
        ["Guest Cy", 0, "See the list.", False, True],
    ]
    assert table.conversation.factorize()[0].tolist() == [0, 0, 0, 0, 1]
    assert (table.start // 1 - T).tolist() == [10, 200_000, 200_000, 200_000, 20]


def test_a_slack_export_reads_alike_as_a_folder_in_a_folder_and_zipped(export, tmp_path):
    table = read(export)
    assert (len(table), table.conversation[0]) == (6, "Ana Silva, ben")
    for same in (
        export.parent,
        *(shutil.make_archive(str(tmp_path / f.name), "zip", f) for f in (export, export.parent)),
    ):
        assert read(same).equals(table)
    assert read(export, subject="#shed: see").text.tolist() == ["See the list."]


def test_a_days_file_takes_its_names_from_the_export_around_it(export):
    assert read(export / "shed" / "2024-03-09.json").speaker.tolist() == ["Ana Silva", "Guest Cy"]
    assert read(export / "shed" / "*.json").equals(read(export / "shed"))


def test_a_shared_message_is_not_credited_to_who_shared_it(table_of):
    shared = [{"is_share": True, "text": "We ship.", "fallback": "[March 9th] ben: We ship."}]
    posts = [message(0, "ana", "", attachments=shared)]
    posts += [message(9, "ci", "", bot_id="B1", attachments=[{"fallback": "It passed."}])]
    table = table_of([post | {"type": "Message"} for post in posts], "a.json")
    assert table[["text", "quoted"]].to_numpy().tolist() == [["We ship.", True], ["It passed.", False]]


def test_a_damaged_day_is_named_and_the_rest_is_summarized(export, capsys):
    (export / "shed" / "2024-03-11.json").write_bytes(b'[{"type": "mess')
    assert main(["summarize", str(export)]) == 2
    out, err = capsys.readouterr()
    assert "See the list." in out and "2024-03-11.json: not valid JSON" in err


def test_a_zip_file_that_is_cut_short(export, tmp_path):
    (zipped := tmp_path / "cut.zip").write_bytes(
        (tmp_path / shutil.make_archive(str(tmp_path / "whole"), "zip", export)).read_bytes()[:-200]
    )
    with pytest.raises(InputError, match="cut.zip: the zip file is damaged"):
        read(zipped)


BODY = "<!-- Say what happened -->\r\n"
BODY += "### Problem\r\nThe [pump](https://a.org) stops.\r\n```sh\r\n  pump --run\r\n```"
URL = "https://api.github.com/repos/garden/pump"


def gh(login, day, body, **more):
    return {"author": {"login": login}, "createdAt": f"2024-03-0{day}T10:00:00Z", "body": body} | more


def rest(login, day, body, **more):
    return {"user": {"login": login}, "created_at": f"2024-03-0{day}T10:00:00Z", "body": body} | more


ISSUE = {"title": "Pump stops", "number": 7}
REVIEW = {
    "author": {"login": "ben"},
    "submittedAt": "2024-03-02T10:00:00Z",
    "body": "> pump stops\n\nIt is dry.",
}
COMMENTS = [gh("ana", 3, "Thanks."), gh("spammer", 4, "Buy!", isMinimized=True)]
PAGES = [
    rest("ana", 1, BODY, comments=2, url=f"{URL}/issues/7", milestone={"title": "Spring"}, **ISSUE),
    [rest("ana", 3, "Thanks.", issue_url=f"{URL}/issues/7")],
    [rest("ben", 2, REVIEW["body"], pull_request_url=f"{URL}/pulls/7"), rest("cy", 2, None)],
]
PULL = gh("ana", 1, BODY, comments=COMMENTS, reviews=[REVIEW], latestReviews=[REVIEW], **ISSUE)


@pytest.mark.parametrize(
    "file",
    [
        PULL,
        [PULL],
        "".join(map(json.dumps, PAGES)),
        {"issue": PAGES[0], "comments": PAGES[1] + PAGES[2]},
        {"data": {"repository": {"pullRequest": PULL | {"comments": {"nodes": COMMENTS}}}}},
    ],
    ids=["gh view", "gh list", "rest pages", "rest in one", "graphql"],
)
def test_an_issue_is_a_thread_under_its_title(table_of, file):
    table = table_of(file, "a.json")
    assert table[["speaker", "turn", "text", "prose"]].to_numpy().tolist() == [
        ["ana", 0, "Problem", False],
        ["ana", 0, "The pump stops.", True],
        ["ana", 0, "  pump --run", False],
        ["ben", 1, "It is dry.", True],
        ["ana", 2, "Thanks.", True],
    ]
    assert (set(table.conversation), set(table.title)) == ({"Pump stops (#7)"}, {"Pump stops"})
    assert table.start.diff().dropna().tolist() == [0, 0, 86400, 86400]


def test_an_issue_and_its_comments_in_separate_files_are_one_thread(tmp_path):
    for name, page in zip("cab", PAGES, strict=True):
        text = json.dumps(page).replace('"body"', '"node_id": "x", "body"')
        (tmp_path / f"{name}.json").write_bytes(text.encode("utf-16"))
    table = read(tmp_path)
    assert (set(table.conversation), table.turn.tolist()) == ({"Pump stops (#7)"}, [0, 0, 0, 1, 2])


def test_issues_stay_apart_and_bots_and_outside_quotations_are_marked(table_of):
    comments = [gh("github-actions", 2, "This is stale."), gh("", 3, "> From the manual.", author=None)]
    table = table_of(
        [gh("ana", 1, "", title="Leak", comments=comments), gh("ben", 1, "Again.", title="Leak")], "a.json"
    )
    assert table[["conversation", "speaker", "text", "prose", "quoted"]].to_numpy().tolist() == [
        ["Leak", "ana", "Leak", True, False],
        ["Leak", "github-actions", "This is stale.", False, False],
        ["Leak", "", "From the manual.", True, True],
        ["Leak, 2", "ben", "Again.", True, False],
    ]


def posted(number, login, day, body, **more):
    return {
        "node_id": "x",
        "user": {"login": login},
        "body": body,
        "created_at": f"2024-03-0{day}T10:00:00Z",
    } | {
        "html_url": f"https://github.com/garden/pump/issues/{number}",
        **more,
    }


@pytest.mark.parametrize(
    "pages",
    [
        [posted(1, "ana", 1, "It stops.", title="Pump"), [], [posted(1, "ben", 2, "Fixed.")]],
        [  # the link in the text comes before the post's own address
            posted(1, "ana", 1, "It stops.", title="Pump"),
            [posted(1, "ben", 2, f"[Fixed]({URL}/issues/9).<!--{'x' * 9000}-->")],
        ],
        [
            [posted(2, "cy", 3, "It drips.", title="Tap"), posted(1, "ana", 1, "It stops.", title="Pump")],
            [posted(1, "ben", 2, "Fixed.")],
        ],
    ],
)
def test_the_rest_apis_pages_find_their_issue(tmp_path, pages):
    for number, page in enumerate(pages):
        (tmp_path / f"{number}.json").write_text(json.dumps(page))
    table = read(tmp_path)
    assert table.text[table.conversation == "Pump (#1)"].tolist() == ["It stops.", "Fixed."]
    assert set(table.title) <= {"Pump", "Tap"}


def test_fenced_code_is_never_prose_though_it_reads_like_it(table_of):
    body = "Try this.\n```\nThe pump is now running.\n```\nIt works."
    files = [(body, "a.md"), ([message(0, "U1", body)], "a.json"), (gh("ana", 1, body, title="A"), "a.json")]
    for content, name in files:
        assert table_of(content, name).prose.tolist() == [True, False, True]
