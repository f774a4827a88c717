#include "pressure.h"

KERNEL {
    compete(launch, false);
}
