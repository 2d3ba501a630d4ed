#include "support.h"

int main(void) {
    TCase *cases[] = {recorder_tests(), geometry_tests(), shader_tests(), damage_tests(),
                      text_tests(),     hook_tests(),     fault_tests()};
    Suite *suite = suite_create("capture");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tcase_set_timeout(cases[i], 120); // against a hang, on a busy machine and under sanitizers
        suite_add_tcase(suite, cases[i]);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
