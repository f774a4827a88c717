#define FORM form_red
#define HINT hint_none
#include "chain.h"
