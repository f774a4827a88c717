// The state of the launch being run, shared by the model's own files.
#pragma once

#include "device.h"
#include "fiber.h"

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace model {

struct Block;
struct Cluster;
struct Warp;

struct Copy {
    void *destination;
    const void *source;
    u32 bytes;
};

enum class Status { RUNNABLE, BLOCKED, PARKED, EXITED };

struct Thread {
    Position position;
    Fiber *fiber;
    Warp *warp;
    Block *block;
    Status status = Status::RUNNABLE;
    const char *blocked_in = nullptr;
    Poll *poll = nullptr;
    u64 clock = 0;
    bool paid_overhead = false, trip_is_empty = false;
    int loop_line = 0; // of the innermost unrolled loop
    Tally tally = {};
    u64 cluster_arrivals = 0, cluster_waits = 0;
    std::vector<Copy> copies;
    u64 copies_landed = 0;
};

// Threads that go on together, at the time of the last to arrive.
struct Gathering {
    std::vector<Thread *> waiting;
    u64 latest = 0;
};

struct Exchange : Gathering {
    const char *instruction = nullptr;
    u32 arrived = 0, round = 0;
    Lanes rounds[2] = {}; // a lane may start the next round before another has read this one
};

struct BarrierCall {
    u32 id, count;
    bool waits;
};

struct Warp {
    u32 live = 0;                                // lanes
    std::unordered_map<u32, Exchange> exchanges; // by mask
    // The lanes gather here, and then arrive at a named barrier as one.
    Gathering at_barrier;
    BarrierCall call = {};
    u32 votes = 0;
};

struct NamedBarrier : Gathering {
    u32 count = 0, warps = 0; // warps is a bit mask
    Tally tally = {};
};

struct Block {
    Cluster *cluster;
    u32 rank, live_warps;
    unsigned char *shared;
    Warp warps[MAX_BLOCK_THREADS / WARP];
    NamedBarrier barriers[16];
    // Where the first thread to reach the block barrier did so, until it completes.
    std::optional<Site> sync_site;
    int sync_loop_line;
};

struct Cluster : Gathering {
    Block *blocks;
    u32 live = 0, arrived = 0; // threads
    u64 phase = 0, completed_at = 0;
};

struct Mbarrier {
    u32 expected, pending;
    s64 transactions = 0;
    u64 phase = 0, latest = 0;
    bool observed = true; // a wait has seen the last phase complete
};

// Eight bytes that a wrapper has written or polled.
struct Cell {
    u64 version = 0, changed_at = 0;
    std::vector<Thread *> pollers;
    std::optional<Mbarrier> mbarrier;
};

struct Pending {
    std::unique_ptr<Deferred> work;
    Thread *issuer;
    u64 due;
};

struct SharedVariable {
    const void *declaration;
    u32 offset;
};

struct State {
    Grid grid;
    Machine machine;
    Launch launch;
    u64 random = 0, operations = 0;
    u64 progress = 0; // counts whatever shows that the launch is not stuck
    u32 quantum = 0;  // operations until the next switch
    bool landing = false;
    std::string failure;

    // The blocks that are resident now.
    std::vector<Thread> threads;
    std::vector<Block> blocks;
    std::vector<Cluster> clusters;
    std::vector<Thread *> runnable;
    std::vector<Pending> pending;

    std::unordered_map<Address, Cell> cells;
    std::vector<SharedVariable> shared_variables;
    u32 static_shared_bytes = 0;
};

extern State state;
extern Thread *current;

// scheduler.cpp
void run_resident_threads();
void wake(Thread *thread, u64 time);
void watch(Cell &cell);
void notify(Cell &cell, u64 time);

// memory.cpp
void give_shared_memory(std::vector<Block> &blocks);
Cell &cell_at(const void *location);
Block *owner_of(const void *location); // null outside shared memory

// barriers.cpp
void leave_barriers();

} // namespace model
