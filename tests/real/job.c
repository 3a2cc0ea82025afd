/* Runs the jobs that the arguments name. With MAPS_FILE set, it then saves its memory map there,
 * which shows the files that the libraries opened by themselves too. With AGAIN_AT_EXIT set, it
 * runs the first job once more, from a handler that is older than any library's loading. With
 * LOAD_ONLY set to a library's number, main loads that library and runs no job. */
#include "job.h"

static struct {
    const char *name;
    void (*run)(void);
} jobs[64];
static int job_count;

void job_add(const char *name, void (*run)(void)) {
    EXPECT(job_count < COUNT(jobs));
    jobs[job_count].name = name;
    jobs[job_count++].run = run;
}

void job_fail(const char *file, int line, const char *condition) {
    fflush(stdout);
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    exit(1);
}

static void run_job(const char *name) {
    int index = 0;
    while (index < job_count && strcmp(jobs[index].name, name) != 0)
        index++;
    if (index == job_count)
        job_fail(name, 0, "a job of this name in the program");
    jobs[index].run();
}

static void save_maps(const char *path) {
    FILE *from = fopen("/proc/self/maps", "r"), *to = fopen(path, "w");
    EXPECT(from && to);
    for (int c; (c = getc(from)) != EOF;)
        putc(c, to);
    EXPECT(fclose(from) == 0 && fclose(to) == 0);
}

static const char *job_at_exit;

static void run_job_at_exit(void) {
    run_job(job_at_exit);
}

int main(int argc, char **argv) {
    EXPECT(argc > 1);
    cuda_dyn_set_error_handler(cuda_dyn_exit_on_error);
    job_at_exit = argv[1];
    if (getenv("AGAIN_AT_EXIT"))
        atexit(run_job_at_exit);
    const char *load_only = getenv("LOAD_ONLY");
    if (load_only)
        return !cuda_dyn_load((cuda_dyn_library)strtol(load_only, NULL, 10));
    for (int i = 1; i < argc; i++)
        run_job(argv[i]);
    const char *maps = getenv("MAPS_FILE");
    if (maps)
        save_maps(maps);
    return 0;
}
