/* aclctl, the board and image tool. Under the name aocl it follows that tool's conventions. */
#include "command_line.h"
#include "installation.h"

#include <stdlib.h>

static ctl_status carry_out(const ctl_request *request)
{
    if (request->options[CTL_OPTION_HELP]) {
        ctl_say_help(request->command);
        return CTL_OK;
    }
    const ctl_status status = request->options[CTL_OPTION_STUB] ? ctl_select_stub() : CTL_OK;
    return status == CTL_OK ? request->command->run(request) : status;
}

int main(int count, char **words)
{
    ctl_request request;
    acl_error error;
    const bool understood = ctl_read_command_line(count, words, &request, &error);
    ctl_output_begin(request.as_aocl ? "aocl" : "aclctl",
                     request.options[CTL_OPTION_JSON] && !request.options[CTL_OPTION_HELP]);
    ctl_status status = CTL_USAGE;
    if (understood)
        status = carry_out(&request);
    else if (request.command)
        ctl_fail(status, "%s; see '%s %s --help'", error.text, ctl_tool_name(),
                 request.command->name);
    else
        ctl_fail(status, "%s; see '%s --help'", error.text, ctl_tool_name());
    free(request.operands);
    return (int)ctl_output_end(status);
}
