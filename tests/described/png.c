/* Encodes and decodes an image, then raises an error through a function that never returns. */
#include <png.h>
#include <stdio.h>

int main(void) {
    unsigned char pixels[4] = {1, 20, 200, 255}, decoded[4] = {0}, file[256];
    png_alloc_size_t size = sizeof file;
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 2};
    if (!png_image_write_to_memory(&image, file, &size, 0, pixels, 0, NULL))
        return puts("no libpng") < 0;
    png_image_begin_read_from_memory(&image, file, size);
    png_image_finish_read(&image, NULL, decoded, 0, NULL);
    printf("%u pixels, %d %d, ", PNG_IMAGE_SIZE(image), decoded[1], decoded[2]);

    png_structp reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    if (setjmp(png_jmpbuf(reader)))
        return puts("caught") < 0;
    png_error(reader, "on purpose");
}
