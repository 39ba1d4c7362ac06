/* Reads a Chrome trace one event at a time, so that its size does not matter. */
#ifndef ACLCTL_TRACE_READER_H
#define ACLCTL_TRACE_READER_H

#include "output.h"

typedef void ctl_trace_visitor(void *state, const cJSON *event);

/* Takes {"traceEvents": [...]} or a bare array. A file that stops short, as that of a program which
 * was killed does, gives its whole events and sets `out_cut_short`. */
bool ctl_read_trace(const char *path, ctl_trace_visitor *visit, void *state, bool *out_cut_short,
                    acl_error *error);

#endif
