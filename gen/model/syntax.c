#include "model/syntax.h"

#include "base/template.h"
#include "base/tokens.h"

typedef struct {
    int indent;
    enum { SAFE_NAMES, ALL_NAMES, NO_NAMES } names; /* of parameters */
    bool defaults;                                  /* write default arguments */
    const Decl *defining;
} Style;

static void declare(GString *out, const Type *type, const char *name, Style style);

const char *syntax_keyword(const Decl *tag) {
    return tag->kind == DECL_ENUM ? "enum" : tag->kind == DECL_UNION ? "union" : "struct";
}

bool syntax_is_inline(const Decl *tag) {
    return !tag->name && !tag->alias;
}

static const char *qualifiers_of(const Type *type) {
    static const char *const spellings[] = {"",
                                            "const ",
                                            "volatile ",
                                            "const volatile ",
                                            "__restrict ",
                                            "const __restrict ",
                                            "volatile __restrict ",
                                            "const volatile __restrict "};
    return spellings[type->qualifiers];
}

/* MSVC wants a literal, so an alignment in longs is worked out for both of their sizes. */
static const char *alignment_text(const char *expression, int64_t here) {
    if (!expression)
        return "";
    if (here > 0 && strstr(expression, "long") && !strstr(expression, "long long") &&
        !strstr(expression, "double"))
        return pool_printf(prefixed("CUDA_DYN_ALIGN_LONGS_(%d, %d) "), (int)here, (int)here / 2);
    bool is_type = g_ascii_isalpha(*expression) && !strchr(expression, '(');
    return pool_printf(is_type ? prefixed("CUDA_DYN_ALIGN_(__alignof(%s)) ")
                               : prefixed("CUDA_DYN_ALIGN_(%s) "),
                       expression);
}

const char *syntax_alignment(const char *expression) {
    return alignment_text(expression, 0);
}

/* In C++ an enum holds only the bits that its enumerators need, unless its type is fixed. int
 * keeps the promotions that the plain enum has. */
static const char *enum_base(const Decl *decl) {
    bool fits_int = decl->size == 4;
    EACH(Member, enumerator, decl->members)
        fits_int &= enumerator->value <= G_MAXINT32;
    return fits_int ? "int"
                    : replace_all(decl->type->spelling, "long",
                                  decl->size == 8 && !strstr(decl->type->spelling, "long long")
                                      ? "long long"
                                      : "long");
}

/* Whether the header must have fixed the type, as C23 and GCC's mode attribute can, since the
 * values do not ask for it. */
static bool has_fixed_type(const Decl *decl) {
    bool narrow = true;
    int64_t least = 0;
    EACH(Member, enumerator, decl->members)
        least = MIN(least, enumerator->value);
    EACH(Member, enumerator, decl->members)
        narrow &= enumerator->value <= (least < 0 ? G_MAXINT32 : (int64_t)G_MAXUINT32);
    return !decl->packed && decl->size != 4 && decl->size <= 8 && narrow &&
           least >= (decl->type->kind == TYPE_SIGNED ? G_MININT32 : 0);
}

static void append_indent(GString *out, int indent) {
    for (; indent > 0; indent -= 4)
        append(out, "    ", NULL);
}

static void append_enumerators(GString *out, const Decl *decl, int indent) {
    EACH(Member, enumerator, decl->members) {
        int64_t value = enumerator->value;
        append_indent(out, indent);
        append(out, enumerator->name, " = ", NULL);
        if (value == G_MININT64 && decl->type->kind == TYPE_SIGNED)
            g_string_append(out, "-0x7fffffffffffffff - 1");
        else if (value == G_MININT32 && decl->type->kind == TYPE_SIGNED)
            g_string_append(out, "-0x7fffffff - 1");
        else if (value < 0 ? decl->type->kind == TYPE_UNSIGNED
                           : value > 0xffffff && decl->type->kind == TYPE_UNSIGNED)
            g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", (guint64)value);
        else
            g_string_append(out, decimal(value));
        g_string_append(out, enumerator_index + 1 < decl->members->len ? ",\n" : "\n");
    }
}

static bool is_cxx_keyword(const char *name) {
    return is_one_of(
        name, "class new delete template this operator private protected public virtual "
              "namespace using try catch throw typename typeid explicit export friend mutable");
}

static void append_fields(GString *out, const Decl *decl, int indent) {
    EACH(Member, field, decl->members) {
        bool anonymous = !*field->name && field->bits < 0;
        append_indent(out, indent);
        append(out, anonymous ? prefixed("CUDA_DYN_ANONYMOUS_ ") : "",
               alignment_text(field->alignment, 0), field->attributes ? field->attributes : "",
               NULL);
        declare(out, field->type,
                is_cxx_keyword(field->name)
                    ? pool_printf(prefixed("CUDA_DYN_KEYWORD_(%s)"), field->name)
                    : field->name,
                (Style){.indent = indent});
        if (field->bits >= 0)
            g_string_append_printf(out, " : %d", field->bits);
        g_string_append(out, field->packed ? prefixed(" CUDA_DYN_PACKED_;\n") : ";\n");
    }
    if (decl->cxx_members)
        g_string_append_printf(out, "#ifdef __cplusplus\n%s#endif\n", decl->cxx_members);
}

static void define_tag(GString *out, const Decl *decl, int indent) {
    static const char *const modes[] = {[1] = "QI", [2] = "HI", [8] = "DI"};
    bool fixed = decl->kind == DECL_ENUM && has_fixed_type(decl);
    append(out, syntax_keyword(decl), " ",
           fixed ? pool_printf(prefixed("CUDA_DYN_MODE_(%s) "), modes[decl->size]) : "",
           decl->attributes ? decl->attributes : "",
           decl->packed ? prefixed("CUDA_DYN_PACKED_ ") : "",
           alignment_text(decl->alignment, decl->actual_alignment), decl->name ? decl->name : "",
           decl->name ? " " : "", NULL);
    if (decl->kind == DECL_ENUM) {
        /* No fixed type is both unsigned in a bit-field and promoted to int, as a plain enum is. */
        if (fixed || !decl->in_bit_field)
            append(out, fixed ? prefixed("CUDA_DYN_FIXED_(") : prefixed("CUDA_DYN_BASE_("),
                   enum_base(decl), ") ", NULL);
        g_string_append(out, "{\n");
        append_enumerators(out, decl, indent + 4);
    } else {
        g_string_append(out, "{\n");
        append_fields(out, decl, indent + 4);
    }
    append_indent(out, indent);
    g_string_append_c(out, '}');
}

static void append_base(GString *out, const Type *type, Style style) {
    const Decl *decl = type->decl;
    append(out, qualifiers_of(type), NULL);
    if (type->kind != TYPE_NAMED)
        append(out, type->spelling, NULL);
    else if (decl->kind == DECL_TYPEDEF)
        append(out, decl->name, NULL);
    else if (decl == style.defining || type->defines || syntax_is_inline(decl))
        define_tag(out, decl, style.indent);
    else if (decl->name)
        append(out, syntax_keyword(decl), " ", decl->name, NULL);
    else
        append(out, decl->alias->name, NULL);
}

/* A header that is only for C may use words that another language, a later standard or a system
 * header takes for itself. */
static bool is_safe_name(const char *name) {
    return !is_cxx_keyword(name) &&
           !is_one_of(name,
                      "alignas alignof and bitand bitor bool compl concept constexpr decltype "
                      "false noexcept not nullptr or requires true xor "
                      "I complex far interface near small");
}

static void append_parameters(GString *out, const Type *function, Style style) {
    EACH(Member, parameter, function->parameters) {
        const char *name = style.names == NO_NAMES ? "" : parameter->name;
        bool as_comment = style.names == SAFE_NAMES && !is_safe_name(name);
        append(out, parameter_index ? ", " : "(", NULL);
        declare(out, parameter->type, as_comment ? "" : name,
                (Style){style.indent, .names = style.names == NO_NAMES ? NO_NAMES : SAFE_NAMES});
        if (as_comment)
            append(out, " /* ", name, " */", NULL);
        if (style.defaults && parameter->default_value)
            append(out, prefixed(" CUDA_DYN_DEFAULT_("), parameter->default_value, ")", NULL);
    }
    if (function->parameters->len > 0)
        append(out, function->variadic ? ", ...)" : ")", NULL);
    else
        append(out, function->variadic ? "(...)" : function->unprototyped ? "()" : "(void)", NULL);
}

static bool needs_parentheses(const Type *type) {
    return type->kind == TYPE_POINTER &&
           (type->inner->kind == TYPE_ARRAY || type->inner->kind == TYPE_FUNCTION);
}

/* What stands left of the name, the innermost type first. It may end in a space. */
static void append_left(GString *out, const Type *type, Style style) {
    if (!type->inner) {
        append_base(out, type, style);
        g_string_append_c(out, ' ');
        return;
    }
    append_left(out, type->inner, style);
    if (needs_parentheses(type))
        append(out, "(", type->inner->convention ? type->inner->convention : "", NULL);
    if (type->kind == TYPE_POINTER)
        append(out, "*", qualifiers_of(type), NULL);
}

static void declare(GString *out, const Type *type, const char *name, Style style) {
    append_left(out, type, style);
    if (!*name && out->str[out->len - 1] == ' ' && (!type->inner || type->kind == TYPE_POINTER))
        g_string_truncate(out, out->len - 1);
    append(out, name, NULL);
    for (; type->inner; type = type->inner) {
        if (needs_parentheses(type)) {
            g_string_append_c(out, ')');
        } else if (type->kind == TYPE_ARRAY) {
            append(out, "[", type->size < 0 ? "" : decimal(type->size), "]", NULL);
        } else if (type->kind == TYPE_FUNCTION) {
            append_parameters(out, type, style);
            style.defaults = false;
        }
    }
}

static char *declaration(const Type *type, const char *name, Style style) {
    GString *out = pool_string();
    declare(out, type, name, style);
    return out->str;
}

char *syntax_declare(const Type *type, const char *name) {
    return declaration(type, name, (Style){0});
}

void syntax_prototype(GString *out, const Decl *function) {
    declare(out, function->type, function->name,
            (Style){.defaults = true, .names = function->body ? ALL_NAMES : SAFE_NAMES});
}

char *syntax_pointer_to(const Type *function) {
    return declaration(function, "(*)", (Style){.names = NO_NAMES});
}

/* The record that a definition writes out, whose packing must be in force around it. */
static const Decl *record_written_by(const Decl *decl, const Decl *defining) {
    if (decl->kind != DECL_TYPEDEF)
        return decl;
    const Type *type = decl->type;
    while (type->inner)
        type = type->inner;
    return type->decl && (type->decl == defining || syntax_is_inline(type->decl)) ? type->decl
                                                                                  : decl;
}

void syntax_define(GString *out, const Decl *decl, const Decl *defining) {
    const Decl *record = record_written_by(decl, defining);
    bool packed = record->packed && is_record(record);
    if (record->pack)
        g_string_append_printf(out, "#pragma pack(push, %d)\n", record->pack);
    g_string_append(out, packed ? prefixed("CUDA_DYN_BEGIN_PACKED_\n") : "");
    if (decl->kind == DECL_TYPEDEF) {
        append(out, "typedef ", alignment_text(decl->alignment, 0), NULL);
        declare(out, decl->type, decl->name, (Style){.defining = defining});
        if (decl->attributes)
            append(out, " ", g_strchomp(pool_printf("%s", decl->attributes)), NULL);
    } else {
        define_tag(out, decl, 0);
    }
    g_string_append(out, ";\n");
    g_string_append(out, packed ? prefixed("CUDA_DYN_END_PACKED_\n") : "");
    g_string_append(out, record->pack ? "#pragma pack(pop)\n" : "");
}
