#include "describe.h"

#include <inttypes.h>

static void describe_placement(const acl_design_argument *argument, cJSON *object)
{
    ctl_add_text(object, "buffer_location", argument->buffer_location);
    ctl_add_text(object, "pipe", argument->pipe_channel);
    ctl_add_text(object, "stream", argument->stream_interface);
    if (argument->buffer_location)
        ctl_say(", in %s", argument->buffer_location);
    if (argument->pipe_channel)
        ctl_say(", host pipe %s", argument->pipe_channel);
    if (argument->stream_interface)
        ctl_say(", streamed through %s", argument->stream_interface);
    if (argument->address_space == ACL_ADDRESS_SPACE_LOCAL) {
        ctl_say(", room for %s", ctl_size_phrase(argument->local_capacity).text);
        ctl_add_count(object, "local_capacity", argument->local_capacity);
    }
}

static void describe_argument(const acl_design_argument *argument, size_t index, cJSON *object)
{
    static const char *const spaces[] = {"private", "local", "global", "constant"};
    static const char *const categories[] = {"value", "memory object", "sampler"};
    static const char *const accesses[] = {"none", "read_only", "write_only", "read_write"};
    static const char *const qualifiers[] = {"const", "restrict", "volatile", "pipe", NULL};
    const bool by_value = argument->address_space == ACL_ADDRESS_SPACE_NONE;
    const char *type = by_value ? categories[argument->category] : "pointer";
    if (argument->type_name && argument->type_name[0])
        type = argument->type_name;

    ctl_add_text(object, "name", argument->name);
    ctl_add_text(object, "type", argument->type_name);
    ctl_add_text(object, "address_space", spaces[argument->address_space]);
    ctl_add_text(object, "category", categories[argument->category]);
    ctl_add_text(object, "access", accesses[argument->access]);
    ctl_add_count(object, "size", argument->size);
    ctl_say("    %2zu  ", index);
    if (!by_value)
        ctl_say("%s ", spaces[argument->address_space]);
    ctl_describe_bits(object, "qualifiers", argument->type_qualifiers, qualifiers, "", " ");
    ctl_say("%s%s%s, %s", type, argument->name ? " " : "", argument->name ? argument->name : "",
            ctl_count_phrase(argument->size, "byte").text);
    describe_placement(argument, object);
    ctl_say("\n");
}

static void describe_work_groups(const acl_design_kernel *kernel, cJSON *object)
{
    const uint32_t *required = kernel->required_work_group_size;
    const uint32_t limit = acl_design_work_group_limit(kernel);
    const bool single = kernel->max_global_work_dimensions == 0;
    if (single)
        ctl_say("single work-item");
    else if (required[0] != 0)
        ctl_say("work-groups of %" PRIu32 " x %" PRIu32 " x %" PRIu32, required[0], required[1],
                required[2]);
    else if (limit != ACL_DESIGN_UNLIMITED)
        ctl_say("work-groups of up to %" PRIu32, limit);
    else
        ctl_say("work-groups of any size");
    if (kernel->vector_lanes > 1)
        ctl_say(", %" PRIu32 " vector lanes", kernel->vector_lanes);

    ctl_add_flag(object, "single_work_item", single);
    ctl_add_count(object, "max_work_group_size", limit);
    cJSON *sizes = ctl_add_array(object, "required_work_group_size");
    for (size_t i = 0; i < 3 && required[0] != 0; i++)
        ctl_add_count(sizes, NULL, required[i]);
    ctl_add_count(object, "vector_lanes", kernel->vector_lanes);
    ctl_add_flag(object, "work_group_invariant", kernel->work_group_invariant);
    ctl_add_flag(object, "work_item_invariant", kernel->work_item_invariant);
}

static void describe_resources(const acl_design_kernel *kernel, cJSON *object)
{
    uint64_t local_bytes = 0;
    for (size_t i = 0; i < kernel->local_memory_count; i++)
        local_bytes += kernel->local_memories[i].static_bytes;
    ctl_say(", registers at 0x%" PRIx32, kernel->register_offset);
    if (local_bytes > 0)
        ctl_say(", %s of local memory", ctl_size_phrase(local_bytes).text);
    if (kernel->printf_count > 0)
        ctl_say(", printf");
    if (kernel->profile_words > 0)
        ctl_say(", %s", ctl_count_phrase(kernel->profile_words, "profile counter").text);

    ctl_add_count(object, "register_offset", kernel->register_offset);
    ctl_add_count(object, "register_size", kernel->register_size);
    ctl_add_count(object, "fast_launch_depth", kernel->fast_launch_depth);
    ctl_add_count(object, "local_memory_size", local_bytes);
    ctl_add_count(object, "profile_counters", kernel->profile_words);
    cJSON *formats = ctl_add_array(object, "printf");
    for (size_t i = 0; i < kernel->printf_count; i++)
        ctl_add_text(formats, NULL, kernel->printfs[i].text);
}

static void describe_kernel(const acl_design_kernel *kernel, cJSON *object)
{
    ctl_say("  %s: ", kernel->name);
    ctl_add_text(object, "name", kernel->name);
    describe_work_groups(kernel, object);
    describe_resources(kernel, object);
    ctl_say("\n");
    cJSON *arguments = ctl_add_array(object, "arguments");
    for (size_t i = 0; i < acl_design_visible_arguments(kernel); i++)
        describe_argument(&kernel->arguments[i], i, ctl_add_object(arguments, NULL));
}

void ctl_describe_kernels(const acl_design *design, cJSON *parent)
{
    cJSON *list = ctl_describe_list(parent, "kernels", "Kernels", design->kernel_count);
    for (size_t i = 0; i < design->kernel_count; i++)
        describe_kernel(&design->kernels[i], ctl_add_object(list, NULL));
}
