"""``convsum lab``: open an editable copy of the notebooks in JupyterLab."""

import argparse
import os
import sys

from jupyterlab.labapp import main as jupyterlab

from convsum_lib.notebook_files import copy_to


def run(arguments: argparse.Namespace) -> int:
    if copy_to(arguments.folder):
        print(f"Copied the notebooks to {arguments.folder}", file=sys.stderr)
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # the kernel that has convsum installed
    # A fresh JupyterLab would ask the network for news and updates.
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    jupyterlab([f"--ServerApp.root_dir={arguments.folder.absolute()}", *offline])
    return 0
