import pytest
from playwright.sync_api import expect

from qcore.screens.lessons.catalogue import COURSE, KEYS, LESSONS
from tests.browser.actions import go_to, press
from tests.browser.driver import settle

_NAMED_CONTROLS = """text => [...document.querySelectorAll('.stage [data-act]')]
    .filter(control => control.matches('button, select, input') && !control.closest('.lesson-fields'))
    .map(control => [control.ariaLabel ?? control.firstChild?.textContent ?? '', control.getBoundingClientRect()])
    .filter(([label]) => label && text.split(/[.,:]? /).join(' ').includes(` ${label} `))
    .map(([label, box]) => [label, box.height > 0 && box.top >= 0 && box.bottom <= innerHeight])"""


@pytest.mark.parametrize(("name", "key"), KEYS.items())
def test_a_lesson_with_a_key_opens_in_one_press(visit, name, key):
    page = visit("lessons")
    press(page, key)
    expect(page.locator(".stage")).to_contain_text(LESSONS[name].text)
    expect(page.locator("[data-figure] svg, .diagram > svg").first).to_be_visible()


def test_a_click_on_a_picture_opens_the_lesson_with_the_controls_that_it_names_in_view(visit):
    page = visit("lessons")
    cards = [card for chapter in COURSE for card in chapter.cards.values()]
    named, hidden = set(), []
    for number, card in enumerate(cards):
        page.locator(".thumbnail").nth(number).click(force=True)
        expect(page.locator(".stage")).to_contain_text(card.lesson.text)
        settle(page)
        for label, is_in_view in page.evaluate(_NAMED_CONTROLS, f" {card.lesson.text} "):
            named.add(label)
            if not is_in_view:
                hidden.append((card.lesson.title, label))
        go_to(page, "Lessons")
    assert named >= {"Step", "Play", "Chance to explore ε", "Exploration", "Learning rate α", "Go on from here"}
    assert hidden == []
