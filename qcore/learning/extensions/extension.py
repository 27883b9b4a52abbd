"""What the extensions share: they keep the name, the parameters and the look ahead of the method that they extend."""

from typing import cast

from qcore.learning.method import LookingRule, Method, Setup
from qcore.learning.update import Update


class Extension(Method):
    def __init__(self, base: Method) -> None:
        self.base = base
        self.learns = base.learns
        self.parameters = base.parameters
        self.refuses = base.refuses
        self.usual_rate = base.usual_rate

    @property
    def name(self) -> str:
        return self.base.name

    @property
    def ahead(self) -> str:
        return self.base.ahead

    def ahead_caption(self, update: Update) -> str:
        return self.base.ahead_caption(update)

    def base_rule(self, setup: Setup) -> LookingRule:
        return cast(LookingRule, self.base.build(setup))
