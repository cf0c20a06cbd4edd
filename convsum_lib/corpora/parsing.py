"""What every corpus reader needs: XML from inside an archive, and a check of what was found."""

from pathlib import Path
from zipfile import ZipFile

from lxml import etree

from convsum_lib.corpora.archives import is_published
from convsum_lib.errors import InputError


def read_xml(archive: ZipFile, member: str) -> etree._Element:
    """The root of a member, named by its full path. No entity is expanded, and no DTD is fetched."""
    parser = etree.XMLParser(
        resolve_entities=False, remove_blank_text=True, remove_comments=True, collect_ids=False
    )
    return etree.fromstring(archive.read(member), parser)


def check_counts(path: Path, found: dict[str, int], expected: dict[str, int]) -> None:
    """Refuse an archive that does not hold what the published one does, unless its hash is that one's."""
    for what, count in expected.items():
        if found[what] != count and not is_published(path):
            raise InputError(f"{found[what]:,} {what} instead of {count:,}")
