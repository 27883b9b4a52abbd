"""A run's heatmaps as an output of their own, which is what a saved notebook keeps."""

import base64
import secrets

from IPython.display import display

from qcore.figures import raster
from qcore.figures.heatmap_pictures import run_picture
from qcore.runs.run import Run
from qcore.text.markup import tag


class Still:
    def __init__(self, run: Run, note: str = "") -> None:
        self.name = f"qstep-still-{secrets.token_hex(8)}"  # its class in the page, by which a stepper hides it
        self._run, self._note = run, note
        self._drawn_at: object = None

    def draw(self) -> None:
        """In the present cell at first, and after that in the same place, if the run has moved."""
        run, is_update = self._run, self._drawn_at is not None
        if self._drawn_at == (run.course, run.steps):
            return
        self._drawn_at = run.course, run.steps
        picture = run_picture(run)
        png = base64.b64encode(raster.png(picture.to_svg(), zoom=1)).decode()
        image = tag("img", src=f"data:image/png;base64,{png}", alt=f"Heatmaps of {picture.title}")
        html = tag(f"div.{self.name}", image, self._note and tag("p", tag("small", self._note)))
        # The HTML is for pages, and the PNG for export to PDF.
        forms = {"text/html": str(html), "image/png": png, "text/plain": repr(run)}
        display(forms, raw=True, display_id=self.name, update=is_update)
