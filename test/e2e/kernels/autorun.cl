/* Written with the extension's old names. */
#pragma OPENCL EXTENSION cl_altera_channels : enable

#define UNITS 6

channel int link[UNITS + 1] __attribute__((depth(2)));

/* Unit n adds 10^n, so the result shows that each ran once. */
__attribute__((max_global_work_dim(0), autorun, num_compute_units(UNITS))) kernel void unit(void)
{
    const int me = get_compute_id(0);
    int amount = 1;
    for (int i = 0; i < me; i++)
        amount *= 10;
    for (;;)
        write_channel_altera(link[me + 1], read_channel_altera(link[me]) + amount);
}

kernel void pass_through(global int *values, int count)
{
    for (int i = 0; i < count; i++) {
        write_channel_altera(link[0], values[i]);
        values[i] = read_channel_altera(link[UNITS]);
    }
}

channel int tickets __attribute__((depth(1)));

/* Spends its life blocked on a full channel. */
__attribute__((max_global_work_dim(0), autorun)) kernel void dispenser(void)
{
    for (int next = 0;; next++)
        write_channel_altera(tickets, next);
}

kernel void take_ticket(global int *out)
{
    *out = read_channel_altera(tickets);
}

channel int request;
channel int reply;

/* Never blocks: it polls. */
__attribute__((max_global_work_dim(0), autorun)) kernel void poller(void)
{
    for (;;) {
        bool valid;
        const int value = read_channel_nb_altera(request, &valid);
        if (valid)
            write_channel_altera(reply, -value);
    }
}

kernel void negate(global int *value)
{
    write_channel_altera(request, *value);
    *value = read_channel_altera(reply);
}

#ifdef SPINNER
global volatile uint spins __attribute__((init_mode("reset")));

/* Touches no channel at all. */
__attribute__((max_global_work_dim(0), autorun)) kernel void spinner(void)
{
    for (;;)
        spins++;
}
#endif
