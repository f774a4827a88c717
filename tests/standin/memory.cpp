// Device and pinned memory. Both are host mappings that end at a guard page.
#include "standin.h"

#include <cstring>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

namespace standin {
namespace {

constexpr size_t ALIGNMENT = 256, DIRTY_BYTES = 8 << 20;

struct Allocation {
    size_t bytes;
    bool pinned;
    void *mapping;
    size_t mapped_bytes;
};

std::map<Address, Allocation> allocations;
size_t device_bytes;

size_t round_up(size_t bytes, size_t step) {
    return (bytes + step - 1) / step * step;
}

CUresult allocate(Address *address, size_t bytes, bool pinned) {
    TRY(check_context());
    DEMAND(address && bytes, INVALID_VALUE);
    DEMAND(pinned || double(device_bytes) + double(bytes) <= setting("MEMORY", 8e9), OUT_OF_MEMORY);
    finish_work();
    const size_t page = size_t(getpagesize()), usable = round_up(bytes, page);
    char *mapping = static_cast<char *>(mmap(nullptr, usable + page, PROT_READ | PROT_WRITE,
                                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    DEMAND(mapping != MAP_FAILED, OUT_OF_MEMORY);
    mprotect(mapping + usable, page, PROT_NONE);
    char *start = pinned ? mapping : mapping + usable - round_up(bytes, ALIGNMENT);
    memset(start, 0xcd, std::min(bytes, DIRTY_BYTES)); // new memory is not cleared
    *address = Address(start);
    allocations[*address] = {bytes, pinned, mapping, usable + page};
    device_bytes += pinned ? 0 : bytes;
    return CUDA_SUCCESS;
}

CUresult release(Address address, bool pinned) {
    TRY(check_context());
    finish_work();
    const auto found = allocations.find(address);
    DEMAND(found != allocations.end() && found->second.pinned == pinned, INVALID_VALUE);
    munmap(found->second.mapping, found->second.mapped_bytes);
    device_bytes -= pinned ? 0 : found->second.bytes;
    allocations.erase(found);
    return CUDA_SUCCESS;
}

const Allocation *holding(Address address, u64 bytes) {
    auto found = allocations.upper_bound(address);
    if (found == allocations.begin())
        return nullptr;
    --found;
    return address + bytes <= found->first + found->second.bytes ? &found->second : nullptr;
}

} // namespace

bool is_allocated(Address address, u64 bytes) {
    return holding(address, bytes);
}

} // namespace standin

using namespace standin;

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
    return allocate(address, bytes, false);
}

CUresult cuMemFree(CUdeviceptr address) {
    return release(address, false);
}

CUresult cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    DEMAND(pointer && flags < 8, INVALID_VALUE);
    Address address;
    TRY(allocate(&address, bytes, true));
    *pointer = reinterpret_cast<void *>(address);
    return CUDA_SUCCESS;
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *pointer, unsigned flags) {
    TRY(check_context());
    const Allocation *allocation = holding(Address(pointer), 1);
    DEMAND(address && flags == 0 && allocation && allocation->pinned, INVALID_VALUE);
    *address = Address(pointer);
    return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *pointer) {
    return release(Address(pointer), true);
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, size_t bytes, CUstream stream) {
    TRY(check_context());
    DEMAND(!bytes || is_allocated(address, bytes), INVALID_VALUE);
    return enqueue(stream, [=] { memset(reinterpret_cast<void *>(address), value, bytes); });
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    TRY(check_context());
    DEMAND(to && is_allocated(from, bytes), INVALID_VALUE);
    return enqueue(stream, [=] { memcpy(to, reinterpret_cast<void *>(from), bytes); });
}
