/* libclang lists each #define, but neither what takes a macro away again nor the condition that it
 * stands under. Nor does it show #pragma pack. These are read here, from the tokens of the lines
 * that the preprocessor did not skip. */
#include "model/macros.h"
#include "scan/view.h"

/* An #if that is not closed yet. */
typedef struct {
    const char *unless; /* NAME, while within "#ifndef NAME" */
    Macro *macro;       /* the #define of that name within it */
    unsigned start, first_macro;
    bool has_code, has_include, has_else;
} Block;

/* An #undef, or a #pragma that saves or restores a macro. */
typedef struct {
    enum { UNDEF, PUSH, POP } kind;
    const char *name;
    Place place;
} Change;

/* What a #pragma pack leaves in force. */
typedef struct Packing {
    Place place;
    int bytes;
    const struct Packing *pushed; /* what a pop returns to */
} Packing;

typedef struct {
    View *view;
    Header *header;
    GArray *blocks;    /* the outermost stands for the file */
    GPtrArray *macros; /* the file's, so far */
    GPtrArray *changes;
    const Packing *packing;
    GString *word;
    unsigned parts; /* code, macros, and blocks with code, that lie in no block */
    Macro *guard;   /* if the file turns out to hold nothing else */
} Reader;

static Block *innermost(const Reader *self) {
    return &g_array_index(self->blocks, Block, self->blocks->len - 1);
}

static const char *negated_name(GPtrArray *tokens) {
    if (same(token_at(tokens, 1), "ifndef"))
        return token_at(tokens, 2);
    if (!same(token_at(tokens, 2), "!") || !same(token_at(tokens, 3), "defined"))
        return NULL;
    return token_at(tokens, same(token_at(tokens, 4), "(") ? 5 : 4);
}

static void note_code(Reader *self) {
    self->parts += self->blocks->len == 1;
    innermost(self)->has_code = true;
}

static void read_define(Reader *self, const char *name, TextSpan piece) {
    Macro *macro = g_hash_table_lookup(view_macros(self->view), name);
    while (macro && (macro->header != self->header || macro->offset < piece.start ||
                     macro->offset >= piece.end))
        macro = macro->earlier;
    if (!macro)
        return;
    g_ptr_array_add(self->macros, macro);
    self->parts += self->blocks->len == 1;
    for (guint i = 0; i < self->blocks->len; i++) {
        Block *block = &g_array_index(self->blocks, Block, i);
        if (same(block->unless, name) && !block->macro)
            block->macro = macro;
    }
}

static void close_block(Reader *self, unsigned end) {
    Block block = *innermost(self);
    g_array_set_size(self->blocks, self->blocks->len - 1);
    innermost(self)->has_include |= block.has_include;
    Macro *macro = block.macro;
    /* A macro with a value is a default. It may bring others along, as TRUE brings FALSE. */
    bool guards = macro && !macro->function_like &&
                  (block.has_code || block.has_include ||
                   (self->macros->len > block.first_macro + 1 && macro_body(macro)->len == 0));
    if (block.has_code || guards)
        note_code(self);
    if (guards) {
        macro->guards_from = block.start;
        macro->guards_to = end;
        macro->conditional = true;
        self->guard = self->blocks->len == 1 && !block.has_else ? macro : self->guard;
    } else if (macro) {
        for (guint i = block.first_macro; i < self->macros->len; i++)
            ((Macro *)self->macros->pdata[i])->conditional = true;
    }
}

static void add_change(Reader *self, Change change) {
    g_ptr_array_add(self->changes, memcpy(POOL_NEW(Change), &change, sizeof change));
}

static void read_pack(Reader *self, GPtrArray *tokens, Place place) {
    const Packing *before = self->packing,
                  *popped = before && before->pushed ? before->pushed : &(Packing){0};
    Packing *now = POOL_NEW(Packing);
    if (same(token_at(tokens, 4), "pop"))
        *now = *popped;
    else if (same(token_at(tokens, 4), "push"))
        *now = (Packing){.bytes = before ? before->bytes : 0, .pushed = before};
    else
        now->pushed = before ? before->pushed : NULL;
    EACH(Token, token, tokens)
        if (token->kind == TOKEN_NUMBER)
            now->bytes = (int)g_ascii_strtoll(token->text, NULL, 0);
    now->place = place;
    self->packing = now;
    g_ptr_array_add(self->view->packings, now);
}

int view_written_pack(const View *self, Place place) {
    for (guint i = self->packings->len; i-- > 0;) {
        const Packing *packing = self->packings->pdata[i];
        if (packing->place.header == place.header && packing->place.offset < place.offset)
            return packing->bytes;
    }
    return 0;
}

static GPtrArray *tokens_of(const Reader *self, TextSpan piece) {
    return tokenize(self->header->text + piece.start, piece.end - piece.start, true);
}

static void read_directive(Reader *self, TextSpan piece, const char *rest) {
    if (same(self->word->str,
             "define")) { /* of which there are thousands, so only the name is read */
        next_name(&rest, self->header->text + piece.end, self->word);
        read_define(self, self->word->str, piece);
        return;
    }
    GPtrArray *tokens = tokens_of(self, piece);
    const char *word = self->word->str, *name = token_at(tokens, 2);
    Place place = {self->header, piece.start};
    if (g_str_has_prefix(word, "include"))
        innermost(self)->has_include = true;
    else if (same(word, "undef"))
        add_change(self, (Change){UNDEF, name, place});
    else if (same(word, "pragma") && same(name, "pack"))
        read_pack(self, tokens, place);
    else if (same(word, "pragma") && is_one_of(name, "push_macro pop_macro"))
        add_change(self, (Change){same(name, "push_macro") ? PUSH : POP,
                                  replace_all(token_at(tokens, 4), "\"", ""), place});
}

/* Conditions are followed in skipped lines too, since a skipped range begins and ends with one. */
static bool read_condition(Reader *self, TextSpan piece) {
    const char *word = self->word->str;
    if (is_one_of(word, "if ifdef ifndef")) {
        Block block = {negated_name(tokens_of(self, piece)), .start = piece.start,
                       .first_macro = self->macros->len};
        g_array_append_val(self->blocks, block);
    } else if (g_str_has_prefix(word, "el")) {
        innermost(self)->unless = NULL;
        innermost(self)->has_else = true;
    } else if (same(word, "endif") && self->blocks->len > 1) {
        close_block(self, piece.start);
    } else {
        return false;
    }
    return true;
}

static unsigned offset_of(CXSourceLocation location) {
    unsigned offset = 0;
    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

static void read_file(View *view, CXFile file, Header *header, GPtrArray *changes) {
    GArray *pieces = header->pieces =
        pool_own(split_at_directives(header->text, header->size), (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) blocks = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Block)), 1);
    Reader self = {view, header, blocks, pool_array(), .changes = changes, .word = pool_string()};
    CXSourceRangeList *skipped = clang_getSkippedRanges(view->unit, file);
    for (guint i = 0, next = 0; i < pieces->len; i++) {
        TextSpan piece = g_array_index(pieces, TextSpan, i);
        while (next < skipped->count &&
               offset_of(clang_getRangeEnd(skipped->ranges[next])) <= piece.start)
            next++;
        unsigned skips_from = next < skipped->count
                                  ? offset_of(clang_getRangeStart(skipped->ranges[next]))
                                  : G_MAXUINT;
        g_array_index(pieces, TextSpan, i).is_skipped = skips_from < piece.start;
        const char *rest = header->text + piece.start;
        piece.is_directive =
            piece.is_directive && next_name(&rest, header->text + piece.end, self.word);
        if ((piece.is_directive && read_condition(&self, piece)) || skips_from <= piece.start)
            continue;
        if (piece.is_directive)
            read_directive(&self, piece, rest);
        else
            note_code(&self);
    }
    clang_disposeSourceRangeList(skipped);
    header->guard = self.parts <= 1 ? self.guard : NULL;
}

static gint compare_changes(gconstpointer a, gconstpointer b) {
    return compare_places((*(Change *const *)a)->place, (*(Change *const *)b)->place);
}

/* Puts a copy of `saved` into its name's history. */
static void restore(View *view, const Macro *saved, Place place) {
    Macro *later = NULL, *copy = memcpy(POOL_NEW(Macro), saved, sizeof *saved);
    copy->earlier = g_hash_table_lookup(view_macros(view), saved->name);
    for (; compare_places(copy->earlier->since, place) > 0; copy->earlier = copy->earlier->earlier)
        later = copy->earlier;
    copy->since = place;
    copy->until = (Place){0};
    copy->undefined = later != NULL;
    if (later)
        later->earlier = copy;
    else
        g_hash_table_insert(view_macros(view), (char *)copy->name, copy);
    g_ptr_array_add(view->model->macros, copy);
}

static void apply(View *view, const Change *change, GHashTable *stacks) {
    Macro *macro = macro_at(view_macros(view), change->name, change->place);
    GPtrArray *stack = g_hash_table_lookup(stacks, change->name);
    if (change->kind == PUSH) {
        if (!stack)
            g_hash_table_insert(stacks, (char *)change->name, stack = pool_array());
        g_ptr_array_add(stack, macro);
        return;
    }
    if (change->kind == POP && (!stack || stack->len == 0))
        return;
    if (macro) {
        macro->undefined = true;
        macro->until = change->place;
    }
    const Macro *saved =
        change->kind == POP ? g_ptr_array_steal_index(stack, stack->len - 1) : NULL;
    if (saved)
        restore(view, saved, change->place);
}

void view_read_directives(View *self) {
    GPtrArray *changes = pool_array();
    GHashTableIter files;
    void *file, *value;
    for (g_hash_table_iter_init(&files, self->headers);
         g_hash_table_iter_next(&files, &file, &value);) {
        Header *header = value;
        if (!header->platform && header->text && header->in_c_view != self->is_cxx)
            read_file(self, file, header, changes);
    }
    /* The C++ view's macros tell what programs see, and its further headers undefine many of them.
     */
    if (self->is_cxx)
        return;
    g_ptr_array_sort(changes, compare_changes);
    GHashTable *stacks = pool_names();
    EACH(Change, change, changes)
        apply(self, change, stacks);
}
