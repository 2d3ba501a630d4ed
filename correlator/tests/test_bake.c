#include <sys/wait.h>
#include <unistd.h>

#include "correlator/table/table.h"
#include "correlator/tests/harness.h"

#define PLAIN "[[1, 0, 0], [0, 1, 0], [0, 0, 1]]"
#define QUARTER "[[0, 0, 1], [0, 1, 0], [-1, 0, 0]]" // takes +Z to +X
#define QUARTER_BACK "[[0, 0, -1], [0, 1, 0], [1, 0, 0]]"
#define MIRROR "[[-1, 0, 0], [0, 1, 0], [0, 0, 1]], mirrored: true"
#define POSED(name, at, basis) "    - {name: " name ", translation: [" at "], basis: " basis "}\n"
#define AT(name, at) POSED(name, at, PLAIN)
#define BLOCK(reference, entries) \
    "- ship: s\n  reference: " reference "\n  parts:\n" entries "  missing: []\n"
#define HULL AT("hull", "0, 0, 0")
#define SHIP(entries) BLOCK("hull", HULL entries)
#define TURRET(basis, pivot) basis ", articulated: true, pivot: [" pivot "], axis: [0, 1, 0]"

static struct placement parse(const char *text) {
    struct table table;
    struct error error;
    ck_assert_msg(table_read(harness_pool(), scratch_write("new.yaml", text), &table, &error), "%s",
                  error.text);
    return table.placements.items[0];
}

static const struct {
    const char *old, *fresh;
    const char *result, *refusal; // neither: the table stays as it is
    bool replace;
    size_t guns;
} cases[] = {
    // Unseen parts stay, and names match without the prefix.
    {SHIP(AT("s_bow", "0, 0, 900") AT("aft", "0, 0, -90")),
     SHIP(AT("bow", "0, 0, 900.5") AT("fin", "0, 9, 0")),
     .result = SHIP(AT("s_bow", "0, 0, 900") AT("aft", "0, 0, -90") AT("fin", "0, 9, 0"))},
    // Instances pair by place, not by order; one more than the table has is an addition.
    {SHIP(AT("gun", "9, 0, 0") AT("gun", "-9, 0, 0")),
     SHIP(AT("gun", "-9, 0, 0") AT("gun", "0, 5, 0") AT("gun", "9, 0, 0")),
     .result = SHIP(AT("gun", "9, 0, 0") AT("gun", "-9, 0, 0") AT("gun", "0, 5, 0"))},
    // Moved, or a second instance?
    {SHIP(AT("gun", "90, 0, 0")), SHIP(AT("gun", "-90, 0, 0")), .refusal = "gun (line 5) is 180 units away"},
    {SHIP(AT("gun", "90, 0, 0")), SHIP(AT("gun", "-90, 0, 0")), .result = SHIP(AT("gun", "-90, 0, 0")),
     .replace = true},
    {SHIP(AT("gun", "90, 0, 0")), SHIP(AT("gun", "-90, 0, 0")),
     .result = SHIP(AT("gun", "90, 0, 0") AT("gun", "-90, 0, 0")), .guns = 2},
    {SHIP(AT("gun", "90, 0, 0")), SHIP(AT("gun", "93, 0, 0")), .refusal = "3 units away", .guns = 2},
    {SHIP(AT("pod", "90, 0, 0")), SHIP(POSED("pod", "-90, 0, 0", MIRROR)),
     .result = SHIP(AT("pod", "90, 0, 0") POSED("pod", "-90, 0, 0", MIRROR))},
    {SHIP(AT("a", "90, 0, 0") POSED("b", "-90, 0, 0", MIRROR)), SHIP(POSED("a", "-90, 0, 0", MIRROR)),
     .refusal = "a (line 5)"},
    {SHIP(AT("a", "90, 0, 0")), SHIP(POSED("a", "90, 0, 0", MIRROR)), .refusal = "mirrored on one side only"},
    {SHIP(AT("a", "90, 0, 0")), SHIP(POSED("a", "90, 0, 0", QUARTER)),
     .refusal = "differs by 1 in its basis"},
    // A translation gains its basis, and the frame comes from a reference that has none.
    {BLOCK("hull", "    - {name: hull, translation: [0, 0, 0]}\n    - {name: a, translation: [10, 0, 0]}\n"),
     BLOCK("a", AT("a", "0, 0, 0") POSED("hull", "0, 0, -10.25", QUARTER_BACK)),
     .result = SHIP(POSED("a", "10.25, 0, 0", QUARTER))},
    // Through a part that is neither side's reference.
    {SHIP(POSED("a", "10, 0, 0", QUARTER)), BLOCK("b", AT("b", "0, 0, 0") AT("a", "0, 0, -5")),
     .result = SHIP(POSED("a", "10, 0, 0", QUARTER) POSED("b", "15, 0, 0", QUARTER))},
    {SHIP(""), BLOCK("b", AT("b", "0, 0, 0")), .refusal = "share no fixed part", .replace = true},
    {SHIP(AT("gun", "9, 0, 0") AT("gun", "-9, 0, 0")), BLOCK("b", AT("b", "0, 0, 0") AT("gun", "1, 0, 0")),
     .refusal = "more than one way"},
    {SHIP(AT("gun", "9, 0, 0")), BLOCK("b", AT("b", "0, 0, 0") AT("gun", "1, 0, 0")),
     .refusal = "more than one way", .guns = 2},
    // A turret whose origin is off its axis, in another pose; then one that has moved.
    {SHIP(POSED("gun", "50, 0, 10", TURRET(PLAIN, "50, 0, 0"))),
     SHIP(POSED("gun", "60, 0, 0", TURRET(QUARTER, "50, 7, 0"))), .result = NULL},
    {SHIP(POSED("gun", "50, 0, 10", TURRET(PLAIN, "50, 0, 0"))), SHIP(POSED("gun", "60, 5, 0", QUARTER)),
     .refusal = "5 units away"},
    {SHIP(POSED("door", "5, 0, 0", PLAIN ", slide: [0, 0, 1]")), SHIP(AT("door", "5, 0, 30")),
     .result = NULL},
    // What a capture missed or doubted does not undo what the table knows, and the reverse.
    {"- ship: s\n  reference: hull\n  parts:\n" HULL AT(
         "a", "1, 0, 0") "  missing: [b, c]\n  undecided: [{name: b, reason: x}]\n",
     "- ship: s\n  reference: hull\n  parts:\n" HULL AT(
         "b", "2, 0, 0") "  missing: [a, c]\n  undecided: [{name: a, reason: x}]\n",
     .result = "- ship: s\n  reference: hull\n  parts:\n" HULL AT("a", "1, 0, 0")
         AT("b", "2, 0, 0") "  missing: [c]\n"},
    // Other blocks, comments and remarks.
    {"# top\n-   {ship: 'r'}   # odd\n\n# ours\n- ship: s # id\n  reference: hull\n  parts:\n  # first\n  - "
     "name: hull\n"
     "    translation: [0, 0, 0] # origin\n    x-by: \u8266\n  # last\n\n- ship: t\n",
     SHIP(AT("a", "1, 0, 0")),
     .result = "# top\n-   {ship: 'r'}   # odd\n\n# ours\n- ship: s  # id\n  reference: hull\n  parts:\n    "
               "# first\n    # origin\n"
               "    - {name: hull, translation: [0, 0, 0], basis: " PLAIN
               ", x-by: \"\u8266\"}\n" AT("a", "1, 0, 0") "  missing: []\n  # last\n\n- ship: t\n"},
    {"\xEF\xBB\xBF  -\r\n    ship: s # id\r\n  - ship: t", "- {ship: s, missing: [a]}",
     .result = "\xEF\xBB\xBF  - ship: s  # id\r\n    parts: []\r\n    missing: [a]\r\n  - ship: t"},
    {"- ship: r # no line end", SHIP(""), .result = "- ship: r # no line end\n" SHIP("")},
    {"# empty\n", SHIP(""), .result = "# empty\n" SHIP("")},
    {"---\n- ship: r\n...\n", SHIP(""), .result = "---\n- ship: r\n" SHIP("") "...\n"},
    {"[{\"ship\":\"r\"}]", "- {ship: s}",
     .result =
         "[{\"ship\":\"r\"},\n  {\n    \"ship\": \"s\",\n    \"parts\": [],\n    \"missing\": []\n  }]"},
    {"[{\"ship\":\"s\"},\t{\"ship\":\"r\"}]", "- {ship: s, missing: [a]}",
     .result =
         "[{\n    \"ship\": \"s\",\n    \"parts\": [],\n    \"missing\": [\"a\"]\n  },\t{\"ship\":\"r\"}]"},
    {"- {ship: s, missing: &m [a]}\n- {ship: t, missing: *m}\n", SHIP(""),
     .refusal = "cannot edit this table safely"},
    {"[{ship: s, # mine\n  missing: [a]}]\n", SHIP(""), .refusal = "a comment would be lost"},
};

START_TEST(bakes_once_and_for_all) {
    const char *path = scratch_write("table.yaml", cases[_i].old);
    struct placement fresh = parse(cases[_i].fresh);
    for (size_t i = 0; i < fresh.entries.count; i++)
        fresh.entries.items[i].instances =
            strcmp(fresh.entries.items[i].name, "gun") == 0 ? cases[_i].guns : 0;
    for (int round = 0; round < 2; round++) {
        struct error error = {0};
        bool ok = table_bake(path, &fresh, cases[_i].replace, &error);
        ck_assert_msg(ok == !cases[_i].refusal, "%s", error.text);
        if (cases[_i].refusal) {
            ASSERT_CONTAINS(error.text, cases[_i].refusal);
            ck_assert_int_eq(error.status,
                             strstr(error.text, "safely") ? STATUS_BAD_INPUT : STATUS_UNDECIDED);
        }
        ck_assert_str_eq(read_text(path), cases[_i].result ? cases[_i].result : cases[_i].old);
    }
}
END_TEST

START_TEST(bakes_at_the_same_time_lose_nothing) {
    enum { BAKERS = 12 };
    const char *path = scratch_path("new.json");
    struct placement placement = parse(SHIP(""));
    struct error error;
    for (int i = 0; i < BAKERS; i++) {
        placement.ship = FORMAT("s%d", i);
        if (fork() == 0)
            _exit(!table_bake(path, &placement, false, &error));
    }
    for (int status; wait(&status) > 0;)
        ck_assert_int_eq(status, 0);
    struct table table;
    ck_assert(table_read(harness_pool(), path, &table, &error));
    ck_assert_uint_eq(table.placements.count, BAKERS);
    ck_assert_int_eq(read_text(path)[0], '[');
}
END_TEST

int main(void) {
    const TTest *const tests[] = {bakes_at_the_same_time_lose_nothing};
    const struct loop_test loops[] = {{bakes_once_and_for_all, COUNT_OF(cases)}};
    return harness_run_loops("bake", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
