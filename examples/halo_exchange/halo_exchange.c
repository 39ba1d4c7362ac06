/* usage: mpirun -n RANKS halo_exchange IMAGE OUTPUT
 *
 * Heat diffusion on a grid cut into one strip per rank. Each rank uses the first board that it can
 * see, and swaps edge rows with its neighbours before every step. Rank 0 writes the final grid to
 * OUTPUT as raw floats; it is the same for any number of ranks. */
#include "host.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 128,
    HEIGHT = 96,
    STEPS = 40
};
#define ROW_BYTES (WIDTH * sizeof(float))

typedef struct strip {
    int rank;
    int ranks;
    size_t rows; /* without the two halo rows */
    cl_command_queue queue;
    cl_kernel diffuse;
    cl_mem grids[2]; /* each step reads one and writes the other */
} strip;

static void write_rows(const strip *self, cl_mem grid, size_t first, size_t count,
                       const float *rows)
{
    CHECK(clEnqueueWriteBuffer(self->queue, grid, CL_TRUE, first * ROW_BYTES, count * ROW_BYTES,
                               rows, 0, NULL, NULL));
}

static void read_rows(const strip *self, cl_mem grid, size_t first, size_t count, float *rows)
{
    CHECK(clEnqueueReadBuffer(self->queue, grid, CL_TRUE, first * ROW_BYTES, count * ROW_BYTES,
                              rows, 0, NULL, NULL));
}

/* Sends row `edge` to the rank `direction` away, and fills row `halo` from the opposite one. */
static void shift_edge(const strip *self, cl_mem grid, size_t edge, size_t halo, int direction)
{
    const int to = (self->rank + self->ranks + direction) % self->ranks;
    const int from = (self->rank + self->ranks - direction) % self->ranks;
    float row[WIDTH];
    read_rows(self, grid, edge, 1, row);
    MPI_Sendrecv_replace(row, WIDTH, MPI_FLOAT, to, 0, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    write_rows(self, grid, halo, 1, row);
}

static void step(const strip *self, cl_mem now, cl_mem next)
{
    shift_edge(self, now, 1, self->rows + 1, -1);
    shift_edge(self, now, self->rows, 0, +1);
    const size_t range[] = {WIDTH, self->rows};
    CHECK(clSetKernelArg(self->diffuse, 0, sizeof(cl_mem), &now));
    CHECK(clSetKernelArg(self->diffuse, 1, sizeof(cl_mem), &next));
    CHECK(clEnqueueNDRangeKernel(self->queue, self->diffuse, 2, NULL, range, NULL, 0, NULL, NULL));
}

/* Replaces this rank's `cells` by their values after the last step. */
static void simulate(strip *self, const char *image_path, float *cells)
{
    host board = host_open(image_path);
    char name[256];
    CHECK(clGetDeviceInfo(board.device, CL_DEVICE_NAME, sizeof name, name, NULL));
    printf("rank %d of %d has %zu rows on %s\n", self->rank, self->ranks, self->rows, name);
    self->queue = host_queue(&board, 0);
    self->diffuse = host_kernel(&board, "diffuse");
    for (int i = 0; i < 2; i++)
        self->grids[i] = host_buffer(&board, (self->rows + 2) * ROW_BYTES, NULL);

    write_rows(self, self->grids[0], 1, self->rows, cells);
    for (int i = 0; i < STEPS; i++)
        step(self, self->grids[i % 2], self->grids[(i + 1) % 2]);
    read_rows(self, self->grids[STEPS % 2], 1, self->rows, cells);

    for (int i = 0; i < 2; i++)
        CHECK(clReleaseMemObject(self->grids[i]));
    CHECK(clReleaseKernel(self->diffuse));
    CHECK(clReleaseCommandQueue(self->queue));
    host_close(&board);
}

static double total_heat(const float *grid)
{
    double total = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        total += grid[i];
    return total;
}

/* Diffusion on a closed grid moves heat about and loses none. */
static int check_and_save(const float *grid, double initial_heat, const char *path)
{
    const double kept = total_heat(grid) / initial_heat;
    printf("%d steps kept %.4f%% of the heat\n", STEPS, 100 * kept);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(grid, ROW_BYTES, HEIGHT, file) != HEIGHT || fclose(file) != 0) {
        perror(path);
        return EXIT_FAILURE;
    }
    return kept > 0.9999 && kept < 1.0001 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    strip self = {0};
    MPI_Comm_rank(MPI_COMM_WORLD, &self.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &self.ranks);
    if (argc != 3 || HEIGHT % self.ranks != 0) {
        if (self.rank == 0)
            fprintf(stderr, "usage: %s IMAGE OUTPUT, with ranks that divide %d\n", argv[0], HEIGHT);
        MPI_Finalize();
        return 2;
    }
    self.rows = (size_t)(HEIGHT / self.ranks);

    static float grid[WIDTH * HEIGHT];
    static float cells[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        grid[i] = i % 997 == 0 ? 1000.0f : 1.0f;
    const double initial_heat = total_heat(grid);

    const int count = (int)self.rows * WIDTH;
    MPI_Scatter(grid, count, MPI_FLOAT, cells, count, MPI_FLOAT, 0, MPI_COMM_WORLD);
    simulate(&self, argv[1], cells);
    MPI_Gather(cells, count, MPI_FLOAT, grid, count, MPI_FLOAT, 0, MPI_COMM_WORLD);
    MPI_Finalize();
    return self.rank == 0 ? check_and_save(grid, initial_heat, argv[2]) : EXIT_SUCCESS;
}
