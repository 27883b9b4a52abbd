"""Finds what a browser has not yet seen, so that nothing else need be sent."""

from collections.abc import Mapping

_LONG_PATH = 10_000  # characters


class Changes:
    """Named texts, each with the number of the frame in which it last changed."""

    def __init__(self) -> None:
        self._texts: dict[str, tuple[int, str | None]] = {}

    def record(self, frame: int, texts: Mapping[str, str]) -> None:
        """`texts` is all that there is in this frame."""
        for name in {*self._texts, *texts}:
            text = texts.get(name)
            if name not in self._texts or self._texts[name][1] != text:
                self._texts[name] = frame, text

    def since(self, frame: int) -> dict[str, str | None]:
        """None stands for a text that has gone. A frame may get lost, so this counts from the last one seen."""
        return {name: text for name, (changed, text) in self._texts.items() if changed > frame}


def with_long_paths_apart(regions: Mapping[str, str]) -> dict[str, str]:
    """A large map is megabytes of paths, of which a step changes few.

    So each becomes a text of its own, such as `main 3`, and a comment with that name keeps its place.
    """
    texts = {}
    for region, html in regions.items():
        *pieces, rest = html.split("</path>")
        kept = []
        for number, piece in enumerate(pieces):
            start = piece.rfind("<")
            if len(piece) - start > _LONG_PATH and piece.startswith("<path ", start):
                texts[f"{region} {number}"] = f"{piece[start:]}</path>"
                kept.append(f"{piece[:start]}<!--{region} {number}-->")
            else:
                kept.append(f"{piece}</path>")
        texts[region] = "".join(kept) + rest
    return texts
