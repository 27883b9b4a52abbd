import re

from playwright.sync_api import expect

from tests.browser.actions import click, download, fill, press
from tests.browser.driver import settle

PASTED = """\
Episode 1:
B, east, C, -1
C, east, D, -1
D, exit, x, +10
Episode 2:
B, east, C, -1
C, east, A, -1
A, exit, x, -10
"""
BOX = "After episode 2: Q(B, east), Q(C, east), Q(D, exit), Q(A, exit)"
A4_WITHIN_MARGINS = 657  # pixels


def test_from_a_pasted_question_to_a_marked_answer_and_a_printed_key(visit):
    page = visit("exercises")
    fill(page, "Episodes", PASTED, "Control+Enter")
    fill(page, "Discount γ", "1")
    press(page, *["ArrowRight"] * 4)
    expect(page.locator(".value.taken")).to_have_text("−1")
    click(page, "Hand out")
    page.get_by_label("Title", exact=True).fill("Quiz 3")  # and no Enter
    key = download(page, "Key (HTML)")
    settle(page)

    student = visit("exercises" + page.get_by_role("link", name="Link for students").get_attribute("href"))
    expect(student.get_by_role("heading", name="Quiz 3")).to_be_visible()
    expect(student.get_by_role("button", name="Watch")).to_have_count(0)
    fill(student, BOX, "-2, -1, 10, -10")
    expect(student.locator(".checked")).to_contain_text("α was left out")
    assert "0.75" not in student.locator(".content").inner_text()
    fill(student, BOX, "Q(A, exit) = -5, Q(D, exit) = 5, Q(C, east) = -0.75, Q(B, east) = -1")
    expect(student.locator(".checked")).to_contain_text("All right.")

    printed = page.context.new_page()
    printed.set_viewport_size({"width": A4_WITHIN_MARGINS, "height": 900})
    printed.set_content(key)
    printed.emulate_media(media="print")
    expect(printed.get_by_role("heading", name="Quiz 3: key")).to_be_visible()
    expect(printed.get_by_role("row", name="Q(C, east)")).to_contain_text("−0.75")
    assert printed.evaluate("document.documentElement.scrollWidth") <= A4_WITHIN_MARGINS
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", printed.pdf(format=paper))) == 1


def test_a_class_of_logs_is_uploaded_at_once(visit, examples):
    page = visit("exercises?x_view=programs")
    page.get_by_label("Programs' logs").set_input_files([examples / "program-log.csv", examples / "racing.csv"])
    expect(page.locator(".marks .chip")).to_have_text(["✗ wrong", "not marked"])
    expect(page.locator(".verdict")).to_contain_text("γ was 0.8")
    page.reload()
    expect(page.locator(".marks .chip")).to_have_text(["✗ wrong", "not marked"])
