from tests.screens.tab import Tab

TRIALS = "Trials, one a line"
OWN = "mine: " + " ".join(["1", "0"] * 10)


def test_the_trials_end_on_the_worksheets_weights():
    tab = Tab("cs444_weights")
    tab.click("To the end")
    assert tab.texts("amount") == ["0.166825", "0.075", "0", "0.092575", "−0.00075"]


def test_one_undo_brings_back_the_trials_that_a_drive_erased():
    tab = Tab("cs444_weights?c_trials=8:RR%0A3:LL&c_drive=1")
    tab.press(*["ArrowLeft", "Backspace"] * 30, *["Backspace"] * 5)
    assert tab.value(TRIALS) == "8:"
    tab.click("Undo: the drive")
    assert tab.value(TRIALS) == "8:RR\n3:LL"


def test_retyped_trials_can_be_undone():
    tab = Tab("cs444_weights?c_trials=8:RR")
    tab.fill(TRIALS, "3:X")
    assert "Check my answer" in tab.labels()
    assert tab.texts("problem")
    tab.press("U")
    assert tab.value(TRIALS) == "8:RR"


def test_an_edit_that_replaces_my_own_table_says_so_and_can_be_undone():
    tab = Tab(f"cs444_weights?c_view=features&c_features=own&c_table={OWN}")
    tab.choose("Features", "Two halves and a bias")
    tab.fill("f0 in cell 0, LEFT", "1/2")
    assert (tab.value("f0 in cell 0, LEFT"), "replaced your own table" in tab.notice) == ("0.5", True)
    tab.click("Undo: my earlier table")
    tab.choose("Features", "My own table")
    assert (tab.value("Name of f0"), "Name of f1" in tab.labels()) == ("mine", False)


def test_features_can_be_added_renamed_and_removed():
    tab = Tab("cs444_weights?c_view=features&c_cells=12")
    tab.click("Add a feature")
    tab.fill("Name of f5", "far: right")
    tab.click("10–11")
    tab.fill("f5 in cell 11, RIGHT", "-2")
    tab.click("Remove f0")
    assert (tab.value("Name of f4"), tab.value("f4 in cell 11, RIGHT")) == ("far: right", "-2")
    tab.fill("f4 in cell 11, RIGHT", "x")
    assert "f4 in cell 11, RIGHT must be" in tab.notice


def test_nothing_is_downloaded_while_a_box_is_refused():
    tab = Tab("cs444_weights")
    tab.fill("Rate α", "fast")
    tab.click("All updates (CSV)")
    assert (tab.downloads, "Rate α must be" in tab.notice) == ([], True)
    tab.fill("Rate α", "0.5")
    assert ",0.375," in tab.download("All updates (CSV)")


def test_a_step_button_mends_its_refused_box():
    tab = Tab("cs444_weights")
    tab.fill("The right half begins at cell", "99")
    tab.click("Lower The right half begins at cell")
    assert (tab.value("The right half begins at cell"), tab.texts("problem")) == ("4", [])


def test_free_training_shows_only_the_strategys_own_setting():
    tab = Tab("cs444_weights?c_view=train&c_train=20")
    assert ("k" in tab.labels(), "ε" in tab.labels(), "weights" in tab.figures) == (True, False, True)
    tab.choose("Exploration", "ε-greedy")
    assert ("k" in tab.labels(), "ε" in tab.labels()) == (False, True)


def test_a_drive_starts_from_what_is_on_screen():
    tab = Tab("cs444_weights")
    tab.press("ArrowRight", "D", "ArrowLeft")
    assert (tab.value(TRIALS), "in place of the moves that came next" in tab.notice) == ("3:LL", True)
    tab.press("ArrowLeft", "ArrowLeft", "ArrowRight")
    assert (tab.value(TRIALS), tab.texts("amount")[1]) == ("3:LLLL\n3:R", "0.075")
    tab.press("U")
    assert tab.value(TRIALS) == "3:LRLLLL\n8:RL"


def test_first_weights_come_and_go_with_their_features():
    tab = Tab("cs444_weights?c_view=features&c_weights=1,2,3,4,5")
    tab.click("Remove f1")
    tab.click("Add a feature")
    assert tab.value("First weights") == "1, 3, 4, 5, 0"


def test_the_sheet_the_key_and_the_students_link_are_apart():
    tab = Tab("cs444_weights?c_alpha=0.5&c_view=check&c_answers=0.375")
    assert ["0.375" in tab.download(label) for label in ("Sheet (LaTeX)", "Key (HTML)")] == [False, True]
    [link] = [each.attributes["href"] for each in tab.elements() if each.name == "a"]
    assert link == "?c_student=1&c_alpha=0.5"
    student = Tab(f"cs444_weights{link}")
    assert ("α = 0.5" in student.text, "0.375" in student.text) == (True, False)
    assert not {"Watch", "Step", "Key (HTML)", "Worksheet and key", TRIALS} & set(student.labels())
    student.fill("Trial 1 weights: w0 to w4", "0.375 0.375 0 0 0")
    student.restart_server()
    assert "All right." in student.text
