#include "correlator/cli/diff_report.h"

#include <jansson.h>
#include <stdlib.h>

#include "correlator/base/columns.h"
#include "correlator/table/pairing.h"

// A tolerance beyond this share of the ship hides mistakes.
#define COARSE 0.02

enum colour { PLAIN = 0, RED = 31, GREEN = 32, YELLOW = 33 };

static const struct {
    const char *word;
    enum colour colour;
} FINDINGS[] = {
    [FINDING_VERIFIED] = {"ok", GREEN},
    [FINDING_BASE] = {"base", PLAIN},
    [FINDING_UNVERIFIED] = {"unverified", YELLOW},
    [FINDING_SURPLUS] = {"SURPLUS", RED},
    [FINDING_DIFFERENT] = {"DIFFERS", RED},
    [FINDING_UNEXPECTED] = {"NOT PLACED", RED},
};

static void say_in(enum colour colour, FILE *out, const char *line) {
    const char *refusal = getenv("NO_COLOR");
    bool coloured = colour != PLAIN && is_terminal(out) && !(refusal && *refusal);
    if (coloured)
        fprintf(out, "\x1B[%dm", colour);
    say(out, "%s", line);
    if (coloured)
        fputs("\x1B[0m", out);
}

static const char *what_differs(struct pool *pool, const struct verdict *verdict,
                                struct tolerance tolerance) {
    if (verdict->remark)
        return verdict->remark;
    if (!verdict->captured || !verdict->assembled)
        return verdict->finding == FINDING_BASE ? ""
               : verdict->captured              ? "only in the capture"
                                                : "not in the capture";
    const char *text =
        pool_format(pool, "%s%s%s",
                    verdict->gap.translation <= tolerance.translation ? ""
                    : verdict->captured->has_pivot                    ? ", pivot"
                                                                      : ", translation",
                    verdict->gap.basis > tolerance.basis ? ", basis" : "",
                    !verdict->gap.mirror                  ? ""
                    : entry_mirror(verdict->captured) > 0 ? ", mirrored in the capture only"
                                                          : ", mirrored in the static side only");
    return *text ? text + 2 : text;
}

static void print_verdicts(struct pool *pool, const struct comparison *comparison, FILE *out) {
    struct columns columns = {pool, "llrrrrl", {0}};
    columns_add_row(&columns, "part|result|captured at|static at|off by|basis|");
    for (size_t i = 0; i < comparison->verdicts.count; i++) {
        const struct verdict *verdict = &comparison->verdicts.items[i];
        bool paired = verdict->captured && verdict->assembled;
        COLUMNS_ADD(columns, "%s", verdict->name);
        COLUMNS_ADD(columns, "%s", FINDINGS[verdict->finding].word);
        COLUMNS_ADD(columns, "%s",
                    verdict->captured ? format_vector(pool, affine_translation(&verdict->captured->pose), 1)
                                      : "-");
        COLUMNS_ADD(columns, "%s",
                    verdict->assembled ? format_vector(pool, affine_translation(&verdict->assembled->pose), 1)
                                       : "-");
        COLUMNS_ADD(columns, "%s", paired ? format_fixed(pool, verdict->gap.translation, 3) : "-");
        COLUMNS_ADD(columns, "%s",
                    paired && verdict->captured->has_basis && verdict->assembled->has_basis
                        ? format_fixed(pool, verdict->gap.basis, 4)
                        : "-");
        COLUMNS_ADD(columns, "%s", what_differs(pool, verdict, comparison->tolerance));
    }
    text_list rows = columns_lay_out(&columns);
    for (size_t i = 0; i < rows.count; i++)
        say_in(i ? FINDINGS[comparison->verdicts.items[i - 1].finding].colour : PLAIN, out, rows.items[i]);
}

static size_t count_checkable(const struct comparison *comparison) {
    size_t count = 0;
    bool based = false; // a base that itself differs is not counted either
    for (size_t i = 0; i < comparison->verdicts.count; i++) {
        count +=
            comparison->verdicts.items[i].assembled && comparison->verdicts.items[i].finding != FINDING_BASE;
        based |= comparison->verdicts.items[i].finding == FINDING_BASE;
    }
    return count - (comparison->base && !based && count);
}

// The default is meant for the game's units; in metres it would pass a part that is visibly off.
static void warn_of_coarse_tolerance(const struct comparison *comparison) {
    double extent = placements_extent(comparison->captured, &comparison->assembled);
    if (comparison->tolerance.translation == TOLERANCE_DEFAULT.translation &&
        comparison->tolerance.translation > COARSE * extent &&
        comparison->worst.translation > COARSE * extent / 10 && !comparison->differences)
        WARN("%s: parts are off by up to %.3g, and their origins span only %.3g units; for so small a ship, "
             "try --tolerance %.1g",
             comparison->captured->ship, comparison->worst.translation, extent, extent / 1000);
}

static void print_outcome(struct pool *pool, const struct outcome *outcome, FILE *out) {
    const struct comparison *comparison = &outcome->comparison;
    const struct diagnosis *diagnosis = &outcome->diagnosis;
    say(out, "Ship %s, %s%s%s; tolerance %g units, and %g in the basis", comparison->captured->ship,
        comparison->base ? "based on " : "with no part to relate the two sides",
        comparison->base ? comparison->base : "",
        comparison->reference_is_off ? ", with which more parts agree than with the reference" : "",
        comparison->tolerance.translation, comparison->tolerance.basis);
    fputc('\n', out);
    print_verdicts(pool, comparison, out);
    fputc('\n', out);
    const char *summary =
        pool_format(pool, "%s: %zu of %zu verified, %zu difference%s", outcome->passed ? "PASS" : "FAIL",
                    comparison->verified, count_checkable(comparison), comparison->differences,
                    plural(comparison->differences));
    if (comparison->unverified)
        summary = pool_format(pool, "%s, %zu unverified (not captured; may have been culled)", summary,
                              comparison->unverified);
    if (!comparison->verified && !comparison->differences)
        summary = pool_format(pool, "%s; the base alone proves nothing", summary);
    say_in(outcome->passed ? GREEN : RED, out, summary);
    if (diagnosis->kind) {
        say(out, "Diagnosis: %s.", diagnosis->text);
        say(out,
            "Allowing for that, %zu difference%s would remain, and the largest error would be %s units, and "
            "%s in the basis.",
            diagnosis->remaining_differences, plural(diagnosis->remaining_differences),
            format_fixed(pool, diagnosis->remaining.translation, 3),
            format_fixed(pool, diagnosis->remaining.basis, 4));
    } else if (comparison->differences) {
        say(out, "No one simple mistake explains this.");
    }
}

void outcomes_print(struct pool *pool, const outcome_list *outcomes, FILE *out) {
    for (size_t i = 0; i < outcomes->count; i++) {
        if (i)
            fputc('\n', out);
        print_outcome(pool, &outcomes->items[i], out);
        warn_of_coarse_tolerance(&outcomes->items[i].comparison);
    }
}

// ---- JSON

static json_t *number_json(double value) {
    return isfinite(value * 1e6) ? json_real(round(value * 1e6) / 1e6 + 0.0) : json_null();
}

static json_t *translation_json(const struct entry *entry) {
    return entry ? json_pack("[ooo]", number_json(entry->pose.m[0][3]), number_json(entry->pose.m[1][3]),
                             number_json(entry->pose.m[2][3]))
                 : json_null();
}

static json_t *difference_json(const struct verdict *verdict, struct tolerance tolerance) {
    struct pool *pool = pool_create();
    json_t *difference = json_pack(
        "{ss ss so so}", "name", verdict->name, "what", what_differs(pool, verdict, tolerance), "captured",
        translation_json(verdict->captured), "static", translation_json(verdict->assembled));
    if (verdict->assembled && verdict->captured)
        json_object_update_new(difference, json_pack("{so so sb}", "translation_error",
                                                     number_json(verdict->gap.translation), "basis_error",
                                                     number_json(verdict->gap.basis), "mirror_differs",
                                                     verdict->gap.mirror));
    pool_destroy(pool);
    return difference;
}

static json_t *outcome_json(const struct outcome *outcome) {
    const struct comparison *comparison = &outcome->comparison;
    const struct diagnosis *diagnosis = &outcome->diagnosis;
    json_t *differences = json_array(), *unverified = json_array();
    for (size_t i = 0; i < comparison->verdicts.count; i++) {
        const struct verdict *verdict = &comparison->verdicts.items[i];
        if (verdict_differs(verdict))
            json_array_append_new(differences, difference_json(verdict, comparison->tolerance));
        else if (verdict->finding == FINDING_UNVERIFIED)
            json_array_append_new(unverified, json_string(verdict->name));
    }
    json_t *remaining =
        !diagnosis->kind
            ? NULL
            : json_pack("{sI so so}", "differences", (json_int_t)diagnosis->remaining_differences,
                        "translation_error", number_json(diagnosis->remaining.translation), "basis_error",
                        number_json(diagnosis->remaining.basis));
    return json_pack("{ss sb ss? sI sI so so ss? ss? so?}", "ship", comparison->captured->ship, "passed",
                     outcome->passed, "base", comparison->base, "verified", (json_int_t)comparison->verified,
                     "instances", (json_int_t)count_checkable(comparison), "differences", differences,
                     "unverified", unverified, "diagnosis", diagnosis->text, "mistake", diagnosis->kind,
                     "remaining", remaining);
}

void outcomes_write_json(const outcome_list *outcomes, FILE *out) {
    json_t *list = json_array();
    for (size_t i = 0; i < outcomes->count; i++) {
        json_array_append_new(list, outcome_json(&outcomes->items[i]));
        warn_of_coarse_tolerance(&outcomes->items[i].comparison);
    }
    json_dumpf(list, out, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    fputc('\n', out);
    json_decref(list);
}
