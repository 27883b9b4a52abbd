"""A card's small picture: the maps of the lesson's own page."""

from collections.abc import Mapping

from qcore.figures import svg
from qcore.screens.base import addresses
from qcore.screens.base.screen import Figures, Screen
from qcore.screens.base.workspace import Workspace
from qcore.screens.lessons.lesson import Card
from qcore.text.markup import Markup, tag

_WIDE = 2  # maps with this ratio of width to height go above one another


def picture(card: Card, screens: Mapping[str, Screen]) -> Markup:
    if card.picture is None:
        return tag("div.thumbnail.secret", "?", aria_hidden="true")
    parameters = dict(card.picture) if "page" in card.picture else card.lesson.parameters | card.picture
    screen = screens[parameters.pop("page", card.lesson.page)]
    workspace, figures = Workspace(addresses.first_run()), Figures()
    addresses.follow(workspace, screen, parameters)
    screen.view(workspace, figures)
    maps = list(filter(svg.is_picture, figures.by_name.values()))[: 2 if screen.name == "compare" else 1]
    is_wide = any(each["layout"]["width"] > _WIDE * each["layout"]["height"] for each in maps)
    # At this size, numbers could not be read.
    shapes = [svg.fitted(svg.kept_whole(each) | {"data": []}, "") for each in maps]
    return tag("div.thumbnail.wide" if is_wide else "div.thumbnail", shapes, aria_hidden="true")
