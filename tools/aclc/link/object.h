/* Objects, libraries and early images hold translation units in one section:
 *
 *   offset  bytes  content, little-endian
 *        0      8  "ACLUNIT" and a NUL
 *        8      4  format version
 *       12      4  CRC-32 of every byte from offset 16 on
 *       16         for each unit: its name, options, log and bitcode, each after a 4-byte size */
#ifndef ACLC_OBJECT_H
#define ACLC_OBJECT_H

#include "link/linker.h"

#define ACLC_SECTION_UNITS ".acl.units"

aclc_bytes aclc_pack_units(aclc_units units);
/* Appends the units of a file, and repeats their warnings. */
bool aclc_read_units(LLVMContextRef context, aclc_bytes file, const char *name, aclc_units *units);

#endif
