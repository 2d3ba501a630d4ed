#include "correlator/base/document.h"
#include "correlator/base/spelling.h"
#include "correlator/tests/harness.h"

static const struct {
    const char *text;
    double value;
    const char *fault;
} numbers[] = {
    {"+12", 12, NULL},          {"-1.5E3", -1500, NULL},
    {".5", 0.5, NULL},          {"5.", 5, NULL},
    {"0x4C", 76, NULL},         {"010", 10, NULL},
    {"1_234", 1234, NULL},      {"1 234.5", 1234.5, NULL},
    {"1,234.5", 1234.5, NULL},  {"1.234,5", 1234.5, NULL},
    {"0,125", 0.125, NULL},     {"1,234,567", 1234567, NULL},
    {"\u22127", -7, NULL},      {"1.234", 1.234, NULL},
    {"1,234", 0, "ambiguous"},  {"1 2", 0, "not a finite"},
    {"nan", 0, "not a finite"}, {"1e999", 0, "not a finite"},
    {"--1", 0, "not a finite"}, {"", 0, "not a finite"},
    {"12m", 0, "not a finite"}, {".inf", 0, "not a finite"},
};

START_TEST(reads_numbers_as_people_spell_them) {
    double value = 0;
    const char *fault = spelling_number(numbers[_i].text, false, &value);
    if (numbers[_i].fault)
        ASSERT_CONTAINS(fault ? fault : "", numbers[_i].fault);
    else
        ck_assert_msg(!fault && value == numbers[_i].value, "%s gave %g", numbers[_i].text, value);
}
END_TEST

static const struct node *parse(const char *bytes, size_t size) {
    struct document document;
    struct error error;
    ck_assert_msg(document_parse(harness_pool(), "f", bytes, size, &document, &error), "%s", error.text);
    return document.root;
}

#define PARSE(literal) parse(literal, sizeof(literal) - 1)

START_TEST(every_form_gives_the_same_tree) {
    const struct node *clean = PARSE("a: [1]\n");
    ck_assert(node_equal(clean, PARSE("\xEF\xBB\xBF---\r\na:\r\n- 1 # one\r\n...\r\n")));
    ck_assert(node_equal(clean, PARSE("\xFF\xFE"
                                      "a\0:\0 \0[\0"
                                      "1\0]\0")));
    ck_assert(node_equal(clean, PARSE("{\n\t\"a\":\t[\n\t\t1\n\t]\n}\n")));
    ck_assert(node_equal(clean, PARSE("{<<: {a: [2]}, a: [1]}")));
    ck_assert(node_equal(clean, node_get(PARSE("x: &x {a: [1]}\ny: {<<: *x}"), "y")));
    ck_assert(!node_equal(clean, PARSE("a: [2]\n")));
}
END_TEST

START_TEST(finds_comments_but_not_inside_text) {
    const char *text = "\xEF\xBB\xBF"
                       "a: '\u8266 # no' # one\r\nb: | # two\r\n  # no\r\nc: d#no\r\n# three";
    const char *const expected[] = {"# one", "# two", "# three"};
    struct document document;
    struct error error;
    ck_assert(document_parse(harness_pool(), "f", text, strlen(text), &document, &error));
    ck_assert_uint_eq(document.comments.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        struct span span = document.comments.items[i];
        ck_assert_str_eq(FORMAT("%.*s", (int)(span.end - span.start), text + span.start), expected[i]);
    }
}
END_TEST

static const char *refusal(const char *text) {
    struct document document;
    struct error error;
    ck_assert(!document_parse(harness_pool(), "f", text, strlen(text), &document, &error));
    ck_assert_int_eq(error.status, STATUS_BAD_INPUT);
    return FORMAT("%s", error.text);
}

START_TEST(names_the_line_and_the_cause) {
    ASSERT_CONTAINS(refusal("a: 1\nb: 2\na: 3\n"), "f:3: 'a' is given twice (first on line 1)");
    ASSERT_CONTAINS(refusal("a:\n\t- 1\n"), "indent with spaces");
    ASSERT_CONTAINS(refusal("a: 1\nb: caf\xE9 noir\n"), "f:2: invalid trailing UTF-8");
    ASSERT_CONTAINS(refusal("a: 1\n---\nb: 2\n"), "f:3: a second YAML document");
    ASSERT_CONTAINS(refusal("a:\u00A0b\nc: d\n"), "no-break spaces");
    ASSERT_CONTAINS(refusal("```yaml\na: 1\n```\n"), "Markdown");
    ASSERT_CONTAINS(refusal("a: &a [*a]\n"), "f:1: *a refers to no finished &a");
    ASSERT_CONTAINS(refusal("a: \"x\\0y\"\n"), "NUL");
}
END_TEST

START_TEST(refuses_runaway_files) {
    ASSERT_CONTAINS(refusal(memset(POOL_NEW(harness_pool(), char, 100001), '[', 100000)),
                    "nested more than 32");
    const char *wide = "a0: &a0 [1, 1]\n", *deep = wide;
    for (int i = 1; i < 40; i++) {
        wide = FORMAT("%sa%d: &a%d [*a%d, *a%d, *a%d]\n", wide, i, i, i - 1, i - 1, i - 1);
        deep = FORMAT("%sa%d: &a%d [*a%d]\n", deep, i, i, i - 1);
    }
    ASSERT_CONTAINS(refusal(wide), "with aliases expanded");
    ASSERT_CONTAINS(refusal(deep), "nested more than 32");
}
END_TEST

int main(void) {
    const TTest *const tests[] = {every_form_gives_the_same_tree, finds_comments_but_not_inside_text,
                                  names_the_line_and_the_cause, refuses_runaway_files};
    const struct loop_test loops[] = {{reads_numbers_as_people_spell_them, COUNT_OF(numbers)}};
    return harness_run_loops("document", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
