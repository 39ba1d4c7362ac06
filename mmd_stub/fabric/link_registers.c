/* Pipes in registers. One without a handshake is a latch. The others are a queue of one element,
 * with a flag that reads 0 when it is the host's turn and takes a 1 to end that turn. */
#include "fabric/link.h"

enum {
    FLAG_SIZE = 4,
};

size_t stub_link_register_size(const stub_link *link)
{
    return link->channel.is_latch ? link->declared->width : STUB_PIPE_FLAG_OFFSET + FLAG_SIZE;
}

static bool is_hosts_turn(stub_link *link)
{
    const bool is_empty = stub_channel_content(&link->channel).size == 0;
    return is_empty == link->mapping->host_to_device;
}

void stub_link_read_registers(stub_link *link, size_t offset, unsigned char *data, size_t size)
{
    if (link->channel.is_latch) {
        stub_channel_get_latch(&link->channel, offset, data, size);
        return;
    }
    unsigned char registers[STUB_PIPE_FLAG_OFFSET + FLAG_SIZE] = {0};
    stub_spin_lock(&link->far_end_lock);
    const bool hosts_turn = is_hosts_turn(link);
    if (hosts_turn && !link->mapping->host_to_device)
        memcpy(link->data_register, stub_channel_content(&link->channel).bytes,
               link->declared->width);
    memcpy(registers, link->data_register, sizeof link->data_register);
    stub_spin_unlock(&link->far_end_lock);
    registers[STUB_PIPE_FLAG_OFFSET] = !hosts_turn;
    memcpy(data, registers + offset, size);
}

static void end_turn(stub_link *link)
{
    const size_t width = link->declared->width;
    if (link->mapping->host_to_device) {
        memcpy(stub_channel_room(&link->channel).bytes, link->data_register, width);
        stub_channel_produce(&link->channel, width);
    } else {
        stub_channel_consume(&link->channel, width);
    }
}

void stub_link_write_registers(stub_link *link, size_t offset, const unsigned char *data,
                               size_t size)
{
    if (link->channel.is_latch) {
        if (link->mapping->host_to_device)
            stub_channel_set_latch(&link->channel, offset, data, size);
        return;
    }
    stub_spin_lock(&link->far_end_lock);
    for (size_t at = offset; at < offset + size; at++) {
        if (at < STUB_PIPE_FLAG_OFFSET)
            link->data_register[at] = data[at - offset];
        else if (at == STUB_PIPE_FLAG_OFFSET && (data[at - offset] & 1) && is_hosts_turn(link))
            end_turn(link);
    }
    stub_spin_unlock(&link->far_end_lock);
}
