/* cuda-dyn diff: what changed between two toolkits. */
#include <stdio.h>

#include "commands/commands.h"
#include "resolve/abi.h"
#include "resolve/load.h"

typedef struct {
    const Decl *function;
    GPtrArray *differences; /* NULL if it was added or removed */
} Entry;

typedef struct {
    const Toolkit *toolkits[2];
    GPtrArray *compared, *not_compared; /* library names */
    GPtrArray *added, *removed, *changed;
    GPtrArray *types; /* differences */
} Report;

static void add_entry(GPtrArray *entries, const Decl *function, GPtrArray *differences) {
    Entry *entry = POOL_NEW(Entry);
    *entry = (Entry){function, differences};
    g_ptr_array_add(entries, entry);
}

static const char *meaning_of(const Decl *function) {
    return pool_printf("%s %d", function->public_name, function->visibility);
}

/* Functions pair up by symbol, and those that are left by the name that users write. */
static void compare_all_functions(Report *report, Comparison *comparison, Model *a, Model *b) {
    GHashTable *a_symbols = functions_by_symbol(a), *b_symbols = functions_by_symbol(b);
    GHashTable *unpaired = pool_names(), *paired = pool_pointers();
    EACH(Decl, decl, b->decls)
        if (decl->symbol && library_of(decl)->chosen &&
            !g_hash_table_contains(a_symbols, decl->symbol))
            g_hash_table_insert(unpaired, (char *)meaning_of(decl), decl);
    EACH(Decl, decl, a->decls) {
        if (!decl->symbol || !library_of(decl)->chosen)
            continue;
        Decl *other = g_hash_table_lookup(b_symbols, decl->symbol);
        other = other ? other : g_hash_table_lookup(unpaired, meaning_of(decl));
        GPtrArray *differences = other ? compare_functions(comparison, decl, other) : NULL;
        if (!other || differences->len > 0)
            add_entry(other ? report->changed : report->removed, decl, differences);
        g_hash_table_add(paired, other);
    }
    EACH(Decl, decl, b->decls)
        if (decl->symbol && library_of(decl)->chosen && !g_hash_table_contains(paired, decl))
            add_entry(report->added, decl, NULL);
}

static void compare_all_types(Report *report, Comparison *comparison, Model *a, Model *b) {
    EACH(Decl, decl, a->decls) {
        if (!decl->members || !tag_title(decl) || !library_of(decl) || !library_of(decl)->chosen)
            continue;
        const Decl *other = decl->name ? g_hash_table_lookup(b->tags, decl->name)
                                       : g_hash_table_lookup(b->names, decl->alias->name);
        if (other && other->kind == DECL_TYPEDEF)
            other = type_tag(other->type);
        if (other && other->kind == decl->kind && other->members &&
            compare_tags(comparison, decl, other))
            g_ptr_array_add(report->types, (void *)compare_tags(comparison, decl, other));
    }
}

/* What source can call. Older versions stay exported, and would hide that a name has moved on. */
static Model *load_main_headers(const LoadRequest *request, Toolkit *toolkit) {
    Model *model = load_model(request, toolkit);
    GPtrArray *decls = pool_array();
    EACH(Decl, decl, model->decls)
        if (!decl->header->further)
            g_ptr_array_add(decls, decl);
    model->decls = decls;
    return model;
}

static Report compare_toolkits(const LoadRequest *request, Toolkit *first, Toolkit *second) {
    Report report = {{first, second}, pool_array(), pool_array(), pool_array(),
                     pool_array(),    pool_array(), pool_array()};
    Model *a = load_main_headers(request, first), *b = load_main_headers(request, second);
    EACH(Library, library, a->libraries) {
        Library *other = b->libraries->pdata[library_index];
        if (library->chosen || other->chosen)
            g_ptr_array_add(library->chosen == other->chosen ? report.compared
                                                             : report.not_compared,
                            (char *)library->about->name);
        library->chosen = other->chosen = library->chosen && other->chosen;
    }
    Comparison *comparison = comparison_new();
    compare_all_functions(&report, comparison, a, b);
    compare_all_types(&report, comparison, a, b);
    return report;
}

static void print_entries(const char *title, GPtrArray *entries) {
    printf("\n%s: %u\n", title, entries->len);
    EACH(Entry, entry, entries) {
        const Decl *function = entry->function;
        printf("  %s %s", library_of(function)->about->name, function->public_name);
        printf(same(function->public_name, function->symbol) ? "\n" : " (%s)\n", function->symbol);
        if (entry->differences)
            EACH(Difference, difference, entry->differences)
                printf("      %s\n", difference->text);
    }
}

static void print_text(const Report *report) {
    printf("CUDA %s against CUDA %s: %s\n", toolkit_version(report->toolkits[0]),
           toolkit_version(report->toolkits[1]), array_join(report->compared, ", "));
    if (report->not_compared->len > 0)
        printf("Not compared, as only one toolkit has them: %s\n",
               array_join(report->not_compared, ", "));
    print_entries("Added", report->added);
    print_entries("Removed", report->removed);
    print_entries("Changed", report->changed);
    printf("\nChanged types: %u\n", report->types->len);
    EACH(Difference, difference, report->types)
        printf("  %s\n", difference->text);
}

static const char *json_strings(GPtrArray *strings) {
    GPtrArray *items = pool_array();
    EACH(const char, text, strings)
        g_ptr_array_add(items, (char *)json_string(text));
    return array_join(items, ", ");
}

static const char *json_differences(GPtrArray *differences, const char *separator) {
    GPtrArray *items = pool_array();
    EACH(Difference, difference, differences)
        g_ptr_array_add(items, pool_printf("{\"kind\": \"%s\", \"text\": %s}", difference->kind,
                                           json_string(difference->text)));
    return array_join(items, separator);
}

static void print_json_entries(const char *key, GPtrArray *entries) {
    printf("  \"%s\": [", key);
    EACH(Entry, entry, entries) {
        const Decl *function = entry->function;
        printf("%s\n    {\"library\": \"%s\", \"name\": %s, \"symbol\": %s", entry_index ? "," : "",
               library_of(function)->about->name, json_string(function->public_name),
               json_string(function->symbol));
        if (entry->differences)
            printf(", \"reasons\": [%s]", json_differences(entry->differences, ", "));
        printf("}");
    }
    printf("],\n");
}

static void print_json(const Report *report) {
    printf("{\n  \"format\": 1,\n  \"from\": \"%s\",\n  \"to\": \"%s\",\n  \"compared\": [%s],\n"
           "  \"not_compared\": [%s],\n",
           toolkit_version(report->toolkits[0]), toolkit_version(report->toolkits[1]),
           json_strings(report->compared), json_strings(report->not_compared));
    print_json_entries("added", report->added);
    print_json_entries("removed", report->removed);
    print_json_entries("changed", report->changed);
    printf("  \"types\": [\n    %s]\n}\n", json_differences(report->types, ",\n    "));
}

static int run(char **arguments) {
    gboolean json = FALSE;
    char *libs = NULL, **include_dirs = NULL;
    const GOptionEntry options[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
                                    {"libs", 0, 0, G_OPTION_ARG_FILENAME, &libs,
                                     "Compare these libraries (default: all)", "a,b"},
                                    {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &include_dirs,
                                     "Search DIR for headers", "DIR"},
                                    {0}};
    GPtrArray *operands = command_parse(&diff_command, arguments, options, NULL);
    if (operands->len != 2)
        fail("diff takes two toolkit folders. See 'cuda-dyn diff --help'.");
    LoadRequest request = {.libs = libs ? libs : "all",
                           .descriptions = descriptions_load(pool_array()),
                           .include_dirs = array_of(include_dirs),
                           .defines = pool_array(),
                           .lenient = !libs || same(libs, "all")};
    Toolkit *first = toolkit_find(operands->pdata[0]);
    Report report = compare_toolkits(&request, first, toolkit_find(operands->pdata[1]));
    (json ? print_json : print_text)(&report);
    return 0;
}

const Command diff_command = {"diff", "TOOLKIT_A TOOLKIT_B",
                              "List the functions added, removed and changed between two toolkits",
                              "cuda-dyn diff /usr/local/cuda-12.9 /usr/local/cuda-13.0", run};
