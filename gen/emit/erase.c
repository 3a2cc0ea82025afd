#include "emit/erase.h"

#include "base/template.h"
#include "base/tokens.h"
#include "model/syntax.h"

Eraser eraser_new(void) {
    return (Eraser){pool_pointers(), pool_pointers(), pool_string()};
}

static Type *spelled(const char *spelling) {
    Type *type = type_new(TYPE_EXOTIC);
    type->spelling = spelling;
    return type;
}

/* Numbered fields cannot meet a macro of the system's headers. */
const char *erased_field_name(guint index) {
    return pool_printf("field%u", index + 1);
}

static Type *erase_type(Eraser *self, const Type *type, bool in_record);

static Decl *erase_record(Eraser *self, const Decl *record) {
    Decl *copy = g_hash_table_lookup(self->copies, record);
    if (copy)
        return copy;
    copy = POOL_NEW(Decl);
    *copy = *record;
    copy->alias = NULL;
    copy->cxx_members = NULL;
    copy->members = pool_array();
    g_hash_table_insert(self->copies, (void *)record, copy);
    const char *name = record->name ? record->name : record->alias ? record->alias->name : NULL;
    copy->name = name ? pool_printf(prefixed("cuda_dyn_value_%s%s"), name, record->name ? "" : "_")
                      : pool_printf(prefixed("cuda_dyn_value_%u"), g_hash_table_size(self->copies));
    EACH(Member, field, record->members) {
        Member *erased = POOL_NEW(Member);
        *erased = *field;
        erased->name = *field->name || field->bits < 0 ? erased_field_name(field_index) : "";
        erased->type = erase_type(self, field->type, true);
        for (const Type *named = field->type;
             named->kind == TYPE_NAMED && named->decl->kind == DECL_TYPEDEF && !erased->alignment;
             named = named->decl->type)
            erased->alignment = named->decl->alignment;
        g_ptr_array_add(copy->members, erased);
    }
    syntax_define(self->definitions, copy, NULL);
    return copy;
}

static Type *erase_type(Eraser *self, const Type *type, bool in_record) {
    /* These names keep their meaning on a system where long is narrower. */
    for (; type->kind == TYPE_NAMED && type->decl->kind == DECL_TYPEDEF; type = type->decl->type)
        if (is_platform(type->decl) &&
            is_one_of(type->decl->name, "size_t ptrdiff_t intptr_t uintptr_t int64_t uint64_t "
                                        "int_least64_t uint_least64_t int_fast64_t uint_fast64_t "
                                        "int_fast32_t uint_fast32_t int_fast16_t uint_fast16_t "
                                        "intmax_t uintmax_t wchar_t va_list __builtin_va_list"))
            return spelled(strstr(type->decl->name, "va_list") ? "va_list" : type->decl->name);
        else if (is_platform(type->decl) && is_one_of(type->decl->name, "ssize_t time_t"))
            return spelled("ptrdiff_t");
    Type *erased = type_new(type->kind);
    if (type->kind == TYPE_ARRAY && in_record) {
        erased->size = type->size;
        erased->inner = erase_type(self, type->inner, true);
    } else if (type->inner) {
        return spelled("void *");
    } else if (is_record(type->decl)) {
        erased->decl = erase_record(self, type->decl);
    } else if (type->decl) {
        return spelled(type->decl->size == 8 ? "uint64_t" : type->decl->type->spelling);
    } else {
        erased->spelling = type->spelling;
    }
    return erased;
}

const char *erase(Eraser *self, const Type *type) {
    char *spelling = g_hash_table_lookup(self->spellings, type);
    if (!spelling) {
        spelling = syntax_declare(erase_type(self, type, false), "");
        g_hash_table_insert(self->spellings, (void *)type, spelling);
    }
    return spelling;
}
