kernel void empty(void) {}

kernel void increment(global int *value)
{
    atomic_inc(value);
}

kernel void spin(global uint *state, uint rounds)
{
    uint x = *state | 1;
    for (uint i = 0; i < rounds; i++)
        x ^= x << 13, x ^= x >> 17, x ^= x << 5;
    *state = x;
}

kernel void saxpy(global const float *x, global float *y, float a)
{
    const size_t i = get_global_id(0);
    y[i] += a * x[i];
}

kernel void reduce(global const float *in, global float *sums, local float *partial)
{
    const size_t me = get_local_id(0);
    partial[me] = in[get_global_id(0)];
    for (size_t reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < reach)
            partial[me] += partial[me + reach];
    }
    if (me == 0)
        sums[get_group_id(0)] = partial[0];
}

#define TILE 16

kernel void multiply(global const float *a, global const float *b, global float *c, int n)
{
    local float tile_a[TILE][TILE];
    local float tile_b[TILE][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        tile_a[y][x] = a[row * n + start + x];
        tile_b[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += tile_a[y][k] * tile_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void transcend(global const float *in, global float *out)
{
    const float x = in[get_global_id(0)];
    out[get_global_id(0)] = sin(x) + exp(-x) + log(x + 1) + pow(x, 0.3f);
}
