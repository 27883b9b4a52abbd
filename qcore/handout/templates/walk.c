/* Walks at random, and prints each step. It learns nothing: that part is yours.
 *
 *     cc walk.c world.o -o walk && ./walk > steps.csv
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "world.h"

#define EPOCHS 100
#define MOST_STEPS 1000 /* in one epoch */

int main(void) {
    srand((unsigned)time(NULL));
    InitializeWorld(WM_DET, 0);
    puts("epoch,state,action,reward,next_state,terminal");
    for (int epoch = 1; epoch <= EPOCHS; epoch++) {
        bool ended = false;
        for (int step = 0; step < MOST_STEPS && !ended; step++) {
            State state = GetCurrentState();
            int action = rand() % GetNumActionsOfState(state);
            Reward reward = ApplyAction(action);
            State next_state = GetCurrentState();
            ended = Reset(); /* succeeds only in an absorbing state */
            printf("%d,%d,%d,%.15g,%d,%d\n", epoch, state, action, reward, next_state, ended);
        }
        if (!ended) InitializeWorld(WM_DET, 0);
    }
    return 0;
}
