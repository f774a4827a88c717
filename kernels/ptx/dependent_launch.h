// Programmatic dependent launch, from sm_90.
#pragma once

#include <ptx/core.h>

// The next kernel may start once every block has called this or exited.
#define launch_dependents() PTX_DO("griddepcontrol.launch_dependents;")
// Returns when the previous kernel has ended and its writes are visible.
#define wait_for_prerequisite() PTX_DO("griddepcontrol.wait;")
