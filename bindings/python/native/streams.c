/* Reading a capsule of an Arrow stream. The producer may need the GIL on another thread, so its
 * callbacks run without it. */
#include "arrow_capsules.h"

#include <errno.h>
#include <time.h>

/* One call returns after this long, so that Python can handle signals. It does not return after
 * each array, because getting the GIL back from a busy thread takes milliseconds. */
static constexpr double MAX_READ_SECONDS = 0.02;
static constexpr size_t MAX_ARRAYS_PER_READ = 128;

static struct ArrowArrayStream *unwrap_stream(PyObject *capsule) {
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, "arrow_array_stream");
    if (stream && !stream->release)
        return (void *)PyErr_Format(PyExc_ValueError, "the Arrow stream has already been consumed");
    return stream;
}

static void release_stream(struct ArrowArrayStream *stream) {
    PyThreadState *thread = PyEval_SaveThread();
    stream->release(stream);
    PyEval_RestoreThread(thread);
}

/* Releases the stream, on which nothing else may be called after an error. */
static PyObject *raise_stream_error(struct ArrowArrayStream *stream, int error) {
    const char *cause = stream->get_last_error(stream);
    OWNED PyObject *message = PyUnicode_FromFormat("%s", cause ? cause : strerror(error));
    release_stream(stream);
    if (message)
        PyErr_SetObject(error == ENOMEM ? PyExc_MemoryError : PyExc_OSError, message);
    return nullptr;
}

/* (stream capsule): a schema capsule */
FUNCTION(read_stream_schema, 1) {
    struct ArrowArrayStream *stream = unwrap_stream(args[0]);
    if (!stream)
        return nullptr;
    struct ArrowSchema schema = {};
    PyThreadState *thread = PyEval_SaveThread();
    int error = stream->get_schema(stream, &schema);
    PyEval_RestoreThread(thread);
    return error ? raise_stream_error(stream, error) : wrap_arrow_schema(&schema);
}

static double get_seconds() {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* (stream capsule): a list of the next array capsules, and whether the stream has ended */
FUNCTION(read_stream_arrays, 1) {
    struct ArrowArrayStream *stream = unwrap_stream(args[0]);
    if (!stream)
        return nullptr;
    struct ArrowArray arrays[MAX_ARRAYS_PER_READ];
    size_t count = 0;
    int error = 0;
    bool is_finished = false;
    PyThreadState *thread = PyEval_SaveThread();
    double deadline = get_seconds() + MAX_READ_SECONDS;
    do {
        arrays[count] = (struct ArrowArray){};
        error = stream->get_next(stream, &arrays[count]);
        is_finished = error || !arrays[count].release;
    } while (!is_finished && ++count < MAX_ARRAYS_PER_READ && get_seconds() < deadline);
    PyEval_RestoreThread(thread);
    OWNED PyObject *capsules = PyList_New(0);
    for (size_t i = 0; i < count; i++) {
        OWNED PyObject *capsule = wrap_arrow_array(&arrays[i]);
        if (capsules && (!capsule || PyList_Append(capsules, capsule) < 0))
            Py_CLEAR(capsules);
    }
    if (!capsules)
        return nullptr;
    if (error) {
        Py_CLEAR(capsules);
        return raise_stream_error(stream, error);
    }
    if (is_finished)
        release_stream(stream);
    return Py_BuildValue("OO", capsules, is_finished ? Py_True : Py_False);
}

/* (array capsule) */
FUNCTION(get_array_address, 1) {
    void *array = PyCapsule_GetPointer(args[0], "arrow_array");
    return array ? PyLong_FromVoidPtr(array) : nullptr;
}

PyMethodDef stream_functions[] = {
    EXPORT(read_stream_schema), EXPORT(read_stream_arrays), EXPORT(get_array_address), {}};
