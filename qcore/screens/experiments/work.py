"""The jobs behind the screen, and the results that wait for them: "table", "report", "run" and "pair"."""

from functools import partial

from qcore.experiments.answer import Answer
from qcore.screens.base.jobs import Job
from qcore.screens.base.screen import Event
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.experiments import options, request, results

_ANSWER_JOB, _REPORT_JOB = "experiment", "report"
_PENDING = "results of experiments that are asked for"


def answer_job(workspace: Workspace) -> Job[Answer]:
    wanted = request.answer_request(workspace)
    return workspace.jobs.want(_ANSWER_JOB, wanted.key, partial(request.shared_answer, wanted))


def report_job(workspace: Workspace) -> Job[str]:
    wanted = request.report_request(workspace)
    return workspace.jobs.want(_REPORT_JOB, wanted.key, wanted.run)


def pending(workspace: Workspace) -> set[str]:
    asked: set[str] = workspace.scratch.setdefault(_PENDING, set())
    return asked


def ask_for(workspace: Workspace, result: str) -> None:
    """A click straight after typing asks for a result that has yet to be worked out."""
    workspace.require_no_refusals()
    pending(workspace).add(result)
    deliver_ready(workspace)


def deliver_ready(workspace: Workspace) -> None:
    asked = pending(workspace)
    for result in sorted(asked):
        asked.remove(result)  # one that fails is not tried again
        if not _deliver(workspace, result):
            asked.add(result)


def _deliver(workspace: Workspace, result: str) -> bool:
    """False if its job is still running."""
    if result == "report":
        report = report_job(workspace)
        if not report.finished:
            return False
        workspace.downloads.append(Download("questions.html", report.result()))
        return True
    job = answer_job(workspace)
    if not job.finished:
        return False
    if result == "table":
        workspace.downloads.append(Download(f"{workspace.get(options.TAB)}.csv", job.result().table.csv()))
    elif result == "pair":
        results.open_pair(workspace, job.result())
    else:
        results.open_run(workspace, job.result())
    return True


def cancel(workspace: Workspace, _: Event) -> None:
    forget_answer(workspace)
    workspace.set(options.CANCELLED, True)


def cancel_report(workspace: Workspace, _: Event) -> None:
    workspace.jobs.cancel(_REPORT_JOB)
    pending(workspace).discard("report")


def forget_answer(workspace: Workspace) -> None:
    """Nothing more is to come of the answer that was asked for."""
    workspace.jobs.cancel(_ANSWER_JOB)
    pending(workspace).intersection_update({"report"})
