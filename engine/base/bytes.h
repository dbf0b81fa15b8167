/* Borrowed bytes, and the word-sized loads and stores that the inner loops are made of. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include "riffle.h"

typedef riffle_bytes Bytes;
__extension__ typedef unsigned __int128 uint128;
__extension__ typedef __int128 int128;

/* Every buffer in the engine has this many spare bytes after its end, so that a loop can read or
 * write a whole word or vector without first asking how much is left. */
enum { PADDING = 128 };

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))
#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15) /* multiplying by it spreads numbers evenly */
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
/* These keep a long way round out of its caller, which then has fewer registers to save. */
#define NEVER_INLINE __attribute__((noinline))
#define RARELY __attribute__((noinline, cold))

/* Compiles a function for AVX-512, for AVX2 and for any CPU, and lets the loader pick. The loader
 * picks before a sanitizer's runtime is up, so those builds have one copy. */
#if defined(__x86_64__) && __GNUC__ >= 12 && !defined(RIFFLE_PORTABLE) &&                          \
    !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define HOT_LOOP __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define HOT_LOOP
#endif

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "word tricks assume little-endian");

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t clamp_size(size_t value, size_t low, size_t high) {
    return max_size(low, min_size(value, high));
}

static inline uint64_t load64(const void *from) {
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

static inline void store64(void *to, uint64_t word) {
    memcpy(to, &word, sizeof word);
}

/* Eight bytes as a number that compares as memcmp would compare them. */
static inline uint64_t load64_ordered(const void *from) {
    return __builtin_bswap64(load64(from));
}

static inline uint128 load128_ordered(const char *from) {
    return (uint128)load64_ordered(from) << 64 | load64_ordered(from + 8);
}

/* Sixteen bytes, of which the first `size` are all ones and the rest zeros. */
ALWAYS_INLINE const char *prefix_mask(size_t size) {
    static const uint64_t masks[4] = {UINT64_MAX, UINT64_MAX, 0, 0};
    return (const char *)masks + 16 - size;
}

/* The first `size` of sixteen bytes, in memory's order, with zeros for the rest. */
ALWAYS_INLINE uint128 load128_prefix(const char *from, size_t size) {
    const char *mask = prefix_mask(size);
    return (uint128)(load64(from + 8) & load64(mask + 8)) << 64 | (load64(from) & load64(mask));
}

static inline unsigned lowest_bit(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}

static inline unsigned count_bits(uint64_t bits) {
    return (unsigned)__builtin_popcountll(bits);
}

/* The low bits of eight bytes, side by side. The multiplication gathers them in the top byte. */
static inline unsigned gather_low_bits(uint64_t bytes) {
    return (unsigned)((bytes & EACH_BYTE(1)) * UINT64_C(0x0102040810204080) >> 56);
}

/* The number of bits needed to write `number`. */
static inline unsigned bit_width(uint64_t number) {
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

enum { COPIED_AT_ONCE = 32 };

/* Copies in whole vectors, so both sides need padding, and what follows `to + size` is lost. */
ALWAYS_INLINE void copy_padded(char *to, const char *from, size_t size) {
    memcpy(to, from, COPIED_AT_ONCE);
    for (size_t done = COPIED_AT_ONCE; done < size; done += COPIED_AT_ONCE)
        memcpy(to + done, from + done, COPIED_AT_ONCE);
}

/* Copies to padded room. Keys and values are mostly too short to be worth a call to memcpy. */
ALWAYS_INLINE void copy_bytes(char *to, Bytes from, bool padded) {
    if (padded) {
        copy_padded(to, from.data, from.size);
    } else if (from.size - 8 <= 8) {
        store64(to, load64(from.data));
        store64(to + from.size - 8, load64(from.data + from.size - 8));
    } else if (from.size) {
        memcpy(to, from.data, from.size);
    }
}

static inline Bytes bytes_between(const char *start, const char *end) {
    return (Bytes){start, (size_t)(end - start)};
}

static inline Bytes bytes_after(Bytes bytes, size_t count) {
    return (Bytes){bytes.data + count, bytes.size - count};
}

static inline bool bytes_equal(Bytes a, Bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool bytes_start_with(Bytes bytes, Bytes prefix) {
    return bytes.size >= prefix.size && bytes_equal((Bytes){bytes.data, prefix.size}, prefix);
}

static inline int bytes_compare(Bytes a, Bytes b) {
    size_t shared = min_size(a.size, b.size);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

/* How many leading bytes two padded strings share, up to `limit`. */
ALWAYS_INLINE size_t shared_prefix(const char *a, const char *b, size_t limit) {
    for (size_t at = 0; at < limit; at += 8) {
        uint64_t difference = load64(a + at) ^ load64(b + at);
        if (difference)
            return min_size(at + lowest_bit(difference) / 8, limit);
    }
    return limit;
}

static inline bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline Bytes bytes_trim(Bytes bytes) {
    while (bytes.size && is_blank(bytes.data[0]))
        bytes = bytes_after(bytes, 1);
    while (bytes.size && is_blank(bytes.data[bytes.size - 1]))
        bytes.size--;
    return bytes;
}

#endif
