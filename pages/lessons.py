"""Ready lessons, one click each."""

from qcore.lessons import LESSONS
from qcore.markup import tag
from qcore.ui import controls, frame
from qcore.ui.stage import Event, Stage

with frame.page("lessons") as workspace:

    def begin(event: Event) -> None:
        if event.act == "lesson" and event.value in LESSONS:
            workspace.begin_lesson(event.value)

    stage = Stage(workspace, "lessons")
    stage.handle(begin)
    cards = [
        tag(
            "section.card",
            tag("h3", lesson.title),
            tag("p", lesson.text),
            controls.button("Open", "lesson", str(number), name, "primary"),
        )
        for number, (name, lesson) in enumerate(LESSONS.items(), 1)
    ]
    stage.show(
        tag("p.large", "Each lesson opens ready to run. The run that you have now stays one Undo away."),
        tag("div.cards.roomy", cards),
    )
