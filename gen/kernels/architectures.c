/* Chooses what to compile for: the user's list, else the GPUs present, else each major version. */
#include <stdlib.h>

#include "kernels/nvcc.h"
#include "resolve/probe.h"

/* 100 is above 90, and 90 above 90a, since only its PTX runs on later GPUs too. */
static int compare(const void *first, const void *second) {
    const Architecture *a = *(Architecture *const *)first, *b = *(Architecture *const *)second;
    if (a->number != b->number)
        return a->number - b->number;
    int longer = (int)strlen(b->name) - (int)strlen(a->name);
    return longer ? longer : strcmp(a->name, b->name);
}

static Architecture *add(GPtrArray *architectures, int number, const char *suffix) {
    const char *name = pool_printf("%d%s", number, suffix);
    EACH(Architecture, known, architectures)
        if (same(known->name, name))
            return known;
    Architecture *added = POOL_NEW(Architecture);
    *added = (Architecture){.number = number, .name = name};
    g_ptr_array_add(architectures, added);
    g_ptr_array_sort(architectures, compare);
    return added;
}

static GPtrArray *supported_by(const Nvcc *nvcc) {
    GPtrArray *supported = pool_array();
    for (const char *at = nvcc_ask(nvcc, "--list-gpu-code"); (at = strstr(at, "sm_")); at++)
        add(supported, (int)strtol(at + strlen("sm_"), NULL, 10), "");
    if (supported->len == 0)
        fail("'%s --list-gpu-code' names no architecture. Name another nvcc with --toolkit.",
             nvcc->path);
    return supported;
}

/* The highest of `supported` that is not above `number`, or 0. */
static int at_most(GPtrArray *supported, int number) {
    int best = 0;
    EACH(Architecture, architecture, supported)
        if (architecture->number <= number)
            best = architecture->number;
    return best;
}

static G_NORETURN void refuse(const Nvcc *nvcc, GPtrArray *supported, int number,
                              const char *origin) {
    GPtrArray *names = pool_array();
    EACH(Architecture, architecture, supported)
        g_ptr_array_add(names, (char *)architecture->name);
    bool dropped = !at_most(supported, number);
    fail("nvcc %s %s sm_%d (from %s). It supports %s. Choose among those with --arch, or name %s "
         "toolkit with --toolkit.",
         nvcc->release, dropped ? "no longer supports" : "does not support", number, origin,
         array_join(names, ", "), dropped ? "an older" : "a newer");
}

/* nvcc's spellings, CMake's -real and -virtual, and PyTorch's 8.6+PTX. Returns the architecture if
 * the word rules out its PTX. */
static Architecture *add_listed(GPtrArray *chosen, const char *word, const Nvcc *nvcc,
                                GPtrArray *supported, const char *origin) {
    g_autoptr(GRegex) form =
        g_regex_new("^(sm_|compute_|)([1-9][0-9]?)\\.?([0-9])([af]?)(-real|-virtual|\\+PTX|)$",
                    G_REGEX_RAW, 0, NULL);
    char **parts = pool_own(g_regex_split(form, word, 0), (GDestroyNotify)g_strfreev);
    if (g_strv_length(parts) < 6 || (same(parts[1], "compute_") && *parts[5]))
        fail("'%s' (from %s) is not an architecture. Write a list such as 75,90a, or native, "
             "all-major or all.",
             word, origin);
    int number = (int)strtol(parts[2], NULL, 10) * 10 + (*parts[3] - '0');
    const char *suffix = parts[4];
    if (at_most(supported, number) != number)
        refuse(nvcc, supported, number, origin);
    if (number < (*suffix == 'f' ? 100 : *suffix == 'a' ? 90 : 0))
        fail("there is no sm_%d%s (from %s). Write %d.", number, suffix, origin, number);
    Architecture *added = add(chosen, number, suffix);
    bool ptx_alone = same(parts[1], "compute_") || same(parts[5], "-virtual");
    added->machine_code |= !ptx_alone;
    added->ptx |= ptx_alone || same(parts[5], "+PTX");
    return same(parts[5], "-real") ? added : NULL;
}

/* Returns why there is no GPU, or NULL. A card that nvcc has dropped often drives only the display,
 * so it stops the build only if there is no other. */
static const char *add_present(GPtrArray *chosen, const Nvcc *nvcc, GPtrArray *supported) {
    const char *problem = NULL;
    GPtrArray *gpus = gpus_present(&problem);
    int newest = 0;
    EACH(Gpu, gpu, gpus)
        newest = MAX(newest, gpu->major * 10 + gpu->minor);
    EACH(Gpu, gpu, gpus) {
        int number = gpu->major * 10 + gpu->minor, nearest = at_most(supported, number);
        if (!at_most(supported, newest))
            refuse(nvcc, supported, number, pool_printf("this machine's %s", gpu->name));
        if (!nearest) {
            notice(
                "nvcc %s no longer supports sm_%d, so the code will not run on this machine's %s",
                nvcc->release, number, gpu->name);
            continue;
        }
        if (nearest != number)
            notice("nvcc %s does not know sm_%d (%s); compiling for sm_%d, whose PTX runs on it",
                   nvcc->release, number, gpu->name, nearest);
        Architecture *added = add(chosen, nearest, "");
        added->machine_code = true;
        added->ptx |= nearest != number;
    }
    return gpus->len > 0 ? NULL : problem ? problem : "";
}

/* Machine code runs on the later minor versions too, so the lowest of each major one serves. */
static void add_supported(GPtrArray *chosen, GPtrArray *supported, bool majors_only) {
    int major = 0;
    EACH(Architecture, architecture, supported) {
        if (!majors_only || architecture->number / 10 != major)
            add(chosen, architecture->number, "")->machine_code = true;
        major = architecture->number / 10;
    }
}

/* The device linker leaves only machine code. */
static void drop_ptx(GPtrArray *chosen, const char *origin) {
    EACH(Architecture, architecture, chosen) {
        if (!architecture->machine_code)
            fail(
                "%s asks for the PTX of %s alone, but -rdc=true links machine code and keeps no PTX. Write %s.",
                origin, architecture->name, architecture->name);
        if (architecture->ptx)
            notice(
                "-rdc=true keeps no PTX, so the code runs only on the architectures that it is compiled for. Write %s-real to say that this is meant.",
                architecture->name);
        architecture->ptx = false;
    }
}

/* So that later GPUs can run it, unless the list says -real. */
static void add_ptx(GPtrArray *chosen, GPtrArray *real) {
    Architecture *highest = NULL;
    EACH(Architecture, architecture, chosen)
        if (!g_ptr_array_find(real, architecture, NULL))
            highest = architecture;
    if (highest)
        highest->ptx = true;
}

GPtrArray *architectures_choose(const Nvcc *nvcc, const char *list, const char *origin,
                                bool linked) {
    GPtrArray *supported = supported_by(nvcc), *chosen = pool_array(), *real = pool_array();
    if (!list && add_present(chosen, nvcc, supported))
        add_supported(chosen, supported, true);
    GPtrArray *words = array_split(list ? list : "", ",; \t\r\n");
    EACH(const char, word, words) {
        const char *problem = NULL;
        if (same(word, "native"))
            problem = add_present(chosen, nvcc, supported);
        else if (same(word, "all") || same(word, "all-major"))
            add_supported(chosen, supported, same(word, "all-major"));
        else if (*word)
            g_ptr_array_add(real, add_listed(chosen, word, nvcc, supported, origin));
        if (problem)
            fail("%s says native, but there is no GPU. List the architectures instead.\n%s", origin,
                 problem);
    }
    if (chosen->len == 0)
        fail("%s names no architecture. Write a list such as 75,90.", origin);
    add_ptx(chosen, real);
    if (linked)
        drop_ptx(chosen, origin);
    return chosen;
}
