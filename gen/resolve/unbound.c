#include "resolve/unbound.h"

#include "resolve/linkage.h"

void report_unbound(const Model *model) {
    GHashTable *strangers = pool_pointers();
    EACH(Unbound, unbound, model->unbound) {
        const Decl *decl = unbound->decl;
        if (!unbound->reason && g_hash_table_add(strangers, decl->header))
            notice("%s and the other functions of %s are not bound: no description names that "
                   "header",
                   decl->name, decl->header->path);
        else if (unbound->reason && library_of(decl)->chosen)
            notice("%s is not bound: %s", decl->name, unbound->reason);
    }
    report_linkage(model);
    GPtrArray *variadic = pool_array(), *unprototyped = pool_array();
    EACH(Decl, decl, model->decls)
        if (decl->chosen && decl->symbol && decl->unprototyped)
            g_ptr_array_add(unprototyped, (char *)decl->name);
    if (unprototyped->len > 0)
        notice("declared without a prototype, so arguments pass only under GCC and Clang on "
               "x86-64 and AArch64: %s",
               name_list(unprototyped));
    EACH(Decl, decl, model->decls)
        if (decl->chosen && decl->symbol && decl->type->variadic)
            g_ptr_array_add(variadic, (char *)decl->name);
    if (variadic->len > 0)
        notice("variadic, so bound only under GCC and Clang on x86-64 and AArch64: %s",
               name_list(variadic));
}
