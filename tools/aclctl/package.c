#include "package.h"

#include "base/settings.h"

#include <stddef.h>

ctl_status ctl_open_package(const ctl_request *request, acl_board_package **out_package)
{
    const char *root =
        request->operands[0] ? request->operands[0] : acl_setting_text("AOCL_BOARD_PACKAGE_ROOT");
    if (!root)
        return ctl_fail(CTL_USAGE, "name a board package's folder, or set AOCL_BOARD_PACKAGE_ROOT");
    acl_error error;
    if (!acl_board_package_open(root, out_package, &error))
        return ctl_fail(CTL_BAD_INPUT, "%s", error.text);
    return CTL_OK;
}

static ctl_status show_field(const ctl_request *request, size_t offset)
{
    acl_board_package *package = NULL;
    const ctl_status status = ctl_open_package(request, &package);
    if (status != CTL_OK)
        return status;
    const char *value = *(char **)((char *)package + offset);
    ctl_say("%s\n", value);
    ctl_add_text(ctl_result(), "value", value);
    acl_board_package_free(package);
    return CTL_OK;
}

#define QUERY(command, spelling, field, what)                                                      \
    static ctl_status show_##field(const ctl_request *request)                                     \
    {                                                                                              \
        return show_field(request, offsetof(acl_board_package, field));                            \
    }                                                                                              \
    const ctl_command command = {                                                                  \
        .name = (spelling),                                                                        \
        .operands = "[PACKAGE]",                                                                   \
        .details = "Prints the " what " of a board package (default: AOCL_BOARD_PACKAGE_ROOT).",   \
        .most_operands = 1,                                                                        \
        .run = show_##field,                                                                       \
    }

QUERY(ctl_board_path, "board-path", root, "folder");
QUERY(ctl_board_name, "board-name", name, "name");
QUERY(ctl_board_version, "board-version", version, "version");
QUERY(ctl_board_default, "board-default", default_variant, "default variant");
QUERY(ctl_board_hw_path, "board-hw-path", hardware_dir, "variants' folder");
QUERY(ctl_board_mmdlib, "board-mmdlib", mmd_libraries, "MMD libraries");
QUERY(ctl_board_libs, "board-libs", link_libraries, "link libraries");
QUERY(ctl_board_link_flags, "board-link-flags", link_flags, "link flags");
