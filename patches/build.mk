TESTS += patches/tests/test_patch_xenia.py
