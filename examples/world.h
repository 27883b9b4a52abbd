/* An example of the homework's interface. Build it with: cc -shared -fPIC world.c -o world.so */
#ifndef WORLD_H
#define WORLD_H

#include <stdbool.h>

typedef int State;
typedef float Reward;

#define MAX_STATES 20
#define MAX_ACTIONS 4
#define INITIAL_STATE 15
#define INVALID_REWARD (-9999.0f)

#define WM_DET 0
#define WM_NONDET 1

void InitializeWorld(int mode, float chance_of_mismove);
State GetCurrentState(void);
Reward ApplyAction(int act);
int GetNumActionsOfState(State s);
bool Reset(void);

#endif
