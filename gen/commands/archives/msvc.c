#include "commands/archives/msvc.h"

static bool is_named(const char *path, const char *pattern) {
    return g_regex_match_simple(pool_printf("^(%s)(-[0-9.]+)?(\\.exe)?$", pattern), base_name(path),
                                G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

Driver driver_of(GPtrArray *compiler) {
    EACH(const char, word, compiler) {
        if (same(word, "--driver-mode=cl") || is_named(word, "(.*-)?clang-cl"))
            return DRIVER_CLANG_CL;
        if (*word != '-' && is_named(word, "cl"))
            return DRIVER_CL;
    }
    return DRIVER_GNU;
}

bool is_lib_program(const char *archiver) {
    return is_named(archiver, "(llvm-)?lib");
}

/* -Z7 keeps debugging data in the object, where -Zi would have the jobs fight over one .pdb file.
 * -Zl names no C library, so that /MD and /MT both link. -Gy and -Gw let the linker drop what is
 * unused. The rest leave out link-time code generation, and clang-cl's time stamp. */
GPtrArray *cl_flags(Driver driver, GPtrArray *flags) {
    GPtrArray *all = pool_array();
    EACH(char, flag, flags)
        g_ptr_array_add(all, g_regex_match_simple("^[-/]Z[iI]$", flag, 0, 0) ? "-Z7" : flag);
    g_ptr_array_extend(all, array_split("-nologo -w -Zl -Gy -Gw", " "), NULL, NULL);
    g_ptr_array_extend(all, array_split(driver == DRIVER_CL ? "-GL-" : "-fno-lto -Brepro", " "),
                       NULL, NULL);
    return all;
}

static void append_number(GString *out, uint64_t value, int size) {
    for (int i = 0; i < size; i++)
        g_string_append_c(out, (char)(value >> 8 * i));
}

/* An undefined symbol, whose name lies at this offset in the table of strings. */
static void append_symbol(GString *out, size_t name, int storage_class, int records_after) {
    append_number(out, (uint64_t)name << 32, 8);
    append_number(out, 0, 8); /* value, section and type */
    append_number(out, (uint64_t)storage_class, 1);
    append_number(out, (uint64_t)records_after, 1);
}

/* See "Auxiliary Format 3: Weak Externals" in Microsoft's PE Format. */
static Object *alias_member(const Object *beside, const char *name, const char *target) {
    enum { HEADER_SIZE = 20, SYMBOLS = 3, EXTERNAL = 2, WEAK_EXTERNAL = 105, SEARCH_ALIAS = 3 };
    size_t target_at = 4, name_at = target_at + strlen(target) + 1;
    GString *out = g_string_append_len(pool_string(), beside->bytes, 2); /* the processor */
    append_number(out, 0, 6);                                            /* sections and time */
    append_number(out, HEADER_SIZE, 4);
    append_number(out, SYMBOLS, 4);
    append_number(out, 0, 4); /* optional header and flags */
    append_symbol(out, target_at, EXTERNAL, 0);
    append_symbol(out, name_at, WEAK_EXTERNAL, 1);
    append_number(out, 0, 4); /* the target's index */
    append_number(out, SEARCH_ALIAS, 6);
    append_number(out, 0, 8);
    append_number(out, name_at + strlen(name) + 1, 4);
    g_string_append_len(out, target, (gssize)strlen(target) + 1);
    g_string_append_len(out, name, (gssize)strlen(name) + 1);
    Object *member = POOL_NEW(Object);
    *member = (Object){pool_printf("%s.obj", name), out->str, out->len, array_of_one(name)};
    return member;
}

bool add_msvc_aliases(GPtrArray *objects) {
    g_autoptr(GRegex) directive =
        g_regex_new("/alternatename:(\\w+)=(\\w+)", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    GPtrArray *members = pool_array();
    EACH(Object, object, objects) {
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match_full(directive, object->bytes, (gssize)object->size, 0, 0, &match, NULL);
        for (; g_match_info_matches(match); g_match_info_next(match, NULL))
            g_ptr_array_add(members, alias_member(object, pool_take(g_match_info_fetch(match, 1)),
                                                  pool_take(g_match_info_fetch(match, 2))));
    }
    g_ptr_array_extend(objects, members, NULL, NULL);
    return members->len > 0;
}
