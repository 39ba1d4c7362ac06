#include "installation.h"

#include "board/board.h"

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
    char *library = ctl_find_part("lib/libacl_mmd_stub.so");
    char *folder = library ? ctl_find_part("share/aclrt/fcd") : NULL;
    ctl_status status = CTL_NO_BOARD;
    if (!folder) {
        ctl_note("the software board is in the aclrt-stub package, or built by ACL_BUILD_STUB=ON");
    } else if (setenv("ACL_BOARD_VENDOR_PATH", folder, 1) != 0) {
        status = ctl_fail(CTL_FAILED, "cannot set the environment: %m");
    } else {
        /* One folder of .fcd files is searched whatever the variable says, and a card that is
         * registered there must not be tested or programmed in the software board's place. */
        acl_boards_add_library(library);
        status = CTL_OK;
    }
    free(folder);
    free(library);
    return status;
}
