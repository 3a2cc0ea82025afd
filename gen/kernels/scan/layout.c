/* Whether a C++ record is plain data, and what C needs to lay it out the same way. The numbers
 * come from libclang, since an alignas() expression need not be C. */
#include "kernels/scan/readers.h"
#include "model/syntax.h"

static bool manages_itself(CXCursor member) {
    return (member.kind == CXCursor_Destructor || clang_CXXConstructor_isCopyConstructor(member) ||
            clang_CXXConstructor_isMoveConstructor(member)) &&
           !clang_CXXMethod_isDefaulted(member);
}

const char *record_obstacle(CXCursor record, GArray *fields, bool users_own) {
    /* libclang shows an instantiation's members only in its template. */
    CXCursor pattern = clang_getSpecializedCursorTemplate(record);
    g_autoptr(GArray) members = children_of(clang_Cursor_isNull(pattern) ? record : pattern);
    for (guint i = 0; i < members->len; i++) {
        CXCursor member = g_array_index(members, CXCursor, i);
        if (clang_CXXMethod_isVirtual(member))
            return "has virtual functions";
        if (users_own && manages_itself(member))
            return "has a copy constructor or a destructor";
        if (member.kind == CXCursor_CXXBaseSpecifier)
            return "has a base class";
    }
    for (guint i = 0; users_own && i < fields->len; i++)
        if (clang_getCXXAccessSpecifier(g_array_index(fields, CXCursor, i)) > CX_CXXPublic)
            return "has private members";
    return fields->len == 0 ? "has no members" : NULL;
}

static long long round_up(long long value, long long step) {
    return (value + step - 1) / step * step;
}

/* Lays the fields out as C would under `#pragma pack(pack)`, or under none if it is 0.
 * Bit-fields must lie where Windows puts them too: a run of one type has its unit to itself. */
static bool lay_out(Decl *record, CXType type, GArray *fields, long long pack) {
    long long alignment = clang_Type_getAlignOf(type), widest = 1, end = 0, unit = 0;
    EACH(Member, member, record->members) {
        CXCursor field = g_array_index(fields, CXCursor, member_index);
        CXType bare = clang_getCanonicalType(clang_getCursorType(field));
        long long bit = clang_Cursor_getOffsetOfField(field), own = clang_Type_getAlignOf(bare);
        long long from = record->kind == DECL_UNION ? 0 : end;
        own = MAX(pack ? MIN(own, pack) : own, 1);
        if (member->bits >= 0) {
            bool joins = own == unit && bit / 8 < from;
            if (pack || !member->bits || !(joins || bit == round_up(from, own) * 8))
                return false;
            unit = own;
            widest = MAX(widest, own);
            end = MAX(end, bit / 8 / own * own + own);
            continue;
        }
        long long needed = own;
        unit = 0;
        while (!pack && needed < alignment && round_up(from, needed) < bit / 8)
            needed *= 2;
        if (round_up(from, needed) != bit / 8)
            return false;
        member->alignment = needed > own ? decimal(needed) : NULL;
        widest = MAX(widest, needed);
        end = MAX(end, bit / 8 + clang_Type_getSizeOf(bare));
    }
    record->pack = (int)pack;
    record->alignment = alignment > widest ? decimal(alignment) : NULL;
    return widest <= alignment && round_up(end, alignment) == clang_Type_getSizeOf(type);
}

/* The alignment of the records that are written out inside this one. A pragma around it would pack
 * those too. */
static long long inner_alignment(const Decl *record, GArray *fields) {
    long long widest = 1;
    EACH(const Member, member, record->members) {
        const Type *type = member->type;
        while (type->kind == TYPE_ARRAY)
            type = type->inner;
        if (is_record(type->decl) && syntax_is_inline(type->decl))
            widest = MAX(widest, clang_Type_getAlignOf(clang_getCursorType(
                                     g_array_index(fields, CXCursor, member_index))));
    }
    return widest;
}

bool record_reproduce_layout(Decl *record, CXType type, GArray *fields) {
    if (lay_out(record, type, fields, 0))
        return true;
    if (syntax_is_inline(record)) /* no pragma can be written around it */
        return false;
    long long inner = inner_alignment(record, fields);
    for (long long pack = 8; pack >= inner; pack /= 2)
        if (lay_out(record, type, fields, pack))
            return true;
    /* The attribute packs the record's own fields alone. */
    record->packed = lay_out(record, type, fields, 1);
    record->pack = 0;
    return record->packed;
}
