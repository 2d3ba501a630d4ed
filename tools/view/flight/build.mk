# The flight needs no GPU, so its tests run wherever the correlator's do.
FLIGHT_OBJECTS := $(call objects,$(wildcard tools/view/flight/*.c))

$(BUILD)/view/test_flight: $(call objects,tools/view/flight/tests/test_flight.c)
$(BUILD)/view/flight_bench: $(call objects,tools/view/flight/bench/flight_bench.c)
$(BUILD)/view/test_flight $(BUILD)/view/flight_bench: $(FLIGHT_OBJECTS) $(CORRELATOR_AIDS) $(CORRELATOR_LIB) $(CAPTURE_LIB)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(CORRELATOR_LIBS) $(CHECK_LIBS) -o $@

TESTS += $(BUILD)/view/test_flight
BENCHES += $(BUILD)/view/flight_bench
