#include "tools/title/tests/suites.h"

int main(void) {
    Suite *suite = suite_create("title");
    TCase *cases[] = {assembler_tests(), shape_tests(), frame_tests(), command_tests(), NULL};
    for (TCase **tests = cases; *tests; tests++) {
        tcase_set_timeout(*tests, 60);
        suite_add_tcase(suite, *tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
