/* Weighted Q-learning as a C programmer would first write it, on a table read from a file.
 * Usage: plain_loop TABLE RUNS EPOCHS DETERMINISTIC. Prints steps, processor seconds and the total reward. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static uint64_t bits = 88172645463325252u;

/* Xorshift, which is quicker than rand(). */
static double uniform(void) {
    bits ^= bits << 13;
    bits ^= bits >> 7;
    bits ^= bits << 17;
    return (bits >> 11) * 0x1p-53;
}

static double *read_numbers(FILE *file, int count) {
    double *numbers = malloc(count * sizeof(double));
    if (fread(numbers, sizeof(double), count, file) != (size_t)count) exit(1);
    return numbers;
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    FILE *file = fopen(argv[1], "rb");
    long runs = atol(argv[2]), epochs = atol(argv[3]), deterministic = atol(argv[4]), steps = 0;
    double *head = read_numbers(file, 6), k = head[4], gamma = head[5], earned = 0;
    int states = head[0], width = head[1], depth = head[2], start = head[3], cells = states * width * depth;
    double *counts = read_numbers(file, states), *chances = read_numbers(file, cells), *nexts = read_numbers(file, cells);
    double *rewards = read_numbers(file, cells), *terminals = read_numbers(file, cells);
    double *q = malloc(states * width * sizeof(double)), odds[100];
    long *visits = malloc(states * width * sizeof(long));
    struct timespec began, ended;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &began);
    for (long run = 0; run < runs; run++) {
        memset(q, 0, states * width * sizeof(double));
        memset(visits, 0, states * width * sizeof(long));
        for (long epoch = 0; epoch < epochs; epoch++) {
            for (int state = start, done = 0; !done; steps++) {
                int count = counts[state], action = 0, outcome = 0;
                double total = 0;
                for (int a = 0; a < count; a++) total += odds[a] = pow(k, q[state * width + a]);
                for (double left = uniform() * total; action < count - 1 && (left -= odds[action]) > 0;) action++;
                int entry = state * width + action, row = entry * depth;
                if (depth > 1)
                    for (double left = uniform(); outcome < depth - 1 && (left -= chances[row + outcome]) > 0;) outcome++;
                int next = nexts[row + outcome];
                double best = 0, reward = rewards[row + outcome];
                done = terminals[row + outcome];
                if (!done) {
                    best = q[next * width];
                    for (int a = 1; a < counts[next]; a++) if (q[next * width + a] > best) best = q[next * width + a];
                }
                double alpha = deterministic ? 1 : 1.0 / (1 + ++visits[entry]);
                q[entry] = (1 - alpha) * q[entry] + alpha * (reward + gamma * best);
                earned += reward;
                state = next;
            }
        }
    }
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &ended);
    printf("%ld %f %f\n", steps, ended.tv_sec - began.tv_sec + (ended.tv_nsec - began.tv_nsec) * 1e-9, earned);
    return 0;
}
