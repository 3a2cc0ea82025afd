#include "resolve/majors.h"

static int major_of(const Toolkit *toolkit) {
    return toolkit->version / 1000;
}

static int newest_first(const void *a, const void *b) {
    const Toolkit *first = *(Toolkit *const *)a, *second = *(Toolkit *const *)b;
    return first->version != second->version ? second->version - first->version
                                             : strcmp(first->root, second->root);
}

GPtrArray *majors_find(GPtrArray *folders) {
    GPtrArray *toolkits = pool_array(), *majors = pool_array();
    EACH(const char, folder, folders) {
        Toolkit *toolkit = toolkit_find(folder);
        if (!toolkit->version)
            fail("the headers in %s do not say which CUDA they are. Name a whole toolkit.", folder);
        g_ptr_array_add(toolkits, toolkit);
    }
    g_ptr_array_sort(toolkits, newest_first);
    EACH(Toolkit, toolkit, toolkits) {
        Toolkit *last = majors->len ? majors->pdata[majors->len - 1] : NULL;
        if (last && major_of(last) == major_of(toolkit))
            g_ptr_array_extend(last->include_dirs, toolkit->include_dirs, NULL, NULL);
        else
            g_ptr_array_add(majors, toolkit);
    }
    return majors;
}

void majors_adopt(Model *model, const Toolkit *toolkit) {
    const char *header = find_header(model->include_dirs, "cuda.h");
    int64_t version = 0;
    if (header_number(header, "CUDA_VERSION", &version) && version / 1000 != major_of(toolkit))
        fail("%s hides the cuda.h of %s. Leave out the -I that leads there.", header,
             toolkit->root);
    model->one_of_majors = major_of(toolkit);
    EACH(Library, library, model->libraries) {
        /* NVML's version follows the driver, and says nothing of the toolkit's release. */
        if (library->about->kind == KIND_DRIVER && !same(library->major_macro, "CUDA_VERSION"))
            library->major_macro = NULL;
        /* The pair includes cuda.h, which can date the headers that have no version of their own.
         */
        if (library->about->kind != KIND_SYSTEM &&
            (!library->major_macro || !library->minor_macro)) {
            library->minor_macro = "CUDA_VERSION";
            library->minor = toolkit->version;
        }
    }
}

Toolkit *majors_other_toolkit(const Toolkit *own, GPtrArray *others) {
    Toolkit *found = NULL;
    EACH(Toolkit, other, others) {
        if (major_of(other) == major_of(own))
            continue;
        if (found)
            fail("--also-toolkit takes one toolkit beside the program's own, but there are %s and "
                 "%s. Leave one out.",
                 found->root, other->root);
        found = other;
    }
    return found;
}
