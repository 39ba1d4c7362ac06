/* Merges translation units. Every unit is linked whole, so their order and any cycles among them do
 * not matter. */
#ifndef ACLC_LINKER_H
#define ACLC_LINKER_H

#include "ir.h"
#include "map.h"

typedef struct aclc_unit {
    const char *name;
    const char *options; /* that it was compiled with */
    const char *log;     /* its warnings */
    LLVMModuleRef module;
    bool from_library; /* only what kernels reach in it has to be complete */
} aclc_unit;

typedef struct aclc_units {
    aclc_unit *items;
    size_t count;
} aclc_units;

/* The lists follow the order of the units and of their text. Every device global and channel has
 * ACLC_HOST_NAME, and no two have the same. */
typedef struct aclc_linked {
    LLVMModuleRef module;
    aclc_values kernels;
    aclc_values device_globals;
    aclc_values channels;
    aclc_map symbols;
} aclc_linked;

/* Reports definitions that conflict. */
bool aclc_check_symbols(aclc_units units);
/* Also logs where each imported symbol came from, and consumes the modules. What no unit defines
 * is left declared, because it may be a built-in. */
bool aclc_link(aclc_units units, aclc_linked *out_linked);
/* The names of the units that use the symbol without defining it, or NULL if there are none. */
const char *aclc_importers(const aclc_linked *linked, const char *name);

#endif
