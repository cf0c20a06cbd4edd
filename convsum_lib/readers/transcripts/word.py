"""The blocks of a Word file, as they read with all tracked changes accepted."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from docx.opc.oxml import parse_xml
from lxml import etree

from convsum_lib.errors import InputError
from convsum_lib.readers.blocks import Block, table_blocks
from convsum_lib.readers.source import MAX_BYTES

_MARKS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_UNSEEN = frozenset(["del", "moveFrom", "Fallback", "rt", "pPr"])
"""Deleted text, the old place of moved text, a text box's second copy, reading aids, and tab stops."""
_SMALL_PART = 10_000_000


def word_blocks(data: bytes) -> list[Block]:
    """The paragraphs of a .docx file, those in tables and text boxes too."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            main = _related(archive, "", "officeDocument") or "word/document.xml"
            if main not in archive.namelist() or main.startswith(("xl/", "ppt/")):
                raise InputError("a zip file but not a Word document; save a spreadsheet as CSV")
            if archive.getinfo(main).file_size > MAX_BYTES:
                raise InputError(f"its text unpacks to more than the limit of {MAX_BYTES // 10**6} MB")
            styles = _styles(archive, _related(archive, main, "styles"))
            # Read as a stream, a member gives no more than the size that it declares.
            with archive.open(main) as body:
                return [block for element in _outermost(body) for block in _blocks(element, styles)]
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, etree.LxmlError, EOFError, OSError, RuntimeError, ValueError):
        raise InputError("not a Word document, or one that is damaged, cut short or locked") from None


def _part(archive: zipfile.ZipFile, name: str) -> etree._Element:
    if name not in archive.namelist():
        return etree.Element("none")
    with archive.open(name) as part:
        return parse_xml(part.read(_SMALL_PART))  # type: ignore[arg-type]


def _related(archive: zipfile.ZipFile, source: str, kind: str) -> str:
    """The name of the part that a part, or the whole file, points to.

    `docx.Document` would unpack every picture, without a limit, and refuses a file with one broken link.
    """
    folder, name = posixpath.split(source)
    for link in getattr(
        _part(archive, posixpath.join(folder, "_rels", f"{name}.rels")), "Relationship_lst", []
    ):
        if str(link.reltype).endswith(f"/{kind}"):
            return posixpath.normpath(posixpath.join(folder, str(link.target_ref))).lstrip("/")
    return ""


def _styles(archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    """Each style's name, which unlike its id is English in every language."""
    return {
        _value(style, ".", "styleId"): _value(style, "{*}name").lower()
        for style in _part(archive, part).iterfind("{*}style")
    }


def _value(element: etree._Element, path: str, attribute: str = "val") -> str:
    """An attribute of the first element at a path: "1" if only the element is there, and else empty."""
    found = element.find(path)
    return "" if found is None else next((v for k, v in found.items() if k.endswith("}" + attribute)), "1")


def _outermost(body: IO[bytes]) -> Iterator[etree._Element]:
    """The paragraphs and tables that are in no other, each freed once it has been read."""
    depth = 0
    for event, element in etree.iterparse(
        body, ("start", "end"), tag=("{*}p", "{*}tbl"), resolve_entities=False
    ):
        depth += 1 if event == "start" else -1
        if not depth:
            yield element
            element.clear()


def _seen(element: etree._Element, *names: str) -> Iterator[tuple[str, etree._Element]]:
    """The visible elements with these names below an element, but not those inside one another."""
    for child in element.iterchildren(etree.Element):
        name = child.tag.rpartition("}")[2]
        if name in names:
            yield name, child
        elif name not in _UNSEEN and (name != "r" or _value(child, "{*}rPr/{*}vanish") in ("", "0", "false")):
            yield from _seen(child, *names)


def _inside(element: etree._Element, styles: dict[str, str]) -> list[Block]:
    return [block for _, child in _seen(element, "p", "tbl") for block in _blocks(child, styles)]


def _blocks(element: etree._Element, styles: dict[str, str]) -> list[Block]:
    if element.tag.endswith("}tbl"):
        rows = [[_inside(cell, styles) for _, cell in _seen(row, "tc")] for _, row in _seen(element, "tr")]
        texts = [["\n".join(block.text for block in cell) for cell in row] for row in rows]
        return table_blocks(texts) or [block for row in rows for cell in row for block in cell]
    parts, boxes = [], []
    for name, child in _seen(element, "t", "txbxContent", *_MARKS):
        if name == "txbxContent":
            boxes += _inside(child, styles)
        else:
            parts.append(_MARKS.get(name) or child.text or "")
    text, style = "".join(parts), styles.get(_value(element, "{*}pPr/{*}pStyle"), "")
    if not text.strip() or style.startswith("toc "):
        return boxes
    if heading := re.fullmatch(r"title|heading ([1-5])", style):
        return [Block("heading", text, int(heading[1] or 0) + 1), *boxes]
    depth = _value(element, "{*}pPr/{*}numPr/{*}ilvl")
    if depth.isdecimal() or style.startswith(("list bullet", "list number")):
        return [Block("item", text, int(depth[:1]) + 1 if depth.isdecimal() else 1), *boxes]
    return [Block("paragraph", text), *boxes]
