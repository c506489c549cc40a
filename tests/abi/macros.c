/* Uses the macros, which including the headers does not compile. It is C99 and also C++. */
#include <simdcompact_arrow.h>

struct particle {
    int id;
    float position[3];
};

int main(void) {
    simdc_step path[] = {SIMDC_EACH(struct particle, 100), SIMDC_FIELD(struct particle, position),
                         SIMDC_AT(float, 3, 2)};
    (void)path;
    return 0;
}
