// Text logs as people save them, through the command line. The log is synthetic: three boxes, seen by a
// camera that only scales, so that each placement is the difference of two translations.
#include <stdio.h>

#include "correlator/tests/harness.h"

static const char *const NAMES[] = {"hull", "fin", "mast"};
static const int SIZES[] = {100, 60, 40};
static const int PLACES[][3] = {{10, 20, 3000}, {10, 100, 3010}, {-60, 30, 3020}};

static int corner(int part, int vertex, int axis) {
    return (vertex >> axis & 1 ? SIZES[part] + axis : -SIZES[part] + 7 * !axis) / 2;
}

static const char *write_ship(void) {
    const char *ship = "ship: boxes\nparts:\n";
    for (int p = 0; p < 3; p++) {
        const char *mesh = "";
        for (int v = 0; v < 8; v++)
            mesh = FORMAT("%sv %d %d %d\n", mesh, corner(p, v, 0), corner(p, v, 1), corner(p, v, 2));
        scratch_write(FORMAT("%s.obj", NAMES[p]), FORMAT("%sf 1 2 3\nf 4 5 6\nf 6 7 8\n", mesh));
        ship = FORMAT("%s  - {name: %s, lods: [{mesh: %s.obj}]}\n", ship, NAMES[p], NAMES[p]);
    }
    return scratch_write("ship.yaml", ship);
}

static const char *record(int part) {
    const char *positions = "";
    for (int v = 0; v < 8; v++)
        positions = FORMAT("%s (%d.0000,%d.0000,%d.0000)", positions, corner(part, v, 0), corner(part, v, 1),
                           corner(part, v, 2));
    const int *at = PLACES[part];
    return FORMAT(
        "DRAW vbase=0x0A00%d000 stride=6 vcount=8 indices=9 prim=4 vs=0x00000000000000AB\n  pos:%s\n"
        "  vsconst base=0: c0=(2,0,0,%d) c1=(0,4,0,%d) c2=(0,0,1,%d) c3=(0,0,1,%d) c4=(0.25,0,0,7)\n",
        part, positions, 2 * at[0], 4 * at[1], at[2] - 5, at[2]);
}

static const char *clean_log(void) {
    return FORMAT("FRAME 0\n%s%s%s", record(0), record(1), record(2));
}

static const char *replace(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    return at ? FORMAT("%.*s%s%s", (int)(at - text), text, new, replace(at + strlen(old), old, new)) : text;
}

static struct run correlate_log(const char *log) {
    return RUN("shipcap", "correlate", scratch_write("capture.log", log), "--ship", write_ship(), "--emit");
}

static void assert_placed(struct run run, bool with_mast) {
    ck_assert_msg(run.status == 0, "%s", run.err);
    ASSERT_CONTAINS(run.out,
                    "{name: fin, translation: [0, 80, 10], basis: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]");
    ASSERT_CONTAINS(run.out, with_mast ? "{name: mast, translation: [-70, 10, 20]" : "missing: [mast]");
}

static const char *const HARMLESS[][2] = {
    {"FRAME 0", "FRAME 0"},
    {"\n", "\r\n"},
    {"FRAME 0", "\xEF\xBB\xBF"
                "FRAME 0"},
    {"FRAME 0\n", "\xEF\xBB\xBF"},
    {"\nDRAW", "\n\n# my notes\nDRAW calls follow\nFRAME rate was low\npos: unknown\nDRAW"},
    {",", " , "},
    {"=", " = "},
    {" ", "\t"},
    {"\n  ", "   \n"},
    {"(", "( "},
    {"prim=4", "prim=4 colour=red vs_name=hull"},
    {"vcount=8", "size_words=48 stride_words=6"},
    {"0x0A001000", "0x0A000000"},
    {"(0.25,0,0,7)", "(nan,-nan,inf,-inf)"},
    {"(0.25,0,0,7)", "(-nan(ind),nan(snan),1.#INF00,-1.#IND00) c5=(1.#QNAN0,1e-45,3.4E+38,+1)"},
    {"pos:", "pos: (nan,0,inf)"},
    {"c0=(2,", "c0=(2.0e+000,"},
};

START_TEST(a_saved_log_reads_as_a_clean_one) {
    assert_placed(correlate_log(replace(clean_log(), HARMLESS[_i][0], HARMLESS[_i][1])), true);
}
END_TEST

static const char *const HARMFUL[][3] = {
    {".0000", ",0000", "capture.log:3: a position is three numbers"},
    {"c1=(0,4,0,400)", "c1=(0,4,x,400)", "capture.log:7: a constant is four numbers"},
    {"vcount=8", "vcount=many", "capture.log:2: this key takes a whole number"},
    {"DRAW vbase=0x0A001000", "DRA", "capture.log:6: this line has no DRAW line"},
};

START_TEST(a_damaged_log_is_refused_with_its_line) {
    struct run run = correlate_log(replace(clean_log(), HARMFUL[_i][0], HARMFUL[_i][1]));
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, HARMFUL[_i][2]);
    ck_assert_str_eq(run.out, "");
}
END_TEST

START_TEST(a_last_record_that_is_cut_is_left_out) {
    const char *log = clean_log();
    size_t whole = strlen(log), last = whole - strlen(record(2));
    for (size_t length = last + strlen("DRAW vbase="); length < whole - 1; length += 11) {
        struct run run = correlate_log(FORMAT("%.*s", (int)length, log));
        assert_placed(run, false);
        ASSERT_CONTAINS(run.err, "capture.log:8: the last record is cut short");
    }
    struct run unended = correlate_log(FORMAT("%.*s", (int)whole - 1, log));
    assert_placed(unended, true);
    ASSERT_LACKS(unended.err, "cut short");
}
END_TEST

// The mast's buffer is large, and is drawn in two calls: with one matrix, or elsewhere as another part would
// be.
START_TEST(a_call_from_a_shared_buffer_is_not_taken_for_its_first_part) {
    const char *mast = replace(record(2), "vcount=8", "vcount=80"),
               *rest = replace(mast, "indices=9", "indices=90");
    const char *head = FORMAT("FRAME 0\n%s%s%s", record(0), record(1), mast);
    assert_placed(correlate_log(FORMAT("%s%s", head, rest)), true);
    struct run run = correlate_log(FORMAT("%s%s", head, replace(rest, "c0=(2,0,0,-120)", "c0=(2,0,0,150)")));
    assert_placed(run, false);
    ASSERT_CONTAINS(run.err, "its buffer holds other parts too");
}
END_TEST

START_TEST(standard_input_is_a_capture) {
    const char *const arguments[] = {"shipcap", "correlate", "-", "--ship", write_ship(), "--emit", NULL};
    assert_placed(run_program(scratch_write("capture.log", clean_log()), arguments), true);
}
END_TEST

START_TEST(a_log_of_a_million_lines_is_read_across_its_pieces) {
    FILE *out = fopen(scratch_path("long.log"), "w");
    ck_assert_ptr_nonnull(out);
    fputs("FRAME 0\n", out);
    for (int i = 0; i < 333333; i++) {
        if (i % 120000 == 77)
            fputs(record(i / 120000), out);
        fprintf(out, "DRAW vcount=%d\n pos: (%d,1,2)\n vsconst base=0: c0=(1,2,3,4)\n", i, i);
    }
    ck_assert_int_eq(fclose(out), 0);
    assert_placed(RUN("shipcap", "correlate", scratch_path("long.log"), "--ship", write_ship(), "--emit"),
                  true);
    ASSERT_CONTAINS(RUN("shipcap", "dump", scratch_path("long.log"), "--summary").out,
                    "1 frame, 333336 draws");
}
END_TEST

START_TEST(what_is_no_log_is_named) {
    ASSERT_CONTAINS(correlate_log(replace(clean_log(), "\n", "\r")).err, "lines end in CR alone");
    ASSERT_CONTAINS(correlate_log("").err, "the file is empty");
    ASSERT_CONTAINS(correlate_log("ship: boxes\n").err, "not a capture");
    struct run wide = RUN("shipcap", "dump",
                          scratch_write_bytes("wide.log",
                                              "\xFF\xFE"
                                              "D\0R\0A\0W\0",
                                              10));
    ck_assert_int_eq(wide.status, 2);
    ASSERT_CONTAINS(wide.err, "UTF-16");
}
END_TEST

START_TEST(dump_writes_an_untidy_log_as_the_hook_would) {
    const char *untidy = replace(replace(clean_log(), ",", " , "), "\n", "\r\n\r\n");
    struct run run = RUN("shipcap", "dump", scratch_write("capture.log", untidy));
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(run.out, clean_log());
}
END_TEST

START_TEST(a_log_without_frames_says_what_it_cannot_prove) {
    ASSERT_CONTAINS(correlate_log(replace(clean_log(), "FRAME 0\n", "")).err,
                    "one observation cannot be proved");
    ASSERT_LACKS(correlate_log(clean_log()).err, "cannot be proved");
}
END_TEST

// Puts a block of its own ahead of each draw's three rows, which move to c8..c10.
static const char *with_decoy(const char *const decoys[3]) {
    const char *log = "FRAME 0\n";
    for (int p = 0; p < 3; p++) {
        const char *head = record(p);
        const int *at = PLACES[p];
        log = FORMAT("%s%.*s %s c8=(1.2,0,1.6,%g) c9=(0,4,0,%d) c10=(-0.8,0,0.6,%g)\n", log,
                     (int)(strstr(head, " c0=") - head), head, decoys[p], 1.2 * at[0] + 1.6 * at[2],
                     4 * at[1], -0.8 * at[0] + 0.6 * at[2]);
    }
    return log;
}

START_TEST(a_scale_and_bias_is_not_the_matrix) {
    struct run run = correlate_log(with_decoy((const char *const[]){
        "c0=(2,0,0,1) c1=(0,3,0,1) c2=(0,0,1,1)", "c0=(5,0,0,2) c1=(0,3,0,3) c2=(0,0,1,4)",
        "c0=(7,0,0,5) c1=(0,2,0,6) c2=(0,0,1,7)"}));
    ASSERT_CONTAINS(run.err, "c8..c10, rows");
    ASSERT_CONTAINS(run.out, "{name: fin, translation: [0");
}
END_TEST

START_TEST(two_matrices_that_disagree_are_undecided) {
    struct run run = correlate_log(with_decoy((const char *const[]){
        "c0=(0,2,0,1) c1=(3,0,0,1) c2=(0,0,1,1)", "c0=(0,2,0,20) c1=(3,0,0,30) c2=(0,0,1,4)",
        "c0=(0,2,0,50) c1=(3,0,0,6) c2=(0,0,1,70)"}));
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "place it differently");
}
END_TEST

// The mast is never drawn with the hull, and being seen alone is no second link.
START_TEST(a_part_that_hangs_on_one_link_is_named) {
    const char *log = FORMAT("FRAME 0\n%s%sFRAME 1\n%s%s", record(0), record(1), record(1), record(2));
    const char *alone = FORMAT("%sFRAME 2\n%s", log, replace(record(2), "3020", "3021"));
    alone = replace(alone, "3015) c3=(0,0,1,3021", "3016) c3=(0,0,1,3021");
    for (int i = 0; i < 2; i++) {
        struct run run = correlate_log(i ? alone : log);
        assert_placed(run, true);
        ASSERT_CONTAINS(run.err, "mast is linked to the ship only through fin");
    }
    ck_assert_ptr_null(strstr(correlate_log(clean_log()).err, "only through"));
}
END_TEST

int main(void) {
    const TTest *const tests[] = {a_call_from_a_shared_buffer_is_not_taken_for_its_first_part,
                                  a_scale_and_bias_is_not_the_matrix,
                                  two_matrices_that_disagree_are_undecided,
                                  a_last_record_that_is_cut_is_left_out,
                                  standard_input_is_a_capture,
                                  a_log_of_a_million_lines_is_read_across_its_pieces,
                                  what_is_no_log_is_named,
                                  a_part_that_hangs_on_one_link_is_named,
                                  dump_writes_an_untidy_log_as_the_hook_would,
                                  a_log_without_frames_says_what_it_cannot_prove};
    const struct loop_test loops[] = {{a_saved_log_reads_as_a_clean_one, COUNT_OF(HARMLESS)},
                                      {a_damaged_log_is_refused_with_its_line, COUNT_OF(HARMFUL)}};
    return harness_run_loops("log", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
