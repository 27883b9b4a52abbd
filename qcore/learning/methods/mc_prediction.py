"""Monte Carlo prediction: the same means of returns, kept for each state (Sutton and Barto, section 5.1)."""

from qcore.learning.methods.mc_control import MonteCarloControl


class MonteCarloPrediction(MonteCarloControl):
    name = "mc-prediction"
    title = "Monte Carlo prediction"
    learns = "V"


METHOD = MonteCarloPrediction()
