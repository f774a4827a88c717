#define FORM form_atom
#define HINT hint_none
#include "chain.h"
