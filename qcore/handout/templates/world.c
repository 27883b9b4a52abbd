/* Written by qlearn library. These tables are the world's map: hand out the compiled library, not this file. */
#include "world.h"

#include <stdlib.h>

#define HAS_OWN_ODDS $own_odds /* if so, they take the place of mismoves */
#define ENTRANCE ($entrance) /* a state whose action draws one of several starts, or -1 */

typedef struct {
    State next;
    double reward, reward_sd, chance;
} Outcome;

/* The step at which each version of the world takes over. */
static const long phase_starts[] = {$phase_starts};

/* Each action of each state is a row. The rows of a phase follow those of the one before. */
static const int first_rows[MAX_STATES + 1] = {
    $first_rows
};

static const int first_outcomes[] = {
    $first_outcomes
};

/* A row is the usual outcome, and then those that chance picks from. */
static const Outcome outcomes[] = {
    $outcomes
};

static State current = INITIAL_STATE;
static bool is_random;
static double mismove_chance;
static long steps;
static int phase;

/* From 0 up to 1. Two calls, since RAND_MAX may be as low as 32767. */
static double uniform(void) {
    double fine = rand() / (RAND_MAX + 1.0);
    return (rand() + fine) / (RAND_MAX + 1.0);
}

/* By rejection, with exp(-x * x / 2) by repeated squaring, so that nobody has to link the maths library. */
static double normal(void) {
    for (;;) {
        double x = 16 * uniform() - 8;
        double density = 1 - x * x / 2 / (1L << 26);
        int squaring;
        for (squaring = 0; squaring < 26; squaring++) density *= density;
        if (uniform() < density) return x;
    }
}

static const Outcome *drawn(int row) {
    int slot = first_outcomes[row] + 1;
    double left = uniform() - outcomes[slot].chance;
    while (left >= 0 && slot + 1 < first_outcomes[row + 1]) left -= outcomes[++slot].chance;
    return &outcomes[slot];
}

static void count_step(void) {
    if (phase + 1 == (int)(sizeof phase_starts / sizeof *phase_starts)) return;
    steps++;
    if (steps >= phase_starts[phase + 1]) phase++;
}

void InitializeWorld(int mode, float chance_of_mismove) {
    is_random = mode == WM_NONDET;
    mismove_chance = chance_of_mismove;
    current = INITIAL_STATE;
    steps = 0;
    phase = 0;
}

State GetCurrentState(void) { return current; }

int GetNumActionsOfState(State s) { return s < 0 || s >= MAX_STATES ? -1 : first_rows[s + 1] - first_rows[s]; }

Reward ApplyAction(int act) {
    const Outcome *outcome;
    bool by_chance;
    int row;
    if (act < 0 || act >= GetNumActionsOfState(current)) return INVALID_REWARD;
    row = phase * first_rows[MAX_STATES] + first_rows[current] + act;
    by_chance = current == ENTRANCE || (is_random && (HAS_OWN_ODDS || uniform() < mismove_chance));
    outcome = by_chance ? drawn(row) : &outcomes[first_outcomes[row]];
    if (current != ENTRANCE) count_step();
    current = outcome->next;
    return outcome->reward_sd > 0 ? outcome->reward + outcome->reward_sd * normal() : outcome->reward;
}

bool Reset(void) {
    if (GetNumActionsOfState(current) > 0) return false;
    current = INITIAL_STATE;
    return true;
}
