"""A column of cells. Logs repeat a few texts a million times, so each is kept, and worked on, just once."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

type Codes = NDArray[np.int32]


class Column:
    def __init__(self, texts: Iterable[str], codes: Codes) -> None:
        self.texts = list(texts)  # each once, in the order of their first rows
        self.codes = codes  # for each row, a place in `texts`

    @classmethod
    def repeating(cls, text: str, rows: int) -> Self:
        return cls([text], np.broadcast_to(np.int32(0), rows))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def __iter__(self) -> Iterator[str]:
        return map(self.texts.__getitem__, self.codes.tolist())

    def __contains__(self, text: str) -> bool:
        return text in self.texts

    def rows_of(self, text: str) -> NDArray[np.intp]:
        return np.flatnonzero(self.codes == self.texts.index(text))

    def renamed(self, rename: Callable[[str], str]) -> Column:
        """Texts that get the same name become one."""
        places: dict[str, int] = {}
        new_codes = np.array([places.setdefault(rename(text), len(places)) for text in self.texts], np.int32)
        return Column(places, self.codes if len(places) == len(self.texts) else new_codes[self.codes])

    def array(self, convert: Callable[[str], object], dtype: DTypeLike) -> NDArray[Any]:
        """What each row's text stands for."""
        return np.array(list(map(convert, self.texts)), dtype)[self.codes]
