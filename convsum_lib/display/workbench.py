"""The whole way from a user's file to an adapted model, as one widget."""

from pathlib import Path

import ipywidgets as widgets

from convsum_lib import summarizer
from convsum_lib.display import controls
from convsum_lib.display.labelling.picker import Picker
from convsum_lib.display.labelling.ticks import TickList
from convsum_lib.display.transcript import notice, plain
from convsum_lib.errors import InputError
from convsum_lib.files import expand_home, private_folder

# JupyterLab gives this class to a widget whose kernel has been restarted.
_WITHOUT_KERNEL = f"""<style>
.convsum-workbench:not(.jupyter-widgets-disconnected) > :first-child {{ display: none }}
.convsum-workbench.jupyter-widgets-disconnected > :not(:first-child) {{ display: none }}
</style>{notice("The kernel has stopped. Run the cells again to go on from your last saved tick.")}"""


class Workbench(widgets.VBox):
    """Pick a file, read its summary, tick what matters, and adapt the summarizer to the ticks.

    Uploads, ``labels.csv`` and ``adapted.model`` go to ``folder``, which git ignores. Until a control is
    used the widget holds none of the user's text, so running a notebook from top to bottom saves none.
    """

    def __init__(self, folder: str | Path = "private") -> None:
        self.labels, self.model = (expand_home(folder) / name for name in ("labels.csv", "adapted.model"))
        self.ticks = TickList(self.labels, lambda state: self.picker.mark(state))
        self.picker: Picker = Picker(self.labels, self.ticks.show)
        self.adapt = widgets.Button(description="Adapt to my labels", button_style="primary")
        self.use_model = widgets.Checkbox(description="Score with my adapted model", indent=False)
        self.replace = widgets.Button(description="Replace it anyway", layout={"display": "none"})
        self.verdict = widgets.HTML()
        self.adapt.on_click(self._adapt)
        self.replace.on_click(self._adapt)
        self.use_model.observe(self._switch_model, "value")
        self.picker.read()
        super().__init__(
            [
                widgets.HTML(_WITHOUT_KERNEL),
                *(_heading("1. Choose a conversation"), self.picker.box),
                *(_heading("2. Read its summary, and tick what matters"), self.ticks.box),
                *(_heading("3. Adapt"), widgets.HBox([self.adapt, self.use_model]), self.verdict),
                self.replace,
            ]
        )
        self.add_class("convsum-workbench")
        self.still = f"<p><em>{self!r} It starts like this:</em></p>{self.ticks.still()}"

    def __repr__(self) -> str:
        # A notebook saves this, and the default would spell out what the controls hold.
        return "The labelling widget: open this notebook in JupyterLab to use it."

    def _ipython_display_(self) -> None:
        controls.show(self, self.still, repr(self))

    def _adapt(self, button: widgets.Button) -> None:
        if not self.labels.exists():
            self.verdict.value = notice("Nothing is labelled yet.")
            return
        self.verdict.value, self.adapt.disabled = "Training and cross-validating…", True
        self.replace.layout.display = "none"
        try:
            private_folder(self.model.parent)
            report = summarizer.adapt(self.labels, self.model, replace=button is self.replace)
        except (InputError, OSError) as error:
            self.verdict.value = notice(str(error))
        else:
            self.verdict.value = (
                f'<div style="white-space:pre-wrap;line-height:1.4">{plain(str(report))}</div>'
            )
            if any(outcome.outdone for outcome in report.outcomes):
                self.replace.layout.display = None
            if report.written:
                self.use_model.value = False  # so that a model already in use is loaded afresh
                self.use_model.value = report.helped
        finally:
            self.adapt.disabled = False

    def _switch_model(self, _change: object) -> None:
        try:
            self.ticks.use(summarizer.load(self.model) if self.use_model.value else None)
        except InputError as error:
            self.verdict.value, self.use_model.value = notice(f"{error}. Adapt first."), False


def _heading(text: str) -> widgets.HTML:
    return widgets.HTML(f'<h4 style="margin:10px 0 0">{text}</h4>')
