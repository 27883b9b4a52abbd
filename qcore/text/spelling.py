"""When two names are one, and when one is probably a slip for the other."""

import re
import unicodedata
from collections.abc import Iterable

_WHOLE_AS_DECIMAL = re.compile(r"-?[0-9]{1,9}([.][0-9]*([eE][+]?0?[0-9])?|[eE][+]0?[0-9])")
_COORDINATES = re.compile(r"[(\[][^()\[\],]+(,[^()\[\],]+)+[)\]]")
_WORD = re.compile(r"[^\W\d_][^\W\d_A-Z]{2,}|[A-Z]{3,}")


def plain_form(name: str) -> str:
    """The same for `8` and `8.0`, and for `(0,1)` and `(0, 1)`."""
    if _WHOLE_AS_DECIMAL.fullmatch(name) and float(name) % 1 == 0:
        return str(int(float(name)))
    if _COORDINATES.fullmatch(name):
        return "(" + ",".join(plain_form(part.strip()) for part in name[1:-1].split(",")) + ")"
    return name


def respellings(names: Iterable[str]) -> dict[str, str]:
    """What to write for each name that is only another way to write one of the others."""
    forms = {name: plain_form(name) for name in names}
    chosen: dict[str, str] = {}
    for name, form in forms.items():
        chosen.setdefault(form, name)
    # Programs often write one column as 8 and the other as 8.0.
    decimals = {name: form for name, form in forms.items() if name != form and not form.startswith("(")}
    changes = {name: chosen[form] for name, form in forms.items() if name != chosen[form] and form.startswith("(")}
    return changes | decimals if any(form in forms for form in decimals.values()) else changes


def ordered_names(names: Iterable[str]) -> list[str]:
    """Each name once: by value if all are whole numbers, otherwise as they first appear."""
    unique = list(dict.fromkeys(names))
    return sorted(unique, key=int) if all(re.fullmatch("-?[0-9]+", name) for name in unique) else unique


def case_twin(doubtful: Iterable[str], names: Iterable[str]) -> tuple[str, str] | None:
    """A doubtful name and the one that it differs from only in letter case or marks, as `Cool` from `cool`."""
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(_bare(name), []).append(name)
    for name in doubtful:
        for other in spellings[_bare(name)]:
            if other != name:
                return name, other
    return None


def misspellings(doubtful: Iterable[str], names: Iterable[str], swaps_only: bool = False) -> dict[str, str]:
    """The doubtful names that are one slip of the hand from just one of `names`, each with that name.

    A slip swaps, adds, drops or changes a letter inside a word. So `room1` is none for `room2`, nor
    `roomA` for `roomB`, nor `wall` for `hall`.
    """
    suspects: dict[str, list[str]] = {}
    for name in doubtful:
        for shortened in _less_one_letter(name):
            suspects.setdefault(shortened, []).append(name)
    meant: dict[str, set[str]] = {}
    for other in names if suspects else ():
        for shortened in _less_one_letter(other):
            for name in suspects.get(shortened, ())[:5]:
                if _is_slip(name, other, swaps_only):
                    meant.setdefault(name, set()).add(other)
    return {name: min(others) for name, others in meant.items() if len(others) == 1}


def _bare(name: str) -> str:
    """Without case, wide letters, a full stop or Markdown's emphasis. `s'` and `A*` keep their marks."""
    plain = re.sub(r"^(\*\*|`)(.+)\1$|(?<=[^\W\d])\.$", r"\2", name)
    return (unicodedata.normalize("NFKC", plain) if re.search("[！-～]", plain) else plain).casefold()


def _less_one_letter(name: str) -> list[str]:
    """Two names that are one slip apart have one of these in common."""
    places = [place for word in _WORD.finditer(name) for place in range(word.start() + 1, word.end())]
    return [name, *(name[:place] + name[place + 1 :] for place in places)] if places else []


def _is_slip(name: str, other: str, swaps_only: bool) -> bool:
    if len(name) != len(other):
        return not swaps_only
    places = [place for place in range(len(name)) if name[place] != other[place]]
    if len(places) == 1:
        return not swaps_only and len(name) > 3
    return len(places) == 2 and places[1] == places[0] + 1 and sorted(name) == sorted(other)
