"""The readers, on tiny archives written in the publishers' layouts."""

import io
import tarfile
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from convsum_lib import corpora
from convsum_lib.corpora import ami, bc3, enron, icsi
from convsum_lib.corpora.archives import ARCHIVES
from convsum_lib.corpora.nxt import unbroken
from convsum_lib.corpora.parsing import read_xml
from convsum_lib.errors import InputError

EXTRA = "ICSIplus/Contributions"


def nite(*elements):
    return f'<nite:root xmlns:nite="http://nite.sourceforge.net/">{"".join(elements)}</nite:root>'


def parent(tag, name, *links, attributes=""):
    """An element with children ``a``, or ``a..b`` for a range."""
    hrefs = ["..".join(f"id({end})" for end in link.split("..")) for link in links]
    children = "".join(f'<nite:child href="f.xml#{href}"/>' for href in hrefs)
    return f'<{tag} nite:id="{name}" {attributes}>{children}</{tag}>'


def word(name, text, start="", end="", kind="W"):
    return f'<w nite:id="{name}" starttime="{start}" endtime="{end}" c="{kind}">{text}</w>'


def summary_link(act):
    pointers = {"extractive": act, "abstractive": "s1"}
    inner = "".join(f'<nite:pointer role="{role}" href="f.xml#id({to})"/>' for role, to in pointers.items())
    return nite(f"<summlink>{inner}</summlink>")


AMI = {
    "words/ES1000a.A.words.xml": nite(
        word("a9", "Buy", 5, 6),
        word("a3", "T_V_s", 6, 7),
        word("a5", ".", "", ""),
        '<vocalsound nite:id="a6" starttime="7" endtime="8"/>',
        word("a7", "Next", 20, 21),
    ),
    "words/ES1000a.B.words.xml": nite(word("b1", "Hello", 1, 2)),
    "dialogueActs/ES1000a.A.dialog-act.xml": nite(
        parent("dact", "A1", "a9..a5"), parent("dact", "A2", "a6"), parent("dact", "A3", "a7")
    ),
    "dialogueActs/ES1000a.B.dialog-act.xml": nite(parent("dact", "B1", "b1")),
    "extractive/ES1000a.extsumm.xml": nite(parent("extsumm", "x", "A1..A3")),
    "extractive/ES1000a.summlink.xml": summary_link("A1"),
    "abstractive/ES1000a.abssumm.xml": nite(
        "<abstract><sentence>They buy.</sentence></abstract><problems><sentence>NA.</sentence></problems>"
    ),
    "topics/ES1000a.topic.xml": nite(
        f"<topic>{parent('topic', 't1', 'b1')}{parent('topic', 't2', 'a9..a6')}</topic>",
        parent("topic", "t3", "a7"),
    ),
    "words/ES1000b.A.words.xml": nite(word("c1", "Again", 1, 2)),
    "dialogueActs/ES1000b.A.dialog-act.xml": nite(parent("dact", "C1", "c1")),
    "dialogueActs/other/ES1000c.A.dialog-act.xml": "not the corpus's own annotation",
}
ICSI = {
    "ICSIplus/Words/Bxx001.A.words.xml": nite(
        word("w.1,001", "That"),
        word("w.1,002", "'s", kind="APOSS"),
        word("w.1,003", "hands"),
        word("w.1,004", "-", kind="HYPH"),
        word("w.1,005", "on"),
        word("w.1,006", ".", kind="."),
        word("w.1,007", "Nine"),
    ),
    "ICSIplus/DialogueActs/Bxx001.A.dialogue-acts.xml": nite(
        parent("act", "d1", "w.1,001..w.1,006", attributes='starttime="1" endtime="3" participant="me1"'),
        parent("act", "d2", attributes='starttime="4" endtime="5" participant="me1"'),
        parent("act", "d3", "w.1,007", attributes='starttime="10" endtime="11" participant="me1"'),
    ),
    "ICSIplus/Segments/Bxx001.A.segs.xml": nite(
        parent("segment", "g1", "w.1,001..w.1,006"), parent("segment", "g2", "w.1,007")
    ),
    f"{EXTRA}/TopicSegmentation/Bxx001.topic.xml": nite(
        parent("topic", "t1", "g1", "dangling"), parent("topic", "t2", "g2")
    ),
    f"{EXTRA}/TopicSegmentation/other/Bxx001.topic.xml": nite(parent("topic", "t1", "g1..g2")),
    f"{EXTRA}/GalleyTopics/Bxx001.tops.xml": nite(
        '<top starttime="2" endtime="10" type="agenda"/><top starttime="10" endtime="99" type="digits"/>'
    ),
    f"{EXTRA}/AutomaticProsody/Bxx001.A.prosody.xml": nite(
        *(
            f'<prosody f0_mean="{pitch}" energy="{energy}"><nite:child href="f.xml#w.1,00{n}"/></prosody>'
            for n, pitch, energy in [(1, 0.5, 1), (2, 0, 2), (3, 150, 3), (5, 1.5, 0)]
        )
    ),
    f"{EXTRA}/Summarization/extractive/Bxx001.extsumm.xml": nite(parent("extsumm", "x", "d1")),
    f"{EXTRA}/Summarization/extractive/Bxx001.summlink.xml": summary_link("d3"),
}


def bc3_thread(name, sentences):
    text = "".join(f'<Sent id="1.{n}">{sentence} \n</Sent>' for n, sentence in enumerate(sentences, 1))
    head = "<Received>Thu Jan 01 00:00:10 -0100 1970</Received><From>Ann Lee &lt;ann@example.org&gt;</From>"
    return (
        f"<thread><name>Re: {name}</name><listno>{name}</listno><DOC>{head}<Text>{text}</Text></DOC></thread>"
    )


def bc3_picks(name, *picks):
    summary = f"<summary><sent>About {name}.</sent></summary>"
    chosen = ["".join(f'<sent id="1.{n}"/>' for n in numbers) for numbers in picks]
    inner = "".join(f"<annotation>{summary}<sentences>{one}</sentences></annotation>" for one in chosen)
    return f"<thread><listno>{name}</listno>{inner}</thread>"


BC3_THREADS = bc3_thread("p", ["Is 1 &amp;lt; 2?", "&amp;gt; Hi"]) + bc3_thread("q", ["R&amp;amp;D"])
BC3 = {
    "corpus.xml": f"<root>{BC3_THREADS}</root>",
    "annotation.xml": f"<root>{bc3_picks('q', [1], [1], [1])}{bc3_picks('p', [1], [], [1, 2])}</root>",
}


@pytest.fixture
def pack(tmp_path, monkeypatch):
    monkeypatch.setenv("CONVSUM_ARCHIVES", str(tmp_path))
    monkeypatch.setenv("CONVSUM_CACHE", str(tmp_path / "cache"))

    def pack(module, members, *counts):
        path = tmp_path / ARCHIVES[module.__name__.rpartition(".")[2]].file
        with ZipFile(path, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        if counts:
            monkeypatch.setattr(module, "COUNTS", dict(zip(module.COUNTS, counts, strict=True)))
        return path

    return pack


def test_ami(pack):
    pack(ami, AMI, 2, 5, 4, 3, 1)
    table = corpora.load("ami")
    assert table["text"].tolist() == ["Hello", "Buy TVs.", "Next", "Again"]
    assert table[["speaker", "start", "end", "turn"]].iloc[1].tolist() == ["A", 5, 7, 1]
    assert table["label"].tolist() == [0, 1, 0, -1]
    np.testing.assert_array_equal(table["topic"], [0, 0, 1, np.nan])
    assert set(table["group"]) == {"ES1000"} and set(table["modality"]) == {"meeting"}
    assert corpora.abstracts("ami").to_numpy().tolist() == [["ES1000a", 1, "They buy."]]


def test_icsi(pack):
    pack(icsi, ICSI, 1, 3, 3, 1, 1, 1)
    table = corpora.load("icsi")
    assert table["text"].tolist() == ["That's hands-on.", "Nine"]
    assert table["label"].tolist() == [1, 0]
    assert table[["topic", "topic_kind", "corpus_topic"]].to_numpy().tolist() == [
        [0, "talk", 0],
        [1, "digits", 1],
    ]
    prosody = table.filter(regex="pitch|intensity")
    assert prosody.iloc[0].tolist() == [0.5, 1.5, 1, 1, 3, 2]
    assert prosody.iloc[1].isna().all()


def test_bc3(pack):
    pack(bc3, BC3, 2, 2, 3, 3, 2, 1)
    table = corpora.load("bc3")
    assert table["text"].tolist() == ["Is 1 < 2?", "> Hi", "R&D"]
    assert table["quoted"].tolist() == [False, True, False]
    assert table["label"].tolist() == [1, 0, 1]
    assert table["votes"].tolist() == pytest.approx([2 / 3, 1 / 3, 1])
    assert table[["speaker", "start", "title"]].iloc[0].tolist() == ["Ann Lee", 3610, "Re: p"]
    assert corpora.abstracts("bc3").query("conversation == 'p'")["text"].tolist() == ["About p."] * 3


def test_enron_splits_history_and_caps_a_thread(pack, tmp_path, monkeypatch):
    head = "From: ann@example.org\nSubject: Gas\nDate: Mon, 5 Mar 2001 09:00:00 -0800\n\n"
    history = "-----Original Message-----\nFrom: Bo Chen\nSent: Monday, March 05, 2001 8:00 AM\nSubject: Gas"
    members = {
        "categories.txt": "Not a message.",
        "1/7.txt": f"{head}Yes, sign it.\n\n{history}\n\nShall I sign the contract?\n",
        "1/7.cats": "1,1,2",
        "2/8.txt": head + "\n\n".join(f"This is item {n} of the news." for n in range(500)),
    }
    with tarfile.open(tmp_path / ARCHIVES["enron"].file, "w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(f"enron_with_categories/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
    monkeypatch.setattr(enron, "COUNTS", {"messages": 2})
    threads = dict(iter(corpora.load("enron").groupby("conversation")))
    assert threads["1/7"]["text"].tolist() == ["Shall I sign the contract?", "Yes, sign it."]
    assert threads["1/7"]["speaker"].iloc[0] == "Bo Chen"
    assert len(threads["2/8"]) == enron.MOST_SENTENCES


def test_an_archive_is_parsed_once_and_again_when_it_changes(pack, monkeypatch):
    pack(bc3, BC3, 2, 2, 3, 3, 2, 1)
    first = corpora.load("bc3")
    with monkeypatch.context() as patch:
        patch.setattr(bc3, "read_xml", None)
        pd.testing.assert_frame_equal(corpora.load("bc3"), first)
    pack(bc3, BC3 | {"corpus.xml": BC3["corpus.xml"].replace("Hi", "Bye")})
    assert corpora.load("bc3")["text"].iloc[1] == "> Bye"


@pytest.mark.parametrize(("module", "members"), [(ami, AMI), (icsi, ICSI), (bc3, BC3), (bc3, {})])
def test_an_archive_with_other_counts_or_members_is_refused(pack, module, members):
    path = pack(module, members)
    with pytest.raises(InputError, match=f"{path.name} is damaged or another edition"):
        corpora.load(module.__name__.rpartition(".")[2])


@pytest.mark.parametrize("name", corpora.NAMES)
def test_a_file_that_is_no_archive_is_refused_in_one_line(pack, tmp_path, name):
    (tmp_path / ARCHIVES[name].file).write_text("<html>403 Forbidden</html>", encoding="utf-8")
    with pytest.raises(InputError, match=r"\A.*is damaged.*\Z"):
        corpora.load(name)


def test_entities_are_not_expanded(pack):
    path = pack(bc3, {"a.xml": '<!DOCTYPE r [<!ENTITY e "expanded">]><r>&e;</r>'})
    with ZipFile(path) as archive:
        assert "expanded" not in "".join(read_xml(archive, "a.xml").itertext())


def test_interleaved_topics_become_runs_of_the_same_sizes():
    assert unbroken(pd.Series([np.nan, 4, 4, 2, 4, 2, 2, 7])).tolist() == [0, 0, 0, 0, 1, 1, 1, 2]


@pytest.mark.parametrize("arguments", [("ami2",), ("ami", "real")])
def test_unknown_names_are_refused(arguments):
    with pytest.raises(InputError, match=repr(arguments[-1])):
        corpora.load(*arguments)


def test_the_sample_has_test_sets_and_a_digest():
    assert corpora.test_set("ami", "sample") == list(
        corpora.load("ami", "sample")["conversation"].unique()[-2:]
    )
    assert len(corpora.test_set("bc3", "sample")) == corpora.load("bc3", "sample")["conversation"].nunique()
    assert len(corpora.digests("sample")["sample"]) == 32
