/* Written by qlearn library. A hidden world for an agent to learn. */
#ifndef WORLD_H
#define WORLD_H

#include <stdbool.h>

typedef int State;
typedef double Reward;

#define MAX_STATES $states
#define MAX_ACTIONS $actions
#define INITIAL_STATE $initial
#define INVALID_REWARD (-1125899906842624.0) /* below any reward, and exact even in a float */

#define WM_DET 0
#define WM_NONDET 1

#ifdef __cplusplus
extern "C" {
#endif

/* Call this first. Under WM_NONDET, a move goes astray with the given chance.
 * Chance comes from rand(), so call srand() to vary or to repeat a run. */
void InitializeWorld(int mode, float chance_of_mismove);

State GetCurrentState(void);

/* Takes an action, and returns its reward; or INVALID_REWARD if the state has no such action. */
Reward ApplyAction(int act);

/* A state's actions are numbered from 0. An absorbing state has none. Returns -1 if s is no state. */
int GetNumActionsOfState(State s);

/* In an absorbing state, goes back to INITIAL_STATE and returns true. Elsewhere it only returns false. */
bool Reset(void);

#ifdef __cplusplus
}
#endif

#endif
