BUILD ?= build
PROGRAM ?= gpubench
CUDA_INCLUDE ?= /usr/local/cuda/include
PYTHON ?= /usr/bin/python3

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers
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

$(BUILD)/embedded.o: scripts/embed.sh $(EMBEDDED)
	@mkdir -p $(@D)
	scripts/embed.sh $(EMBEDDED) | $(COMPILE) -x c -c -o $@ -

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcmocka $(LDLIBS)

-include $(wildcard tests/*/rules.mk)

test: $(PROGRAM) $(UNIT_TESTS) $(TEST_NEEDS)
	set -e; for test in $(UNIT_TESTS); do $$test; done
	GPUBENCH=$(abspath $(PROGRAM)) GPUBENCH_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -q tests/cli

.PHONY: test
.SECONDARY:
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
