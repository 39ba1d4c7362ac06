/* The version of this tool, and of the compiler that made an image. */
#include "command.h"
#include "input.h"

#include <stdlib.h>

static ctl_status show_section(const char *path, const char *section_name, const char *key)
{
    ctl_input input;
    ctl_status status = ctl_input_open_image(path, &input);
    if (status == CTL_OK && !ctl_input_require(&input, section_name))
        status = CTL_BAD_INPUT;
    if (status == CTL_OK) {
        char *text = ctl_input_text(&input, section_name);
        ctl_say("%s\n", text);
        ctl_add_text(ctl_result(), key, text);
        free(text);
    }
    ctl_input_close(&input);
    return status;
}

static ctl_status version(const ctl_request *request)
{
    if (request->operand_count > 0)
        return show_section(request->operands[0], ACL_SECTION_VERSION, "version");
    ctl_say("%s %s (aclrt)\n", ctl_tool_name(), ACL_VERSION_TEXT);
    ctl_add_text(ctl_result(), "version", ACL_VERSION_TEXT);
    return CTL_OK;
}

static ctl_status env(const ctl_request *request)
{
    return show_section(request->operands[0], ".acl.compilation_env", "environment");
}

const ctl_command ctl_version = {
    .name = "version",
    .operands = "[IMAGE]",
    .summary = "Print the version of this tool, or of an image's compiler",
    .details = "Prints the version of aclrt, or that of the compiler which made IMAGE.",
    .most_operands = 1,
    .run = version,
};

const ctl_command ctl_env = {
    .name = "env",
    .operands = "IMAGE",
    .details = "Prints the environment in which Intel's compiler made IMAGE.",
    .least_operands = 1,
    .most_operands = 1,
    .run = env,
};
