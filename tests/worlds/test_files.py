import contextlib
import csv
import io
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import InputError, Run, load_log, load_world, solve
from qcore.worlds import world_from_file
from qcore.worlds.build import make_world
from qcore.worlds.formats.grid_file import format_grid, parse_grid
from qcore.worlds.formats.table_file import format_table, parse_table
from qcore.worlds.grid import Grid
from qcore.worlds.grid_edit import painted, resized
from qcore.worlds.world import Outcome, WorldFile
from tests.worlds.logs import parse_log

HEADER = "state,action,next_state,reward,probability\n"
CLEAN = HEADER + "NA,go,007,-1.5,0.25\nNA,go,NA,0,0.75\n007,go,end,2,1\n"
SAVED_AS = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "spaces round cells": CLEAN.replace(",", " , "),
    "header case": CLEAN.replace(HEADER, "State,ACTION,Next State,Reward,Prob\n"),
    "column order": "\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.splitlines()),
    "empty rows": CLEAN.replace("\n", "\n,,,,\n\n"),
    "title": "Lecture 7: state, action and reward\n\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "typographic minus": CLEAN.replace("-", "−"),
    "fractions": CLEAN.replace("0.25", "1/4").replace("0.75", "75%"),
    "quoted": "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.splitlines()),
    "extra columns": CLEAN.replace("\n", ",notes,\n"),
    "blank probability": CLEAN.replace("2,1\n", "2\n"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_tables_as_people_save_them(form, tmp_path):
    (path := tmp_path / "World.CSV").write_bytes(SAVED_AS[form].encode())
    world = load_world(path)
    assert world.states == ("NA", "007", "end")
    assert world.outcomes == (
        ((Outcome(1, -1.5, False, 0.25), Outcome(0, 0, False, 0.75)),),
        ((Outcome(2, 2, True),),),
        (),
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("w.csv", "", "empty"),
        ("w.csv", "a,go,b,1", "header"),
        ("w.csv", "state,action,reward\na,go,1", "Line 1: the header has no column next_state"),
        ("w.csv", HEADER, "no rows"),
        ("w.csv", HEADER + "a,go,b,NaN,1", "Line 2: reward must be a finite number"),
        ("w.csv", HEADER + "a,go,b,,1", "Line 2: reward must be"),
        ("w.csv", HEADER + "a,go,b,1e13,1", "Line 2: reward is 1e\\+13; the limit"),
        (
            "w.csv",
            HEADER + "\na,go,b,1,0.33\na,go,a,1,0.66",
            "Line 3: the probabilities of state 'a', action 'go' add up to 0.99",
        ),
        ("w.csv", HEADER + "a,go,b,1,-1\na,go,a,1,2", "Line 2: probability must be from 0 to 1"),
        ("w.csv", HEADER + "a,go,b,1,5,0,5", "Line 2 has 7 cells"),
        ("w.csv", HEADER + 'a,go,b,"1,000",1', "thousands or decimals"),
        ("w.csv", HEADER + ",go,b,1,1", "Line 2: state is empty"),
        ("w.csv", HEADER + "a,go,b,1,1\nb,go,A,1,1", "Line 3: state 'A' differs from 'a' only in letter case"),
        ("w.csv", HEADER + "a,go,a,0,1", "The start, state a, has no action that leaves it"),
        ("w.csv", HEADER.replace("probability", "probabilty") + "a,go,b,1,1", "Did you mean probability"),
        ("w.csv", "state,action,next_state,reward,terminal\na,go,b,1,maybe", "Line 2: terminal must be true or false"),
        ("w.csv", HEADER + "".join(f"{n},go,{n + 1},0,1\n" for n in range(10_000)), "Too many states: 10,001"),
        ("w.toml", 'map = """\nS . 1\n. .\n"""', "Map row 2 has 2 cells, but row 1 has 3"),
        ("w.toml", 'map = ". 1"', "no start"),
        ("w.toml", 'map = "S S 1"', "2 starts, at row 1, column 1 and row 1, column 2"),
        ("w.toml", 'map = "S # 1"', "start, state 0, has no action"),
        ("w.toml", 'map = "S x 1"', "Map row 1, column 2: 'x' is not a cell"),
        ("w.toml", 'map = "S 1"\ngama = 1', "Unknown key 'gama'. Did you mean gamma"),
        ("w.toml", 'map = "S 1"\nstep_reward = nan', "step_reward must be a finite number"),
        ("w.toml", 'map = "S 1"\np = 2', "p must be a finite number from 0 to 1"),
        ("w.toml", 'map = "S 1"\npay = "later"', "pay must be entry or exit"),
        ("w.toml", 'map = "S 1"\npay = exit', "not valid TOML.*line 2"),
        ("w.toml", "gamma = 1", "There is no map"),
        ("w.toml", f'map = "S 1 {"." * 10_000}"', "Too many cells"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_files_get_the_place_and_the_cause(name, text, message):
    with pytest.raises(InputError, match=f"^{name}: .*{message}"):
        world_from_file(WorldFile(name, text))


def test_grids_as_people_type_them():
    typed = "Map = “““\r\n\r\n\t..\t−0,5\r\n  s# +1\r\n”””\r\nStep-Reward = '-1/25'\r\nPAY = 'Exit'\r\n"
    assert parse_grid(typed) == Grid(((".", ".", -0.5), ("S", "#", 1.0)), step_reward=-0.04, pay="exit")


def test_grid_rules():
    def outcomes(text, state, action, p=0):
        world = world_from_file(WorldFile("w.toml", text))
        origin = world.state_number(state)
        found = world.outcomes_under(p, origin, world.action_number(origin, action))
        return [(world.states[o.next_state], o.reward, o.terminal, o.probability) for o in found]

    costly = 'map = "# S 5"\nstep_reward = -1\n'
    assert outcomes(costly, 1, "right") == [("2", 4, True, 1)]
    assert outcomes(costly, 1, "left") == [("1", -1, False, 1)]
    assert outcomes(costly + 'pay = "exit"', 2, "exit", p=0.5) == [("2", 5, True, 1)]
    assert outcomes(costly + 'walls = "block"', 1, "right", p=0.5) == [("2", 4, True, 1)]
    assert outcomes(costly, 1, "left", p=0.5) == [("1", -1, False, 0.5), ("2", 4, True, 0.5)]
    sideways = outcomes(costly + 'walls = "block"\nslip = "sideways"', 1, "right", p=0.5)
    assert sideways == [("2", 4, True, 0.5), ("1", -1, False, 0.25), ("1", -1, False, 0.25)]


NUMBERS = st.floats(-1e12, 1e12)
CELLS = st.sampled_from("S.#C") | NUMBERS
MAPS = st.integers(1, 4).flatmap(lambda width: st.lists(st.tuples(*[CELLS] * width), min_size=1, max_size=4))


@given(st.builds(Grid, MAPS.map(tuple), NUMBERS, st.sampled_from(["entry", "exit"]), p=st.floats(0, 1)))
def test_any_grid_survives_a_round_trip(grid):
    assert parse_grid(format_grid(grid)) == grid


NAMES = st.text(st.characters(categories=["L", "N", "P", "S"], max_codepoint=0x24F), min_size=1, max_size=8)
NAMES |= st.sampled_from(["=1+1", "'=1", "@x", "-", "-7", "+1", "NA", "007", "![x](y)", "<a href=z>", 'a,"b";c', "# x"])


@given(st.lists(NAMES, min_size=3, max_size=3, unique_by=str.casefold), NAMES, NUMBERS)
def test_any_names_survive_a_round_trip_and_none_is_a_formula(names, action, reward):
    dynamics = {names[0]: {action: [Outcome(1, reward)]}, names[1]: {action: [Outcome(2)]}, names[2]: {}}
    text = format_table(make_world("w", dynamics))
    assert solve(parse_table(text, "w")).Q == solve(make_world("w", dynamics)).Q
    for row in list(csv.reader(io.StringIO(text)))[1:]:
        assert all(cell[0] not in "=+-@" or float(cell) <= 0 for cell in row[:3])


@given(st.sampled_from(["w.csv", "w.toml"]), st.booleans(), st.data())
def test_mangled_files_are_read_or_refused_but_never_crash(name, is_log, data):
    text = CLEAN if name == "w.csv" else 'map = """\nS . -1\n. # +1\n"""\np = 0.2\n'
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(text)))
        text = (
            text[:at]
            + data.draw(st.text('",;\n\t\0 .-/e9[]=#S', max_size=3))
            + text[at + data.draw(st.integers(0, 4)) :]
        )
    with contextlib.suppress(InputError):
        assert Run(world_from_file(WorldFile(name, text, is_log)), seed=0).seek(1).steps == 1


def test_editing_keeps_exactly_one_start():
    grid = parse_grid('map = ". . 1\\n. . S"')
    assert painted(grid, 0, 0, "S").map == (("S", ".", 1), (".", ".", "."))
    assert painted(painted(grid, 0, 0, "#"), 0, 0, "#") == grid
    assert resized(grid, 3, 2).map == ((".", "."), (".", "."), ("S", "."))
    with pytest.raises(InputError, match="Move the start first"):
        painted(grid, 1, 2, "#")


def replayed(text, world=None, **settings):
    run = Run(parse_log("state,action,next_state,reward\n" + text, "log", world and load_world(world)), **settings)
    return run.seek(run.length)


def test_a_replay_uses_the_actions_of_the_log_or_else_of_the_world():
    text = "3,right,4,-1\n4,left,3,-1\n"
    assert replayed(text).Q == {"3": {"right": -1}, "4": {"left": -1.9}}
    assert replayed(text.upper(), "mitchell").Q["4"]["left"] == -1
    with pytest.raises(InputError, match="Line 3: state '4' has no action 'down'"):
        replayed("3,right,4,0\n4,down,3,0", "mitchell")


def test_one_state_spelt_in_two_ways():
    assert list(replayed("1,go,2.0,0\n2,go,10.0,1\n").V) == ["1", "2", "10"]
    assert list(replayed("1.0,go,2.0,0\n").V) == ["1.0", "2.0"]
    assert list(replayed("a,go,A,0\nA,go,a,0\n").V) == ["a", "A"]
    with pytest.raises(InputError, match="Line 2: state 'HALL' differs from 'hall' only in letter case"):
        replayed("HALL,go,study,0\nstudy,go,hall,0\nhall,go,study,0\n")


def test_trying_the_actions_of_an_absorbing_state_is_not_learning():
    walk = "1,right,2,100\n2,up,2,0\n2,down,2,0\n1,right,2,100\n2,up,2,0\n"
    for world in (None, "mitchell"):
        run = replayed(walk, world)
        assert (run.V["1"], run.V["2"], run.steps, run.epochs) == (100, 0, 2, 2)
    assert replayed("a,go,b,0\nb,exit,b,5\na,go,b,0\nb,exit,b,5\n").V == {"a": 4.5, "b": 5}
    assert replayed("a,wait,a,1\na,wait,a,1\n").V == {"a": 1.9}


def test_a_move_that_the_world_does_not_have_is_named():
    with pytest.raises(InputError, match="Line 2: in mitchell, no move leads from '0' to '5'"):
        replayed("0,right,5,0", "mitchell")


def test_columns_under_other_names_are_used_or_questioned():
    log = parse_log("s,a,s',payoff,is_done\na,go,a,5,yes\na,go,a,5,yes", "log")
    assert Run(log).seek(2).V == {"a": 5}
    with pytest.raises(InputError, match="Did you mean reward"):
        parse_log("state,action,next_state,total_rew\na,go,b,5", "log")


def test_a_jump_in_a_log_ends_the_epoch_but_still_bootstraps():
    run = replayed("B,east,C,2\nC,south,E,4\nC,east,A,-2\nB,east,C,2\n", alpha=0.5, gamma=1)
    assert (run.Q["B"], run.Q["C"], run.epochs) == ({"east": 2.5}, {"south": 2, "east": -1}, 2)


def test_a_log_whose_outcomes_vary_uses_equation_3():
    assert replayed("a,go,b,4\na,go,c,8\n").Q["a"] == pytest.approx({"go": 4})


def test_a_log_without_rewards_takes_the_worlds(tmp_path):
    (tmp_path / "log.csv").write_text("state action next_state\n3 exit 3\n2 right 3\n")
    run = Run(load_log(tmp_path / "log.csv", "book"), alpha=1).seek(2)
    assert (run.Q["3"]["exit"], run.Q["2"]["right"]) == (1, 0.9)


def test_gymnasium_tables_keep_their_traps():
    lake, cliff, taxi = (load_world(f"gym:{name}") for name in ("FrozenLake-v1", "CliffWalking-v1", "Taxi-v4"))
    assert (lake.actions[0], cliff.actions[0]) == (("left", "down", "right", "up"), ("up", "right", "down", "left"))
    assert {o.next_state: o.probability for o in lake.outcomes[0][0]} == pytest.approx({0: 2 / 3, 4: 1 / 3})
    assert [outcomes[0].terminal for outcomes in cliff.outcomes[47]] == [False, True, True, False]
    slippery = load_world("gym:CliffWalkingSlippery-v1").outcomes[36][0]
    assert sorted(o.reward for o in slippery if o.next_state == 36) == [-100, -1]
    assert len({Run(taxi, seed=seed).state for seed in range(40)}) > 30
    with pytest.raises(InputError, match="Blackjack-v1 has no transition table"):
        load_world("gym:Blackjack-v1")


def test_without_gymnasium_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(InputError, match="pip install gymnasium"):
        load_world("gym:CliffWalkingSlippery-v1")


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("fast,warm", "fast,wram", "Line 4: the next state 'wram' has no rows, and looks like a slip for 'warm'"),
        ("slow,warm", "slow,warn", "Line 6: the next state 'warn'"),
        ("warm,fast", "wram,fast", "Line 7: no row leads to state 'wram'"),
        ("warm,fast", "warm,Fast", "Line 7: action 'Fast' differs from 'fast' only in letter case"),
    ],
)
def test_a_slip_in_a_table_makes_no_new_state_or_action(right, wrong, message, examples):
    with pytest.raises(InputError, match=message):
        parse_table((examples / "racing.csv").read_text().replace(right, wrong), "w")


@pytest.mark.parametrize("names", ["room1 room2", "roomA roomB", "hall wall", "cold gold", "s_a s_b", "car cat"])
def test_names_that_are_merely_alike_are_kept(names):
    assert parse_table(HEADER + "{},go,{},1,1".format(*names.split()), "w").states == tuple(names.split())


def test_a_false_terminal_that_leads_to_no_rows_is_a_contradiction():
    header = "state,action,next_state,reward,terminal\n"
    with pytest.raises(InputError, match=r"Line 2: terminal is false.*'hal'.*Did you mean 'hall'"):
        parse_table(header + "den,go,hal,1,false\nhall,go,out,1,true\n", "w")
    assert parse_table(header + "warm,go,wram,1,true\nwarm,on,out,1,\n", "w").states == ("warm", "wram", "out")


def test_positions_and_noise_survive_a_round_trip():
    header = "state,action,next_state,reward,reward_sd,row,column\n"
    world = parse_table(header + "a,go,b,1,0.5,0,0\na,out,end,0,,,\nb,go,a,2,,0,1\n", "w")
    assert (world.positions, world.outcomes[0][0][0].reward_sd) == (((0, 0), (1, 0), (-1, 0)), 0.5)
    again = parse_table(format_table(world), "w")
    assert (again.behaves_like(world), again.positions) == (True, world.positions)
    with pytest.raises(InputError, match="Line 3: 'b' is in the same place as 'a'"):
        parse_table(header + "a,go,b,1,0,0,0\nb,go,a,2,0,0,0\n", "w")


def test_a_point_beside_decimal_commas_may_mean_thousands():
    text = 'state,action,next_state,reward\na,go,b,"-1,5"\nb,go,c,1.200\n'
    with pytest.raises(InputError, match=r"Line 3: reward is '1\.200', which could mean thousands"):
        world_from_file(WorldFile("t.csv", text))
