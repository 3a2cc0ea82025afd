#include "resolve/majors.h"

#include "model/owner.h"
#include "resolve/abi.h"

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
        Major *last = majors->len ? majors->pdata[majors->len - 1] : NULL;
        if (last && major_of(last->newest) == major_of(toolkit)) {
            g_ptr_array_extend(last->newest->include_dirs, toolkit->include_dirs, NULL, NULL);
            g_ptr_array_add(last->older, toolkit);
            continue;
        }
        Major *major = POOL_NEW(Major);
        *major = (Major){toolkit, pool_array()};
        g_ptr_array_add(majors, major);
    }
    return majors;
}

static void require_own_headers(const Model *model, const Toolkit *toolkit) {
    const char *header = find_header(model->include_dirs, "cuda.h");
    int64_t version = 0;
    if (header_number(header, "CUDA_VERSION", &version) && version / 1000 != major_of(toolkit))
        fail("%s hides the cuda.h of %s. Leave out the -I that leads there.", header,
             toolkit->root);
}

static void loosen_versions(Model *model, const Toolkit *toolkit) {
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

/* Makes an older model's type lead to this model's declarations, where it has them. What lies
 * behind a pointer does not matter to a stub. */
static void translate(const Model *model, Type *type) {
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
        translate(model, type->inner);
    const Decl *old = type->kind == TYPE_NAMED ? type->decl : NULL;
    GHashTable *table = old && old->kind == DECL_TYPEDEF ? model->names : model->tags;
    Decl *own = old && old->name ? g_hash_table_lookup(table, old->name) : NULL;
    GPtrArray *members = old && old->kind != DECL_ENUM ? old->members : type->parameters;
    if (own && own->kind == old->kind)
        type->decl = own;
    else if (old && old->kind == DECL_TYPEDEF)
        translate(model, old->type);
    else if (members)
        EACH(Member, member, members)
            translate(model, member->type);
}

/* Takes over the functions that were withdrawn since, as if from a further header. */
static void add_withdrawn(Model *model, const Model *older) {
    GHashTable *known = functions_by_symbol(model);
    EACH(Decl, decl, older->decls) {
        const Library *own = decl->symbol ? library_of(decl) : NULL;
        Library *library = own ? model_library(model, own->about->name) : NULL;
        if (!own || !own->chosen || !library->chosen ||
            g_hash_table_contains(known, decl->symbol) ||
            (library->major != own->major && library->about->kind != KIND_DRIVER))
            continue;
        Header *header = POOL_NEW(Header);
        *header = (Header){.path = decl->header->path,
                           .library = library,
                           .further = true,
                           .links_only = decl->header->links_only};
        translate(model, decl->type);
        decl->header = header;
        decl->visibility = SEEN_ELSEWHERE;
        g_ptr_array_add(model->decls, decl);
    }
    EACH(Header, header, older->headers)
        if (!header->is_synthetic)
            g_ptr_array_add(model->files_read, (char *)header->path);
}

static bool has_some_library(const Toolkit *toolkit, const Model *model) {
    EACH(Library, library, model->libraries)
        if (library->chosen && header_in(toolkit->include_dirs, main_header(model, library)))
            return true;
    return false;
}

Model *majors_load(const Major *major, const LoadRequest *request) {
    Model *model = load_model(request, major->newest);
    require_own_headers(model, major->newest);
    model->one_of_majors = major_of(major->newest);
    model->may_lack_headers = true;
    loosen_versions(model, major->newest);
    LoadRequest again = *request;
    again.lenient = true;
    again.restating = false;
    again.header = NULL;
    again.preamble = model->preamble;
    EACH(Toolkit, older, major->older)
        if (has_some_library(older, model))
            add_withdrawn(model, load_model(&again, older));
    return model;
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
