# make windows-test: what can be shown about Windows from Linux.
MINGW ?= x86_64-w64-mingw32-gcc
WINDOWS := $(BUILD)/windows
WINDOWS_FLAGS := -std=c11 -I. -isystem $(WINDOWS)/include $(WARNINGS) -Wvla
WINDOWS_HOST := tools/windows/host.c correlator/trace/packets.c \
    $(filter-out %/main.c %/outputs.c,$(wildcard tools/title/*.c))
WINDOWS_OBJECTS := $(patsubst %.c,$(BUILD)/obj/windows/%.o,$(wildcard capture/*.c) $(WINDOWS_HOST))

.PHONY: windows-test windows-run
windows-test: windows-run $(addprefix like-msvc/,$(wildcard capture/*.c)) \
    $(addprefix plain-c/,$(filter-out %/base/platform.c,$(CORRELATOR_SOURCES)) $(wildcard correlator/cli/*.c))

# A copy, so that none of Linux's other headers is within reach.
$(WINDOWS)/include/xxhash.h:
	install -D -m 644 $(shell pkg-config --variable=includedir libxxhash)/xxhash.h $@

# The title uses M_PI, and %zu, which MinGW's printf has but its format check does not know.
$(BUILD)/obj/windows/tools/%.o: WINDOWS_FLAGS += -D_USE_MATH_DEFINES -Wno-format

$(BUILD)/obj/windows/%.o: %.c $(WINDOWS)/include/xxhash.h
	@mkdir -p $(@D)
	$(MINGW) $(WINDOWS_FLAGS) -O2 -MMD -MP -c $< -o $@

$(WINDOWS)/host.exe: $(WINDOWS_OBJECTS)
	$(MINGW) -static $^ -o $@

windows-run: $(WINDOWS)/host.exe $(BUILD)/shipcap $(BUILD)/shipcap-title
	tools/windows/run-host $(BUILD)

# Clang's own MSVC target cannot read MinGW's headers. MSVC takes any intrinsic, hence -mavx2.
like-msvc/%: $(WINDOWS)/include/xxhash.h
	@clang --target=x86_64-w64-mingw32 -mavx2 $(WINDOWS_FLAGS) -pedantic-errors -Wgnu -Wpointer-arith \
	    -include tools/windows/like_msvc.h -fsyntax-only $*

# With no feature macro, standard headers declare standard C alone; the search finds POSIX's own headers.
POSIX_HEADERS := (sys|arpa|netinet|linux)/.*|alloca|byteswap|dirent|dlfcn|endian|err|fcntl|fnmatch|ftw|glob|iconv
POSIX_HEADERS := $(POSIX_HEADERS)|langinfo|libgen|malloc|poll|pthread|pwd|regex|sched|spawn|strings|termios|unistd
plain-c/%:
	@$(CC) -std=c11 -I. $(WARNINGS) $(CPPFLAGS) -fsyntax-only $*
	@! grep -HnE '^ *# *(include *<($(POSIX_HEADERS))\.h>|define +_[A-Z_]+_SOURCE)' $* $(wildcard $(*:.c=.h))
