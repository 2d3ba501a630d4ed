#include "support.h"

int main(void) {
    TCase *(*const makers[])(void) = {recorder_tests, geometry_tests, shader_tests, damage_tests,
                                      text_tests,     hook_tests,     fault_tests};
    Suite *suite = suite_create("capture");
    for (size_t i = 0; i < COUNT_OF(makers); i++) {
        TCase *tests = makers[i]();
        tcase_set_timeout(tests, 120); // against a hang, on a busy machine and under sanitizers
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
