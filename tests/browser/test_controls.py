"""The lessons in real JupyterLab. A picture of each widget is left in the test's temporary folder."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from convsum_lib.study import notebooks

pytestmark = pytest.mark.browser

WITH_CONTROLS = [
    path.name
    for path in notebooks.packaged()
    if any("live(" in s for s in notebooks.code(notebooks.load(path)))
]
CONTROL = (
    ".noUi-handle, select, input[type=checkbox], input[type=number], input[type=text], button, [type=radio]"
)
SHOWN = """widget => [...widget.querySelectorAll('.widget-html-content, img')]
    .map(part => part.src || part.innerHTML).join()"""
IDLE = "jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus === 'idle'"
PATIENCE = 60_000

PARAMETERS = 'corpora = "sample"\nseed = 0\nout = ""\nensemble_weight = 0.5'
TOY = """import time, ipywidgets
from convsum_lib.display.notebook import Lesson, live
from convsum_lib.parallel import progress
lesson = Lesson("toy", globals())
for _ in progress(range(3), "waiting"): time.sleep(0.6)
def draw(figure, n):
    figure.subplots().plot([0, ensemble_weight / n])
    return f"A share of one in {n}."
live(draw, n=ipywidgets.IntSlider(2, min=0, max=3))"""


def move(control):
    """Give a control another value: for a slider, the farther end."""
    kind = control.evaluate("control => control.type || 'slider'")
    if kind.startswith("select"):
        control.select_option(index=control.evaluate("list => (list.selectedIndex + 1) % list.length"))
    elif kind == "slider":
        low, now, high = (float(control.get_attribute(f"aria-value{end}")) for end in ("min", "now", "max"))
        control.press("Home" if now - low > high - now else "End")
    elif kind in ("number", "text"):
        control.fill(str(float(control.input_value()) + 1) if kind == "number" else "the")
        control.press("Enter")
    else:
        control.click()


def controls(widget):
    """Each control once; of a group of buttons, one that is not chosen."""
    for box in widget.locator(":scope > .widget-hbox > *").all():
        found = box.locator(CONTROL).and_(box.page.locator(":not(.mod-active, [type=radio]:checked)"))
        yield from (
            found.all() if "slider" in box.get_attribute("class") else [found.first if found.count() else box]
        )


@pytest.mark.parametrize("name", WITH_CONTROLS)
def test_every_control_of_a_lesson_changes_what_is_shown(lab, page, tmp_path, name):
    lab.run(page, name)
    widgets = page.locator(".convsum-live:not(.convsum-workbench)")
    expect(widgets).to_have_count(page.locator(".convsum-still:has(> img)").count(), timeout=PATIENCE)
    assert widgets.count()
    for number, widget in enumerate(widgets.all(), 1):
        widget.screenshot(path=tmp_path / f"{name[:2]}-{number}.png")
        for control in controls(widget):
            before = widget.evaluate(SHOWN)
            move(control)
            changed = f"([widget, before]) => ({SHOWN})(widget) !== before"
            page.wait_for_function(changed, arg=[widget.element_handle(), before], timeout=PATIENCE)
            assert "Error" not in widget.inner_text()
            if (now := control.get_attribute("aria-valuenow")) is not None:
                # At its end, such as a budget of all the words, a slider can leave the next nothing to do.
                control.press("PageDown" if now == control.get_attribute("aria-valuemax") else "PageUp")
                page.wait_for_timeout(200)
                page.wait_for_function(IDLE)


def test_a_reopened_notebook_shows_a_still_and_a_misspelt_parameter_is_one_line(lab, page, tmp_path):
    cells = [new_code_cell(PARAMETERS, metadata={"tags": ["parameters"]}), new_code_cell(TOY)]
    nbformat.write(
        new_notebook(cells=cells, metadata={"kernelspec": notebooks.KERNEL}), lab.folder / "toy.ipynb"
    )
    outputs, still = page.locator(".jp-OutputArea").last, page.locator(".convsum-still img")
    expect.set_options(timeout=PATIENCE)

    lab.open(page, "toy.ipynb")
    lab.command(page, "notebook:run-all-cells")
    expect(page.locator(".convsum-live img")).to_be_visible()
    expect(still).to_be_hidden()
    page.locator(".noUi-handle").press("Home")
    expect(page.locator(".convsum-live")).to_contain_text("Nothing to draw. ZeroDivisionError")
    lab.command(page, "docmanager:save")

    page.goto("about:blank")
    lab.stop_kernels()
    lab.open(page, "toy.ipynb")
    expect(outputs).to_contain_text("model not found")  # JupyterLab has given up, and that is hidden
    expect(still).to_be_visible()
    assert (
        "one in 2" in (shown := outputs.inner_text()) and "not found" not in shown and "waiting" not in shown
    )
    page.screenshot(path=tmp_path / "reopened.png")

    lab.command(page, "notebook:run-all-cells")
    edit = "text => jupyterapp.shell.currentWidget.model.cells.get(0).sharedModel.setSource(text)"
    page.evaluate(edit, PARAMETERS.replace("weight = 0.5", "wieght = 0.9"))
    lab.command(page, "notebook:run-all-cells")
    said = "InputError: no cell uses the parameter 'ensemble_wieght'; did you mean 'ensemble_weight'?"
    expect(outputs).to_have_text(said)
