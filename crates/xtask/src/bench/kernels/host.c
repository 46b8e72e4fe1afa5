// Runs KERNEL for each item in turn. The arguments are the input's file, the output's, and the side of the square.
#include <stdio.h>
#include <stdlib.h>

void KERNEL(const void *in, void *out, unsigned side);

static unsigned x, y;

unsigned x_of_item(void) { return x; }
unsigned y_of_item(void) { return y; }

int main(int count, char **arguments) {
    if (count != 4) return 2;
    unsigned side = atoi(arguments[3]), bytes = 4 * side * side;
    void *in = malloc(bytes), *out = malloc(bytes);
    FILE *from = fopen(arguments[1], "rb"), *to = fopen(arguments[2], "wb");
    if (!in || !out || !from || !to || fread(in, bytes, 1, from) != 1) return 1;
    for (y = 0; y < side; y++)
        for (x = 0; x < side; x++) KERNEL(in, out, side);
    return fwrite(out, bytes, 1, to) != 1 || fclose(to);
}
