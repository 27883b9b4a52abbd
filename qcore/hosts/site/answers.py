"""Works out the experiments that the tabs and the lessons open with. In a browser, each would take minutes."""

from collections.abc import Callable

from qcore.hosts.site.cache import Files, cached
from qcore.runtime.compiling import has_numba
from qcore.screens.base import addresses
from qcore.screens.base.workspace import Workspace
from qcore.screens.catalogue import SCREENS
from qcore.screens.experiments import options, prepared, request
from qcore.screens.lessons.catalogue import LESSONS


def prepared_answers(qcore: Files, tell: Callable[[str], object]) -> Files:
    """As files to add to the package `qcore`."""
    if not has_numba():
        tell("Without Numba the experiments are not worked out beforehand, so visitors will wait for them.")
        return {}

    def make() -> bytes:
        tell("Working out the experiments, once. This may take a minute or two.")
        return prepared.packed({each.key: each.run(lambda _: None) for each in _requests()})

    sources = {name: data for name, data in qcore.items() if name.endswith(".py") and "/hosts/" not in name}
    return {prepared.PATH: cached("answers", sources, make)}


def _requests() -> list[request.Request]:
    links = [{options.TAB.name: tab} for tab in options.TAB.titles]
    links += [lesson.parameters for lesson in LESSONS.values() if lesson.page == options.PAGE]
    requests = {}
    for link in links:
        workspace = Workspace(addresses.first_run())
        addresses.follow(workspace, SCREENS[options.PAGE], link)
        wanted = request.answer_request(workspace)
        requests[wanted.key] = wanted
    return list(requests.values())
