"""The text of a Word file."""

import io
import zipfile
import zlib

from lxml import etree

from convsum_lib.errors import InputError
from convsum_lib.readers.source import MAX_BYTES

_BODY = "word/document.xml"
_MARKS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}


def word_text(data: bytes) -> str:
    """The paragraphs of a .docx file, those in tables too, with an empty line after each."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if _BODY not in archive.namelist():
                raise InputError("a zip file but not a Word document; save a spreadsheet as CSV")
            if archive.getinfo(_BODY).file_size > MAX_BYTES:
                raise InputError(f"its text unpacks to more than the limit of {MAX_BYTES // 10**6} MB")
            # Read as a stream, a member gives no more than the size that it declares.
            with archive.open(_BODY) as body:
                found = etree.iterparse(body, tag="{*}p", resolve_entities=False)
                return "\n\n".join(_take_text(paragraph) for _, paragraph in found)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, etree.LxmlError, EOFError, OSError, RuntimeError, ValueError):
        raise InputError("not a Word document, or one that is damaged, cut short or locked") from None


def _take_text(paragraph: etree._Element) -> str:
    parts = []
    for run in paragraph.iter("{*}r"):
        for child in run.iterchildren(etree.Element):
            name = child.tag.rpartition("}")[2]
            parts.append(child.text or "" if name == "t" else _MARKS.get(name, ""))
    paragraph.clear()
    return "".join(parts)
