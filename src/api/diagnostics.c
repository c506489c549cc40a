#include "dispatch/backends.h"
#include "dispatch/context.h"

const char *simdc_backend(const simdc_context *ctx) {
    return simdc_get_backend_name(resolve_context(ctx)->backend);
}

const char *simdc_backend_at(size_t i) {
    const struct backend *backend = simdc_get_runnable_backend(simdc_get_host_cpu(), i);
    return backend ? backend->name : nullptr;
}

const char *simdc_strerror(int64_t error) {
    switch (error) {
    case SIMDC_EINVAL: return "invalid argument";
    case SIMDC_ECAPACITY: return "an array is too short for the selected elements";
    case SIMDC_ERANGE: return "an index is out of range";
    case SIMDC_EOVERLAP: return "an output overlaps another array";
    case SIMDC_EOVERFLOW: return "a length or a result does not fit its type";
    case SIMDC_ENOMEM: return "out of memory";
    case SIMDC_EUNSUPPORTED: return "not supported by this CPU or this build";
    default: return error >= 0 ? "success" : "unknown error";
    }
}

const char *simdc_version(void) {
    return VERSION;
}
