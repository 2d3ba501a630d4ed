# `make race-test` runs the hook and a correlation under ThreadSanitizer, which cannot share a build with ASan.
RACE_BUILD := $(BUILD)/race
RACE_RUN = TSAN_OPTIONS=halt_on_error=1

$(BUILD)/faults/races: $(call objects,tools/faults/races.c) $(FAKE_GPU) $(CAPTURE_LIB)
	@mkdir -p $(@D)
	$(LINK) $^ -o $@

.PHONY: race-test
race-test:
	$(MAKE) BUILD=$(RACE_BUILD) SANITIZE=thread CFLAGS='-O1 -g' $(RACE_BUILD)/faults/races $(RACE_BUILD)/shipcap
	rm -rf $(RACE_BUILD)/captures
	$(RACE_RUN) $(RACE_BUILD)/faults/races $(RACE_BUILD)/captures
# A log is read on several threads once it has some megabytes.
	$(RACE_RUN) $(RACE_BUILD)/shipcap dump data/demo/capture.shipcap >$(RACE_BUILD)/short.log
	for copy in $$(seq 20); do cat $(RACE_BUILD)/short.log; done >$(RACE_BUILD)/long.log
	$(RACE_RUN) $(RACE_BUILD)/shipcap correlate data/demo/capture.shipcap $(RACE_BUILD)/long.log \
	    --ship data/demo/ship.yaml --emit
