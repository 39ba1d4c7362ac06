/* Open addressing with linear probing, at most half full. */
#include "map.h"

#include "support.h"

#include <stdint.h>
#include <string.h>

struct aclc_map_entry {
    const void *key;
    void *value;
    size_t hash;
};

static size_t hash_of(const void *key, bool text)
{
    uint64_t hash = text ? 0 : (uintptr_t)key;
    for (const unsigned char *byte = key; text && *byte; byte++)
        hash = hash * 131 + *byte;
    return (size_t)((hash * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
}

static struct aclc_map_entry *find(const aclc_map *map, const void *key, size_t hash, bool text)
{
    for (size_t i = hash;; i++) {
        struct aclc_map_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key || entry->key == key ||
            (text && entry->hash == hash && strcmp(entry->key, key) == 0))
            return entry;
    }
}

static void grow(aclc_map *map)
{
    aclc_map old = *map;
    map->capacity = old.capacity ? old.capacity * 4 : 8;
    map->entries = aclc_allocate(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find(map, old.entries[i].key, old.entries[i].hash, false) = old.entries[i];
}

static void *get(const aclc_map *map, const void *key, bool text)
{
    return map->count ? find(map, key, hash_of(key, text), text)->value : NULL;
}

static void put(aclc_map *map, const void *key, void *value, bool text)
{
    if (map->count * 2 >= map->capacity)
        grow(map);
    size_t hash = hash_of(key, text);
    struct aclc_map_entry *entry = find(map, key, hash, text);
    map->count += !entry->key;
    *entry = (struct aclc_map_entry){key, value, hash};
}

void *aclc_map_get(const aclc_map *map, const void *key)
{
    return get(map, key, false);
}

void aclc_map_put(aclc_map *map, const void *key, void *value)
{
    put(map, key, value, false);
}

bool aclc_map_add(aclc_map *map, void *key)
{
    if (get(map, key, false))
        return false;
    put(map, key, key, false);
    return true;
}

void *aclc_map_get_text(const aclc_map *map, const char *key)
{
    return get(map, key, true);
}

void aclc_map_put_text(aclc_map *map, const char *key, void *value)
{
    put(map, aclc_copy_text(key, strlen(key)), value, true);
}
