# The CPU model, and every kernel built for it: one generated file for each folder of kernels/.

MODEL := $(BUILD)/tests/model
MODEL_INCLUDES := -Itests/model -Ikernels $(addprefix -isystem ,$(CUDA_INCLUDE))
# Fibers switch with __builtin_longjmp, which shadow stacks would refuse.
COMPILE_MODEL = $(CXX) -std=gnu++17 -pthread -fPIC -fvisibility=hidden -fcf-protection=none \
    -fno-strict-aliasing $(MODEL_INCLUDES) $(CPPFLAGS) $(CFLAGS)
MODEL_WARNINGS := $(filter-out -Wstrict-prototypes,$(WARNINGS))
MODEL_CORE := $(patsubst %.cpp,$(BUILD)/%.o,$(wildcard tests/model/*.cpp))
MODEL_SUITES := $(sort $(notdir $(patsubst %/,%,$(dir $(wildcard kernels/*/*.cu))))) own
OWN_KERNELS := $(wildcard examples/kernels/*.cu tests/kernels/*.cu)
MODEL_KERNELS := $(MODEL_SUITES:%=$(MODEL)/suites/%.o)

$(BUILD)/%.o: %.cpp
	@mkdir -p $(@D)
	$(COMPILE_MODEL) $(MODEL_WARNINGS) -MMD -MP -c -o $@ $<

$(MODEL)/generate: $(MODEL)/generate.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# A file that comes out the same keeps its date, so that only the suites that changed are rebuilt.
$(MODEL_KERNELS:.o=.cpp): $(MODEL)/suites/%.cpp: $(MODEL)/generate
	@mkdir -p $(@D)
	@$< $* $(filter %.cu,$^) >$@.new && { cmp -s $@.new $@ || cp $@.new $@; }

$(MODEL)/suites/own.cpp: $(OWN_KERNELS)

$(MODEL_KERNELS): $(MODEL)/suites/%.o: $(MODEL)/suites/%.cpp
	$(COMPILE_MODEL) -iquote . -O1 -Werror=sizeof-pointer-div -Werror=return-type -MMD -MP -c -o $@ $<

TEST_NEEDS += $(MODEL)/scenarios/scenarios
$(MODEL)/scenarios/scenarios: $(MODEL)/scenarios/scenarios.o $(MODEL_CORE)
	$(CXX) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^
