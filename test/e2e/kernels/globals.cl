/* MODE is the init_mode of every global. */
#define ACCESS(access) __attribute__((host_access(access), init_mode(MODE)))

global int counter ACCESS("read_write") = 100;
global int table[8] ACCESS("read_write") = {0, 10, 20, 30, 40, 50, 60, 70};
global int readable ACCESS("read") = 1;
global int writable ACCESS("write") = 2;
global int hidden ACCESS("none") = 3;
global int in_register ACCESS("read_write") __attribute__((implement_in_csr)) = 4;
/* How oneAPI reaches a device_global that it keeps in USM. */
global int *global pointer ACCESS("write");

kernel void add(int amount)
{
    counter += amount;
    readable += amount;
    hidden += amount;
    in_register += amount;
}

kernel void report(global int *out)
{
    out[0] = counter;
    out[1] = writable;
    out[2] = hidden;
    out[3] = in_register;
    out[4] = table[5];
}

kernel void take_ticket(global int *tickets, int index)
{
    tickets[index] = counter++;
}

kernel void follow_pointer(global int *out)
{
    *out = pointer ? ++*pointer : -1;
}
