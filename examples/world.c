/* Four rows of five states. State 4 pays 10 and state 18 pays 3; both are absorbing. */
#include "world.h"

#include <stdlib.h>

#define COLUMNS 5

static State current;
static float mismove_chance;

static bool is_absorbing(State s) { return s == 4 || s == 18; }

static int list_neighbours(State s, State found[MAX_ACTIONS]) {
    int count = 0;
    if (s >= COLUMNS) found[count++] = s - COLUMNS;
    if (s + COLUMNS < MAX_STATES) found[count++] = s + COLUMNS;
    if (s % COLUMNS > 0) found[count++] = s - 1;
    if (s % COLUMNS < COLUMNS - 1) found[count++] = s + 1;
    return count;
}

void InitializeWorld(int mode, float chance_of_mismove) {
    mismove_chance = mode == WM_NONDET ? chance_of_mismove : 0;
    current = INITIAL_STATE;
}

State GetCurrentState(void) { return current; }

int GetNumActionsOfState(State s) {
    State found[MAX_ACTIONS];
    return s < 0 || s >= MAX_STATES ? -1 : list_neighbours(s, found);
}

Reward ApplyAction(int act) {
    State found[MAX_ACTIONS];
    int count = list_neighbours(current, found);
    if (act < 0 || act >= count) return INVALID_REWARD;
    if (is_absorbing(current)) return 0;
    if (rand() / (RAND_MAX + 1.0) < mismove_chance) act = (act + 1 + rand() % (count - 1)) % count;
    current = found[act];
    return current == 4 ? 10 : current == 18 ? 3 : 0;
}

bool Reset(void) {
    if (!is_absorbing(current)) return false;
    current = INITIAL_STATE;
    return true;
}
