#include "installation.h"

#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

char *ctl_find_part(const char *relative_path)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program) {
        ctl_fail(CTL_FAILED, "cannot find the installation: /proc/self/exe: %m");
        return NULL;
    }
    const char *prefix = dirname(dirname(program));
    char *path = ctl_format("%s/%s", prefix[1] ? prefix : "", relative_path);
    free(program);
    if (access(path, F_OK) == 0)
        return path;
    ctl_fail(CTL_FAILED, "this installation has no %s", path);
    free(path);
    return NULL;
}

ctl_status ctl_select_stub(void)
{
    char *folder = ctl_find_part("share/aclrt/fcd");
    if (!folder) {
        ctl_note("the software board is in the aclrt-stub package, or built by ACL_BUILD_STUB=ON");
        return CTL_NO_BOARD;
    }
    const int result = setenv("ACL_BOARD_VENDOR_PATH", folder, 1);
    free(folder);
    return result == 0 ? CTL_OK : ctl_fail(CTL_FAILED, "cannot set the environment: %m");
}
