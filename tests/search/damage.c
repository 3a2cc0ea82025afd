/* Reads a library's file with random damage, at every length, and must never crash.
 * Usage: damage LIBRARY SCRATCH-FILE, both absolute. It is built with the runtime's own sources. */
#include "os/os.h"

static uint32_t seed = 1;

static size_t random_below(size_t limit) {
    seed = seed * 1664525 + 1013904223;
    return (seed >> 8) % limit;
}

/* Returns how much text it gives, or 0 if it is turned down. */
static size_t read_all(const char *path, const char *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        exit(2);
    struct cuda_dyn_image image;
    size_t length = 0;
    if (!cuda_dyn_image_read(path, &image)) {
        const char *need;
        length = 1 + strlen(image.name) + strlen(image.run_path);
        for (int nth = 0; (need = cuda_dyn_image_need(&image, nth)) != NULL; nth++)
            length += strlen(need);
    }
    cuda_dyn_os_unmap(&image.file);
    return length;
}

int main(int count, char **operands) {
    enum { ROUNDS = 1500, HEADERS = 1024 };
    struct cuda_dyn_file whole;
    if (count != 3 || cuda_dyn_os_map(operands[1], &whole))
        return 2;
    char *copy = (char *)malloc(whole.size);
    size_t intact = read_all(operands[2], whole.bytes, whole.size), turned_down = 0;
    int wrong = !intact;
    for (size_t size = 0; size < whole.size; size += 1 + size / 16) {
        size_t length = read_all(operands[2], whole.bytes, size);
        wrong |= length && (length != intact || size < whole.size / 4);
    }
    for (int round = 0; round < ROUNDS; round++) {
        memcpy(copy, whole.bytes, whole.size);
        for (int hits = round % 2 ? 4 : 200; hits > 0; hits--)
            copy[random_below(round % 2 ? HEADERS : whole.size)] = (char)random_below(256);
        turned_down += !read_all(operands[2], copy, whole.size);
    }
    free(copy);
    return wrong || turned_down == 0 || turned_down == ROUNDS;
}
