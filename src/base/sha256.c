#include "base/sha256.h"

#include <stdio.h>
#include <string.h>

static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate(uint32_t word, unsigned count)
{
    return word >> count | word << (32 - count);
}

static void expand(const unsigned char *block, uint32_t words[64])
{
    for (size_t i = 0; i < 16; i++, block += 4)
        words[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 |
                   block[3];
    for (size_t i = 16; i < 64; i++) {
        const uint32_t far = words[i - 15];
        const uint32_t near = words[i - 2];
        words[i] = words[i - 16] + (rotate(far, 7) ^ rotate(far, 18) ^ far >> 3) + words[i - 7] +
                   (rotate(near, 17) ^ rotate(near, 19) ^ near >> 10);
    }
}

static void compress(uint32_t state[8], const unsigned char *block)
{
    uint32_t words[64];
    expand(block, words);
    uint32_t v[8];
    memcpy(v, state, sizeof v);
    for (size_t i = 0; i < 64; i++) {
        const uint32_t first = v[7] + (rotate(v[4], 6) ^ rotate(v[4], 11) ^ rotate(v[4], 25)) +
                               ((v[4] & v[5]) ^ (~v[4] & v[6])) + round_constants[i] + words[i];
        const uint32_t second = (rotate(v[0], 2) ^ rotate(v[0], 13) ^ rotate(v[0], 22)) +
                                ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
        const uint32_t next[8] = {first + second, v[0], v[1], v[2], v[3] + first, v[4], v[5], v[6]};
        memcpy(v, next, sizeof v);
    }
    for (size_t i = 0; i < 8; i++)
        state[i] += v[i];
}

void acl_sha256_begin(acl_sha256 *hash)
{
    *hash = (acl_sha256){.state = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f,
                                   0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};
}

void acl_sha256_add(acl_sha256 *hash, const void *data, size_t size)
{
    const unsigned char *next = data;
    while (size > 0) {
        const size_t used = (size_t)(hash->length % sizeof hash->block);
        const size_t room = sizeof hash->block - used;
        const size_t taken = size < room ? size : room;
        memcpy(hash->block + used, next, taken);
        if (taken == room)
            compress(hash->state, hash->block);
        hash->length += taken;
        next += taken;
        size -= taken;
    }
}

acl_digest acl_sha256_end(acl_sha256 *hash)
{
    unsigned char bit_count[8];
    for (size_t i = 0; i < sizeof bit_count; i++)
        bit_count[i] = (unsigned char)(hash->length * 8 >> (56 - 8 * i));
    acl_sha256_add(hash, "\x80", 1);
    while (hash->length % sizeof hash->block != sizeof hash->block - sizeof bit_count)
        acl_sha256_add(hash, "", 1);
    acl_sha256_add(hash, bit_count, sizeof bit_count);

    acl_digest digest;
    for (size_t i = 0; i < sizeof digest.bytes; i++)
        digest.bytes[i] = (unsigned char)(hash->state[i / 4] >> (24 - 8 * (i % 4)));
    return digest;
}

acl_digest acl_sha256_of(const void *data, size_t size)
{
    acl_sha256 hash;
    acl_sha256_begin(&hash);
    acl_sha256_add(&hash, data, size);
    return acl_sha256_end(&hash);
}

void acl_digest_format(const acl_digest *digest, char out_text[ACL_DIGEST_TEXT_SIZE])
{
    for (size_t i = 0; i < sizeof digest->bytes; i++)
        snprintf(out_text + 2 * i, 3, "%02x", digest->bytes[i]);
}
