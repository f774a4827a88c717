#define HINT hint_none
#include "independent.h"
