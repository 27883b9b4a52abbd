"""SVG as PNG and GIF, without a browser. The libraries load only when they are needed."""

import io
import re
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

PNG_ZOOM = 2  # sharp on a full slide

_FRAME_MS, _LAST_FRAME_MS = 500, 2000
_WEIGHTS = {400: "Regular", 600: "Semibold", 700: "Bold"}
_ITALICS = ("It", "SemiboldIt", "BoldIt")
_NOT_IN_OUR_FONT = re.compile("[^\x00-\u017eΑ-ΡΣ-Ωα-ωА-я–—‘’“”…′−≈≤≥←↑→↓▲▼•■√∞⁰⁴-⁹ⁿ₀-₉]")


def font_files() -> dict[int, Path]:
    """Source Sans Pro, by weight."""
    return {weight: _font_file(name) for weight, name in _WEIGHTS.items()}


def png(svg: str, zoom: float = PNG_ZOOM) -> bytes:
    """In a font that comes with Qstep. The computer's own are slow to list, and fill in only what that lacks."""
    import resvg_py

    return resvg_py.svg_to_bytes(
        svg,
        zoom=zoom,
        font_files=[str(_font_file(name)) for name in (*_WEIGHTS.values(), *_ITALICS)],
        skip_system_fonts=not _NOT_IN_OUR_FONT.search(svg),
    )


def gif(svgs: Iterable[str]) -> bytes:
    """It loops, and rests on its last frame."""
    from PIL import Image

    pngs = [png(svg, zoom=1) for svg in svgs]
    widths, heights = zip(*(Image.open(io.BytesIO(each)).size for each in pngs), strict=True)

    def frame(content: bytes) -> Image.Image:
        """All have the size of the largest, which may have a longer title."""
        canvas = Image.new("RGB", (max(widths), max(heights)), "white")
        canvas.paste(Image.open(io.BytesIO(content)))
        return canvas.quantize(method=Image.Quantize.FASTOCTREE)

    file = io.BytesIO()
    durations = [_FRAME_MS] * (len(pngs) - 1) + [_LAST_FRAME_MS]
    frame(pngs[0]).save(file, "GIF", save_all=True, append_images=map(frame, pngs[1:]), duration=durations, loop=0)
    return file.getvalue()


def _font_file(style: str) -> Path:
    return Path(str(files("font_source_sans_pro"))) / "files" / f"SourceSansPro-{style}.ttf"
