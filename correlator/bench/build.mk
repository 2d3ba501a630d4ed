CORRELATOR_BENCH := $(BUILD)/correlator/bench

$(CORRELATOR_BENCH): $(call objects,$(wildcard correlator/bench/*.c)) $(CORRELATOR_AIDS) $(CORRELATOR_LIB) \
                     $(CAPTURE_LIB)
	@mkdir -p $(@D)
	$(LINK) $^ $(CORRELATOR_LIBS) -o $@

BENCHES += $(CORRELATOR_BENCH)

TRACE_BENCH := $(BUILD)/correlator/bench-trace

$(TRACE_BENCH): $(call objects,correlator/bench/trace/main.c) $(CORRELATOR_AIDS) $(CORRELATOR_LIB) $(CAPTURE_LIB)
	@mkdir -p $(@D)
	$(LINK) $^ $(CORRELATOR_LIBS) -o $@

BENCHES += $(TRACE_BENCH)

LOCATE_BENCH := $(BUILD)/correlator/bench-locate

$(LOCATE_BENCH): $(call objects,correlator/bench/locate/main.c) $(CORRELATOR_AIDS) $(CORRELATOR_LIB) $(CAPTURE_LIB)
	@mkdir -p $(@D)
	$(LINK) $^ $(CORRELATOR_LIBS) -o $@

BENCHES += $(LOCATE_BENCH)
