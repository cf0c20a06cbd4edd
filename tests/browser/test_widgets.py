"""Every notebook in real JupyterLab. A picture of each widget is left in the test's temporary folder."""

import pandas as pd
import pytest

from convsum_lib.files import bundled

pytestmark = pytest.mark.browser

NOTEBOOKS = sorted(path.name for path in bundled("notebooks").glob("*.ipynb"))
MAY_LACK_WIDGETS = ("00", "07")
CONTROL = ".noUi-handle, select"
SHOWN = "widget => [...widget.querySelectorAll('.widget-html-content')].map(part => part.innerHTML).join()"
MARKER = "Pay the zebra quartz invoice of $5 or $6 to <b>Marker</b> by Friday."
PATIENCE = 60_000


def move(control):
    if control.evaluate("control => control.tagName") == "SELECT":
        control.select_option(index=control.evaluate("list => (list.selectedIndex + 1) % list.length"))
    else:
        at_end = control.get_attribute("aria-valuenow") == control.get_attribute("aria-valuemax")
        control.press("Home" if at_end else "End")


def wait_for_text(page, text):
    page.locator(".widget-html-content", has_text=text).first.wait_for(timeout=PATIENCE)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_it_runs_and_each_widget_follows_a_control(lab, page, tmp_path, name):
    lab.run(page, name)
    widgets = page.locator(".jp-OutputArea-output", has=page.locator(CONTROL))
    if not name.startswith(MAY_LACK_WIDGETS):
        widgets.first.wait_for(timeout=PATIENCE)
    for number, widget in enumerate(widgets.all(), 1):
        widget.screenshot(path=tmp_path / f"{name[:2]}-{number}.png")
        before = widget.evaluate(SHOWN)
        move(widget.locator(CONTROL).first)
        changed = f"([widget, before]) => ({SHOWN})(widget) !== before"
        page.wait_for_function(changed, arg=[widget.element_handle(), before], timeout=PATIENCE)


def test_a_tick_is_saved_outlives_the_kernel_and_stays_out_of_the_notebook(lab, page, tmp_path):
    name, labels = "11_your_own_conversations.ipynb", lab.folder / "private" / "labels.csv"
    upload = tmp_path / "call.csv"
    upload.write_text(f"speaker,text\nAnn,Hello.\nBo,{MARKER}\nAnn,I will do that today.\n", encoding="utf-8")
    first_box = page.get_by_role("checkbox", name="1", exact=True)

    lab.run(page, name)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload (0)").click()
    chooser.value.set_files(upload)
    wait_for_text(page, MARKER)  # as it was typed: neither bold nor set as mathematics
    assert not first_box.is_checked()
    first_box.check()
    wait_for_text(page, "Saved in")
    saved = pd.read_csv(labels)
    assert saved.loc[0, ["text", "label", "done"]].tolist() == ["Hello.", 1, 0] and saved["text"][1] == MARKER

    page.get_by_role("checkbox", name="Done").check()
    wait_for_text(page, "and done")
    page.get_by_role("button", name="Adapt to my labels").click()
    wait_for_text(page, "too few")
    page.locator(".jp-OutputArea-output", has=first_box).screenshot(path=tmp_path / "11-labelled.png")
    page.evaluate("window.jupyterapp.commands.execute('docmanager:save')")
    notebook = (lab.folder / name).read_text(encoding="utf-8")
    assert "The labelling widget" in notebook and "zebra" not in notebook

    page.goto("about:blank")
    lab.stop_kernels()
    lab.run(page, name)
    page.get_by_role("button", name="List my uploads").click()
    wait_for_text(page, "Your uploads (1)")
    page.get_by_label("File", exact=True).and_(page.locator("select")).select_option(index=3)
    wait_for_text(page, "and done")
    assert first_box.is_checked()
