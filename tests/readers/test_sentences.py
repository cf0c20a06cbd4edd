import pytest
from hypothesis import given
from hypothesis import strategies as st

from convsum_lib.readers.sentences import split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "It works.| Does it?| Yes!",
        "Ask Dr. Rao and Mrs. J. K. Lund, e.g. by phone.| They know.",
        "We met Acme Inc. on Jan. 5 at 3 p.m.| They agreed.",
        "The U.S. Senate voted on No. 7.| It passed.",
        "I said no.| Karim agreed.",
        "Version 2.5 is at example.org/a.b?c=1.| Try it.",
        "i tried it.| didnt work.| any ideas?| thanks",
        "THE SERVER IS DOWN.| CALL MR. OKAFOR NOW!| IT IS URGENT.",
        'She asked "why?" and left.| "Fine."| We stayed.',
        "1. Book the room.| Then tell me.",
        "We chose plan B.| It is cheaper.",
        "It was in 2019.| January was cold.",
        "Well... maybe not...| Ask again.",
        "The orig. plan stands.",
        "Wir treffen uns am 3. Mai, z.B. in Bonn.| Passt das?",
        "¿Vienes mañana?| ¡Claro!| Nos vemos.",
        "Il a dit « non. »| Tant pis !| On continue.",
        "Встреча у А. С. Петрова.| Приходите в пять.",
        "会议改到周五。|你能来吗？|好！",
        "「行きます。」と言いました。|はい。",
        "बैठक कल है।| आप आइए।",
        "هل ستأتي؟| نعم سآتي.| شكرا",
    ],
)
def test_sentences_end_where_marked(marked):
    assert split_sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_white_space_alone_is_no_sentence():
    assert split_sentences(" \n\t") == []


@given(st.text(st.sampled_from("aB1 .?!…。\"')\n")) | st.text())
def test_nothing_is_lost_and_no_sentence_is_empty(text):
    sentences = split_sentences(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence == sentence.strip() != "" for sentence in sentences)


def test_a_unit_before_a_noun_ends_no_sentence():
    text = "Es kostet 3 Mrd. Franken. Wir haben 40 Tsd. Das reicht nicht."
    assert split_sentences(text) == ["Es kostet 3 Mrd. Franken.", "Wir haben 40 Tsd.", "Das reicht nicht."]


def test_lines_without_stops_are_sentences():
    lines = [
        f"we still have to move shelf {number} to the new room before the painters come"
        for number in range(25)
    ]
    assert split_sentences("\n".join(lines)) == lines


@pytest.mark.parametrize("piece", ["and so on ", "one, two and three, ", "a ", "好", "x\n"])
@pytest.mark.parametrize("end", ["", "."])
def test_no_sentence_is_endless(piece, end):
    text = piece * 3000 + "end" + end
    sentences = split_sentences(text)
    assert max(len(sentence.split()) for sentence in sentences) <= 100
    assert max(map(len, sentences)) <= 1000
    assert "".join("".join(sentences).split()) == "".join(text.split())
