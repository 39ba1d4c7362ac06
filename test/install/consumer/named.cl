#include "name.inc"

kernel void NAME(void) {}
