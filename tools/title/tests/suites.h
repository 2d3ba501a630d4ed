#ifndef SHIPCAP_TITLE_TESTS_SUITES_H
#define SHIPCAP_TITLE_TESTS_SUITES_H

#include <check.h>

TCase *assembler_tests(void);
TCase *command_tests(void);
TCase *frame_tests(void);
TCase *shape_tests(void);

#endif
