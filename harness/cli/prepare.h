// What inspect, run, nightly and list share: from options to audited kernels and a report that
// lacks only timings. Nothing here initializes CUDA.
#pragma once

#include "cli/options.h"
#include "compile/compile.h"
#include "own/file.h"
#include "report/report.h"

typedef struct {
    const Options *options;
    const OwnFile *own;  // the file of --kernel, or null
    Selection selection; // that of the options, with the benchmarks of --kernel
    Plan plan;
    // The rest comes from prepare_kernels.
    Needs offered; // what plan_target was given
    Build build;   // a case's kernel is plan.variants[variant].symbol in its variant's cubin
    Report report; // cases are parallel to plan.cases; only those still STATUS_OK may be run
} Prepared;

// Checks the selection and lists its cases. Looks for no GPU and no tool, and gives the same
// plan each time, so a worker can call it again.
bool prepare_selection(Arena *arena, const Options *options, Prepared *prepared, Error *error);

typedef struct {
    // MODE_INSPECT needs a disassembler. MODE_MEASURE does without, and fills build.cubins.
    ReportMode mode;
    const char *arch; // as "sm_90", the GPU's; null takes --arch, else sm_90
    int driver_cuda;  // cuDriverGetVersion's 13000, or zero without a driver
} Purpose;

// Picks the toolchain, compiles, audits, and fills the report but for `complete`, `seconds`, the
// host, the device beyond its arch, and timings. A kernel that fails to compile or fails its
// audit is no error here: its cases are STATUS_FAILED. It changes `*prepared`, so for a second
// GPU begin again with prepare_selection.
bool prepare_kernels(Arena *arena, Purpose purpose, Prepared *prepared, Error *error);

// How a command ends once it has printed and saved its report: EXIT_FINDING when a case failed
// or timed out, EXIT_BAD_INPUT with the reason when every case was skipped.
bool check_outcome(const Report *report, Error *error);
