/* Compiled against the user's header, so that the compiler supplies its types and constants.
 * Gives the learner one function, and checks every answer. library.py holds the other half. */
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

enum { Q_BEGIN_RUN, Q_BEGIN_EPOCH, Q_APPLY, Q_LANDING, Q_ENDED, Q_STATES, Q_ACTIONS };
enum { IN_NONE, IN_LOAD, IN_INITIALIZE, IN_CURRENT, IN_APPLY, IN_COUNT, IN_RESET };
enum { BAD_NOTHING, BAD_STATE, BAD_REWARD, BAD_INVALID, BAD_COUNT, BAD_DEAD_END, BAD_START, BAD_RESET };

/* Shared with the supervising process. */
static volatile struct qstep_watch { double calls, inside, fault, value, state, action; } *qstep_watch;
static int qstep_random, qstep_ended, qstep_at_start;
static int64_t qstep_here;
static unsigned qstep_seed;
static double qstep_p;

#define QSTEP_CALL(which, statement) \
    do { qstep_watch->calls += 1; qstep_watch->inside = which; statement; qstep_watch->inside = IN_NONE; } while (0)

static void qstep_require(int holds, int fault, double value) {
    if (holds) return;
    qstep_watch->fault = fault;
    qstep_watch->value = value;
    _exit(1);
}

static void qstep_locate(void) {
    double state;
    QSTEP_CALL(IN_CURRENT, state = (double)GetCurrentState());
    qstep_require(state >= 0 && state < (double)MAX_STATES, BAD_STATE, state);
    qstep_here = (int64_t)state;
}

static int qstep_actions(int64_t state) {
    int count;
    QSTEP_CALL(IN_COUNT, count = GetNumActionsOfState((State)state));
    qstep_require(count <= (int)MAX_ACTIONS, BAD_COUNT, count);
    return count > 0 ? count : 0;
}

static void qstep_initialize(void) {
    int reset;
    QSTEP_CALL(IN_INITIALIZE, InitializeWorld(qstep_random ? WM_NONDET : WM_DET, (float)qstep_p));
    /* After, not before: a library often seeds itself from the clock. */
    qstep_seed = qstep_seed * 2654435761u + 12345u;
    srand(qstep_seed);
    srandom(qstep_seed);
    srand48(qstep_seed);
    qstep_locate();
    qstep_require(qstep_here == (int64_t)INITIAL_STATE, BAD_START, (double)qstep_here);
    QSTEP_CALL(IN_RESET, reset = Reset() ? 1 : 0);
    qstep_require(!reset, BAD_RESET, (double)qstep_here);
    qstep_at_start = 1;
}

#ifdef __cplusplus
extern "C" {
#endif

void qstep_configure(void *watch, int is_random, double p) {
    qstep_watch = (volatile struct qstep_watch *)watch;
    qstep_random = is_random;
    qstep_p = p;
}

double qstep_ask(int64_t question, int64_t argument) {
    Reward reward;
    switch (question) {
    case Q_BEGIN_RUN:
        qstep_seed = (unsigned)(argument ^ (argument >> 32));
        qstep_initialize();
        return 0;
    case Q_BEGIN_EPOCH:
        /* Reset() refuses outside absorbing states, so a truncated epoch needs a fresh world. */
        if (!qstep_at_start) qstep_initialize();
        qstep_locate();
        qstep_require(qstep_here == (int64_t)INITIAL_STATE, BAD_START, (double)qstep_here);
        qstep_require(qstep_actions(qstep_here) > 0, BAD_DEAD_END, (double)qstep_here);
        return (double)qstep_here;
    case Q_APPLY:
        qstep_watch->state = (double)qstep_here;
        qstep_watch->action = (double)argument;
        QSTEP_CALL(IN_APPLY, reward = ApplyAction((int)argument));
        qstep_require(reward != (Reward)INVALID_REWARD, BAD_INVALID, 0);
        qstep_require((double)reward >= -QSTEP_MAGNITUDE && (double)reward <= QSTEP_MAGNITUDE, BAD_REWARD, (double)reward);
        qstep_locate();
        /* A successful Reset() is the interface's only test for an absorbing state. */
        QSTEP_CALL(IN_RESET, qstep_at_start = qstep_ended = Reset() ? 1 : 0);
        qstep_require(qstep_ended || qstep_actions(qstep_here) > 0, BAD_DEAD_END, (double)qstep_here);
        return (double)reward;
    case Q_LANDING:
        return (double)qstep_here;
    case Q_ENDED:
        return qstep_ended;
    case Q_STATES:
        return (double)MAX_STATES;
    default:
        return qstep_actions(argument);
    }
}

#ifdef __cplusplus
}
#endif
