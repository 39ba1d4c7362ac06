/* A counter that lives on the board, outside any buffer, and keeps its value between launches.
 *
 * INIT_MODE says what gives it its initial value: "reprogram" (only programming the board does) or
 * "reset" (so does a reset of the kernels, which is far quicker). */
#ifndef INIT_MODE
#define INIT_MODE "reprogram"
#endif

global int counter __attribute__((host_access("read_write"), init_mode(INIT_MODE))) = 100;

kernel void add(int amount)
{
    counter += amount;
}
