"""`convsum lab` on this machine's loopback, and a headless Chromium to drive it."""

import json
import os
import secrets
import subprocess
import sys
import time
import urllib.request

import nbformat
import pytest

from convsum_lib.files import bundled

SECONDS = 240
SETTINGS = {
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},  # draw the cells out of sight too
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
}


class Lab:
    """The server's folder and address, and the notebook that is open in the page."""

    def __init__(self, folder, url, token):
        self.folder, self.url, self.token = folder, url, token

    def request(self, method, path):
        headers = {"Authorization": f"token {self.token}"}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(urllib.request.Request(self.url + path, headers=headers, method=method)) as reply:
            return json.loads(reply.read() or "null")

    def stop_kernels(self):
        for session in self.request("GET", "api/sessions"):
            self.request("DELETE", f"api/sessions/{session['id']}")

    def open(self, page, name):
        page.goto(f"{self.url}lab/workspaces/{secrets.token_hex(4)}/tree/{name}?token={self.token}")
        panel = "window.jupyterapp?.shell.currentWidget"
        page.wait_for_function(f"{panel}?.sessionContext?.kernelDisplayStatus === 'idle'")

    def command(self, page, name):
        """Run one of JupyterLab's commands to its end."""
        page.evaluate(
            "name => void (ran = false, jupyterapp.commands.execute(name).finally(() => ran = true))", name
        )
        page.wait_for_function("window.ran")

    def run(self, page, name):
        """Open a fresh copy of a lesson, set to the sample and to quick, and run it to its last control."""
        notebook = nbformat.read(bundled("notebooks") / name, as_version=4)
        while notebook.cells[-1].cell_type != "code" or "live(" not in notebook.cells[-1].source:
            notebook.cells.pop()  # the lessons' own tests run the rest
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
            if "parameters" in cell.metadata.get("tags", []):
                cell.source = cell.source.replace('corpora = "auto"', 'corpora = "sample"')
                cell.source = cell.source.replace('preset = "full"', 'preset = "quick"')
        nbformat.write(notebook, self.folder / name)
        self.open(page, name)
        self.command(page, "notebook:run-all-cells")
        assert page.locator("[data-mime-type='application/vnd.jupyter.error']").all_inner_texts() == []
        assert page.locator(".jp-CodeCell .jp-InputPrompt").last.inner_text().strip("[]: ").isdigit()
        page.wait_for_function("!document.querySelector('.jp-Notebook').innerText.includes('Loading widget')")


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    home, folder, token = (
        tmp_path_factory.mktemp("jupyter"),
        tmp_path_factory.mktemp("lab"),
        secrets.token_hex(),
    )
    for plugin, values in SETTINGS.items():
        path = home / "lab" / "user-settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    places = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"], str(home))
    command = [sys.executable, "-m", "convsum_lib", "lab", "--ip", "127.0.0.1", "--port", "0", "--no-browser"]
    command += ["--expose-app-in-browser", str(folder)]
    with (home / "server.log").open("wb") as log:
        environment = os.environ | places | {"JUPYTER_TOKEN": token, "LOKY_MAX_CPU_COUNT": "1"}
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + SECONDS
        while not any(home.glob("jpserver-*-open.html")):  # written just after the file with its address
            assert server.poll() is None and time.monotonic() < deadline, f"see {home / 'server.log'}"
            time.sleep(0.2)
        yield Lab(folder, json.loads(next(home.glob("jpserver-*.json")).read_bytes())["url"], token)
    finally:
        server.terminate()
        server.wait(SECONDS)


@pytest.fixture
def page(browser, lab):
    with browser.new_context(viewport={"width": 1280, "height": 1500}) as context:
        context.set_default_timeout(SECONDS * 1000)
        yield context.new_page()
    lab.stop_kernels()
