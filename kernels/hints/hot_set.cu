#include "pressure.h"

KERNEL {
    compete(launch, true);
}
