#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Under AddressSanitizer each allocation is a block of its own, so overruns are caught.
#ifdef __SANITIZE_ADDRESS__
enum { BLOCK_BYTES = 0 };
#else
enum { BLOCK_BYTES = 32 * 1024 };
#endif

struct ArenaBlock {
    ArenaBlock *next;
    size_t used, size;
    alignas(max_align_t) unsigned char bytes[];
};

static _Noreturn void out_of_memory(void) {
    fputs("gpubench: out of memory\n", stderr);
    abort();
}

static ArenaBlock *add_block(Arena *arena, size_t bytes) {
    size_t size = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
    ArenaBlock *block = calloc(1, sizeof *block + size);
    if (!block)
        out_of_memory();
    block->size = size;
    // A large allocation fills its block, so the current block stays first.
    ArenaBlock **place = arena->blocks && size == bytes ? &arena->blocks->next : &arena->blocks;
    block->next = *place;
    *place = block;
    return block;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        out_of_memory();
    ArenaBlock *block = arena->blocks;
    size_t alignment = size == 1 ? 1 : alignof(max_align_t);
    size_t start = block ? (block->used + alignment - 1) & ~(alignment - 1) : 0;
    if (!block || start + bytes > block->size) {
        block = add_block(arena, bytes);
        start = 0;
    }
    block->used = start + bytes;
    return block->bytes + start;
}

void *arena_copy(Arena *arena, const void *source, size_t count, size_t size) {
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, source, count * size) : copy;
}

void arena_adopt(Arena *into, Arena *from) {
    ArenaBlock **end = &from->blocks;
    while (*end)
        end = &(*end)->next;
    *end = into->blocks;
    into->blocks = from->blocks;
    from->blocks = NULL;
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}

void *list_make_room(Arena *arena, void *items, size_t count, size_t *room, size_t size) {
    if (count < *room)
        return items;
    *room = count ? 2 * count : 8;
    void *larger = arena_alloc(arena, *room, size);
    return count ? memcpy(larger, items, count * size) : larger;
}
