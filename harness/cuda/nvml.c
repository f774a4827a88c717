#include "cuda/nvml.h"

#include <dlfcn.h>

// Declared here because toolkits and pip ship nvml.h apart from the other headers.
enum { SUCCESS = 0, INSUFFICIENT_SIZE = 7, CLOCK_SM = 1 };
enum { SW_POWER_CAP = 0x4, HW_SLOWDOWN = 0x8, SW_THERMAL = 0x20, HW_THERMAL = 0x40 };
enum { HW_POWER_BRAKE = 0x80 };

typedef int (*ListProcesses)(NvmlDevice *, unsigned *count, void *processes);
typedef int (*GetClock)(NvmlDevice *, int clock, unsigned *mhz);

static struct {
    bool tried, ready;
    int (*init)(void);
    int (*driver_version)(char *, unsigned length);
    int (*by_uuid)(const char *, NvmlDevice **);
    int (*parent_of_mig)(NvmlDevice *, NvmlDevice **);
    int (*clock_reasons)(NvmlDevice *, unsigned long long *);
    GetClock clock, max_clock;
    ListProcesses compute_processes, mps_processes;
} nvml;

static bool nvml_ready(void) {
    if (nvml.tried)
        return nvml.ready;
    nvml.tried = true;
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
#define BIND(field, symbol) (*(void **)&nvml.field = dlsym(library, symbol))
    nvml.ready =
        library && BIND(init, "nvmlInit_v2") &&
        BIND(driver_version, "nvmlSystemGetDriverVersion") &&
        BIND(by_uuid, "nvmlDeviceGetHandleByUUID") &&
        BIND(parent_of_mig, "nvmlDeviceGetDeviceHandleFromMigDeviceHandle") &&
        (BIND(clock_reasons, "nvmlDeviceGetCurrentClocksEventReasons") ||
         BIND(clock_reasons, "nvmlDeviceGetCurrentClocksThrottleReasons")) &&
        BIND(clock, "nvmlDeviceGetClockInfo") && BIND(max_clock, "nvmlDeviceGetMaxClockInfo") &&
        BIND(compute_processes, "nvmlDeviceGetComputeRunningProcesses_v3") &&
        BIND(mps_processes, "nvmlDeviceGetMPSComputeRunningProcesses_v3") && nvml.init() == SUCCESS;
#undef BIND
    return nvml.ready;
}

const char *nvml_driver_version(void) {
    static char version[80];
    return nvml_ready() && nvml.driver_version(version, sizeof version) == SUCCESS ? version : NULL;
}

NvmlDevice *nvml_find(const char *uuid) {
    NvmlDevice *device;
    return nvml_ready() && nvml.by_uuid(uuid, &device) == SUCCESS ? device : NULL;
}

static bool at_full_clock(NvmlDevice *device) {
    unsigned now, most;
    return nvml.clock(device, CLOCK_SM, &now) == SUCCESS &&
           nvml.max_clock(device, CLOCK_SM, &most) == SUCCESS && now >= most;
}

const char *nvml_slowdown(NvmlDevice *device) {
    NvmlDevice *whole;
    if (nvml.parent_of_mig(device, &whole) != SUCCESS)
        whole = device;
    unsigned long long reasons;
    if (nvml.clock_reasons(whole, &reasons) != SUCCESS)
        return NULL;
    if (reasons & (HW_THERMAL | SW_THERMAL))
        return "temperature";
    if (reasons & HW_POWER_BRAKE)
        return "power brake";
    if (reasons & HW_SLOWDOWN)
        return "hardware slowdown";
    return reasons & SW_POWER_CAP && !at_full_clock(whole) ? "power cap" : NULL;
}

unsigned nvml_process_count(NvmlDevice *device, bool mps) {
    unsigned count = 0;
    int result = (mps ? nvml.mps_processes : nvml.compute_processes)(device, &count, NULL);
    return result == INSUFFICIENT_SIZE ? count : 0;
}
