#include "emit/standalone/merge.h"

#include "base/template.h"

enum { IN_C = (1U << TARGET_COUNT) - 1, ALL_TARGETS = (1U << READING_COUNT) - 1 };

void passage_add(GPtrArray *passages, const char *opening, const char *text) {
    Passage *passage = POOL_NEW(Passage);
    *passage = (Passage){opening, text, 0};
    g_ptr_array_add(passages, passage);
}

static guint hash_passage(gconstpointer passage) {
    return g_str_hash(((const Passage *)passage)->text);
}

static gboolean equal_passages(gconstpointer a, gconstpointer b) {
    const Passage *left = a, *right = b;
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

/* A passage that is new comes just before the next one that is shared, so after its rivals. */
static GPtrArray *add_target(GPtrArray *merged, GPtrArray *passages, unsigned bits) {
    g_autoptr(GHashTable) known = g_hash_table_new(hash_passage, equal_passages);
    EACH(Passage, passage, merged)
        g_hash_table_insert(known, passage, GUINT_TO_POINTER(passage_index + 1));
    guint *places = pool_alloc(sizeof(guint) * (passages->len + 1)); /* in `merged`, from 1 */
    EACH(Passage, passage, passages)
        places[passage_index] = GPOINTER_TO_UINT(g_hash_table_lookup(known, passage));
    keep_longest_rise(places, passages->len);
    places[passages->len] = merged->len + 1;
    GPtrArray *out = pool_array();
    for (guint i = 0, copied = 0, added = 0; i <= passages->len; i++) {
        if (places[i] == 0)
            continue;
        while (copied + 1 < places[i])
            g_ptr_array_add(out, merged->pdata[copied++]);
        for (; added < i; added++) {
            ((Passage *)passages->pdata[added])->targets = bits;
            g_ptr_array_add(out, passages->pdata[added]);
        }
        if (added++ < passages->len)
            ((Passage *)merged->pdata[copied])->targets |= bits;
    }
    return out;
}

static char *condition_for_targets(unsigned set) {
    GPtrArray *in = pool_array(), *out = pool_array();
    for (int i = 0; i < TARGET_COUNT; i++)
        g_ptr_array_add(set >> i & 1 ? in : out,
                        pool_printf("defined(%s)", prefixed(targets[i].macro)));
    return in->len < out->len ? array_join(in, " || ")
                              : pool_printf("!%s", array_join(out, " && !"));
}

static const char *condition_for_language(const char *language, unsigned set) {
    return set == IN_C ? language : pool_printf("%s && (%s)", language, condition_for_targets(set));
}

static const char *condition_for(unsigned set) {
    unsigned c = set & IN_C, cxx = set >> TARGET_COUNT;
    if (c == cxx)
        return condition_for_targets(c);
    const char *for_c = condition_for_language("!defined(__cplusplus)", c),
               *for_cxx = condition_for_language("defined(__cplusplus)", cxx);
    return !cxx ? for_c : !c ? for_cxx : pool_printf("(%s) || (%s)", for_c, for_cxx);
}

static bool tells_targets_apart(unsigned set) {
    return (set & IN_C) % IN_C != 0 || (set >> TARGET_COUNT) % IN_C != 0;
}

/* The readings that have these very passages. */
static unsigned sharing(GPtrArray *passages[READING_COUNT], int index) {
    unsigned set = 0;
    for (int i = 0; i < READING_COUNT; i++)
        set |= (unsigned)(passages[i] == passages[index]) << i;
    return set;
}

/* `taken` holds the targets that the branches of the open #if have served. */
static void begin_branch(GString *out, unsigned set, unsigned *taken) {
    if (*taken & set) {
        g_string_append(out, "#endif\n");
        *taken = 0;
    }
    if (set == ALL_TARGETS)
        return;
    if ((*taken | set) == ALL_TARGETS)
        g_string_append(out, "#else\n");
    else
        append(out, *taken ? "#elif " : "#if ", condition_for(set), "\n", NULL);
    *taken |= set;
}

char *merge_passages(GPtrArray *passages[READING_COUNT], bool *differ) {
    GPtrArray *merged = pool_array();
    for (int i = 0; i < READING_COUNT; i++)
        if (g_bit_nth_lsf(sharing(passages, i), -1) == i)
            merged = add_target(merged, passages[i], sharing(passages, i));
    const Passage end = {NULL, "", ALL_TARGETS}, *last = &end;
    g_ptr_array_add(merged, (Passage *)&end);
    GString *out = pool_string();
    unsigned taken = 0;
    EACH(Passage, passage, merged) {
        bool parted = passage->targets != last->targets || !same(passage->opening, last->opening);
        g_string_append(out, parted && last->opening ? "#endif\n" : "");
        if (passage->targets != last->targets)
            begin_branch(out, passage->targets, &taken);
        append(out, parted && passage->opening ? passage->opening : "", passage->text, NULL);
        *differ |= tells_targets_apart(passage->targets);
        last = passage;
    }
    return out->str;
}
