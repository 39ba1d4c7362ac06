/* Messages on stderr. The MMD ABI can return only a number, so a library says the reason itself. */
#ifndef STUB_MODEL_REPORT_H
#define STUB_MODEL_REPORT_H

#include "base/error.h"

typedef struct stub_board stub_board;

/* Prints one whole line. `board` may be NULL. */
void stub_report(const stub_board *board, const char *format, ...) ACL_PRINTF(2);
/* Reports and counts something that a host must never do. Returns false. */
bool stub_misuse(stub_board *board, const char *format, ...) ACL_PRINTF(2);

#endif
