/* A library exports more than its main headers declare: interop and profiling calls in headers of
 * their own, older versions in sections that a macro switches on, and functions for Windows.
 *
 * The second parse reads all of these after HEADER, for each library whose guard HEADER has set.
 * They come last so that they change nothing before them, and an error in them stops no scan. A
 * glob also sweeps up headers that are only for devices or other systems, so an error in those is
 * worth a note only where it spoils a function's declaration. */
#include "base/template.h"
#include "base/tokens.h"
#include "model/owner.h"
#include "model/toolkit.h"
#include "scan/view.h"

/* Our own headers come ahead of any that is installed. */
static const char own_folder[] = IN_MEMORY "include";
static const char embedded_folder[] = "gen/libraries/include";
static const char ending_path[] = IN_MEMORY "further.h";

/* An #if that is open, and the branch of it that is being read. */
typedef struct {
    int nesting;       /* of brackets, at the start of each branch */
    const char *start; /* of the branch */
} OpenIf;

static bool tests_only(const char *directive, size_t length, const char *macro) {
    return g_strstr_len(directive, (gssize)length, macro) &&
           g_regex_match_simple(
               pool_printf("^# ?(ifdef %s|(el)?if defined ?\\(? ?%s ?\\)?)$", macro, macro),
               tokens_text(tokenize(directive, length, true)), G_REGEX_RAW, 0);
}

/* Copies each branch that `macro` alone switches on. Defining it would be simpler, but
 * it switches off other branches that the model needs, such as the marks of deprecation. A branch
 * within a declaration, such as an enum, declares no function and cannot stand alone. */
static void copy_sections(GString *out, const char *text, const char *macro) {
    if (!strstr(text, macro))
        return;
    g_autoptr(GArray) pieces = split_at_directives(text, strlen(text));
    GPtrArray *open = pool_array();
    const OpenIf *copying = NULL;
    int nesting = 0;
    for (guint i = 0; i < pieces->len; i++) {
        TextSpan piece = g_array_index(pieces, TextSpan, i);
        const char *at = text + piece.start, *word = at + 1 + strspn(at + 1, " \t");
        if (!piece.is_directive) {
            nesting = nesting_after(at, text + piece.end, nesting);
            continue;
        }
        bool opens = g_str_has_prefix(word, "if"), closes = g_str_has_prefix(word, "endif");
        if (opens)
            g_ptr_array_add(open, POOL_NEW(OpenIf));
        if (open->len == 0 || !(opens || closes || g_str_has_prefix(word, "el")))
            continue;
        OpenIf *last = open->pdata[open->len - 1];
        if (copying && last == copying) {
            g_string_append_len(out, last->start, at - last->start);
            copying = NULL;
        }
        if (closes) {
            g_ptr_array_remove_index(open, open->len - 1);
            continue;
        }
        nesting = opens ? nesting : last->nesting;
        *last = (OpenIf){nesting, text + piece.end};
        if (!copying && nesting == 0 && tests_only(at, piece.end - piece.start, macro))
            copying = last;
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

/* Either the headers that its globs match, or those that it names. */
static void add_library(Parse *parse, GString *ending, const FurtherDescription *further,
                        GPtrArray *folders, bool by_glob) {
    GPtrArray *headers = pool_array();
    EACH(const char, name, further->headers)
        if (is_glob(name) == by_glob)
            g_ptr_array_extend(headers, headers_matching(name, folders), NULL, NULL);
    append(ending, "#ifdef ", further->guard, "\n", NULL);
    EACH(const char, header, headers)
        append(ending, "#if __has_include(<", header, ">)\n#include <", header, ">\n#endif\n",
               NULL);
    EACH(const char, header, headers) {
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
    g_ptr_array_add(parse->arguments, "-ferror-limit=0");
    add_own_headers(parse);
    GPtrArray *folders = pool_array();
    g_ptr_array_extend(folders, request->include_dirs, NULL, NULL);
    g_ptr_array_extend(folders, request->system_dirs, NULL, NULL);
    GString *ending = pool_string();
    g_string_append(ending, "#define CUDA_DYN_FURTHER\n");
    for (int by_glob = 0; by_glob < 2; by_glob++) {
        g_string_append(ending, "#error " PARSE_OPTIONAL_REST "\n");
        EACH(Description, description, request->descriptions)
            if (description->further.guard)
                add_library(parse, ending, &description->further, folders, by_glob);
    }
    parse_replace_file(parse, ending_path, ending->str);
    return parse;
}

void further_settle(Model *model, const Parse *parse) {
    EACH(Header, header, model->headers) {
        header->further =
            same(header->path, ending_path) || (header->parent && header->parent->further);
        header->links_only = g_str_has_prefix(header->path, own_folder);
    }
    const char *errors = parse_optional_errors(parse);
    if (errors)
        notice("some functions that the main headers do not declare get no stub: %.*s",
               (int)strcspn(errors, "\n"), errors);
}
