"""The summary page, opened as a file in Chromium."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from convsum_lib.conversations import complete
from convsum_lib.display import page as html
from convsum_lib.display.summary import stream

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Five threads of 60 sentences, three to a page. The last one holds a decision."""
    rows = [
        (f"Thread {thread}", "AB"[row // 5 % 2], f"Point {row} of thread {thread}.", row in (1, 51))
        for thread in range(1, 6)
        for row in range(1, 61)
    ]
    table = pd.DataFrame(rows, columns=["conversation", "speaker", "text", "selected"])
    table = table.assign(score=0.5, modality="email", role="")
    table.loc[table.text == "Point 51 of thread 5.", "role"] = "decision"
    path = tmp_path_factory.mktemp("page") / "digest.html"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(html, "CONVERSATIONS_PER_PAGE", 3)
        patch.setattr(html, "SENTENCES_PER_PAGE", 40)
        path.write_text("".join(stream([complete(table)], "html", False)), encoding="utf-8")
    return path.as_uri()


@pytest.fixture
def page(browser, address):
    with browser.new_context(viewport={"width": 390, "height": 700}) as context:
        page, problems = context.new_page(), []
        page.on("console", lambda message: problems.append(message.text))  # such as a refused script
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.startswith(address) or problems.append(request.url))
        page.goto(address)
        yield page
    assert problems == []


def test_every_control(page):
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("5 conversations")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#c5 h1")).to_be_in_viewport()

    line = page.get_by_role("link", name="Point 51 of thread 5.")
    expect(line).to_have_css("text-decoration-line", "underline")
    line.click()
    row = page.locator("#c5-s51")
    expect(row).to_be_in_viewport()
    row.locator("summary").click()
    expect(row.get_by_text("Score 0.50")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    back = row.get_by_role("link", name="Back to the summary")
    assert min(back.bounding_box()[side] for side in ("width", "height")) >= 44
    back.click()
    expect(line).to_be_in_viewport()

    page.locator("#c5-p1 .pager").first.get_by_role("link", name="2").click()
    expect(page.locator("#c5-s41")).to_be_in_viewport()
    page.get_by_role("link", name="Previous").click()
    expect(page.locator("#c1 h1")).to_be_in_viewport()
    page.get_by_role("link", name="Next").click()
    page.locator("#c4").get_by_role("link", name="Contents").click()
    page.get_by_text("2 more").click()
    page.get_by_role("link", name="Thread 4", exact=True).click()
    expect(page.locator("#c4 h1")).to_be_in_viewport()


def test_a_reload_keeps_the_place_and_the_page_opens_its_own_folds(page, address):
    page.get_by_role("link", name="Thread 5", exact=True).click()
    page.locator("#c5").get_by_text("The whole thread").click()
    row = page.locator("#c5-s30")
    row.evaluate("row => row.scrollIntoView({block: 'center'})")
    before = row.bounding_box()
    page.reload()
    expect(row).to_be_in_viewport()
    assert row.bounding_box() == pytest.approx(before, abs=1)

    # With the link's own action cancelled, only the script can have opened the transcript.
    page.evaluate("addEventListener('click', event => event.preventDefault())")
    page.get_by_role("link", name="Point 1 of thread 4.").click()
    expect(page.locator("#c4 .full")).to_have_attribute("open", "")

    page.goto("about:blank")
    page.goto(f"{address}#c4-s51")
    expect(page.locator("#c4-s51")).to_be_in_viewport()


def test_it_can_be_read_without_the_script(browser, address):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(address)
        page.get_by_role("link", name="Thread 5", exact=True).click()
        page.get_by_role("link", name="Point 51 of thread 5.").click()
        assert page.locator("#c5-s51").is_visible() and not page.locator("#c1").is_visible()
