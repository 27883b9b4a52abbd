"""Walks at random, and prints each step. It learns nothing: that part is yours.

With world.so beside it:  python3 walk.py > steps.csv
"""

import ctypes
import random
from pathlib import Path

WM_DET, WM_NONDET = 0, 1
EPOCHS = 100
MOST_STEPS = 1000  # in one epoch

world = ctypes.CDLL(str(Path(__file__).resolve().with_name("world.so")))
world.InitializeWorld.argtypes = [ctypes.c_int, ctypes.c_float]
world.ApplyAction.restype = ctypes.c_double
world.Reset.restype = ctypes.c_bool
ctypes.CDLL(None).srand(random.getrandbits(31))  # the world's chance comes from C's rand()

world.InitializeWorld(WM_DET, 0)
print("epoch,state,action,reward,next_state,terminal")
for epoch in range(1, EPOCHS + 1):
    for _ in range(MOST_STEPS):
        state = world.GetCurrentState()
        action = random.randrange(world.GetNumActionsOfState(state))
        reward = world.ApplyAction(action)
        next_state = world.GetCurrentState()
        ended = world.Reset()  # succeeds only in an absorbing state
        print(epoch, state, action, reward, next_state, int(ended), sep=",")
        if ended:
            break
    else:
        world.InitializeWorld(WM_DET, 0)
