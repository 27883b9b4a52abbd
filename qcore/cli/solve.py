"""Print the exact, optimal value of each state."""

from argparse import ArgumentParser, Namespace

from qcore.cli import flags
from qcore.cli.output import print_json, print_values
from qcore.errors import InputError
from qcore.solve import solve


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_world_flags(parser)
    flags.add_noise_flags(parser)
    flags.add_json_flag(parser)


def main(options: Namespace) -> None:
    world = flags.world_from(options)
    settings = flags.settings_from(options, world, uses_seed=False)
    if world.library is not None:
        from qcore.worlds.library import surveyed

        if not settings.deterministic:
            raise InputError("A C library does not tell the odds of its mismoves, so it can be solved only under -d.")
        world = surveyed(world)
    solution = solve(world, gamma=settings.gamma, p=settings.p)
    if options.json:
        print_json(
            {"V": solution.V, "Q": solution.Q, "policy": solution.policy, "gamma": settings.gamma, "p": settings.p}
        )
    else:
        print_values(solution.V, places=4)
