#pragma OPENCL EXTENSION cl_intel_channels : enable

typedef struct {
    char tag;
    int value;
    long square;
} packet;

channel packet packets __attribute__((depth(4)));

kernel void produce(int count)
{
    for (int i = 0; i < count; i++)
        write_channel_intel(packets, ((packet){i % 100, i, (long)i * i}));
}

kernel void consume(global int *out, int count)
{
    for (int i = 0; i < count; i++) {
        const packet got = read_channel_intel(packets);
        out[i] = got.tag == i % 100 && got.square == (long)i * i ? got.value : -1;
    }
}

channel int tank __attribute__((depth(13)));

kernel void fill_tank(global int *accepted)
{
    int count = 0;
    while (count < 1000 && write_channel_nb_intel(tank, count))
        count++;
    *accepted = count;
}

/* out[0] counts the values after it. */
kernel void drain_tank(global int *out)
{
    out[0] = 0;
    for (;;) {
        bool valid;
        const int value = read_channel_nb_intel(tank, &valid);
        if (!valid)
            return;
        out[++out[0]] = value;
    }
}

channel int ids __attribute__((depth(2)));

kernel void send_ids(void)
{
    write_channel_intel(ids, get_global_id(0));
}

kernel void receive_ids(global int *out)
{
    out[get_global_id(0)] = read_channel_intel(ids);
}

/* Each of these two waits for the other to speak first. */
channel int question __attribute__((depth(3)));
channel int answer __attribute__((depth(5)));

kernel void shy_asker(void)
{
    write_channel_intel(question, read_channel_intel(answer));
}

kernel void shy_teller(void)
{
    write_channel_intel(answer, read_channel_intel(question));
}

channel int from_wire __attribute__((io("wire_in")));
channel int to_wire __attribute__((io("wire_out")));

kernel void double_the_wire(int count)
{
    for (int i = 0; i < count; i++)
        write_channel_intel(to_wire, 2 * read_channel_intel(from_wire));
}
