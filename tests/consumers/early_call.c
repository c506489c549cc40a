/* Linked statically and first, this constructor runs before the library's own. It prints the
 * backend at that time, what a call gave then, and the backend that main sees. */
#include <simdcompact.h>
#include <stdio.h>

__attribute__((constructor(101))) static void call_early(void) {
    char text[] = "c a l l e d";
    simdc_mask letters = {.data = text, .type = SIMDC_U8, .test = SIMDC_NE, .operand = " "};
    simdc_compact(NULL, text, sizeof text, text, sizeof text, 1, &letters);
    printf("%s %s ", simdc_backend(NULL), text);
}

int main(void) {
    puts(simdc_backend(NULL));
    return 0;
}
