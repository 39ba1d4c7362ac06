typedef struct {
    global volatile int *gate; /* may be null */
    global volatile int *from;
    global int *to;
} job;

static void run(job what)
{
    if (what.gate) {
        what.gate[1] = 1;
        while (!what.gate[0])
            continue;
    }
    *what.to = *what.from + 1;
}

kernel void by_value(job what)
{
    run(what);
}

kernel void by_pointer(global const job *what)
{
    run(*what);
}

typedef struct node {
    global struct node *next;
    long value;
} node;

kernel void sum_list(global const node *first, global int *sum)
{
    *sum = 0;
    for (global const node *at = first; at; at = at->next)
        *sum += at->value;
}
