/* What tests may ask of the software board beyond the MMD ABI. An OpenCL program finds these with
 * clGetBoardExtensionFunctionAddressIntelFPGA. `board` counts from 0 in ACL_STUB_BOARDS. They may
 * be called from any thread, whether or not the board is open. docs/software-board.md lists the
 * faults and counts. */
#ifndef ACL_MMD_STUB_H
#define ACL_MMD_STUB_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Replaces the armed faults with a list in the syntax of ACL_STUB_FAULT; "" disarms them all.
 * Returns 0, or -1 for an unknown board or a bad list. */
int aocl_mmd_stub_set_faults(int board, const char *faults);

/* How often something has happened since the library was loaded; -1 for an unknown board or name.
 */
int64_t aocl_mmd_stub_get_count(int board, const char *name);

/* Raises a device exception with these type bits. Its private information is the board's name,
 * with the NUL. Returns 0, or -1 for an unknown or closed board. */
int aocl_mmd_stub_raise_exception(int board, uint64_t type);

#ifdef __cplusplus
}
#endif

#endif
