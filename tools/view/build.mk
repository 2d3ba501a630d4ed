include tools/view/flight/build.mk

# The viewer alone needs these. Without them it is left out, and the rest builds as ever.
VIEW_PACKAGES := vulkan glfw3 pangocairo libpng
VIEW_LACKS := $(strip $(foreach package,$(VIEW_PACKAGES),$(shell pkg-config --exists $(package) || echo $(package))) \
                      $(if $(shell command -v glslangValidator),,glslangValidator))

ifneq ($(VIEW_LACKS),)

.PHONY: view-left-out
all test bench: view-left-out
view-left-out:
	@echo "shipcap-view is left out, for want of $(VIEW_LACKS); tools/install-packages has what it needs"

else

include tools/view/render/render.mk

VIEW_LIB := $(BUILD)/libshipcap_view.a
VIEW_LIBS = $(shell pkg-config --libs pangocairo libpng) $(RENDER_LIBS) $(CORRELATOR_LIBS)
VIEW_SOURCES := $(filter-out tools/view/main.c tools/view/tests/% tools/view/bench/%,$(wildcard tools/view/*.c tools/view/*/*.c)) \
                $(addprefix correlator/cli/,options.c inputs.c diff_report.c)

$(BUILD)/obj/tools/view/%.o: override CPPFLAGS += $(VIEW_INCLUDES)
tidy/tools/view/%: override CPPFLAGS += $(VIEW_INCLUDES)
VIEW_INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(VIEW_PACKAGES)))

$(VIEW_LIB): $(call objects,$(VIEW_SOURCES))
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/shipcap-view: $(call objects,tools/view/main.c) $(VIEW_LIB) $(CORRELATOR_LIB) $(CAPTURE_LIB)
	$(LINK) $^ $(VIEW_LIBS) -o $@

# Each tests/test_NAME.c is a program; the other files there are their aids.
VIEW_TESTS := $(patsubst tools/view/tests/%.c,$(BUILD)/view/%,$(wildcard tools/view/tests/test_*.c))
VIEW_AIDS := $(call objects,$(filter-out tools/view/tests/test_%,$(wildcard tools/view/tests/*.c)))

$(VIEW_TESTS): $(BUILD)/view/%: $(BUILD)/obj/tools/view/tests/%.o $(VIEW_AIDS) $(VIEW_LIB) $(CORRELATOR_AIDS) \
                                $(CORRELATOR_LIB) $(CAPTURE_LIB)
	@mkdir -p $(@D)
	$(LINK) $^ $(VIEW_LIBS) $(CHECK_LIBS) -o $@

$(BUILD)/view/bench: $(call objects,tools/view/bench/main.c correlator/bench/timing.c) $(CORRELATOR_LIB)
	@mkdir -p $(@D)
	$(LINK) $^ $(CORRELATOR_LIBS) -o $@

PROGRAMS += $(BUILD)/shipcap-view
TESTS += $(VIEW_TESTS)
BENCHES += $(BUILD)/view/bench

endif
