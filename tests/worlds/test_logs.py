"""Logs as exams print them and as programs write them."""

import json
import random

import numpy as np
import pytest

from qcore import InputError, Run, load_log, load_world
from qcore.text.sheet import read_sheet
from qcore.worlds import with_actions, world_from_file
from qcore.worlds.formats.log_file import LOG_HEADER, format_log_rows
from qcore.worlds.names import find_action, find_state
from qcore.worlds.sources import open_world, world_source
from qcore.worlds.summary import describe
from qcore.worlds.world import WorldFile

HEADER = "state,action,next_state,reward\n"


def log(text, world=None, **options):
    return world_from_file(WorldFile("log.txt", text, True, world, **options))


def rows(world):
    return format_log_rows(world, world.script).splitlines()


def replayed(world, **settings):
    run = Run(world, **settings)
    return run.seek(run.length)


FORMS = {
    "no header": "P, east, Q, -1\nQ, north, R, 3\n",
    "no header, commas at the end": "Week 3,,,,\nP,east,Q,-1,\nQ,north,R,3,\n",
    "reward first": "P east -1 Q\nQ north 3 R\n",
    "title, no header": "Question 3\n\nP, east, Q, -1\nQ, north, R, +3\n",
    "tuples": "(s, a, s', r)\n('P', 'east', 'Q', -1)\n('Q', 'north', 'R', 3)\n",
    "tuples under a plain header": "s,a,r,sp\n(P, east, -1, Q),\n(Q, north, 3, R).\n",
    "tuples in one cell": '"(s, a, s\', r)"\n"(P, east, Q, -1)"\n"(Q, north, R, 3)"\n',
    "a list on one line": "[('P', 'east', -1, 'Q'), ('Q', 'north', 3, 'R')]",
    "a list on several": '[["P", "east", "Q", -1],\n ["Q", "north", "R", np.int64(3)]]\n',
    "angle brackets": "<P, east, Q, -1>\n⟨Q, north, R, 3⟩\n",
    "numbered": "1. P, east, Q, -1\n2. Q, north, R, 3\n",
    "Markdown": "| **s** | a | $s'$ | r |\n|:--|---|:-:|--:|\n| P | east | Q | -1 |\n| Q | north | R | 3 |\n",
    "Markdown, short rule": "s|a|s'|r\n-|-|-|-\nP|east|Q|-1\nQ|north|R|3\n",
    "fenced": "```\ns,a,s',r\n--------\nP,east,Q,-1\nQ,north,R,3\n```\n",
    "arrows": "P -> east -> Q -> -1\nQ -> north -> R -> 3\n",
    "labelled arrows": "P -east-> Q, -1\nQ --north--> R, 3\n",
    "arrows, then a comma": "P -> east -> Q, -1\nQ -> north -> R, 3\n",
    "one arrow": "s, a, s', r\nP, east → Q, −1\nQ, north → R, 3\n",
    "write.csv": '"","s","a","r","sp"\n"1","P","east",-1,"Q"\n"2","Q","north",3,"R"\n',
    "write.table": '"s","a","r","sp"\n"1","P","east",-1,"Q"\n"2","Q","north",3,"R"\n',
    "printed by R": "  s     a  r sp\n1 P  east -1  Q\n2 Q north  3  R\n",
    "subscripts": "s_t,a_t,r_{t+1},s_{t+1}\nP,east,-1,Q\nQ,north,3,R\n",
    "observations": "obs,action,reward,next_obs\nP,east,-1,Q\nQ,north,3,R\n",
    "R(s,a,s')": "st,a,st+1,R(s,a,s')\nP,east,Q,-1\nQ,north,R,3\n",
    "a note over two lines": 's,a,sp,r,note\nP,east,Q,-1,"one\ntwo"\nQ,north,R,3,\n',
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_steps_and_survives_a_link(form):
    world = log(FORMS[form])
    assert rows(world) == ["P,east,Q,-1,false,1", "Q,north,R,3,false,1"]
    assert open_world(json.loads(json.dumps(world_source(world)))).behaves_like(world)


def test_numbers_and_coordinates_as_names():
    assert rows(log("s,a,r,sp\n1,2,7,3\n")) == ["1,2,3,7,false,1"]
    assert rows(log("state,action,reward,next_state\n(0, 1, 0, 2)\n")) == ["0,1,2,0,false,1"]
    world = log(HEADER + '(0,0),up,(0,1),3\n"(0, 1)",up,(0, 2),1\n((0,2), up, [0, 0], 0)\n')
    assert world.states == ("(0,0)", "(0, 1)", "(0,2)")
    assert log(LOG_HEADER + format_log_rows(world, world.script)).behaves_like(world)


def test_episode_lines_start_epochs_and_exits_end_them():
    world = log(
        "Episode 1:\nP, east, Q, -1\nQ, exit, x, +10\n\n**Episode 2**\nQ, west, P, -1\nEpisode 3: (P, east, Q, -1)"
    )
    assert rows(world) == ["P,east,Q,-1,false,1", "Q,exit,x,10,true,1", "Q,west,P,-1,false,2", "P,east,Q,-1,false,3"]
    assert rows(log("P, east, Q, -1\nQ, exit, x, +10"))[-1] == "Q,exit,x,10,true,1"
    assert rows(log(HEADER + "Q,exit,,10")) == ["Q,exit,Q,10,true,1"]
    labelled_once = log("episode,s,a,sp\n1,A,go,B\n,B,go,A\n2,A,go,B\n")
    assert [row[-1] for row in rows(labelled_once)] == ["1", "1", "2"]


def test_an_order_of_numbers_is_taken_from_the_chain_or_else_asked_for():
    assert rows(log("0,1,5,2\n2,0,7,1\n1,1,5,3\n"))[0] == "0,1,2,5,false,1"
    with pytest.raises(InputError, match=r"could be s,a,s',r or s,a,r,s'.*--columns"):
        log("1,2,7,3\n")
    assert rows(log("1,2,7,3\n", columns="s,a,r,s'")) == ["1,2,3,7,false,1"]
    assert rows(log("Zeit;Ort;Zug;Lohn;Ziel\n9;1;2;0,5;3\n", columns="_,s,a,r,s'")) == ["1,2,3,0.5,false,1"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (HEADER + 'A,go,"B,1\nB,go,C,2\nC,go,D",3\n', {}, "Line 2: a quote is left open"),
        ('s,a,sp,r,note\nA,go,B,1,"so\nB,go,C,2,\nC,go,D,3,far"\n', {}, "Line 2: a quote is left open"),
        (HEADER + 'A,go,B,"1\n', {}, "Line 2: a quote is left open"),
        (HEADER + "A,Left,B,1\nB,left,C,1\n", {}, "Line 3: action 'left' differs from 'Left' only in letter case"),
        (HEADER + "A,right,B,1\nB,rihgt,C,1\n", {}, "Line 3: action 'rihgt' looks like a slip for 'right'"),
        (HEADER + "cool,go,wram,1\nwarm,go,cool,1\n", {}, "Line 2: next_state 'wram' looks like a slip for 'warm'"),
        (HEADER + "1,go,2,0,5\n2,go,3,1,5\n", {}, "Line 2 has 5 cells"),
        (HEADER + "A,go,,1\n", {}, "Line 2: next_state is empty"),
        ("A,go,B,1\nB,go,C\nC,go,D,1\n", {}, "Line 2 has 3 cells, but the other rows have 4"),
        ("A,go,B,1\nB,go,C,n/a\nC,go,D,1\n", {}, "'n/a' stands in a column of numbers"),
        (HEADER + "A,go,hall.,1\nhall,go,A,1\n", {}, "Line 2: state 'hall.' differs from 'hall' only in its marks"),
        (HEADER + "(A,go,B,0\n(B,go,C,1)\n", {}, "Line 2: '.A' has one bracket of a pair"),
        ("P -> east -> Q -1\nQ -> north -> R 3\n", {}, "do not show which column is which"),
        ("A,go,1\nB,go,2\n", {}, "do not show which column is which"),
        ("s,a,r\nA,go,1\n", {}, "no column next_state"),
        ("state,actoin,next_state\nA,go,B\n", {}, "Did you mean action"),
        ("Episode 1   Episode 2\nA,go,B,1   A,go,C,1\n", {}, "side by side"),
        (HEADER + "A,go,B,1\n", {"columns": "s,a,r,s'"}, "the header says"),
        ("A,go,B,1\n", {"columns": "s,a,s'"}, "4 cells, but 3 columns"),
        ("A,go,B,1\n", {"columns": "s,a,z,r"}, "'z' though there is no such column"),
        (HEADER + "A,go,B,1\n", {"actions": ("left",)}, "Line 2: action 'go' is not among those given"),
        (HEADER + "1,right,2,100\n2,up,2,100\n", {"world": "mitchell"}, "Line 3: .* is an end, .* pays 100"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_what_is_doubtful_is_refused_with_its_cause(text, options, message):
    with pytest.raises(InputError, match=message):
        log(text, **options)


def test_a_loop_that_pays_is_learnt_from():
    run = Run(log(HEADER + "A,go,B,0\nB,stay,B,5\nB,stay,B,5\nA,go,B,0\n"), alpha=0.5)
    assert [run.seek(step).Q["B"]["stay"] for step in (2, 3)] == [2.5, 4.875]
    assert len(log("s,a,sp,r,done\nA,go,B,0,1\nB,stay,B,5,1\n").script) == 2


def test_given_actions_count_as_0(tmp_path):
    (path := tmp_path / "log.log").write_text("A,right,B,-1\nB,right,C,-2\nA,right,B,-1\n")
    assert replayed(load_log(path), alpha=0.5, gamma=1).Q["A"]["right"] == -1.25
    world = load_log(path, columns="s,a,s',r", actions="left,right")
    assert replayed(world, alpha=0.5, gamma=1).Q["A"] == {"left": 0, "right": -0.75}
    assert open_world(json.loads(json.dumps(world_source(world)))).actions == (("left", "right"),) * 2 + ((),)
    assert log("C,East,D,-1\nD,exit,x,10", actions=("east", "west")).actions == (("east", "west"), ("exit",), ())


def test_a_state_that_gains_an_action_is_no_longer_guessed_to_be_an_end():
    world = log(HEADER + "hall,east,den,0\nhall,east,den,0\n")
    assert rows(world)[0] == "hall,east,den,0,true,1"
    more = with_actions(world, {"Den": ["north"], "attic": ["down"], "hall": ["east"]})
    assert dict(zip(more.states, more.actions, strict=True)) == {
        "hall": ("east",),
        "den": ("north",),
        "attic": ("down",),
    }
    assert rows(more)[0] == "hall,east,den,0,false,1"
    assert with_actions(more, {"den": ["north"]}) is more
    assert open_world(json.loads(json.dumps(world_source(more)))).behaves_like(more)
    assert with_actions(log("s,a,sp,done\nhall,east,den,1"), {"den": ["north"]}).actions[1] == ()


def test_next_actions_logged_values_and_logs_without_actions():
    world = log("s,a,r,s',a',q\nA,go,1,B,up,0.50\n\nB,down,2,C,-,?\n")
    assert (world.actions[1], world.next_actions.tolist()) == (("down", "up"), [1, -1])
    assert world.logged_q == (("0.50", 0.5, 2), ("?", None, 4))
    assert log("A,go,1,B,go\nB,go,2,C,go\n").next_actions.tolist() == [0, 0]
    assert (log(HEADER + "A,go,B,1").next_actions, log(HEADER + "A,go,B,1").logged_q) == (None, None)
    for text in ("s, r, s'\nA, -1, B\nB, 2, C\n", "A, -1, B\nB, 2, C\n"):
        assert (rows(log(text)), log(text).names_actions) == (["A,go,B,-1,false,1", "B,go,C,2,false,1"], False)
    assert rows(log("s,sp\n8,4\n", "starter")) == ["8,up,4,0,false,1"]


def test_in_a_grid_compass_names_and_any_name_after_an_exit_are_taken():
    world = log(HEADER + "6,North,2,0\n2.0,E,3,0\n3,exit,x,1\n", "book")
    assert rows(world) == ["6,up,2,0,false,1", "2,right,3,0,false,1", "3,exit,3,1,true,1"]
    starter = load_world("starter")
    assert (find_state(starter, " 8.0"), find_action(starter, 0, "←")) == (7, 2)


def test_a_sentence_says_what_was_read(examples):
    assert describe(load_world(examples / "racing.csv")) == (
        "racing.csv is a table of 3 states (1 end) and 2 actions (slow, fast), starting in cool."
    )
    assert describe(log("P, east, Q, -1\nQ, exit, x, +10")) == (
        "log.txt is a log of 2 steps in 1 epoch, over 3 states (1 end) and 2 actions (east, exit); "
        "the columns were taken as s,a,s',r."
    )
    assert describe(log("s,a,sp,r,time\nA,go,B,1,9")).endswith("no use was made of the column 'time'.")


def test_a_sheet_gives_its_other_columns_on_request():
    sheet = read_sheet(
        "State features\nstate,action,a,Dist to goal\n(0,1),up,1,1/2\n", ["state"], ["action"], others=True
    )
    assert (sheet.others, *sheet.names("state"), *sheet.names("action")) == (("a", "Dist to goal"), "(0,1)", "up")
    assert [sheet.numbers(name, 0).tolist() for name in sheet.others] == [[1], [0.5]]


@pytest.mark.parametrize("form", ['"{}","{}",{},"{}"', "{}  {} {}\t{} ", "{}; {}; {}; {}", "| {} | {} | {} | {} |"])
def test_plain_blocks_in_other_forms(form):
    steps = [(f"s{n % 7}", "go", n % 5, f"s{(n + 1) % 7}") for n in range(2000)]
    world = log("\n".join(form.format(*step) for step in [("s", "a", "r", "sp"), *steps]))
    assert rows(world) == [f"{s},{a},{sp},{r},false,1" for s, a, r, sp in steps]


def test_a_long_log_is_read_alike_by_the_block_and_by_the_line():
    dice = random.Random(1)
    steps = [(n % 25_000, dice.randrange(7), dice.randrange(9) / 4, dice.randrange(25_000)) for n in range(100_000)]
    lines = [",".join(map(str, step)) for step in steps]
    lines[60_000:60_000] = ["s,a,r,sp", ",,,"]
    lines[30_000:30_000] = ["Episode 2,,,"]
    world = log("s,a,r,sp\n" + "\n".join(lines))
    assert len(world.states) == 25_000
    assert np.array_equal(world.script[:, [0, 3, 2]], np.array(steps)[:, [0, 2, 3]])
    lines[-1] = "1,1,much,1"
    with pytest.raises(InputError, match="Line 100004: reward"):
        log("s,a,r,sp\n" + "\n".join(lines))


def test_the_examples_open(examples):
    assert len(load_log(examples / "episodes.txt", "crossroads").script) == 12
    assert describe(load_world(examples / "lake.txt")).startswith("lake.txt is a 4×4 grid of 16 states (5 ends)")
    assert load_world(examples / "marsh.toml").states[-4:] == ("home", "(2,1)", "(3,1)", "(4,1)")
