CAPTURE_LIB := $(BUILD)/libshipcap_capture.a
FAKE_GPU := $(call objects,capture/tests/fake_gpu.c)
CAPTURE_OBJECTS := $(call objects,$(wildcard capture/*.c))

# A host may link the hook into a shared library.
$(CAPTURE_OBJECTS): COMPILE += -fPIC -fno-semantic-interposition
$(CAPTURE_OBJECTS): capture/build.mk

$(CAPTURE_LIB): $(CAPTURE_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

# The build folder holds the library as an install does.
HOOK_FILES := include/shipcap_hook.h lib/libshipcap_hook.a lib/pkgconfig/shipcap-hook.pc
HOOK_BUILT := $(addprefix $(BUILD)/,$(HOOK_FILES))
PROGRAMS += $(HOOK_BUILT)

$(BUILD)/include/shipcap_hook.h: capture/shipcap_hook.h
$(BUILD)/lib/libshipcap_hook.a: $(CAPTURE_LIB)
$(filter-out %.pc,$(HOOK_BUILT)):
	install -D -m 644 $< $@

$(BUILD)/lib/pkgconfig/shipcap-hook.pc: capture/shipcap-hook.pc packaging/version.h
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< > $@

.PHONY: hook install-hook
hook: $(HOOK_BUILT)

install-hook: hook
	for file in $(HOOK_FILES); do install -D -m 644 $(BUILD)/$$file "$(DESTINATION)/$$file" || exit; done

tidy/capture/example/host.c: CPPFLAGS += -Icapture

TESTS += $(BUILD)/capture/capture_test capture/tests/test_library.py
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
