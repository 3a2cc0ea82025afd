#include "commands/banner.h"

#include "model/toolkit.h"

void banner_add_option(GPtrArray *words, const char *option, char **values,
                       const char *placeholder) {
    for (; values && *values; values++) {
        /* Anything else may be a path, or end the comment. */
        bool is_plain = g_regex_match_simple("^[\\w*?=.+-]*$", *values,
                                             G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
        const char *shown = placeholder ? placeholder : is_plain ? *values : "...";
        array_add_once(words, pool_printf("%s %s", option, shown));
    }
}

/* From the headers that were read, since an -I may have led past the toolkit. */
static const char *cuda_version(const Model *model) {
    int64_t version = 0;
    EACH(Library, library, model->libraries)
        if (library->chosen && library->about->kind != KIND_SYSTEM &&
            header_number(find_header(model->include_dirs, "cuda.h"), "CUDA_VERSION", &version))
            return pool_printf("CUDA %d.%d", (int)version / 1000, (int)version % 1000 / 10);
    return "none";
}

static const char *cuda_versions(GPtrArray *models) {
    GPtrArray *versions = pool_array();
    EACH(Model, model, models)
        array_add_once(versions, cuda_version(model));
    return array_join(versions, " or ");
}

static const char *library_names(GPtrArray *models) {
    GPtrArray *names = pool_array();
    EACH(Model, model, models)
        EACH(Library, library, model->libraries)
            if (library->chosen)
                array_add_once(names, library->about->name);
    return array_join(names, ", ");
}

const char *banner_text(GPtrArray *models, GPtrArray *others, GPtrArray *words) {
    return pool_printf("%s for %s. Do not edit.\n *\n *   Toolkit: %s%s%s\n *   Options: %s",
                       CUDA_DYN_VERSION, library_names(models), cuda_versions(models),
                       others->len ? ", and at run time also " : "", cuda_versions(others),
                       words->len ? array_join(words, " ") : "none");
}
