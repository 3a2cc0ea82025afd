/* Makes one pair out of the pairs for several major versions of CUDA.
 *
 * Each major's pair is written whole, and the texts are woven paragraph by paragraph, under
 * "#if CUDA_DYN_CUDA_MAJOR == N". So the compiler sees exactly the pair of one major, after a few
 * lines that take N from cuda.h. */
#include "base/template.h"
#include "emit/parts.h"
#include "emit/vendor.h"
#include "emit/weave.h"

/* In cuda_dyn.h, what needs the libraries' headers lies between this and the last #endif. */
#define BODY_BEGINS prefixed("#define CUDA_DYN_LIBRARIES_H\n")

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
            fragment_add(paragraphs, NULL, pool_copy(start, (size_t)(end + 1 - start)));
            start = next;
        }
    }
    return paragraphs;
}

static const char *condition_for(unsigned majors, void *emissions) {
    GPtrArray *tests = pool_array();
    EACH(Emission, emission, (GPtrArray *)emissions)
        if (majors >> emission_index & 1)
            g_ptr_array_add(tests,
                            pool_printf(prefixed("CUDA_DYN_CUDA_MAJOR == %s"), major_of(emission)));
    return array_join(tests, " || ");
}

static const char *under_conditions(GPtrArray *woven, GPtrArray *emissions) {
    return weave_text(woven, (WeaveStyle){emissions->len, condition_for, emissions, "\n"});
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
    return template_fill("templates/majors.h.in#choice", "installed", headers_installed(emissions),
                         "include", emit_quietly(pool_printf("%s#include <cuda.h>", defines)),
                         "otherwise", otherwise, "is-known", condition_for(~0U, emissions),
                         "majors", array_join(majors, " and "), NULL);
}

static GPtrArray *with_ending(const char *text, const char *ending, const Emission *emission) {
    ending = template_fill(ending, "major", major_of(emission), NULL);
    return paragraphs_of(pool_printf("%s\n%s", text, ending));
}

static GPtrArray *lines_of(const char *text) {
    GPtrArray *fragments = pool_array(), *lines = array_split(text, "\n");
    EACH(const char, line, lines)
        fragment_add(fragments, NULL, line);
    return fragments;
}

/* The head serves CUDA_DYN_LOADER_ONLY, where no major is known. It differs only if one toolkit
 * lacks a library, so it takes every line of each. */
char *emit_header_for_majors(GPtrArray *emissions) {
    GPtrArray *heads = pool_array(), *bodies = pool_array();
    EACH(Emission, emission, emissions) {
        char *text = emit_header(emission), *rest = strstr(text, BODY_BEGINS) + strlen(BODY_BEGINS);
        *g_strrstr(rest, "#endif") = '\0';
        g_ptr_array_add(heads, lines_of(pool_copy(text, (size_t)(rest - text))));
        g_ptr_array_add(bodies, with_ending(rest, "templates/majors.h.in#header-ending", emission));
    }
    GString *out = pool_string();
    GPtrArray *head = weave(heads);
    EACH(Fragment, line, head)
        append(out, line->text, "\n", NULL);
    const Emission *newest = emissions->pdata[0];
    const char *defines =
        pool_printf("%s%s", newest->restatement ? prefixed("#define " FOLLOWS_HEADERS "\n") : "",
                    emit_defines(newest->model));
    append(out, choice_of_major(emissions, defines), "\n",
           under_conditions(weave(bodies), emissions), "\n#endif\n", NULL);
    return out->str;
}

char *emit_source_for_majors(GPtrArray *emissions) {
    GPtrArray *sources = pool_array();
    EACH(Emission, emission, emissions)
        g_ptr_array_add(sources, with_ending(emit_source(emission),
                                             "templates/majors.h.in#source-ending", emission));
    GPtrArray *woven = weave(sources);
    const Fragment *banner = g_ptr_array_steal_index(woven, 0);
    return template_fill("templates/majors.h.in#source", "banner", banner->text, "choice",
                         choice_of_major(emissions, ""), "rest", under_conditions(woven, emissions),
                         NULL);
}
