/* With -DCUDA_DYN_TRACE, reports each call: to stderr, a handler, or a Chrome trace file.
 *
 * A pointer is printed and never followed, as it may be a device's. */
#include "dispatch/dispatch.h"
#include "os/system_headers.h"

#ifndef CUDA_DYN_TRACE

int cuda_dyn_set_trace_handler(cuda_dyn_trace_handler handler) {
    (void)handler;
    return 0;
}

#else

static void *cuda_dyn_trace_handler_in_use;

#ifndef _WIN32
/* Without it, a child that is forked before the first call would take its parent's file. */
static uintptr_t cuda_dyn_first_process;
__attribute__((constructor)) static void cuda_dyn_note_first_process(void) {
    cuda_dyn_first_process = cuda_dyn_os_process();
}
#define CUDA_DYN_IS_FORKED(process) (cuda_dyn_first_process && cuda_dyn_first_process != (process))
#else
#define CUDA_DYN_IS_FORKED(process) 0
#endif

int cuda_dyn_set_trace_handler(cuda_dyn_trace_handler handler) {
    (void)CUDA_DYN_SET(&cuda_dyn_trace_handler_in_use, CUDA_DYN_AS(void *, handler));
    return 1;
}

static void cuda_dyn_append_value(char **text, const struct cuda_dyn_traced *traced,
                                  struct cuda_dyn_value value) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32[4];
        uint64_t u64;
        float f32;
        double f64;
    } copy;
    if (traced->print_as == CUDA_DYN_AS_BYTES || value.size > sizeof copy) {
        cuda_dyn_append(text, "{%u bytes}", (unsigned)value.size);
        return;
    }
    memset(&copy, 0, sizeof copy);
    memcpy(&copy, value.address, value.size);
    unsigned long long bits = value.size == 1   ? copy.u8
                              : value.size == 2 ? copy.u16
                              : value.size == 4 ? copy.u32[0]
                                                : copy.u64;
    long long number = value.size == 1   ? (int8_t)bits
                       : value.size == 2 ? (int16_t)bits
                       : value.size == 4 ? (int32_t)bits
                                         : (long long)bits;
    const char *name = traced->names ? cuda_dyn_name_of(traced->names, number) : NULL;
    if (name)
        cuda_dyn_append(text, "%s", name);
    else if (traced->print_as == CUDA_DYN_AS_ADDRESS && !bits)
        cuda_dyn_append(text, "NULL");
    else if (traced->print_as == CUDA_DYN_AS_ADDRESS)
        cuda_dyn_append(text, "0x%llx", bits);
    else if (traced->print_as == CUDA_DYN_AS_UNSIGNED)
        cuda_dyn_append(text, "%llu", bits);
    else if (traced->print_as == CUDA_DYN_AS_REAL)
        cuda_dyn_append(text, "%g", value.size == sizeof(float) ? (double)copy.f32 : copy.f64);
    else if (traced->print_as == CUDA_DYN_AS_WORDS)
        for (size_t i = 0; i * 4 < value.size; i++)
            cuda_dyn_append(text, "%s%lu%s", i ? " " : "{", (unsigned long)copy.u32[i],
                            i * 4 + 4 < value.size ? "" : "}");
    else if (traced->print_as != CUDA_DYN_AS_NOTHING)
        cuda_dyn_append(text, "%lld", number);
}

static int cuda_dyn_matches_call(void *context, const char *glob) {
    const cuda_dyn_call *call = (const cuda_dyn_call *)context;
    return cuda_dyn_matches(glob, call->name) || cuda_dyn_matches(glob, call->symbol);
}

/* CUDA_DYN_TRACE holds globs, separated by commas. Unset, it lets every call through. */
static int cuda_dyn_is_traced(cuda_dyn_call *call) {
    char *globs = cuda_dyn_os_getenv("CUDA_DYN_TRACE");
    int traced = !globs || strcmp(globs, "1") == 0 ||
                 cuda_dyn_walk_items(globs, ",", "", cuda_dyn_matches_call, call);
    free(globs);
    return traced;
}

/* NULL if it could not be created. A child after fork writes a file of its own, named PATH.PID. */
static FILE *cuda_dyn_trace_stream(const char *path) {
    static void *stream, *owner;
    uintptr_t process = cuda_dyn_os_process();
    if (CUDA_DYN_GET(&owner) == (void *)process)
        return (FILE *)CUDA_DYN_GET(&stream);
    char *own_path = cuda_dyn_duplicate(path);
    if (own_path && CUDA_DYN_IS_FORKED(process))
        cuda_dyn_append(&own_path, ".%llu", (unsigned long long)process);
    FILE *fresh = own_path ? cuda_dyn_os_create(own_path) : NULL;
    if (fresh)
        setvbuf(fresh, NULL, _IONBF, 0); /* a child would write a buffer's text again */
    else
        fprintf(stderr, "cuda-dyn: cannot write the trace to %s: %s\n", path, strerror(errno));
    free(own_path);
    (void)CUDA_DYN_SET(&stream, fresh);
    (void)CUDA_DYN_SET(&owner, (void *)process);
    return fresh;
}

/* Each event writes over the closing bracket and adds its own, so the file is whole JSON at any
 * moment, even after a crash. Names and values hold nothing that JSON would escape. */
static void cuda_dyn_write_event(FILE *stream, const cuda_dyn_call *call) {
    int follows = fseek(stream, -3, SEEK_END) == 0;
    char *event = NULL;
    cuda_dyn_append(&event,
                    "%s\n{\"name\":\"%s\",\"ph\":\"X\",\"ts\":%llu.%03llu,\"dur\":%llu.%03llu,"
                    "\"pid\":%llu,\"tid\":%llu,\"args\":{\"symbol\":\"%s\",\"arguments\":\"%s\","
                    "\"result\":\"%s\"}}\n]\n",
                    follows ? "," : "[", call->name, call->start_ns / 1000, call->start_ns % 1000,
                    call->duration_ns / 1000, call->duration_ns % 1000,
                    (unsigned long long)cuda_dyn_os_process(), call->thread, call->symbol,
                    call->arguments, call->result);
    if (event)
        fwrite(event, 1, strlen(event), stream);
    free(event);
}

static void cuda_dyn_deliver(const cuda_dyn_call *call) {
    void *handler = CUDA_DYN_GET(&cuda_dyn_trace_handler_in_use);
    char *path = cuda_dyn_os_getenv("CUDA_DYN_TRACE_JSON");
    FILE *stream = NULL;
    if (path) {
        cuda_dyn_os_lock(stderr); /* a lock that is at hand, and that glibc frees at a fork */
        if ((stream = cuda_dyn_trace_stream(path)) != NULL)
            cuda_dyn_write_event(stream, call);
        cuda_dyn_os_unlock(stderr);
    }
    if (handler)
        CUDA_DYN_AS(cuda_dyn_trace_handler, handler)(call);
    else if (!stream)
        fprintf(stderr, "cuda-dyn: [%llu] %s(%s)%s%s (%llu.%03llu us)\n", call->thread, call->name,
                call->arguments, *call->result ? " = " : "", call->result, call->duration_ns / 1000,
                call->duration_ns % 1000);
    free(path);
}

CUDA_DYN_PRIVATE void cuda_dyn_trace(const struct cuda_dyn_state *state,
                                     const struct cuda_dyn_function *function,
                                     const struct cuda_dyn_traced *traced,
                                     const struct cuda_dyn_value *values, size_t count,
                                     uint64_t start) {
    static CUDA_DYN_THREAD int tracing; /* the handler's own calls are left out */
    uint64_t end = cuda_dyn_os_now();
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    const char *symbol = CUDA_DYN_SYMBOL_OF(function);
    cuda_dyn_call call = {state->library, traced->name, symbol, "", "", start, end - start, 0};
    if (!tracing && cuda_dyn_is_traced(&call)) {
        char *result = NULL, *arguments = NULL;
        cuda_dyn_append_value(&result, traced, *values);
        for (size_t i = 1; i < count; i++) {
            cuda_dyn_append(&arguments, "%s%s=", i > 1 ? ", " : "", traced[i].name);
            cuda_dyn_append_value(&arguments, &traced[i], values[i]);
        }
        call.arguments = arguments ? arguments : "";
        call.result = result ? result : "";
        call.thread = cuda_dyn_os_thread();
        tracing = 1;
        cuda_dyn_deliver(&call);
        tracing = 0;
        free(result);
        free(arguments);
    }
    cuda_dyn_os_restore_errno(saved);
}

#endif
