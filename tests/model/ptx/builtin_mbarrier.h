// The twin of kernels/ptx/builtin_mbarrier.h.
#pragma once

#include <ptx/builtin.h>
#include <ptx/mbarrier.h>

#define builtin_arrive mbarrier_arrive
#define builtin_arrive_count mbarrier_arrive_count
#define builtin_arrive_no_complete mbarrier_arrive_no_complete
#define builtin_arrive_expect_tx mbarrier_arrive_expect_tx
#define builtin_poll_token mbarrier_poll_token
#define builtin_poll_parity mbarrier_poll_parity
#define builtin_try_token_for mbarrier_try_token_for
#define builtin_try_parity_for mbarrier_try_parity_for
