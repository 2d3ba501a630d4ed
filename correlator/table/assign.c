// Shortest augmenting paths (Jonker and Volgenant, Computing 38, 1987): cubic time at worst.
#include "correlator/table/assign.h"

#include <stdbool.h>

struct column {
    double price, distance;
    size_t row, previous; // the column before it on the shortest path, or NONE
    bool reached;
};

// No more rows than columns.
struct problem {
    const double *costs;
    size_t row_step, column_step, count;
    struct column *columns;
};

static double reduced_cost(const struct problem *problem, size_t row, size_t column) {
    return problem->costs[row * problem->row_step + column * problem->column_step] -
           problem->columns[column].price;
}

// Extends the paths through `row`, which was reached by column `via`, and returns the nearest open column.
static size_t relax(const struct problem *problem, size_t row, size_t via) {
    struct column *columns = problem->columns;
    double base = via == NONE ? 0 : columns[via].distance - reduced_cost(problem, row, via);
    size_t nearest = NONE;
    for (size_t j = 0; j < problem->count; j++) {
        if (columns[j].reached)
            continue;
        double distance = base + reduced_cost(problem, row, j);
        if (via == NONE || distance < columns[j].distance) {
            columns[j].distance = distance;
            columns[j].previous = via;
        }
        // Among equals a free column ends the search at once.
        if (nearest == NONE || columns[j].distance < columns[nearest].distance ||
            (columns[j].distance == columns[nearest].distance && columns[nearest].row != NONE))
            nearest = j;
    }
    columns[nearest].reached = true;
    return nearest;
}

static void add_row(const struct problem *problem, size_t row) {
    struct column *columns = problem->columns;
    size_t end = relax(problem, row, NONE);
    while (columns[end].row != NONE)
        end = relax(problem, columns[end].row, end);
    for (size_t j = 0; j < problem->count; j++) {
        columns[j].price += columns[j].reached ? columns[j].distance - columns[end].distance : 0;
        columns[j].reached = false;
    }
    for (; end != NONE; end = columns[end].previous)
        columns[end].row = columns[end].previous == NONE ? row : columns[columns[end].previous].row;
}

size_t *assign(struct pool *pool, const double *costs, size_t rows, size_t columns) {
    bool turned = rows > columns;
    struct problem problem = {costs, turned ? 1 : columns, turned ? columns : 1, turned ? rows : columns,
                              NULL};
    problem.columns = POOL_NEW(pool, struct column, problem.count);
    for (size_t j = 0; j < problem.count; j++)
        problem.columns[j].row = NONE;
    for (size_t i = 0; i < (turned ? columns : rows); i++)
        add_row(&problem, i);
    size_t *chosen = POOL_NEW(pool, size_t, rows);
    for (size_t j = 0; j < problem.count; j++) {
        if (turned)
            chosen[j] = problem.columns[j].row;
        else if (problem.columns[j].row != NONE)
            chosen[problem.columns[j].row] = j;
    }
    pool_release(problem.columns);
    return chosen;
}
