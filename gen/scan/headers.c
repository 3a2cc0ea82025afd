/* The preprocessor's side of a view: which files were read, whose they are, and their macros. */
#include "model/macros.h"
#include "model/owner.h"
#include "model/toolkit.h"
#include "scan/view.h"

static const char standard_headers[] =
    "assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h iso646.h limits.h locale.h "
    "math.h setjmp.h signal.h stdalign.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h "
    "stdlib.h stdnoreturn.h string.h tgmath.h threads.h time.h uchar.h wchar.h wctype.h "
    "alloca.h byteswap.h dirent.h dlfcn.h endian.h fcntl.h features.h glob.h grp.h iconv.h "
    "immintrin.h emmintrin.h mmintrin.h xmmintrin.h arm_neon.h "
    "malloc.h memory.h netdb.h poll.h pthread.h "
    "pwd.h regex.h sched.h semaphore.h stdc-predef.h strings.h syslog.h termios.h unistd.h "
    "windows.h winsock2.h " C_LIBRARY_IN_CXX;

View *view_new(Model *model, const Parse *parse, bool is_cxx, const View *earlier) {
    if (!earlier) {
        g_ptr_array_extend(model->include_dirs, model->request->include_dirs, NULL, NULL);
        g_ptr_array_extend(model->include_dirs, model->request->system_dirs, NULL, NULL);
    }
    View *self = POOL_NEW(View);
    *self = (View){
        .model = model,
        .unit = parse->unit,
        .is_cxx = is_cxx,
        .main_is_synthetic =
            parse->unsaved->len > 0 &&
            same(g_array_index(parse->unsaved, struct CXUnsavedFile, 0).Filename, parse->path),
        .restating = model->request->restating,
        .headers_by_path = earlier ? earlier->headers_by_path : pool_names(),
        .headers = pool_pointers(),
        .conditions = pool_pointers(),
        .decls = pool_pointers(),
        .packings = pool_array(),
        .parameter_types = pool_pointers(),
        .symbol_versions = pool_names(),
        .incomplete =
            pool_own(g_array_new(FALSE, FALSE, sizeof(CXCursor)), (GDestroyNotify)g_array_unref)};
    return self;
}

static Header *header_of(View *self, CXFile file, bool *fresh) {
    Header *header = file ? g_hash_table_lookup(self->headers, file) : NULL;
    if (header || !file)
        return header;
    const char *path = compilers_path(take_string(clang_getFileName(file)));
    const char *key = normal_path(path);
    header = g_hash_table_lookup(self->headers_by_path, key);
    if (!header) {
        header = POOL_NEW(Header);
        header->path = path;
        header->is_synthetic = g_str_has_prefix(path, IN_MEMORY);
        header->in_c_view = !self->is_cxx;
        header->siblings = pool_array();
        header->text = clang_getFileContents(self->unit, file, &header->size);
        if ((self->is_cxx || self->target) &&
            header->text) /* such a view is disposed of before the model */
            header->text = pool_copy(header->text, header->size);
        g_hash_table_insert(self->headers_by_path, (char *)key, header);
        g_ptr_array_add(self->model->headers, header);
        if (fresh)
            *fresh = true;
    }
    g_hash_table_insert(self->headers, file, header);
    return header;
}

Header *view_locate(View *self, CXCursor cursor, unsigned *offset) {
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, offset);
    return header_of(self, file, NULL);
}

/* The main file is a library's only by exact name. */
static bool claim(View *self, Header *header) {
    header->library = owner_of(self->model, header);
    header->described = header->library != NULL;
    if (header->library && !self->is_cxx)
        header->library->present = true;
    return header->described;
}

/* A name without an extension, such as <nv/target>, is a C++ library's. */
static bool lies_with(const Header *header, const Header *parent) {
    const char *folder = folder_of(parent->path), *own = folder_of(header->path);
    /* Debian keeps those that differ between processors apart, as openssl/configuration.h. */
    if (!is_system_include_dir(folder) && is_system_include_dir(folder_of(folder)) &&
        is_system_include_dir(folder_of(own)) && same(base_name(own), base_name(folder)))
        return true;
    return !is_system_include_dir(folder) && g_str_has_prefix(header->path, folder) &&
           G_IS_DIR_SEPARATOR(header->path[strlen(folder)]) &&
           strchr(header->path + strlen(folder), '.');
}

static bool is_standard(const char *name) {
    return is_one_of(name, standard_headers) ||
           g_regex_match_simple("^(sys|netinet|net|arpa|linux|bits|asm)/", name, 0, 0);
}

static bool is_quoted(const Header *parent, unsigned offset) {
    const char *directive = parent->text + offset;
    return directive[strcspn(directive, "\"<\n")] == '"';
}

static bool comes_first(const Model *model, const char *name) {
    EACH(Library, library, model->libraries)
        if (array_has(library->about->include_first, name))
            return true;
    return false;
}

/* A header of include-first that no description has is treated as the C library's are: it is
 * included and never restated. It may lead to a library's headers, though. */
static void classify(View *self, Header *header, CXFile file, const char *name) {
    const Header *parent = header->parent;
    if (parent->platform && !is_standard(name) &&
        (comes_first(self->model, parent->platform) || same(parent->path, PRELUDE_PATH)) &&
        claim(self, header))
        return;
    if (parent->platform) {
        header->platform = is_one_of(name, standard_headers) || comes_first(self->model, name) ||
                                   g_str_has_prefix(name, "sys/") ||
                                   (self->target && !parent->parent)
                               ? name
                               : parent->platform;
        return;
    }
    bool system = clang_Location_isInSystemHeader(clang_getLocationForOffset(self->unit, file, 0));
    bool of_cxx = self->model->request->as_cxx && !strchr(name, '.');
    bool standard = system && (is_standard(name) || of_cxx) && !lies_with(header, parent);
    if (!standard && claim(self, header))
        return;
    if (standard || comes_first(self->model, name))
        header->platform = name;
    else if (parent->users_own)
        header->users_own = !system;
    else if (is_quoted(parent, header->offset_in_parent) || lies_with(header, parent))
        header->library = parent->library;
}

static void add_directive(View *self, Directive directive) {
    Directive *copy = POOL_NEW(Directive);
    *copy = directive;
    g_ptr_array_add(self->model->preamble, copy);
}

/* cuda_dyn.h lies elsewhere than HEADER, so a path that leads from HEADER is no use to it. */
static void repeat_include(View *self, Header *header, const char *name, const char *systems) {
    const char *described =
        header->described ? description_header_at(header->library->about, header->path) : NULL;
    if (described && !array_has(header->library->about->headers, name))
        name = described;
    else if (g_path_is_absolute(name) || *name == '.')
        name = base_name(name);
    /* The rest of cuda_dyn.h needs a library's main header everywhere. */
    add_directive(self, (Directive){pool_printf("#include <%s>", name), header, NULL,
                                    described ? NULL : systems});
}

/* Windows also finds <CUDA.h> and <crt\host_config.h>, which no other system would. */
static const char *name_in_include(CXCursor directive, const Header *header) {
    const char *name = with_slashes(take_string(clang_getCursorSpelling(directive)));
    const char *end = header->path + strlen(header->path) - MIN(strlen(name), strlen(header->path));
    return g_ascii_strcasecmp(name, end) == 0 ? end : name;
}

static void read_include(View *self, CXCursor cursor) {
    unsigned offset = 0;
    Header *parent = view_locate(self, cursor, &offset);
    CXFile file = clang_getIncludedFile(cursor);
    bool fresh = false;
    Header *header = header_of(self, file, &fresh);
    if (!header)
        return;
    if (!parent) { /* included by the compiler itself */
        header->platform = fresh ? "stddef.h" : header->platform;
        return;
    }
    if (parent->platform && !fresh)
        return;
    const char *name = name_in_include(cursor, header);
    if (fresh) {
        header->parent = parent;
        header->offset_in_parent = offset;
        classify(self, header, file, name);
    }
    if (self->is_cxx)
        return;
    if (header->platform && !parent->platform)
        array_add_once(self->model->platform_includes, name);
    if (parent->users_own && !header->users_own)
        repeat_include(self, header, name, view_systems_at(self, parent, offset));
    else if (!header->platform && !header->described &&
             (is_quoted(parent, offset) || lies_with(header, parent)))
        g_ptr_array_add(parent->siblings, header);
}

static void read_macro(View *self, CXCursor cursor) {
    unsigned offset = 0;
    Header *header = view_locate(self, cursor, &offset);
    if (!header || (self->is_cxx && !header->library))
        return;
    Macro *macro = POOL_NEW(Macro);
    macro->name = take_string(clang_getCursorSpelling(cursor));
    macro->header = header;
    macro->offset = offset;
    /* A stand-in's offsets do not fit the real file's text. */
    size_t end = offset + strlen(macro->name);
    if (end > header->size || strncmp(header->text + offset, macro->name, end - offset) != 0)
        return;
    macro->function_like = end < header->size && header->text[end] == '(';
    Macro *earlier = g_hash_table_lookup(view_macros(self), macro->name);
    macro->platform_name = header->platform || (earlier && earlier->platform_name);
    macro->since = (Place){header, offset};
    macro->earlier = earlier;
    if (earlier)
        earlier->undefined = true;
    g_hash_table_insert(view_macros(self), (char *)macro->name, macro);
    if (!self->is_cxx)
        g_ptr_array_add(self->model->macros, macro);
    if (!self->is_cxx && header->users_own)
        add_directive(self, (Directive){.defined = macro});
}

/* What a body or a macro takes from -D must be restated with it. */
static void read_command_line(const View *self) {
    EACH(const char, define, self->model->request->defines) {
        Macro *macro = POOL_NEW(Macro);
        size_t head = strcspn(define, "=");
        macro->header = POOL_NEW(Header);
        macro->header->text =
            pool_printf("%.*s %s", (int)head, define, define[head] ? define + head + 1 : "1");
        macro->header->size = strlen(macro->header->text);
        macro->name = pool_copy(define, strcspn(define, "(="));
        macro->function_like = define[strlen(macro->name)] == '(';
        g_hash_table_insert(view_macros(self), (char *)macro->name, macro);
        g_ptr_array_add(self->model->macros, macro);
    }
}

void view_read_preprocessor(View *self, GArray *cursors) {
    const char *path = take_string(clang_getTranslationUnitSpelling(self->unit));
    bool fresh = false;
    Header *main_file = header_of(self, clang_getFile(self->unit, path), &fresh);
    main_file->is_synthetic |= self->main_is_synthetic;
    if (fresh && claim(self, main_file))
        repeat_include(self, main_file, base_name(path), NULL);
    else if (fresh)
        main_file->users_own = true;
    if (!self->is_cxx)
        read_command_line(self);
    for (guint i = 0; i < cursors->len; i++) {
        CXCursor cursor = g_array_index(cursors, CXCursor, i);
        if (cursor.kind == CXCursor_InclusionDirective)
            read_include(self, cursor);
        else if (cursor.kind == CXCursor_MacroDefinition)
            read_macro(self, cursor);
    }
}
