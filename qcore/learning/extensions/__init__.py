"""Two ways to make a one-step method look further: n steps, and traces."""

import functools

from qcore.learning.extensions.n_step import NStep
from qcore.learning.extensions.traces import Traces
from qcore.learning.method import Method


@functools.lru_cache(maxsize=256)
def extended(method: Method, n_step: int | None, has_traces: bool) -> Method:
    if has_traces:
        return Traces(method)
    return NStep(method, n_step) if n_step and n_step > 1 else method
