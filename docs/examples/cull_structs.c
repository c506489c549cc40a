/* Removes the dead particles from an array of structs, in place. */
#include <simdcompact.h>
#include <stdio.h>

struct particle {
    float position[3];
    float life;
    int id;
};

int main(void) {
    constexpr int N = 1000;
    static struct particle particles[N];
    for (int i = 0; i < N; i++)
        particles[i] = (struct particle){.life = i % 4 == 1 ? 0.5F : 0, .id = i};

    simdc_mask alive = {
        .data = &particles->life, .type = SIMDC_F32, .test = SIMDC_GT, .stride = sizeof *particles};
    int64_t count = simdc_compact(nullptr, particles, N, particles, N, sizeof *particles, &alive);
    printf("%d of %d particles are alive\n", (int)count, N);

    for (int i = 0; i < count; i++)
        if (particles[i].id != 4 * i + 1)
            return 1;
    return count != N / 4;
}
