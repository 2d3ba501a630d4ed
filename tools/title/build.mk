TITLE_OBJECTS := $(call objects,$(filter-out tools/title/main.c,$(wildcard tools/title/*.c)) correlator/trace/packets.c)
TITLE_LIBS = $(shell pkg-config --libs jansson libxxhash) -lm

$(BUILD)/shipcap-title: $(call objects,tools/title/main.c) $(TITLE_OBJECTS) $(CAPTURE_LIB)
	$(LINK) $^ $(TITLE_LIBS) -o $@

$(BUILD)/title/tests: $(call objects,$(wildcard tools/title/tests/*.c)) $(TITLE_OBJECTS) $(CAPTURE_LIB)
	@mkdir -p $(@D)
	$(LINK) $^ $(TITLE_LIBS) $(CHECK_LIBS) -o $@

PROGRAMS += $(BUILD)/shipcap-title
TESTS += $(BUILD)/title/tests
