/* Converts RGB pixels to opaque BGRA with one shuffle. */
#include <simdcompact.h>
#include <stdio.h>
#include <stdlib.h>

static constexpr size_t PIXEL_COUNT = 640 * 480;

static struct {
    uint8_t r, g, b;
} rgb[PIXEL_COUNT];

static struct {
    uint8_t b, g, r, a;
} bgra[PIXEL_COUNT];

int main(void) {
    for (size_t i = 0; i < PIXEL_COUNT; i++) {
        rgb[i].r = (uint8_t)(i + 10);
        rgb[i].g = (uint8_t)(i / 640 + 20);
        rgb[i].b = (uint8_t)(i * 7 + 30);
    }

    const int32_t pattern[] = {2, 1, 0, -1}; /* Lane -1 is the fill value. */
    const uint8_t opaque = 255;
    int64_t result =
        simdc_shuffle(nullptr, bgra, 4, rgb, nullptr, 3, PIXEL_COUNT, 1, pattern, &opaque);
    if (result < 0) {
        fprintf(stderr, "%s\n", simdc_strerror(result));
        return EXIT_FAILURE;
    }

    printf("RGB %d %d %d is BGRA %d %d %d %d\n", rgb->r, rgb->g, rgb->b, bgra->b, bgra->g, bgra->r,
           bgra->a);
    for (size_t i = 0; i < PIXEL_COUNT; i++)
        if (bgra[i].r != rgb[i].r || bgra[i].g != rgb[i].g || bgra[i].b != rgb[i].b ||
            bgra[i].a != opaque)
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
