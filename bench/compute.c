/* The speed of real kernels. Inputs are small whole numbers, so sums are exact in any order. */
#include "cases.h"
#include "timing.h"

#include <math.h>
#include <stdlib.h>

enum {
    GROUP = 256,
    TILE = 16
};

typedef struct range {
    const session *session;
    cl_kernel kernel;
    cl_uint dimensions;
    size_t size[2];
    size_t group[2];
    unsigned runs;
} range;

static float input(size_t index)
{
    return (float)(index * 7 % 23);
}

static cl_mem input_buffer(const session *self, size_t count)
{
    float *values = allocate(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = input(i);
    cl_mem buffer = session_buffer(self, count * sizeof *values, values);
    free(values);
    return buffer;
}

/* The kernel's first two arguments become inputs of `count` floats. Returns the second. */
static cl_mem bind_inputs(const range *work, size_t count)
{
    require(work->session->kernels_run, "this case needs kernels that run");
    require(work->size[0] % work->group[0] == 0, "N must be a multiple of the group's size");
    cl_mem second = input_buffer(work->session, count);
    set_buffer(work->kernel, 0, input_buffer(work->session, count));
    set_buffer(work->kernel, 1, second);
    return second;
}

static void run_range(void *data)
{
    range *work = data;
    CHECK(clEnqueueNDRangeKernel(work->session->queue, work->kernel, work->dimensions, NULL,
                                 work->size, work->group, 0, NULL, NULL));
    CHECK(clFinish(work->session->queue));
    work->runs++;
}

/* Times the kernel, then compares the first `count` floats of `output` with `expected`. */
static double time_and_check(range *work, cl_mem output, size_t count,
                             double (*expected)(const range *work, size_t index))
{
    const double time = median_time(run_range, work);
    float *results = allocate(count * sizeof *results);
    session_read(work->session, output, count * sizeof *results, results);
    for (size_t i = 0; i < count; i++) {
        const double right = expected(work, i);
        require(fabs(results[i] - right) <= 1e-5 * fabs(right), "the kernel's result is wrong");
    }
    free(results);
    return 1e6 * time;
}

static double saxpy_result(const range *work, size_t index)
{
    return input(index) * (1 + 2.0 * work->runs);
}

double bench_saxpy(const session *self, size_t n)
{
    range work = {self, session_kernel(self, "saxpy"), 1, {n}, {GROUP}, 0};
    const cl_float factor = 2;
    CHECK(clSetKernelArg(work.kernel, 2, sizeof factor, &factor));
    return time_and_check(&work, bind_inputs(&work, n), n, saxpy_result);
}

static double group_sum(const range *work, size_t group)
{
    double sum = 0;
    for (size_t i = 0; i < work->group[0]; i++)
        sum += input(group * work->group[0] + i);
    return sum;
}

double bench_reduction(const session *self, size_t n)
{
    range work = {self, session_kernel(self, "reduce"), 1, {n}, {GROUP}, 0};
    CHECK(clSetKernelArg(work.kernel, 2, GROUP * sizeof(cl_float), NULL));
    return time_and_check(&work, bind_inputs(&work, n), n / GROUP, group_sum);
}

static double product_element(const range *work, size_t index)
{
    const size_t n = work->size[0];
    double sum = 0;
    for (size_t k = 0; k < n; k++)
        sum += input(index / n * n + k) * input(k * n + index % n);
    return sum;
}

double bench_multiply(const session *self, size_t n)
{
    require(n <= 8192, "N must be at most 8192");
    range work = {self, session_kernel(self, "multiply"), 2, {n, n}, {TILE, TILE}, 0};
    const cl_int side = (cl_int)n;
    cl_mem product = session_buffer(self, n * n * sizeof(cl_float), NULL);
    bind_inputs(&work, n * n);
    set_buffer(work.kernel, 2, product);
    CHECK(clSetKernelArg(work.kernel, 3, sizeof side, &side));
    return time_and_check(&work, product, n * n, product_element);
}

static double math_result(const range *work, size_t index)
{
    (void)work;
    const double x = input(index);
    return sin(x) + exp(-x) + log(x + 1) + pow(x, (double)0.3f);
}

double bench_math(const session *self, size_t n)
{
    range work = {self, session_kernel(self, "transcend"), 1, {n}, {GROUP}, 0};
    return time_and_check(&work, bind_inputs(&work, n), n, math_result);
}
