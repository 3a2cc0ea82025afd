#include "scan/further.h"

#include "base/template.h"
#include "model/toolkit.h"

/* The files that exist only in memory. Our own headers come ahead of any that is installed. */
#define IN_MEMORY "/cuda-dyn-in-memory/"
static const char own_folder[] = IN_MEMORY "include";
static const char embedded_folder[] = "gen/libraries/include";
static const char ending_path[] = IN_MEMORY "further.h";

/* Where the branch of a conditional that starts at `at` ends: at its #elif, #else or #endif. */
static const char *end_of_branch(const char *at) {
    for (int depth = 0; *at; at += strcspn(at, "\n")) {
        at += strspn(at, " \t\r\n");
        const char *word = *at == '#' ? at + 1 + strspn(at + 1, " \t") : "";
        bool closes = g_str_has_prefix(word, "endif");
        if (depth == 0 && (closes || g_str_has_prefix(word, "el")))
            break;
        depth += g_str_has_prefix(word, "if") - closes;
    }
    return at;
}

/* Copies each branch that `macro` alone switches on. Defining the macro would be simpler, but it
 * switches off other branches that the model needs, such as the marks of deprecation. */
static void copy_sections(GString *out, const char *text, const char *macro) {
    g_autoptr(GRegex) opens = g_regex_new(
        pool_printf("^\\s*#\\s*(ifdef\\s+%s|(el)?if\\s+defined\\s*\\(?%s\\)?)\\s*$", macro, macro),
        G_REGEX_RAW, 0, NULL);
    for (const char *at = text; (at = strstr(at, macro));) {
        const char *line = at;
        while (line > text && line[-1] != '\n')
            line--;
        at += strcspn(at, "\n");
        if (!g_regex_match_full(opens, line, at - line, 0, 0, NULL, NULL))
            continue;
        const char *end = end_of_branch(at);
        g_string_append_len(out, at, end - at);
        at = end;
    }
}

/* The copy has the header's name, which makes it the same library's. Its namespace lets it define
 * types that another header has repeated, as CUPTI's do. */
static void add_sections(Parse *parse, GString *ending, const char *path, GPtrArray *macros) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file || g_mapped_file_get_length(file) == 0)
        return;
    g_autofree char *text =
        g_strndup(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    GString *sections = pool_string();
    EACH(const char, macro, macros)
        copy_sections(sections, text, macro);
    if (sections->len == 0)
        return;
    const char *copy =
        pool_printf(IN_MEMORY "sections-%u/%s", parse->unsaved->len, base_name(path));
    parse_replace_file(parse, copy,
                       pool_printf("namespace sections { extern \"C\" {%s\n} }\n", sections->str));
    append(ending, "#include <", copy, ">\n", NULL);
}

static void add_library(Parse *parse, GString *ending, const FurtherDescription *further,
                        GPtrArray *folders) {
    append(ending, "#ifdef ", further->guard, "\n", NULL);
    EACH(const char, header, further->headers)
        append(ending, "#if __has_include(<", header, ">)\n#include <", header, ">\n#endif\n",
               NULL);
    EACH(const char, header, further->headers) {
        const char *path = further->sections->len ? find_header(folders, header) : NULL;
        if (path)
            add_sections(parse, ending, path, further->sections);
    }
    g_string_append(ending, "#endif\n");
}

static void add_own_headers(Parse *parse) {
    for (const Embedded *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, embedded_folder))
            parse_replace_file(
                parse, pool_printf("%s%s", own_folder, file->path + strlen(embedded_folder)),
                file->text);
    g_ptr_array_add(parse->arguments, "-I");
    g_ptr_array_add(parse->arguments, (char *)own_folder);
}

Parse *further_parse_new(const ScanRequest *request) {
    Parse *parse = parse_new(request->text ? request->path : ending_path, "c++");
    if (request->text) {
        parse_replace_file(parse, parse->path,
                           pool_printf("%s\n#include <%s>\n", request->text, ending_path));
    } else {
        g_ptr_array_add(parse->arguments, "-include");
        g_ptr_array_add(parse->arguments, (char *)absolute_path(request->path));
    }
    parse->options = CXTranslationUnit_KeepGoing; /* past a header that is not installed */
    add_own_headers(parse);
    GPtrArray *folders = pool_array();
    g_ptr_array_extend(folders, request->include_dirs, NULL, NULL);
    g_ptr_array_extend(folders, request->system_dirs, NULL, NULL);
    GString *ending = pool_string();
    g_string_append(ending, "#error " PARSE_OPTIONAL_REST "\n#define CUDA_DYN_FURTHER\n");
    EACH(Description, description, request->descriptions)
        if (description->further.guard)
            add_library(parse, ending, &description->further, folders);
    parse_replace_file(parse, ending_path, ending->str);
    return parse;
}

void further_settle(Model *model, const Parse *parse) {
    EACH(Header, header, model->headers) {
        header->further =
            same(header->path, ending_path) || (header->parent && header->parent->further);
        header->links_only = g_str_has_prefix(header->path, own_folder);
        header->is_synthetic |= g_str_has_prefix(header->path, IN_MEMORY);
    }
    const char *errors = parse_optional_errors(parse);
    if (errors)
        notice("some functions that the main headers do not declare get no stub: %.*s",
               (int)strcspn(errors, "\n"), errors);
}
