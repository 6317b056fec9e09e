/* libFuzzer's entry point. $FUZZ_TARGET names the target. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const fuzz_target *chosen_target(void)
{
    for (const fuzz_target *target = fuzz_targets; target->name; target++)
        if (g_strcmp0(target->name, g_getenv("FUZZ_TARGET")) == 0)
            return target;
    fputs("Set FUZZ_TARGET to the name of a folder in tests/fuzz/seeds.\n", stderr);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const fuzz_target *target;
    if (!target)
        target = chosen_target();
    target->run(target, (span){(const char *)data, size});
    return 0;
}
