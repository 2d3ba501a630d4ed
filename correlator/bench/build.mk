CORRELATOR_BENCH := $(BUILD)/correlator/bench

$(CORRELATOR_BENCH): $(call objects,$(wildcard correlator/bench/*.c)) $(CORRELATOR_AIDS) $(CORRELATOR_LIB) \
                     $(CAPTURE_LIB)
	@mkdir -p $(@D)
	$(LINK) $^ $(CORRELATOR_LIBS) -o $@

BENCHES += $(CORRELATOR_BENCH)
