CAPTURE_LIB := $(BUILD)/libshipcap_capture.a
FAKE_GPU := $(call objects,capture/tests/fake_gpu.c)

$(CAPTURE_LIB): $(call objects,$(wildcard capture/*.c))
	rm -f $@
	$(AR) rcs $@ $^

TESTS += $(BUILD)/capture/capture_test
BENCHES += $(BUILD)/capture/hook_bench

# tests/fault_test.c fails these calls in turn.
CAPTURE_WRAPPED := malloc calloc realloc mmap mprotect pthread_create fopen fwrite fsync rename

$(BUILD)/capture/capture_test: $(call objects,$(wildcard capture/tests/*.c)) $(CAPTURE_LIB) \
        | $(BUILD)/capture/locale/de_DE/LC_NUMERIC
	$(LINK) $^ $(addprefix -Wl$(comma)--wrap=,$(CAPTURE_WRAPPED)) $(CHECK_LIBS) -o $@

# A locale with a decimal comma.
$(BUILD)/capture/locale/de_DE/LC_NUMERIC:
	@mkdir -p $(@D)
	localedef -i de_DE -f ISO-8859-1 $(@D)

$(BUILD)/capture/hook_bench: $(call objects,capture/bench/hook_bench.c) $(FAKE_GPU) $(CAPTURE_LIB)
	@mkdir -p $(@D)
	$(LINK) $^ -o $@
