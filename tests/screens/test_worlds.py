import base64
import io
import tomllib

import openpyxl
import pytest

from qcore import Run, limits, solve
from qcore.runs.saved import run_to_json
from qcore.worlds import CATALOGUE, world_from_file
from qcore.worlds.formats.grid_file import parse_grid
from qcore.worlds.world import WorldFile
from tests.screens.tab import Tab

LOG = "state,action,next_state,reward\nb,go,c,10\na,go,b,0"
GRID = "The same as text"


def test_replaying_a_trajectory_keeps_gamma():
    tab = Tab("worlds?w_view=replay&gamma=0.5")
    tab.fill("One transition a line", LOG)
    tab.click("Replay it")
    tab.press("ArrowRight", "ArrowRight")
    assert tab.run.Q["a"]["go"] == 5


def test_a_worlds_file_holds_the_present_gamma_and_p():
    text = Tab("worlds?w_view=files&world=maze&gamma=0.5&p=0.3").download("Its file")
    tab = Tab("worlds?w_view=files&gamma=0.7")
    tab.upload("A grid or a table", "maze.toml", text)
    assert (tab.page, tab.run.settings.gamma, tab.run.settings.p) == ("step_through", 0.5, 0.3)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("ragged.toml", 'map = "S . 1\\n. ."', "Map row 2 has 2 cells"), ("empty.csv", "", "The file is empty")],
)
def test_a_bad_upload_keeps_the_run(name, content, cause):
    tab = Tab("worlds?w_view=files&seed=1&step=30")
    tab.upload("A grid or a table", name, content)
    assert (f"{name}: {cause}" in tab.notice, tab.run.steps) == (True, 30)


def test_every_edit_of_the_grid_can_be_undone():
    tab = Tab("worlds?w_view=editor")
    texts = [tab.value(GRID)]
    edits = [
        lambda: tab.send("paint", "0.3 0.1"),
        lambda: tab.fill("Rows", "5"),
        lambda: tab.fill("Discount γ", "0.5"),
        lambda: tab.choose("A terminal pays", "on exit"),
        lambda: tab.fill(GRID, "nonsense"),
        lambda: (tab.click("Gallery"), tab.click("Edit a copy: maze")),
    ]
    for edit in edits:
        edit()
        texts.append(tab.value(GRID))
    assert len(set(texts)) == 7
    for text in reversed(texts[:-1]):
        tab.press("Z")
        assert tab.value(GRID) == text


def test_a_bad_rule_leaves_the_grid_alone():
    tab = Tab("worlds?w_view=editor")
    tab.fill("Mismove p", "2")
    assert ("w_grid" in tab.link, "from 0 to 1" in tab.notice) == (False, True)


def click_cell(tab, row, column):
    width, height = map(int, tab.pictures["editor"].children[0].attributes["viewbox"].split()[2:])
    # Near the cell's bottom edge, where a strip for the wind would throw the row off.
    tab.send("paint", f"{(column * 100 + 54) / width} {(row * 100 + 100) / height}")


def edited(tab):
    return parse_grid(tab.value(GRID))


def workbook(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in book.active.iter_rows():
        for cell in cells:
            if cell.data_type == "f":
                cell.data_type = "s"
    book.save(data)
    return data.getvalue()


def test_the_books_jumps_can_be_built_by_clicks():
    tab = Tab("worlds?w_view=editor")
    assert any("hidden" in each.attributes and each.text.startswith("Paying cell") for each in tab.elements())
    tab.fill(GRID, ".....\n.....\n..S..\n.....\n.....")
    tab.fill("Reward for a bump", "-1")
    tab.press("M", "8")
    for reward, origin, target in (("10", (0, 1), (4, 1)), ("5", (0, 3), (2, 3))):
        tab.fill("What the cell pays", reward)
        click_cell(tab, *origin)
        assert "where the jump lands" in tab.notice
        click_cell(tab, *target)
    tab.click("Learn here")
    assert solve(tab.run.world).values[:5].round(3).tolist() == [21.977, 24.419, 21.977, 19.419, 17.477]


def test_wind_names_and_paying_cells_are_painted_and_cleared():
    tab = Tab("worlds?w_view=editor&w_more=1")
    first = edited(tab)

    def paint_all():
        for brush, place in (("Wind", (0, 2)), ("Named cell", (2, 0)), ("Paying cell", (2, 1))):
            tab.click(brush)
            click_cell(tab, *place)

    paint_all()
    grid = edited(tab)
    assert (grid.wind, grid.map[2][0]) == ((0, 0, 1, 0), "A")
    assert (grid.meanings()[2, 0].start, grid.meanings()[2, 1].reward) == (True, 1)
    paint_all()
    assert edited(tab) == first


def test_states_can_be_named_by_x_and_y():
    tab = Tab("worlds?w_view=editor")
    tab.choose("States are named", "(x, y), from the bottom left")
    tab.click("Learn here")
    assert tab.run.world.states[tab.run.position] == "(1,1)"


def test_a_jump_is_forgotten_with_its_brush_and_never_lands_on_a_wall():
    tab = Tab("worlds?w_view=editor&w_brush=jump")
    click_cell(tab, 0, 0)
    click_cell(tab, 1, 1)
    assert "on a wall" in tab.notice
    tab.press("1", "8")
    click_cell(tab, 0, 1)
    assert "w_grid" not in tab.link


def test_a_pasted_bare_map_downloads_as_toml():
    tab = Tab("worlds?w_view=editor")
    tab.fill(GRID, "SFFF\nFHFH\nFFFH\nHFFG")
    assert "The start is worth 0.5905." in tab.text
    assert tomllib.loads(tab.download("Download (TOML)"))["map"].split()[-1] == "+1"


def test_a_large_grid_is_painted_while_its_values_are_worked_out():
    jobs = []
    tab = Tab("worlds?w_view=editor", start_job=jobs.append)
    tab.fill("Rows", "30")
    tab.fill("Columns", "30")
    click_cell(tab, 20, 20)
    assert (edited(tab).map[20][20], "Working out" in tab.text, jobs[0].stopped) == ("#", True, True)
    jobs[-1].run()
    tab.send("tick")
    assert "The start is worth 6.561." in tab.text


TABLE = [("state", "action", "next_state", "reward"), ("café", "go", "=end", 2)]
TABLE_TEXT = "state;action;next_state;reward\r\ncafé;go;=end;2\r\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.xlsx", workbook(TABLE)),
        ("t.txt", TABLE_TEXT.encode("utf-16")),
        ("t.log", TABLE_TEXT.encode("cp1252")),
        ("t.CSV", TABLE_TEXT.encode("utf-8-sig")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize(
    ("view", "label", "kind"),
    [("files", "A grid or a table", "table of 2 states"), ("replay", "A log", "log of 1 step")],
)
def test_each_upload_takes_each_form_and_says_what_was_read(view, label, kind, name, content):
    tab = Tab(f"worlds?w_view={view}")
    tab.upload(label, name, content)
    assert tab.notice.startswith(f"{name} is a {kind}")
    tab.press("ArrowRight")
    assert Tab(tab.address).run.Q["café"]["go"] == 2


def test_a_workbook_comes_back_as_csv_that_excel_shows_and_does_not_run():
    tab = Tab("worlds?w_view=files")
    tab.upload("A grid or a table", "t.xlsx", workbook(TABLE))
    tab.go_to("worlds")
    tab.click("Its file")
    [file] = tab.frame["downloads"]
    assert file["name"] == "t.csv"
    assert base64.b64decode(file["data"]) == "\ufeffstate,action,next_state,reward\ncafé,go,'=end,2\n".encode()


def test_an_uploaded_bare_map_can_be_edited():
    tab = Tab("worlds?w_view=files")
    tab.upload("A grid or a table", "lake.txt", "SF\nHG")
    assert tab.notice.startswith("lake.txt is a 2×2 grid of 4 states (2 ends)")
    tab.go_to("worlds")
    tab.click("Edit a copy")
    assert edited(tab).map == (("S", "."), (0, 1))


@pytest.mark.parametrize(
    ("text", "state", "action", "value"),
    [
        ("s,a,r,sp\n1,2,7,3", "1", "2", 7),
        ("Episode 1:\nP, east, Q, -1\nQ, exit, x, +10", "Q", "exit", 10),
        ("(s, a, s', r)\n('P', 'east', 'Q', 3)", "P", "east", 3),
        ("state,action,next_state,reward\n(0,0),up,(0,1),3", "(0,0)", "up", 3),
    ],
)
def test_a_log_is_pasted_as_it_was_printed(text, state, action, value):
    tab = Tab("worlds?w_view=replay")
    tab.fill("One transition a line", text)
    assert "is a log of" in tab.texts("verdict")[0]
    tab.click("Replay it")
    tab.press("E")
    assert tab.run.Q[state][action] == value


def test_a_doubtful_order_is_asked_for_and_then_taken():
    tab = Tab("worlds?w_view=replay")
    tab.fill("One transition a line", "1,2,7,3")
    assert "set “Order of the columns” to" in tab.texts("problem")[0]
    tab.fill("Order of the columns", "s,a,r,s'")
    tab = Tab(tab.address)
    tab.click("Replay it")
    tab.press("ArrowRight")
    assert tab.run.Q["1"] == {"2": 7}


def test_a_replay_gives_both_numbers_for_unseen_actions_until_they_are_given():
    tab = Tab("worlds?w_view=replay")
    tab.upload("A log", "exam.log", "b,left,c,-2\na,go,b,-1\nb,left,c,-2")
    assert "At γ = 0.9 and α = 1, counting unseen actions as 0" in tab.notice
    assert ("Q(a, go) = -2.8 or -1" in tab.notice, "--" in tab.notice, tab.run.steps) == (True, False, 0)
    tab.go_to("worlds")
    assert "-2.8 or -1" in tab.text
    tab.fill("Every state's actions", "go, left")
    tab.click("Read it again, as set above")
    assert ("unseen" in tab.notice, tab.run.seek(3).Q["a"]["go"]) == (False, -1)


def test_a_log_cannot_take_place_in_no_world():
    tab = Tab("worlds?w_view=replay")
    tab.upload("A log", "one.csv", LOG)
    tab.go_to("worlds")
    tab.click("It took place in the current world")
    tab.upload("A log", "two.csv", LOG)
    assert ("There is no current world" in tab.notice, tab.run.world.name) == (True, "one.csv")


def test_a_log_of_too_many_states_is_sent_to_the_command():
    tab = Tab("worlds?w_view=replay&seed=1&step=30")
    tab.upload("A log", "big.csv", "s,a,sp,r\n" + "".join(f"{n},go,{n + 1},1\n" for n in range(10_000)))
    assert ("10,001 states" in tab.notice, "qlearn replay" in tab.notice, tab.run.steps) == (True, True, 30)


def test_the_gallery_shows_every_world_under_its_source_without_plotly():
    tab = Tab("worlds")
    assert {f"Learn here: {name}" for name in CATALOGUE} <= set(tab.labels())
    assert (len(tab.texts("shelf")), tab.pictures) == (4, {})
    assert tab.texts("card")[8].startswith("Gridworld with jumpsjumps · Sutton and Barto, figure 3.2")
    tab.click("Plan: corners")
    assert (tab.page, tab.run.world.name) == ("value_iteration", "corners")


def test_a_log_with_too_many_states_is_refused_by_every_way_in():
    log = "state,action,next_state,reward\n" + "".join(f"{n},go,{n + 1},0\n" for n in range(limits.STATES + 1))
    saved = run_to_json(Run(world_from_file(WorldFile("wide.csv", log, is_log=True))))
    for link, label, name, content in [
        ("state_diagram", "A log from your own program", "wide.csv", log),
        ("", "Open a saved run", "run.json", saved),
    ]:
        tab = Tab(f"{link}?seed=1&step=30")
        tab.upload(label, name, content)
        assert ("the app shows at most 10,000" in tab.notice, tab.run.steps) == (True, 30)


def test_only_a_state_with_no_actions_is_called_an_end():
    tab = Tab("worlds?w_view=replay&method=td")
    tab.fill("One transition a line", LOG)
    tab.click("Replay it")
    assert tab.drawn("v", "greedy actions").count("end") == 1
