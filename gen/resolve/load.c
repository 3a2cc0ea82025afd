#include "resolve/load.h"

#include "base/output.h"
#include "base/template.h"
#include "model/owner.h"
#include "resolve/library.h"
#include "scan/scan.h"

enum { HEADER_LIMIT_MIB = 64 };

/* Whether the folder has a header that a toolkit named by an option has too. */
static bool rivals_toolkit(const LoadRequest *request, const char *folder, const Toolkit *toolkit) {
    GPtrArray *alone = array_of((char *[]){(char *)folder, NULL});
    EACH(Description, about, request->descriptions)
        if (same(toolkit->origin, "--toolkit") && header_in(alone, about->headers->pdata[0]) &&
            header_in(toolkit->include_dirs, about->headers->pdata[0]))
            return true;
    return false;
}

static GPtrArray *folders_in_variable(const char *variable) {
    GPtrArray *folders = pool_array();
    GPtrArray *items = folders_of_variable(variable);
    EACH(const char, item, items)
        if (g_file_test(*item ? item : ".", G_FILE_TEST_IS_DIR))
            array_add_once(folders, normal_path(item));
    return folders;
}

/* -I, then CPATH, as for a compiler. We take CPATH away from libclang, since a cluster's module
 * sets it to one toolkit, which would then stand in for any other. */
static GPtrArray *users_include_dirs(const LoadRequest *request, const Toolkit *toolkit) {
    static GPtrArray *cpath;
    if (!cpath) {
        cpath = folders_in_variable("CPATH");
        g_unsetenv("CPATH");
    }
    GPtrArray *folders = pool_array();
    g_ptr_array_extend(folders, request->include_dirs, NULL, NULL);
    EACH(const char, folder, cpath)
        if (!rivals_toolkit(request, folder, toolkit))
            array_add_once(folders, folder);
    return folders;
}

GPtrArray *load_include_dirs(const LoadRequest *request, Toolkit *toolkit) {
    EACH(Description, description, request->descriptions) {
        GPtrArray *variables = description->prefix_variables;
        EACH(const char, variable, variables) {
            const char *prefix = g_getenv(variable);
            if (prefix && *prefix)
                toolkit_add_prefix(toolkit, prefix);
        }
    }
    GPtrArray *folders = users_include_dirs(request, toolkit),
              *last = folders_in_variable("C_INCLUDE_PATH");
    EACH(const char, folder, last)
        array_add_once(toolkit->include_dirs, folder);
    EACH(const char, folder, toolkit->include_dirs)
        array_add_once(folders, folder);
    return folders;
}

static void note_left_out(const Description *about) {
    notice("%s is left out: %s is not installed", description_api(about),
           (char *)about->headers->pdata[0]);
}

/* The name of an API in several files stands for all of them. */
static GPtrArray *named_libraries(const LoadRequest *request) {
    GPtrArray *named = pool_array(), *known = pool_array();
    EACH(Description, description, request->descriptions) {
        array_add_once(known, description_api(description));
        array_add_once(known, description->name);
    }
    GPtrArray *names = array_split(request->libs, ",");
    EACH(char, name, names) {
        guint before = named->len;
        g_strstrip(name);
        EACH(Description, description, request->descriptions)
            if (g_ascii_strcasecmp(name, description->name) == 0 ||
                g_ascii_strcasecmp(name, description_api(description)) == 0)
                g_ptr_array_add(named, description);
        if (named->len == before)
            fail("--libs: '%s' is not a library.%s Choose from: %s.", name, suggestion(name, known),
                 array_join(known, ", "));
    }
    if (named->len == 0)
        fail("--libs is empty. Choose from: %s.", array_join(known, ", "));
    return named;
}

/* The libraries that the options ask for, or NULL if wrapper.h is to decide. */
static GPtrArray *wanted_libraries(const LoadRequest *request) {
    bool all = same(request->libs, "all");
    GPtrArray *wanted = request->libs && !all ? named_libraries(request) : pool_array();
    EACH(Description, description, request->descriptions)
        if (all || (!description->built_in && !(description->replaces && request->libs)))
            g_ptr_array_add(wanted, description);
    return wanted->len > 0 ? wanted : NULL;
}

/* A stub wins over a shared library, so `all` must not take another library's calls unasked. */
static GPtrArray *without_namesakes(GPtrArray *wanted, GPtrArray *include_dirs) {
    GPtrArray *kept = pool_array();
    EACH(Description, about, wanted)
        if (about->gives_way_to && find_header(include_dirs, about->gives_way_to))
            notice(
                "%s is left out, as its stubs would take the calls to %s's functions. To bind it, name it in --libs.",
                about->name, about->gives_way_to);
        else
            g_ptr_array_add(kept, about);
    return kept;
}

/* Any library will do in a folder that the user named. The search stops short of a whole toolkit
 * only for libraries that come with the driver, such as NVML, whose headers need no others. */
Toolkit *load_toolkit(const LoadRequest *request, const char *chosen) {
    GPtrArray *wanted = request->header ? NULL : wanted_libraries(request), *headers = pool_array();
    bool stand_alone = wanted != NULL;
    EACH(Description, about, wanted ? wanted : request->descriptions) {
        if (about->kind != KIND_SYSTEM)
            g_ptr_array_add(headers, about->headers->pdata[0]);
        stand_alone &= about->kind != KIND_TOOLKIT;
    }
    return toolkit_find_for(chosen,
                            chosen || (stand_alone && headers->len == 1) ? headers : pool_array());
}

/* The built-in wrapper.h, where a header that is not installed is a note and no error. */
static const char *default_wrapper(const LoadRequest *request, GPtrArray *include_dirs) {
    GString *text = pool_string();
    GPtrArray *lines = array_split(embedded_text("wrapper.h"), "\n");
    EACH(const char, line, lines) {
        const char *name = g_str_has_prefix(line, "#include <") ? strchr(line, '<') + 1 : NULL;
        name = name ? pool_copy(name, strcspn(name, ">")) : NULL;
        if (name)
            append(text, "#if __has_include(<", name, ">)\n", NULL);
        append(text, line, name ? "\n#endif\n" : "\n", NULL);
        EACH(Description, about, request->descriptions)
            if (same(name, about->headers->pdata[0]) && !request->lenient &&
                !find_header(include_dirs, name))
                note_left_out(about);
    }
    return text->str;
}

/* Older versions of a library may lack one that is not the first. */
static GPtrArray *headers_to_include(const Description *about, GPtrArray *folders) {
    GPtrArray *headers = pool_array();
    EACH(const char, glob, about->headers) {
        GPtrArray *names = headers_matching(glob, folders);
        EACH(const char, name, names)
            array_add_once(headers, name);
        if (glob_index > 0 && !about->built_in && !any_glob_matches(about->optional, glob) &&
            !(names->len > 0 && find_header(folders, names->pdata[0])) && headers->len > 0 &&
            find_header(folders, headers->pdata[0]))
            notice("%s: [library] headers: '%s' is not installed", about->path, glob);
    }
    return headers;
}

/* In a built-in description, neighbours with one base name are the same header, as different
 * packages install it. */
static void append_includes(GString *text, const Description *about, GPtrArray *folders) {
    GPtrArray *headers = headers_to_include(about, folders);
    const char *last = NULL;
    if (headers->len == 0)
        return;
    EACH(const char, header, about->include_first)
        append(text, "#if __has_include(<", (char *)headers->pdata[0], ">)\n#include <", header,
               ">\n#endif\n", NULL);
    EACH(const char, header, headers) {
        const char *opening = about->built_in && same(base_name(header), last) ? "#elif"
                              : last                                           ? "#endif\n#if"
                                                                               : "#if";
        append(text, opening, " __has_include(<", header, ">)\n#include <", header, ">\n", NULL);
        last = base_name(header);
    }
    g_string_append(text, "#endif\n");
}

/* A reading for Windows must leave out what cuda_dyn.h leaves out there. */
static void append_library(GString *text, const Description *about, GPtrArray *folders) {
    bool is_posix_only = same(about->unless_macro, "_WIN32");
    g_string_append(text, is_posix_only ? "#ifndef _WIN32\n" : "");
    append_includes(text, about, folders);
    g_string_append(text, is_posix_only ? "#endif\n" : "");
}

/* The order is the descriptions', so that the order in --libs does not change the output. */
static const char *wrapper_for(const LoadRequest *request, GPtrArray *wanted, GPtrArray *folders) {
    GString *text = pool_string();
    EACH(Description, description, request->descriptions)
        if (g_ptr_array_find(wanted, description, NULL))
            append_library(text, description, folders);
    return text->str;
}

static const char *wrapper_from(GPtrArray *preamble) {
    GString *text = pool_string();
    EACH(Directive, directive, preamble)
        g_string_append_printf(text, "#if %s%s%s\n%s\n#endif\n",
                               directive->included ? "__has_include(" : "1",
                               directive->included ? strchr(directive->line, '<') : "",
                               directive->included ? ")" : "", directive_text(directive));
    return text->str;
}

static bool is_included(const Model *model, const Library *library) {
    EACH(Directive, directive, model->preamble)
        if (directive->included && directive->included->library == library)
            return true;
    return false;
}

static void choose_wanted(const LoadRequest *request, Model *model, GPtrArray *wanted,
                          bool required) {
    GHashTable *left_out = pool_names();
    EACH(Description, about, wanted) {
        Library *library = model_library(model, about->name);
        library->chosen = is_included(model, library);
        if (library->chosen || request->lenient)
            continue;
        const char *header = about->headers->pdata[0];
        const char *package = about->install_headers;
        if (!required) {
            if (g_hash_table_add(left_out, (char *)description_api(about)))
                note_left_out(about);
            continue;
        }
        fail("%s: cannot find %s; looked in:\n  %s%sthe system's include folders\nInstall %s, or "
             "pass its folder with -I.",
             description_api(about), header, array_join(model->include_dirs, "\n  "),
             model->include_dirs->len ? "\n  " : "", package ? package : "the library's headers");
    }
}

/* With a HEADER, a user's description says that it may have nothing to do with CUDA. */
static bool needs_toolkit(const LoadRequest *request, GPtrArray *wanted) {
    EACH(Description, description, wanted ? wanted : request->descriptions)
        if (wanted ? description->kind != KIND_SYSTEM : !description->built_in)
            return wanted != NULL;
    return wanted == NULL;
}

/* Its wrappers would pass for the libraries' own, and its guard would hide the new header. */
static void refuse_earlier_output(const LoadRequest *request, const Model *model) {
    EACH(const Header, header, model->headers)
        if (request->header && request->own_banner && !header->platform && !header->described &&
            output_has_banner(header->path, request->own_banner))
            fail(
                "%s is an earlier output of cuda-dyn, and cannot be an input. Give a HEADER that includes the libraries' headers in its place.",
                header->path);
}

Model *load_model(const LoadRequest *request, Toolkit *toolkit) {
    GPtrArray *include_dirs = load_include_dirs(request, toolkit);
    ScanRequest scanning = {.path = request->header,
                            .descriptions = request->descriptions,
                            .include_dirs = users_include_dirs(request, toolkit),
                            .system_dirs = toolkit->include_dirs,
                            .defines = request->defines,
                            .restating = request->restating};
    GPtrArray *wanted = request->header || request->preamble ? NULL : wanted_libraries(request);
    if (wanted && same(request->libs, "all") && !request->lenient)
        wanted = without_namesakes(wanted, include_dirs);
    if (request->header)
        read_text_input(request->header, "header", HEADER_LIMIT_MIB);
    if (needs_toolkit(request, wanted) && scanning.include_dirs->len == 0)
        toolkit_require(toolkit);
    if (!request->header) {
        scanning.path = "wrapper.h";
        scanning.text = request->preamble ? wrapper_from(request->preamble)
                        : wanted          ? wrapper_for(request, wanted, include_dirs)
                                          : default_wrapper(request, include_dirs);
    }

    Model *model = scan(&scanning);
    refuse_earlier_output(request, model);
    model->include_dirs = include_dirs;
    model->may_lack_headers = request->lenient;
    if (wanted)
        choose_wanted(request, model, wanted, !same(request->libs, "all"));
    bool any = false;
    EACH(Library, library, model->libraries) {
        library->chosen |= !wanted && library->present;
        any |= library->chosen;
    }
    if (!any && !request->header)
        fail("none of the libraries' headers is installed. Name a toolkit with --toolkit.");
    if (!any)
        fail("%s includes no header of a known library. Include one, such as cuda.h, or pass "
             "--describe with a description whose 'headers' key names yours.",
             request->header);
    libraries_resolve(model);
    return model;
}
