#include "emit/merge.h"

#include "base/template.h"
#include "emit/vendor.h"

/* In cuda_dyn.h, what needs the libraries' headers lies between this and the last #endif. */
#define BODY_BEGINS prefixed("#define CUDA_DYN_LIBRARIES_H\n")

/* A line or a paragraph. */
typedef struct {
    const char *text;
    GPtrArray *owners; /* the emissions that have it */
} Piece;

static const char *major_of(const Emission *emission) {
    return decimal(emission->model->one_of_majors);
}

/* Splits at blank lines that lie outside every #if and are followed by no indented line. */
static GPtrArray *paragraphs_of(const char *text) {
    GPtrArray *paragraphs = pool_array();
    const char *start = text + strspn(text, "\n");
    int depth = 0;
    for (const char *line = start, *end; (end = strchr(line, '\n')); line = end + 1) {
        depth += (strncmp(line, "#if", 3) == 0) - (strncmp(line, "#endif", 6) == 0);
        const char *next = end + strspn(end, "\n");
        if (line >= start && depth == 0 && (!*next || (next > end + 1 && *next != ' '))) {
            g_ptr_array_add(paragraphs, pool_copy(start, (size_t)(end + 1 - start)));
            start = next;
        }
    }
    return paragraphs;
}

/* Weaves `texts` into `pieces`, sharing those that are there already and keeping both orders. */
static void weave(GPtrArray *pieces, GPtrArray *texts, Emission *owner) {
    guint next = 0;
    EACH(const char, text, texts) {
        guint place = next;
        while (place < pieces->len && !same(((Piece *)pieces->pdata[place])->text, text))
            place++;
        if (place == pieces->len) {
            Piece *piece = POOL_NEW(Piece);
            *piece = (Piece){text, pool_array()};
            g_ptr_array_insert(pieces, (gint)(place = next), piece);
        }
        g_ptr_array_add(((Piece *)pieces->pdata[place])->owners, owner);
        next = place + 1;
    }
}

static const char *condition_for(GPtrArray *emissions) {
    GPtrArray *tests = pool_array();
    EACH(Emission, emission, emissions)
        g_ptr_array_add(tests,
                        pool_printf(prefixed("CUDA_DYN_CUDA_MAJOR == %s"), major_of(emission)));
    return array_join(tests, " || ");
}

static const char *under_conditions(GPtrArray *pieces, GPtrArray *emissions) {
    GString *out = pool_string();
    const char *open = NULL;
    EACH(Piece, piece, pieces) {
        const char *condition =
            piece->owners->len < emissions->len ? condition_for(piece->owners) : NULL;
        if (open && !same(condition, open))
            append(out, "#endif /* ", open, " */\n", NULL);
        g_string_append(out, piece_index ? "\n" : "");
        if (condition && !same(condition, open))
            append(out, "#if ", condition, "\n", NULL);
        g_string_append(out, piece->text);
        open = condition;
    }
    if (open)
        append(out, "#endif /* ", open, " */\n", NULL);
    return out->str;
}

/* A standalone pair has declarations of its own, so it follows only a toolkit that lacks nothing.
 */
static const char *headers_installed(GPtrArray *emissions) {
    GPtrArray *tests = array_split("__has_include(<cuda.h>)", "\n");
    EACH(Emission, emission, emissions)
        EACH(Directive, directive, emission->model->preamble)
            if (emission->restatement && directive->included && directive->included->wanted)
                array_add_once(tests, emit_has_include(directive));
    return array_join(tests, " && \\\n    ");
}

static const char *choice_of_major(GPtrArray *emissions, const char *defines) {
    const Emission *newest = emissions->pdata[0];
    GPtrArray *majors = pool_array();
    EACH(Emission, emission, emissions)
        g_ptr_array_insert(majors, 0, (char *)major_of(emission));
    const char *otherwise =
        newest->restatement
            ? pool_printf(prefixed("#define CUDA_DYN_CUDA_MAJOR %s"), major_of(newest))
            : prefixed(
                  "#error \"cuda_dyn cannot find cuda.h, which tells the version of CUDA. Add the "
                  "toolkit's include folder.\"");
    return template_fill("templates/major.h.in", "installed", headers_installed(emissions),
                         "include", emit_quietly(pool_printf("%s#include <cuda.h>", defines)),
                         "otherwise", otherwise, "is-known", condition_for(emissions), "majors",
                         array_join(majors, " and "), NULL);
}

static void weave_paragraphs(GPtrArray *pieces, const char *text, const char *ending,
                             Emission *owner) {
    ending = template_fill(ending, "major", major_of(owner), NULL);
    weave(pieces, paragraphs_of(pool_printf("%s\n%s", text, ending)), owner);
}

/* The head serves CUDA_DYN_LOADER_ONLY, where no major is known. It differs only if one toolkit
 * lacks a library, so it takes every line of each. */
char *merge_headers(GPtrArray *emissions) {
    GPtrArray *head = pool_array(), *body = pool_array();
    EACH(Emission, emission, emissions) {
        char *text = emit_header(emission), *rest = strstr(text, BODY_BEGINS) + strlen(BODY_BEGINS);
        *g_strrstr(rest, "#endif") = '\0';
        weave(head, array_split(pool_copy(text, (size_t)(rest - text)), "\n"), emission);
        weave_paragraphs(body, rest, "templates/same_major.h.in", emission);
    }
    GString *out = pool_string();
    EACH(Piece, line, head)
        append(out, line->text, "\n", NULL);
    const Emission *newest = emissions->pdata[0];
    const char *defines =
        pool_printf("%s%s", newest->restatement ? prefixed("#define " FOLLOWS_HEADERS "\n") : "",
                    emit_defines(newest->model));
    append(out, choice_of_major(emissions, defines), "\n", under_conditions(body, emissions),
           "\n#endif\n", NULL);
    return out->str;
}

char *merge_sources(GPtrArray *emissions) {
    GPtrArray *pieces = pool_array();
    EACH(Emission, emission, emissions)
        weave_paragraphs(pieces, emit_source(emission), "templates/same_major.c.in", emission);
    const Piece *banner = g_ptr_array_steal_index(pieces, 0);
    return template_fill("templates/majors.c.in", "banner", banner->text, "choice",
                         choice_of_major(emissions, ""), "rest",
                         under_conditions(pieces, emissions), NULL);
}
