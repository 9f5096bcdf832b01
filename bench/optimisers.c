/* The paper's figure 8: stochastic optimisers estimate random MGGDs, from the method of moments.
 * Prints the mean Kullback-Leibler divergence by iteration, for optimisers.gnuplot. */
#include "tests/core/draw.h"

#include <math.h>
#include <stdio.h>

constexpr int RUNS = 150;
constexpr int TUNING_RUNS = 20; /* on other laws */
constexpr int STEPS = 1024;
constexpr int MARKS = 11; /* after 1, 2, 4 ... steps */
constexpr int BATCH = 32;
constexpr int FIRST_SAMPLES = 100;
constexpr int TEST_SAMPLES = 50000;
constexpr int VALUES = sizeof(BhlMggd) / sizeof(double);

typedef struct {
    BhlMggd model;
    int step;
    double mean[VALUES], square[VALUES]; /* Adam's moments */
} State;

typedef void Step(State *state, const BhlColours *batch, double rate);

/* A straight step can leave the valid parameters, so it is projected back. */
static void move_straight(BhlMggd *model, const BhlMggd *direction, double rate)
{
    for (int k = 0; k < 3; k++)
        model->mu[k] -= rate * direction->mu[k];
    model->sigma =
        bhl_matrix_clamp(bhl_matrix_add(model->sigma, -rate, direction->sigma), 1e-3, 1e3);
    model->beta =
        CLAMP(model->beta - rate * direction->beta, BHL_MGGD_LEAST_BETA, BHL_MGGD_MOST_BETA);
}

static void sgd(State *state, const BhlColours *batch, double rate)
{
    const BhlMggd gradient = bhl_mggd_gradient(&state->model, batch);

    move_straight(&state->model, &gradient, rate);
}

static void adam(State *state, const BhlColours *batch, double rate)
{
    union {
        BhlMggd direction;
        double values[VALUES];
    } all = {bhl_mggd_gradient(&state->model, batch)};

    for (int i = 0; i < VALUES; i++) {
        state->mean[i] += 0.1 * (all.values[i] - state->mean[i]);
        state->square[i] += 0.001 * (all.values[i] * all.values[i] - state->square[i]);
        all.values[i] = state->mean[i] / (1 - pow(0.9, state->step)) /
                        (sqrt(state->square[i] / (1 - pow(0.999, state->step))) + 1e-8);
    }
    move_straight(&state->model, &all.direction, rate);
}

static void affine_invariant(State *state, const BhlColours *batch, double rate)
{
    BhlMggd direction = bhl_mggd_gradient(&state->model, batch);

    direction.sigma = bhl_matrix_sandwich(state->model.sigma, direction.sigma);
    state->model = bhl_mggd_retract(&state->model, &direction, -rate);
}

static void urig(State *state, const BhlColours *batch, double rate)
{
    const BhlMggd gradient = bhl_mggd_gradient(&state->model, batch);
    const BhlMggd direction = bhl_mggd_unit_gradient(&state->model, &gradient);

    state->model = bhl_mggd_retract(&state->model, &direction, -rate);
}

static void coupled_urig(State *state, const BhlColours *batch, double rate)
{
    state->model = bhl_mggd_step(&state->model, batch, rate);
}

typedef struct {
    const char *name;
    Step *step;
    double rate, decay; /* the first step's rate, and the power by which it falls */
} Optimiser;

typedef struct {
    BhlColours *stream, *test;
    double least_cost;
} Problem;

/* Of about unit variance, which spares the Euclidean methods a bad scale. */
static Problem problem_new(GRand *random)
{
    BhlMggd law = draw_mggd(random, exp(g_rand_double_range(random, log(0.6), log(3))));

    law.sigma = bhl_matrix_scale(law.sigma, 0.01);
    Problem problem = {draw_colours(random, &law, FIRST_SAMPLES + STEPS * BATCH),
                       draw_colours(random, &law, TEST_SAMPLES)};
    problem.least_cost = bhl_mggd_cost(&law, problem.test);
    return problem;
}

/* Adds the divergence at each mark from first_mark on. */
static void solve(const Problem *problem, const Optimiser *optimiser, int first_mark,
                  double *divergences)
{
    const BhlColours first = bhl_colours_view(problem->stream, 0, FIRST_SAMPLES);
    State state = {bhl_mggd_from_moments(&first)};

    for (int mark = 0; mark < MARKS; mark++) {
        while (state.step < 1 << mark) {
            const BhlColours batch =
                bhl_colours_view(problem->stream, FIRST_SAMPLES + state.step * BATCH, BATCH);
            const double rate = optimiser->rate * pow(1 + state.step++ / 8.0, -optimiser->decay);
            optimiser->step(&state, &batch, rate);
        }
        if (mark >= first_mark)
            divergences[mark] += bhl_mggd_cost(&state.model, problem->test) - problem->least_cost;
    }
}

/* Each gets the schedule with which it ends best. */
static void tune(Optimiser *optimiser, const Problem *problems)
{
    double least = INFINITY;

    for (int halvings = 0; halvings < 11; halvings++)
        for (int decay = 1; decay <= 2; decay++) {
            const Optimiser trial = {optimiser->name, optimiser->step, pow(2, 1 - halvings),
                                     decay / 2.0};
            double divergences[MARKS] = {};
            for (int run = 0; run < TUNING_RUNS; run++)
                solve(&problems[run], &trial, MARKS - 1, divergences);
            if (divergences[MARKS - 1] < least) {
                least = divergences[MARKS - 1];
                *optimiser = trial;
            }
        }
    printf("# %s: rate %g, decay %g\n", optimiser->name, optimiser->rate, optimiser->decay);
}

int main(void)
{
    Optimiser optimisers[] = {{"SGD", sgd},
                              {"Adam", adam},
                              {"affine-invariant", affine_invariant},
                              {"uRIG as published", urig},
                              {"uRIG with the coupled unit", coupled_urig}};
    const int count = G_N_ELEMENTS(optimisers);
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    Problem problems[TUNING_RUNS + RUNS];
    double divergences[G_N_ELEMENTS(optimisers)][MARKS] = {};

    for (int run = 0; run < TUNING_RUNS + RUNS; run++)
        problems[run] = problem_new(random);
    for (int i = 0; i < count; i++) {
        tune(&optimisers[i], problems);
        for (int run = TUNING_RUNS; run < TUNING_RUNS + RUNS; run++)
            solve(&problems[run], &optimisers[i], 0, divergences[i]);
    }
    printf("iteration");
    for (int i = 0; i < count; i++)
        printf("\t%s", optimisers[i].name);
    for (int mark = 0; mark < MARKS; mark++) {
        printf("\n%d", 1 << mark);
        for (int i = 0; i < count; i++)
            printf("\t%.6f", divergences[i][mark] / RUNS);
    }
    printf("\n");
    for (int run = 0; run < TUNING_RUNS + RUNS; run++) {
        g_free(problems[run].stream);
        g_free(problems[run].test);
    }
    return 0;
}
