#include "switch/stand_in.h"

#include <errno.h>
#include <unistd.h>

#include "switch/journal.h"
#include "switch/stubs.h"

/* From the first link until the switch is complete, make must not find an output. */
static const char *unfinished;

static void remove_unfinished(void) {
    unlink(unfinished);
}

G_NORETURN static void give_up(int status) {
    remove_unfinished();
    process_end_like(stop_signal ? stop_signal : status);
}

static bool any_is_switched(const Plan *plan) {
    EACH(Linked, library, plan->libraries)
        if (!library->stays)
            return true;
    return false;
}

/* For Windows, what the arguments name. A folder stands for the files in it. */
static GPtrArray *paths_among(GPtrArray *words) {
    GPtrArray *paths = pool_array();
    EACH(char, word, words)
        if (g_str_has_prefix(word, "-L"))
            g_ptr_array_add(paths, join_path(word + 2, "*"));
        else if (*word != '-' && !g_str_has_suffix(word, ".o") && !g_str_has_suffix(word, ".obj"))
            g_ptr_array_add(paths, word);
    return paths;
}

/* A version script may hide a stub from the library that relies on it. */
static void keep_unserved(const Plan *plan, Binary *output) {
    GHashTable *defined = pool_names();
    GPtrArray *symbols = binary_symbols(output);
    EACH(Symbol, symbol, symbols)
        if (symbol->is_defined)
            g_hash_table_add(defined, (char *)symbol->name);
    EACH(Linked, library, plan->libraries) {
        EACH(const char, name, library->exported)
            if (!library->stays && !g_hash_table_contains(defined, name))
                plan_keep(plan, library,
                          pool_printf("a library expects %s of it, which this link hides", name));
        if (!library->stays && !output->is_elf && array_has(output->needed, library->name))
            plan_keep(plan, library, "the linker still imports from it");
    }
}

static void drop_switched(const Plan *plan, const Binary *output) {
    GPtrArray *names = pool_array();
    EACH(Linked, library, plan->libraries)
        if (!library->stays)
            g_ptr_array_add(names, (char *)library->name);
    if (output->is_elf && !binary_drop_needed(output, names))
        fail("cannot change %s: %s", output->file.path, g_strerror(errno));
}

static Binary *read_output(const Linker *linker) {
    Binary *output = binary_of(map_file(linker->output));
    return output && !output->is_object ? output : NULL;
}

static bool names_a_tool(const Plan *plan, const char *word) {
    const char *file = g_str_has_prefix(word, "-l:")  ? word + 3
                       : g_str_has_prefix(word, "-l") ? pool_printf("lib%s.so", word + 2)
                                                      : NULL;
    EACH(const char, path, plan->tools)
        if (file ? same(file, base_name(path)) : same(file_identity(word), file_identity(path)))
            return true;
    return false;
}

/* The link as it was asked, with what keeps the definitions that stand ahead of CUDA's. */
static Linker with_earlier_definitions(const Plan *plan, Linker linker) {
    GPtrArray *words = pool_array();
    EACH(char, word, linker.words) {
        char *kept[] = {"--push-state", "--no-as-needed", word, "--pop-state", NULL};
        g_ptr_array_extend(words, names_a_tool(plan, word) ? array_of(kept) : array_of_one(word),
                           NULL, NULL);
    }
    EACH(const char, name, plan->mocks)
        g_ptr_array_add(words, pool_printf("--export-dynamic-symbol=%s", name));
    linker.words = words;
    return linker;
}

/* A tentative output comes from a link that allowed undefined symbols, and may not stay. */
static void switch_output(const Plan *plan, const Linker *linker, const LinkSettings *settings,
                          bool is_tentative) {
    Binary *output = plan->output;
    GPtrArray *stubbed = plan_stubbed(plan);
    EACH(Linked, library, stubbed)
        if (!linker_has_c_library(linker))
            plan_keep(plan, library, "the loader needs the C library and its start files");
    if (is_tentative || plan_stubbed(plan)->len > 0 || plan->mocks->len > 0) {
        Linker again = with_earlier_definitions(plan, *linker);
        unlink(linker->output); /* building a loader takes a while, and a kill gives no warning */
        int status = linker_run_again(&again, stubs_for(plan, linker, settings));
        if (stop_signal || (is_tentative && status != 0))
            give_up(status);
        output = status == 0 ? read_output(linker) : NULL;
        if (!output)
            fail("%s links as it is, but not with the stubs. If it has a loader of its own, give "
                 "this one another --prefix.",
                 linker->output);
        keep_unserved(plan, output);
    }
    drop_switched(plan, output);
}

void stand_in_for_linker(char **arguments) {
    Linker linker = linker_find(arguments[0], arguments + 1);
    LinkSettings *settings = settings_read(arguments[0]);
    /* cgo links _cgo_.o only to read off what it imports. */
    if (!settings || array_has(linker.words, "-r") || same(base_name(linker.output), "_cgo_.o")) {
        arguments[0] = (char *)linker.program;
        process_become(array_of(arguments));
    }
    if (settings->archives)
        linker_add_last(&linker, stubs_as_last_resort(&linker, settings));

    process_relay_signals();
    gint64 before = change_time(linker.output);
    GPtrArray *inputs = linker.is_for_windows ? paths_among(linker.words) : pool_array();
    int status = linker_run_first(&linker, inputs);
    bool is_tentative = status != 0 && plan_may_inherit(inputs, settings) &&
                        linker_try_with(&linker, "--allow-shlib-undefined");
    if (change_time(linker.output) == before || !g_file_test(linker.output, G_FILE_TEST_IS_REGULAR))
        process_end_like(status); /* as after --version, or with -o /dev/null */
    unfinished = linker.output;
    before_failing(remove_unfinished);
    if (status != 0 && !is_tentative)
        give_up(status);
    Binary *output = read_output(&linker);
    if (output) {
        Plan plan = plan_link(output, inputs, linker.words, settings);
        if (is_tentative || any_is_switched(&plan) || plan.mocks->len > 0)
            switch_output(&plan, &linker, settings, is_tentative);
        if (is_tentative)
            notice("%s is linked after all: stubs supply what a switched library once did",
                   linker.output);
        journal_add(&plan, settings);
    }
    process_end_like(0);
}
