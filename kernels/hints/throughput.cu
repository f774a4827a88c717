#define MEMORY (SPACE == space_shared ? memory_shared : memory_global)
#include "atomics/independent.h"
