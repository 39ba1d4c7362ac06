/* One step of heat diffusion on a strip of a grid that wraps around. The strip's first and last rows
 * are its halo: copies of the neighbouring strips' edges, which are read and not written. */
kernel void diffuse(global const float *restrict now, global float *restrict next)
{
    const size_t width = get_global_size(0);
    const size_t x = get_global_id(0);
    const size_t row = (get_global_id(1) + 1) * width;
    const float around = now[row + (x + width - 1) % width] + now[row + (x + 1) % width] +
                         now[row - width + x] + now[row + width + x];
    next[row + x] = 0.5f * now[row + x] + 0.125f * around;
}
