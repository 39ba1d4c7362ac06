/* Which kernel, device global or pipe answers at each register address of a design. */
#ifndef STUB_FABRIC_ADDRESS_MAP_H
#define STUB_FABRIC_ADDRESS_MAP_H

#include "fabric/fabric.h"

/* Addresses are those behind the window. An offset on the kernel interface that lies outside the
 * window, as a pipe's may, has this added. */
#define STUB_OUTSIDE_WINDOW (UINT64_C(1) << 32)

/* Fails if two things share an address. */
bool stub_map_build(stub_fabric *fabric, acl_error *error);

/* Where nothing answers, reads give zeros and writes are lost. */
void stub_map_read(stub_fabric *fabric, uint64_t address, unsigned char *data, size_t size);
void stub_map_write(stub_fabric *fabric, uint64_t address, const unsigned char *data, size_t size);

#endif
