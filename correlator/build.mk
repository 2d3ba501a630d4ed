CORRELATOR_SOURCES := $(filter-out correlator/cli/% correlator/tests/% correlator/bench/%,$(wildcard correlator/*/*.c))
CORRELATOR_LIB := $(BUILD)/libshipcap_correlator.a
CORRELATOR_LIBS = $(shell pkg-config --libs yaml-0.1 jansson assimp libxxhash snappy) -lm

$(CORRELATOR_LIB): $(call objects,$(CORRELATOR_SOURCES))
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/shipcap: $(call objects,$(wildcard correlator/cli/*.c)) $(CORRELATOR_LIB) $(CAPTURE_LIB)
	$(LINK) $^ $(CORRELATOR_LIBS) -o $@

# Each tests/test_NAME.c is a program; the other files there are aids that tests and benchmarks share.
CORRELATOR_TESTS := $(patsubst correlator/tests/%.c,$(BUILD)/correlator/%,$(wildcard correlator/tests/test_*.c))
CORRELATOR_AIDS := $(BUILD)/libshipcap_test_aids.a

$(CORRELATOR_AIDS): $(call objects,$(filter-out correlator/tests/test_%,$(wildcard correlator/tests/*.c)) \
                                   $(wildcard capture/tests/fake_gpu.c))
	rm -f $@
	$(AR) rcs $@ $^

$(CORRELATOR_TESTS): $(BUILD)/correlator/%: $(BUILD)/obj/correlator/tests/%.o $(CORRELATOR_AIDS) \
                                            $(CORRELATOR_LIB) $(CAPTURE_LIB)
	@mkdir -p $(@D)
	$(LINK) $^ $(CORRELATOR_LIBS) $(CHECK_LIBS) -o $@

PROGRAMS += $(BUILD)/shipcap
TESTS += $(CORRELATOR_TESTS)

include $(wildcard correlator/bench/build.mk)
