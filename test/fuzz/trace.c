/* A trace is refused with a reason, or no device in it is busy for longer than it lasts. */
#include "fuzz.h"

#include "base/file.h"
#include "timeline.h"
#include "trace_reader.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int file = memfd_create("trace", 0);
    REQUIRE(file >= 0 && acl_file_write_all(file, data, size));
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    ctl_timeline timeline = {0};
    bool cut_short = false;
    acl_error error = {""};
    REQUIRE(ctl_read_trace(path, ctl_timeline_add, &timeline, &cut_short, &error) || error.text[0]);
    ctl_timeline_finish(&timeline);
    for (size_t i = 0; i < timeline.track_count; i++)
        REQUIRE(timeline.tracks[i]->busy_seconds <= (timeline.end - timeline.start) * 1.000001);
    ctl_timeline_free(&timeline);
    close(file);
    return 0;
}
