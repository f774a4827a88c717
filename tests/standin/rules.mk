# The stand-in driver. `make standin`, then LD_LIBRARY_PATH=build/tests/standin ./gpubench

STANDIN := $(BUILD)/tests/standin/libcuda.so.1
TEST_NEEDS += $(STANDIN)

$(STANDIN): $(patsubst %.cpp,$(BUILD)/%.o,$(wildcard tests/standin/*.cpp)) $(MODEL_CORE) $(MODEL_KERNELS)
	$(CXX) $(CFLAGS) $(LDFLAGS) -shared -pthread -Wl,-soname,libcuda.so.1 -o $@ $^

standin: $(PROGRAM) $(STANDIN)
.PHONY: standin
