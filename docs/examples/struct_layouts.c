/* Copies between two struct layouts along wildcard paths: a[*].pos[2].v[*] = b[*].w[*]. */
#include <simdcompact.h>
#include <stdio.h>
#include <stdlib.h>

static constexpr int N = 100;

struct point {
    int32_t tag;
    float v[3];
};

static struct triangle {
    int64_t id;
    struct point pos[3];
} a[N];

static struct sample {
    float w[3];
    uint8_t quality;
} b[N];

int main(void) {
    for (int i = 0; i < N; i++)
        b[i] = (struct sample){{(float)i, (float)i + 0.25F, (float)i + 0.5F}, 9};

    const simdc_step dst_path[] = {SIMDC_EACH(struct triangle, N),
                                   SIMDC_FIELD(struct triangle, pos), SIMDC_AT(struct point, 3, 2),
                                   SIMDC_FIELD(struct point, v), SIMDC_EACH(float, 3)};
    const simdc_step src_path[] = {SIMDC_EACH(struct sample, N), SIMDC_FIELD(struct sample, w),
                                   SIMDC_EACH(float, 3)};
    int64_t copied = simdc_copy_path(nullptr, a, dst_path, 5, b, src_path, 3);
    if (copied < 0) {
        fprintf(stderr, "%s\n", simdc_strerror(copied));
        return EXIT_FAILURE;
    }

    printf("copied %d floats; a[7].pos[2].v[1] is %g\n", (int)copied, a[7].pos[2].v[1]);
    for (int i = 0; i < N; i++)
        for (int k = 0; k < 3; k++)
            if (a[i].pos[2].v[k] != b[i].w[k] || a[i].pos[1].v[k] != 0 || a[i].id ||
                a[i].pos[2].tag)
                return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
