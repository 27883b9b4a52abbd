/* A student's Q-learner, by equations 3 and 4. Define one of the names below to give it that slip. */
#include <stdio.h>
#include <stdlib.h>

#include "world.h"

#ifndef GAMMA
#define GAMMA 0.9
#endif
#ifndef FIRST_Q
#define FIRST_Q 0
#endif

static double q[MAX_STATES][MAX_ACTIONS];
static int visits[MAX_STATES][MAX_ACTIONS];

static int chosen(State state) { return rand() % GetNumActionsOfState(state); }

static double best(State state) {
#ifdef ILLEGAL_ACTIONS
    int actions = MAX_ACTIONS;
#else
    int actions = GetNumActionsOfState(state);
#endif
    double most = q[state][0];
    for (int action = 1; action < actions; action++) most = q[state][action] > most ? q[state][action] : most;
    return most;
}

int main(void) {
    for (State state = 0; state < MAX_STATES; state++)
        for (int action = 0; action < MAX_ACTIONS; action++) q[state][action] = FIRST_Q;
    srand(1);
    InitializeWorld(WM_NONDET, 0.1f);
    puts("state,action,reward,next_state,terminal,q");
    int action = chosen(INITIAL_STATE);
    for (int epochs = 0; epochs < 30;) {
        State state = GetCurrentState();
        Reward reward = ApplyAction(action);
        State next = GetCurrentState();
        bool ended = Reset();
        int next_action = chosen(GetCurrentState());

        double ahead = ended ? 0 : best(next);
#ifdef NEXT_ACTION
        ahead = ended ? 0 : q[next][next_action];
#endif
#ifdef PAST_THE_END
        ahead = best(next);
#endif
#ifdef PAST_THE_RESET
        ahead = best(GetCurrentState());
#endif

        double alpha = 1.0 / (1 + ++visits[state][action]);
#ifdef FIRST_ALPHA_ONE
        alpha = 1.0 / visits[state][action];
#endif
#ifdef ALPHA
        alpha = ALPHA;
#endif
        q[state][action] = (1 - alpha) * q[state][action] + alpha * (reward + GAMMA * ahead);
        printf("%d,%d,%g,%d,%d,%.3f\n", state, action, reward, next, ended, q[state][action]);
        action = next_action;
        epochs += ended;
    }
    return 0;
}
