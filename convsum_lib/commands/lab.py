"""``convsum lab``: open an editable copy of the notebooks in JupyterLab."""

import argparse
import os
import sys

from jupyterlab.labapp import main as jupyterlab

from convsum_lib.study.notebooks import copy_to

# A fresh JupyterLab would ask the network for news and updates.
_OFFLINE = {
    "--LabApp.news_url": "None",
    "--LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager": "readonly",
}


def run(arguments: argparse.Namespace) -> int:
    if copy_to(arguments.folder):
        print(f"Copied the notebooks to {arguments.folder}", file=sys.stderr)
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # the kernel that has convsum installed
    ours = _OFFLINE | {
        "--ServerApp.root_dir": str(arguments.folder.absolute()),
        "--ServerApp.allow_root": "True",  # in a container there is no other user
    }
    given = {option.partition("=")[0] for option in arguments.options}
    jupyterlab(
        [*(f"{name}={value}" for name, value in ours.items() if name not in given), *arguments.options]
    )
    return 0
