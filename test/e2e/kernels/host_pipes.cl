#pragma OPENCL EXTENSION cl_intel_channels : enable

#define ECHO(name, type, from, to, change)                                                         \
    kernel void name(int count)                                                                    \
    {                                                                                              \
        for (int i = 0; i < count; i++) {                                                          \
            type value = read_channel_intel(from);                                                 \
            change;                                                                                \
            write_channel_intel(to, value);                                                        \
        }                                                                                          \
    }

channel int stream_in __attribute__((host_pipe("stream_in"), depth(4)));
channel int stream_out __attribute__((host_pipe("stream_out"), depth(4)));
ECHO(stream, int, stream_in, stream_out, value *= 2)

channel int register_in __attribute__((host_pipe("register_in"), implement_in_csr));
channel int register_out __attribute__((host_pipe("register_out"), implement_in_csr));
ECHO(registers, int, register_in, register_out, value *= 2)

/* A register with no handshake, which holds the latest value. */
channel int level __attribute__((host_pipe("level"), implement_in_csr, stall_free));

kernel void raise_level(int top)
{
    for (int i = 1; i <= top; i++)
        write_channel_intel(level, i);
}

typedef struct {
    int data;
    uchar starts_packet;
    uchar ends_packet;
    uchar unused[2];
} beat;

#define BEAT_PORTS sidebands(0, 0, 32, 1, 32, 8, 2, 40, 8)
channel beat beats_in __attribute__((host_pipe("beats_in"), depth(4), BEAT_PORTS));
channel beat beats_out __attribute__((host_pipe("beats_out"), depth(4), BEAT_PORTS));
ECHO(beats, beat, beats_in, beats_out,
     value.data += 100 * value.starts_packet + 1000 * value.ends_packet)
