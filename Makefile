# make              build ./gpubench; installs nothing
# make run          install what is missing, build, and run the mbarrier suite
# make test         install what is missing and run every test; needs no GPU
# make check        the same tests, installing nothing
# make sanitize     the tests under ASan and UBSan
# make lint, format [FILES="harness/plot bench/grid.c"]
# make gpu-check    on a GPU: every suite twice, compared
# make perf         how fast each command is
# make dist, install, uninstall [PREFIX=/usr/local] [DESTDIR=]

BUILD ?= build
PROGRAM ?= gpubench
PYTHON ?= /usr/bin/python3

CUDA_INCLUDE ?= /usr/local/cuda/include

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers
WARNINGS += $(if $(WERROR),-Werror)
INCLUDES := -D_GNU_SOURCE -Iharness -I. -isystem $(CUDA_INCLUDE)
COMPILE = $(CC) -std=gnu17 -pthread $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LDLIBS += -lcjson -lhwloc -lxxhash -ldl -lm -pthread

SOURCES := $(filter-out harness/cli/main.c,$(wildcard harness/*/*.c bench/*.c bench/*/*.c))
EMBEDDED := $(sort $(wildcard kernels/*.h kernels/*/*.h kernels/*/*.cu plots/*.gp plots/*.css plots/*.js))
LIBRARY := $(BUILD)/libgpubench.a
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))

$(PROGRAM): $(BUILD)/harness/cli/main.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(LIBRARY): $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded.o
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# The folders are prerequisites so that deleting or renaming a file counts as a change.
$(BUILD)/embedded.o: scripts/embed.sh $(EMBEDDED) $(sort $(dir $(EMBEDDED)))
	@mkdir -p $(@D)
	scripts/embed.sh $(EMBEDDED) | $(COMPILE) -x c -c -o $@ -

# ---- Tests and lint

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcmocka $(LDLIBS)

-include $(wildcard tests/*/rules.mk)

test check: $(PROGRAM) $(UNIT_TESTS) $(TEST_NEEDS)
	set -e; for test in $(UNIT_TESTS); do $$test; done
	GPUBENCH=$(abspath $(PROGRAM)) GPUBENCH_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -q tests/cli

lint format:
	@C_FLAGS='-std=gnu17 $(INCLUDES) $(WARNINGS)' scripts/lint.sh $@ $(FILES)

# ---- Installing

TREE := $(BUILD)/tree
SCRIPTS := scripts
GPUBENCH := $(abspath $(PROGRAM))
include scripts/pack.mk

# RPATH, unlike RUNPATH, also serves the libraries that the packed libraries need.
$(BUILD)/relocatable/gpubench: $(BUILD)/harness/cli/main.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -s -o $@ $^ $(LDLIBS) \
	    -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib/gpubench'

tree: $(BUILD)/relocatable/gpubench
	scripts/stage.sh $< $(TREE)

install: tree
gpu-check: $(PROGRAM)

dist: tree
	scripts/dist.sh $(TREE) $(or $(DIST),dist)

clean:
	rm -rf $(BUILD) $(PROGRAM) dist

.PHONY: test check lint format tree dist clean
.SECONDARY:
.DELETE_ON_ERROR:
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
