#define MEMORY (SPACE == space_shared ? memory_shared : memory_global)
#define FORM form_atom
#include "atomics/chain.h"
