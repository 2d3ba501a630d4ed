# `make fuzz` runs each libFuzzer target under ASan and UBSan, from seeds of our own. By default it is short and
# repeatable, for CI; FUZZ_ARGS=-max_total_time=600 makes it a real search. `make fuzz-log` runs one.
FUZZ_TARGETS := $(patsubst tools/fuzz/fuzz_%.c,%,$(wildcard tools/fuzz/fuzz_*.c))
FUZZ_ARGS ?= -seed=1 -runs=1500
FUZZ_BUILD := $(BUILD)/fuzz

.PHONY: fuzz fuzzers
fuzz: $(addprefix fuzz-,$(FUZZ_TARGETS))

fuzzers:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang SANITIZE=address,undefined CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' \
	    $(addprefix $(FUZZ_BUILD)/fuzz_,$(FUZZ_TARGETS))

fuzz-%: fuzzers $(FUZZ_BUILD)/corpus/seeded
	SHIPCAP_DATA=data $(FUZZ_BUILD)/fuzz_$* -close_fd_mask=3 -timeout=30 -verbosity=0 -print_final_stats=1 \
	    -artifact_prefix=$(FUZZ_BUILD)/$*- $(FUZZ_ARGS) $(FUZZ_BUILD)/corpus/$*

$(FUZZ_BUILD)/corpus/seeded: $(BUILD)/fuzz-seeds
	$< $(@D)
	touch $@

$(BUILD)/fuzz-seeds: $(call objects,tools/fuzz/seeds.c) $(CORRELATOR_AIDS) $(CORRELATOR_LIB) $(CAPTURE_LIB)
	$(LINK) $^ $(CORRELATOR_LIBS) -o $@

$(addprefix $(BUILD)/fuzz_,$(FUZZ_TARGETS)): $(BUILD)/fuzz_%: $(BUILD)/obj/tools/fuzz/fuzz_%.o \
        $(call objects,tools/fuzz/target.c) $(FAKE_GPU) $(CORRELATOR_LIB) $(CAPTURE_LIB)
	$(LINK) -fsanitize=fuzzer $^ $(CORRELATOR_LIBS) -o $@
