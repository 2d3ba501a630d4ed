# Each folder brings its own rules in a build.mk, and adds to PROGRAMS, TESTS and BENCHES.
#
#   make              the programs, in build/
#   make demo         places the demo ship from its stored capture
#   make test         the tests; SANITIZE=address,undefined runs them under sanitizers
#   make lint         formatting and static checks
#   make bench        timings
#   make install      under PREFIX and DESTDIR; also make uninstall
#   make deb          Debian packages, in build/

comma := ,
VERSION := $(shell sed -n 's/.*SHIPCAP_VERSION "\(.*\)"/\1/p' packaging/version.h)
PREFIX ?= /usr/local
DESTINATION = $(if $(filter ~%,$(DESTDIR) $(PREFIX)), \
    $(error the shell left a ~ in PREFIX or DESTDIR; write the path in full))$(DESTDIR)$(PREFIX)
BUILD ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Werror
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
LANGUAGE := -std=c11 -D_DEFAULT_SOURCE -I.
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(SANITIZER) -pthread $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(SANITIZER) -pthread $(CFLAGS) $(LDFLAGS)
CHECK_LIBS = $(shell pkg-config --libs check)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

PROGRAMS :=
TESTS :=
BENCHES :=

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all demo test bench lint format clean

include capture/build.mk correlator/build.mk $(sort $(wildcard tools/*/build.mk)) $(wildcard patches/build.mk)
include packaging/build.mk

all: $(PROGRAMS)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

demo: all
	$(BUILD)/shipcap correlate data/demo/capture.shipcap --ship demo --emit
	$(BUILD)/shipcap diff data/demo/capture.shipcap --ship demo

# Tests and benchmarks run from the repository's root, and find the programs through SHIPCAP_BUILD.
run_each = set -e; for program in $(1); do echo "== $$program"; SHIPCAP_BUILD=$(BUILD) SHIPCAP_DATA=data $$program; done

unexport SYLPHEED_ISO

test: $(PROGRAMS) $(TESTS)
	@$(call run_each,$(TESTS))

bench: $(PROGRAMS) $(BENCHES)
	@$(call run_each,$(BENCHES))

sources = $(shell find capture correlator packaging patches tools -type f \( $(1) \) | sort)
scripts = $(shell grep -rlE '^\#!.*\b$(1)' .ci packaging patches tools | sort)
C_FILES = $(call sources,-name '*.c')
FORMATTED = $(call sources,-name '*.[ch]' -o -name '*.cc')

# One target for each file, so that `make -j lint` uses every core and `make tidy/FILE` checks one.
tidy/%:
	@clang-tidy --quiet $* -- $(LANGUAGE) $(CPPFLAGS) 2>&1 | { ! grep -v ' warnings\? generated\.$$'; }

lint: $(addprefix tidy/,$(C_FILES))
	clang-format --dry-run --Werror $(FORMATTED)
	shellcheck $(call scripts,(ba)?sh)
	$(if $(call scripts,python3),pyflakes3 $(call scripts,python3))
	$(if $(call scripts,python3),mypy --strict --scripts-are-modules --cache-dir $(BUILD)/mypy \
	    $(filter-out $(wildcard */tests/* */*/tests/*),$(call scripts,python3)))

format:
	clang-format -i $(FORMATTED)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
