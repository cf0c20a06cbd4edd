"""A notebook's cells as HTML that needs no script and no network."""

import base64
import html
import re
from collections.abc import Callable, Container

from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

CODE_STYLE = HtmlFormatter(style="default").get_style_defs(".highlight")


class _MathML(IPythonRenderer):
    """Jupyter's Markdown, with formulas in the markup that browsers set by themselves."""

    def inline_math(self, body: str) -> str:
        return _formula(body, "inline")

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{_formula(body, "block")}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def _formula(latex: str, display: str) -> str:
    try:
        return convert(latex, display=display)
    except Exception:  # latex2mathml's errors share no class
        return f"<code>{html.escape(latex)}</code>"


def markdown(text: str) -> str:
    """Markdown as Jupyter reads it."""
    return MarkdownWithMath(renderer=_MathML(escape=False, exclude_anchor_links=True)).render(text)


def code(source: str) -> str:
    """Python, coloured."""
    return highlight(source, PythonLexer(), HtmlFormatter())


def outputs(cell: NotebookNode, keep: Callable[[bytes], str]) -> str:
    """What a cell showed, without logs. ``keep`` stores a picture, and gives its address."""
    parts: list[str] = []
    caption = None
    for output in cell.outputs:
        data = output.get("data", {})
        if "image/png" in data:
            about = output.metadata.get("image/png", {})
            caption, address = about.get("alt"), keep(base64.b64decode(data["image/png"]))
            width = f' width="{int(about["width"])}"' if "width" in about else ""
            alt = html.escape(caption or "A figure that the code above draws")
            image = f'<img src="{address}" alt="{alt}"{width}>'
            under = f"<figcaption>{html.escape(caption)}</figcaption>" if caption else ""
            parts.append(f'<figure><a href="{address}">{image}</a>{under}</figure>')
        elif caption and data.get("text/plain") == caption:
            continue
        elif "text/html" in data:
            parts.append(f'<div class="output">{data["text/html"]}</div>')
        elif "text/markdown" in data or "text/latex" in data:
            parts.append(markdown(data.get("text/markdown") or data["text/latex"]))
        elif text := data.get("text/plain") or (output.get("name") == "stdout" and output.text):
            parts.append(f'<pre class="output">{html.escape(text)}</pre>')
    return "\n".join(parts)


def linked(body: str, lessons: Container[str], prefix: str = "") -> str:
    """HTML whose links to notebooks lead to their pages. A link to any other file becomes text."""
    soup = BeautifulSoup(body, "html.parser")
    for link in soup.select("a[href]:not(figure a)"):
        address = str(link["href"])
        notebook = re.fullmatch(r"([^/]+)\.ipynb(#.*)?", address)
        if notebook and notebook[1] in lessons:
            link["href"] = f"{prefix}{notebook[1]}.html{notebook[2] or ''}"
        elif not address.startswith(("#", "http:", "https:", "mailto:")):
            link.unwrap()
    for table in soup.select("table:not(.output table)"):
        table.wrap(soup.new_tag("div", attrs={"class": "output"}))
    for script in soup.select("script"):
        script.decompose()
    return str(soup)


def without_headings(body: str) -> str:
    """HTML that can stand under another page's heading."""
    return re.sub(r"<h([1-6])\b.*?</h\1>", "", body, flags=re.DOTALL)
