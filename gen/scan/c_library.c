#include "scan/c_library.h"

#include "base/template.h"
#include "model/toolkit.h"

#define STAND_IN IN_MEMORY "c-library"
#define PART_MARK "/* HEADERS "

static void add_words(Parse *parse, const char *words) {
    g_ptr_array_extend(parse->arguments, array_split(words, " "), NULL, NULL);
}

static void add_part(Parse *parse, const char *part) {
    const char *body = strchr(part, '\n');
    GPtrArray *names = array_split(pool_copy(part, (size_t)(strstr(part, " */") - part)), " ");
    EACH(const char, name, names) {
        const char *guard = g_strdelimit(pool_printf("__stand_in_%s", name), "./", '_');
        parse_replace_file(
            parse, pool_printf(STAND_IN "/%s", name),
            pool_printf("#ifndef %s\n#define %s\n#ifdef __cplusplus\nextern \"C\" {\n"
                        "#endif%s#ifdef __cplusplus\n}\n#endif\n#endif\n",
                        guard, guard, body));
    }
}

/* When freestanding, Clang's own headers do not go on to those of Windows. */
static void add_stand_in(Parse *parse) {
    add_words(parse, "-target x86_64-linux-gnu -ffreestanding -nostdlibinc -idirafter " STAND_IN);
    char **parts = g_strsplit(embedded_text("templates/c_library_stand_in.h.in"), PART_MARK, -1);
    pool_own(parts, (GDestroyNotify)g_strfreev);
    for (char **part = parts + 1; *part; part++)
        add_part(parse, *part);
}

/* libclang also looks by itself, for Visual Studio and for the C++ library of MinGW. */
static void aim_at_windows(Parse *parse) {
    const char *stdlib = header_in(system_include_folders(), "stdlib.h");
    bool is_mingw = stdlib && resolve_path(join_path(folder_of(stdlib), "_mingw.h"));
    add_words(parse,
              is_mingw ? "-target x86_64-w64-windows-gnu" : "-target x86_64-pc-windows-msvc");
}

/* The system's folders may hold a described library's headers too. */
void c_library_add(Parse *parse, bool for_windows) {
    if (!ON_WINDOWS)
        return;
    if (for_windows)
        aim_at_windows(parse);
    else
        add_stand_in(parse);
    parse_add_arguments(parse, "-idirafter", system_include_folders());
}

static bool is_nvidias(const Header *header) {
    while (header && !header->library)
        header = header->parent;
    return header && header->library->about->built_in;
}

bool asks_for_windows(const Model *model) {
    g_autoptr(GRegex) sign =
        g_regex_new("\\b_*(WIN(32|64|NT|DOWS)|MSC_VER|MINGW(32|64))_*\\b", G_REGEX_RAW, 0, NULL);
    EACH(Header, header, model->headers)
        if (header->text && !header->platform && !header->is_synthetic && !is_nvidias(header) &&
            g_regex_match_full(sign, header->text, (gssize)header->size, 0, 0, NULL, NULL))
            return true;
    return false;
}
