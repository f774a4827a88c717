# The stand-in driver. `make standin`, then LD_LIBRARY_PATH=build/tests/standin ./gpubench

STANDIN := $(BUILD)/tests/standin/libcuda.so.1
STANDIN_NVML := $(BUILD)/tests/standin/libnvidia-ml.so.1
TEST_NEEDS += $(STANDIN) $(STANDIN_NVML)

$(STANDIN_NVML): tests/standin/nvml.c
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -shared -fPIC -o $@ $<

$(STANDIN): $(patsubst %.cpp,$(BUILD)/%.o,$(wildcard tests/standin/*.cpp)) $(MODEL_CORE) $(MODEL_KERNELS)
	$(CXX) $(CFLAGS) $(LDFLAGS) -shared -pthread -Wl,-soname,libcuda.so.1 -o $@ $^

standin: $(PROGRAM) $(STANDIN) $(STANDIN_NVML)
.PHONY: standin
