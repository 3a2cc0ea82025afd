#include "emit/weave.h"

void fragment_add(GPtrArray *fragments, const char *opening, const char *text) {
    Fragment *fragment = POOL_NEW(Fragment);
    *fragment = (Fragment){opening, text, 0};
    g_ptr_array_add(fragments, fragment);
}

static guint hash_fragment(gconstpointer fragment) {
    return g_str_hash(((const Fragment *)fragment)->text);
}

static gboolean equal_fragments(gconstpointer a, gconstpointer b) {
    const Fragment *left = a, *right = b;
    return same(left->text, right->text) && same(left->opening, right->opening);
}

/* Keeps a longest run of `places` that rises, and sets all others to 0. This is patience sorting:
 * ends[n] is the index of the least place that ends a run of n + 1. */
static void keep_longest_rise(guint *places, guint count) {
    guint *ends = pool_alloc(sizeof(guint) * (count + 1));
    guint *before = pool_alloc(sizeof(guint) * (count + 1));
    guint longest = 0;
    for (guint i = 0; i < count; i++) {
        guint low = 0;
        for (guint high = longest; low < high;) {
            guint middle = (low + high) / 2;
            if (places[ends[middle]] < places[i])
                low = middle + 1;
            else
                high = middle;
        }
        if (places[i] == 0)
            continue;
        before[i] = low > 0 ? ends[low - 1] : count;
        ends[low] = i;
        longest = MAX(longest, low + 1);
    }
    for (guint i = count, kept = longest ? ends[longest - 1] : count; i-- > 0;)
        if (i == kept)
            kept = before[i];
        else
            places[i] = 0;
}

/* Where each of `fragments` stands in `woven`, counted from 1, or 0. Of equal ones, the first
 * finds the first, and so on. There is room for one more. */
static guint *places_in(GPtrArray *woven, GPtrArray *fragments) {
    g_autoptr(GHashTable) first = g_hash_table_new(hash_fragment, equal_fragments);
    guint *next_equal = pool_alloc(sizeof(guint) * (woven->len + 1));
    for (guint place = woven->len; place > 0; place--) {
        next_equal[place] = GPOINTER_TO_UINT(g_hash_table_lookup(first, woven->pdata[place - 1]));
        g_hash_table_insert(first, woven->pdata[place - 1], GUINT_TO_POINTER(place));
    }
    guint *places = pool_alloc(sizeof(guint) * (fragments->len + 1));
    EACH(Fragment, fragment, fragments) {
        guint place = places[fragment_index] =
            GPOINTER_TO_UINT(g_hash_table_lookup(first, fragment));
        if (next_equal[place])
            g_hash_table_insert(first, fragment, GUINT_TO_POINTER(next_equal[place]));
    }
    return places;
}

/* A fragment that is new comes just before the next one that is shared, so after its rivals. */
static GPtrArray *add_variant(GPtrArray *woven, GPtrArray *fragments, unsigned bits) {
    guint *places = places_in(woven, fragments);
    keep_longest_rise(places, fragments->len);
    places[fragments->len] = woven->len + 1;
    GPtrArray *out = pool_array();
    for (guint i = 0, copied = 0, added = 0; i <= fragments->len; i++) {
        if (places[i] == 0)
            continue;
        while (copied + 1 < places[i])
            g_ptr_array_add(out, woven->pdata[copied++]);
        for (; added < i; added++) {
            ((Fragment *)fragments->pdata[added])->variants = bits;
            g_ptr_array_add(out, fragments->pdata[added]);
        }
        if (added++ < fragments->len)
            ((Fragment *)woven->pdata[copied])->variants |= bits;
    }
    return out;
}

GPtrArray *weave(GPtrArray *variants) {
    GPtrArray *woven = pool_array();
    EACH(GPtrArray, fragments, variants) {
        unsigned bits = 0;
        EACH(GPtrArray, other, variants)
            bits |= (unsigned)(other == fragments) << other_index;
        if (g_bit_nth_lsf(bits, -1) == (int)fragments_index)
            woven = add_variant(woven, fragments, bits);
    }
    return woven;
}

typedef struct {
    GString *out;
    WeaveStyle style;
    unsigned all, served; /* the second by the branches of the open #if */
} Printer;

static void end_conditional(Printer *self) {
    g_string_append(self->out, self->served ? "#endif\n" : "");
    self->served = 0;
}

static void begin_branch(Printer *self, unsigned variants) {
    const char *condition = self->style.condition(variants, self->style.data);
    if ((self->served | variants) == self->all)
        append(self->out, "#else /* ", condition, " */\n", NULL);
    else
        append(self->out, self->served ? "#elif " : "#if ", condition, "\n", NULL);
    self->served |= variants;
}

/* What stands between two fragments, of which either may be NULL. */
static void append_seam(Printer *self, const Fragment *last, const Fragment *next) {
    bool same_branch = last && next && last->variants == next->variants;
    bool same_opening = same_branch && same(last->opening, next->opening);
    if (last && last->opening && !same_opening)
        g_string_append(self->out, "#endif\n");
    if (!same_branch && (!next || (self->served & next->variants)))
        end_conditional(self);
    if (!next)
        return;
    g_string_append(self->out, last ? self->style.separator : "");
    if (!same_branch && next->variants != self->all)
        begin_branch(self, next->variants);
    if (next->opening && !same_opening)
        g_string_append(self->out, next->opening);
}

char *weave_text(GPtrArray *woven, WeaveStyle style) {
    Printer self = {pool_string(), style, (1U << style.count) - 1, 0};
    const Fragment *last = NULL;
    EACH(const Fragment, fragment, woven) {
        append_seam(&self, last, fragment);
        g_string_append(self.out, fragment->text);
        last = fragment;
    }
    append_seam(&self, last, NULL);
    return self.out->str;
}
