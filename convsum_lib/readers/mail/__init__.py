"""Mail as conversations: each passage once, under its author, without what clients and servers add.

``sources`` finds messages in files and ``threads`` groups them, for ``mailboxes`` to hand out in batches.
Then ``bodies`` decodes each message, ``history`` splits off what it quotes, ``notices``, ``signatures`` and
``layout`` leave its sentences, ``turns`` removes the repeats, and ``tables`` makes the table.
"""

from convsum_lib.readers.mail.mailboxes import mail_batches
from convsum_lib.readers.mail.sources import is_mail, mail_files
from convsum_lib.readers.mail.tables import Batch, looks_like_mail, parse_batch, read_pasted, split_message

__all__ = [
    "Batch",
    "is_mail",
    "looks_like_mail",
    "mail_batches",
    "mail_files",
    "parse_batch",
    "read_pasted",
    "split_message",
]
