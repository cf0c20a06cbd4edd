"""The labelling widget in real JupyterLab. Pictures of it are left in the test's temporary folder."""

import nbformat
import pandas as pd
import pytest

pytestmark = pytest.mark.browser

NOTEBOOK = "workbench.ipynb"
CELL = "from convsum_lib.display.workbench import Workbench\nWorkbench()"
IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
MARKER = "Pay the zebra quartz invoice of $5 or $6 to <b>Marker</b> by Friday."
ATTACHMENT = ("QUJD" * 19 + "\n") * 160_000  # 12 MB, more than Jupyter takes in one message
MAIL = f"""From: Ann <ann@example.org>
Date: Mon, 4 Mar 2024 09:00:00 +0000
Subject: Invoice
Content-Type: multipart/mixed; boundary=part

--part

Hello.

{MARKER}
--part
Content-Type: application/pdf
Content-Transfer-Encoding: base64

{ATTACHMENT}
--part--
"""


def test_a_tick_on_a_large_upload_is_saved_outlives_a_restart_and_stays_private(lab, page, tmp_path):
    labels, bench = lab.folder / "private" / "labels.csv", page.locator(".convsum-workbench")

    def press(name):
        bench.get_by_role("button", name=name, exact=True).click()

    def see(text):
        bench.locator(".widget-html-content", has_text=text).first.wait_for()

    def upload(name, text):
        with page.expect_file_chooser() as chooser:
            press("Upload")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})

    def run():
        page.wait_for_function(IDLE)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")

    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)], metadata=kernel)
    nbformat.write(notebook, lab.folder / NOTEBOOK)
    page.set_default_timeout(90_000)
    page.goto(f"{lab.url}lab/workspaces/workbench/tree/{NOTEBOOK}?token={lab.token}")
    run()
    upload("empty.vtt", "")
    see("the file is empty. Still showing Sample: thread.eml")
    upload("invoice.eml", MAIL)
    see(MARKER)  # as it was typed: neither bold nor set as mathematics
    press("☐ 1")
    press("☐ Done: I have judged every sentence")
    see("1 done and 0 begun")
    saved = pd.read_csv(labels)
    assert saved.loc[0, ["text", "label", "done"]].tolist() == ["Hello.", 1, 1] and saved["text"][1] == MARKER
    press("Adapt to my labels")
    see("too few")
    bench.screenshot(path=tmp_path / "labelled.png")
    page.evaluate("window.jupyterapp.commands.execute('docmanager:save')")
    kept = (lab.folder / NOTEBOOK).read_text(encoding="utf-8")
    assert "The labelling widget" in kept and "zebra" not in kept

    page.evaluate("void (window.restarted = jupyterapp.commands.execute('kernelmenu:restart'))")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    see("The kernel has stopped")
    assert not bench.get_by_role("button").count()
    bench.screenshot(path=tmp_path / "restarted.png")

    page.evaluate("restarted.then(() => {})")
    run()
    press("List my uploads")
    see("Your uploads (1)")
    bench.locator("select").first.select_option(index=3)
    see("and done")
    press("☑ 1")
    bench.get_by_role("button", name="☐ 1", exact=True).wait_for()
    assert pd.read_csv(labels)["label"][0] == 0
