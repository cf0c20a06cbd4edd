import pandas as pd
import papermill

from convsum_lib.files import bundled
from convsum_lib.labels import save_labels

MARKER = "The zebra quartz invoice must be paid by Friday."


def test_a_run_beside_private_files_saves_none_of_their_text(tmp_path):
    upload = tmp_path / "private" / "uploads" / "0" / "zebra.txt"
    upload.parent.mkdir(parents=True)
    upload.write_text(f"Ann: {MARKER}\n", encoding="utf-8")
    mine = pd.DataFrame({"conversation": "zebra", "text": [MARKER]})
    save_labels(tmp_path / "private" / "labels.csv", mine, {0: True}, done=True)

    notebook = papermill.execute_notebook(
        bundled("notebooks") / "11_your_own_conversations.ipynb",
        tmp_path / "executed.ipynb",
        {"corpora": "sample", "labelling_draws": 2},
        cwd=tmp_path,
        progress_bar=False,
    )
    assert "Hi all," in str(
        notebook.metadata["widgets"]
    )  # the widget's state is saved, with the sample in it
    written = [
        path
        for path in tmp_path.rglob("*")
        if path.is_file() and "private" not in path.relative_to(tmp_path).parts
    ]
    assert not [path for path in written if b"zebra" in path.read_bytes()]
