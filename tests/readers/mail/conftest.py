"""Helpers that write messages and read them back as a list of who said what."""

from email.message import EmailMessage

import pytest

from convsum_lib.readers.mail import split_message


def _message(body, sender="Bob Ray <bob@example.org>", subtype="plain", **headers):
    message = EmailMessage()
    defaults = {"From": sender, "Date": "Wed, 03 Apr 2024 09:00:00 +0000", "Subject": "Re: Launch"}
    for name, value in (
        defaults | {name.replace("_", "-"): value for name, value in headers.items()}
    ).items():
        if value is not None:
            message[name] = value
    message.set_content(body, subtype=subtype)
    return message


def _turns(table):
    groups = table.groupby(["conversation", "turn"], sort=False)
    return [(rows.speaker.iloc[0], " | ".join(rows.text)) for _, rows in groups]


@pytest.fixture(scope="session")
def message():
    """Makes a message from Bob; keywords are headers."""
    return _message


@pytest.fixture(scope="session")
def turns():
    """Gives a table's turns as (speaker, sentences joined by bars)."""
    return _turns


@pytest.fixture(scope="session")
def said():
    """Gives the turns of one message from Bob with this body."""
    return lambda *body, **headers: _turns(split_message(bytes(_message(*body, **headers)), "thread"))
