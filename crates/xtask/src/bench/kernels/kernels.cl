// The work that the emulator is timed on. Each kernel runs as a square of items, on a GPU or on this machine.
#ifdef __AMDGCN__
#define x_of_item() (__builtin_amdgcn_workgroup_id_x() * 16 + __builtin_amdgcn_workitem_id_x())
#define y_of_item() (__builtin_amdgcn_workgroup_id_y() * 16 + __builtin_amdgcn_workitem_id_y())
#else
uint x_of_item(void), y_of_item(void);
#endif

// The square of a matrix.
kernel void product(global const float *matrix, global float *out, uint side) {
    uint x = x_of_item(), y = y_of_item();
    float sum = 0;
    for (uint k = 0; k < side; k++) sum += matrix[y * side + k] * matrix[k * side + x];
    out[y * side + x] = sum;
}

// The steps that a number takes to reach 1 by halving, or by tripling and adding 1. Neighbours differ widely.
kernel void divergent(global const float *unused, global uint *out, uint side) {
    uint place = y_of_item() * side + x_of_item(), steps = 0;
    for (uint value = place + 1; value > 1 && steps < 1000; steps++) value = value & 1 ? 3 * value + 1 : value / 2;
    out[place] = steps;
}
