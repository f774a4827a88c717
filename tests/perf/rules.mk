# Directly under build/, where a program finds .deps. The tests build it so that it cannot rot.
COMPILE_ONLY := $(BUILD)/compile_only
TEST_NEEDS += $(COMPILE_ONLY)

$(COMPILE_ONLY): $(BUILD)/tests/perf/compile_only.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

perf: $(PROGRAM) $(COMPILE_ONLY)
	@$(PYTHON) tests/perf/perf.py $(foreach program,$^,$(call absolute,$(program))) $(PERF)

.PHONY: perf
