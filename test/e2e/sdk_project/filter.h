/* Shared by the host and the kernels. */
#define SAMPLES 4096
#define GROUP 64
#define WEIGHT(tap) ((tap) + 1)
