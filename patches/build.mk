TESTS += $(wildcard patches/tests/test_*.py)
