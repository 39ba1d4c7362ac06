/* Shows on stderr that long work is going on. Work that ends within a second shows nothing. */
#ifndef ACLCTL_PROGRESS_H
#define ACLCTL_PROGRESS_H

#include <stdint.h>

typedef struct ctl_progress ctl_progress;

/* With a `total` of 0, only the time taken is shown. `activity` must last until the end. */
ctl_progress *ctl_progress_begin(const char *activity, uint64_t total);
void ctl_progress_advance(ctl_progress *progress, uint64_t amount);
void ctl_progress_end(ctl_progress *progress);

#endif
