#define NAME first_name
