/* Prints a random header that is valid C and C++. Usage: random_header SEED COUNT
 * It declares the types t0, t1, ..., the functions f0, f1, ... and the macros M0, M1, ... */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 4096, TEXT = 4096 };
enum role { OBJECT, PARAMETER, RESULT };

static uint64_t state;
static int type_count, macro_count, field_count, enumerator_count;
static char is_array[MOST], is_large[MOST];

static unsigned pick(unsigned count) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33) % count;
}

#define PICK(array) (array)[pick(sizeof(array) / sizeof *(array))]

static const char *const numbers[] = {
    "char",  "signed char", "unsigned short", "int",    "unsigned", "long", "unsigned long long",
    "float", "double",      "size_t",         "int8_t", "uint64_t", "bool", "long double"};

static void print_declaration(FILE *out, const char *name, enum role role, int depth);

static void print_parameters(FILE *out, int depth, int named) {
    unsigned count = pick(4);
    fputs(count ? "(" : "(void", out);
    for (unsigned i = 0; i < count; i++) {
        char name[16] = "";
        if (named && pick(4))
            snprintf(name, sizeof name, "p%u", i);
        fputs(i ? ", " : "", out);
        print_declaration(out, name, PARAMETER, depth + 1);
    }
    fputs(")", out);
}

/* Wraps the declarator from the name outwards, within what C allows at each step. */
static void print_declaration(FILE *out, const char *name, enum role role, int depth) {
    char text[TEXT];
    snprintf(text, sizeof text, "%s", name);
    int behind_pointer = 0;
    for (unsigned steps = depth > 2 ? 0 : pick(4); steps > 0; steps--) {
        char next[TEXT] = "";
        FILE *step = fmemopen(next, sizeof next - 1, "w");
        unsigned kind = pick(4);
        if (kind == 0 && role != RESULT) {
            fprintf(step, "(%s)[%u]", *text ? text : "*", 1 + pick(3));
        } else if (kind == 1) {
            fprintf(step, "(*%s)", text);
            print_parameters(step, depth, 0);
            role = RESULT;
        } else {
            fprintf(step, "*%s%s", behind_pointer && pick(3) == 0 ? "const " : "", text);
            role = OBJECT;
        }
        behind_pointer = kind > 1;
        fclose(step);
        snprintf(text, sizeof text, "%s", next);
    }
    int earlier = type_count && pick(2) ? (int)pick((unsigned)type_count) : -1;
    fputs(behind_pointer && pick(3) == 0 ? pick(4) ? "const " : "volatile " : "", out);
    if (earlier >= 0 && (behind_pointer || !(is_array[earlier] || is_large[earlier])))
        fprintf(out, "t%d %s", earlier, text);
    else
        fprintf(out, "%s %s", PICK(numbers), text);
}

static void print_enum_body(void) {
    static const char *const values[] = {"", "", " = 7", " = 1 << 20", " = 'x'", " = 0x7ffffff0"};
    static const char *const lasts[] = {"", " = -3", " = 0xfffffff0u", " = -2147483647 - 1"};
    fputs("{", stdout);
    for (unsigned count = pick(4); count > 0; count--)
        printf(" E%d%s,", enumerator_count++, PICK(values));
    printf(" E%d%s }", enumerator_count++, PICK(lasts));
}

static void print_fields(int depth) {
    fputs("{\n", stdout);
    for (unsigned count = 1 + pick(4); count > 0; count--) {
        char name[16];
        snprintf(name, sizeof name, "m%d", field_count++);
        unsigned kind = pick(depth < 2 ? 10 : 7);
        if (kind == 0) {
            printf("%s %s : %u", pick(2) ? "unsigned" : "int", name, 1 + pick(30));
            fputs(pick(3) ? "" : pick(2) ? "; int : 0" : "; unsigned : 3", stdout);
        } else if (kind == 1) {
            printf("short %s __attribute__((aligned(%u)))", name, 4U << pick(3));
        } else if (kind < 7) {
            print_declaration(stdout, name, OBJECT, 0);
        } else {
            fputs(pick(2) ? "struct " : "union ", stdout);
            print_fields(depth + 1);
            if (kind == 8)
                printf(" %s", name);
            else if (kind == 9)
                printf(" %s[2], *%s_too", name, name);
        }
        fputs(";\n", stdout);
    }
    fputs("}", stdout);
}

static void print_record(const char *name) {
    static const char *const attributes[] = {"", "", "", "__attribute__((packed)) ",
                                             "__attribute__((aligned(16))) "};
    const char *keyword = pick(4) ? "struct" : "union";
    unsigned pack = pick(5) ? 0 : 1U << pick(3), form = pick(3);
    if (pack)
        printf("#pragma pack(push, %u)\n", pack);
    if (form == 2)
        printf("typedef %s tag_%s %s;\n", keyword, name, name);
    printf("%s%s %s%s%s ", form == 2 ? "" : "typedef ", keyword, pack ? "" : PICK(attributes),
           form ? "tag_" : "", form ? name : "");
    print_fields(0);
    printf(" %s;\n%s", form == 2 ? "" : name, pack ? "#pragma pack(pop)\n" : "");
    is_large[type_count] = pick(2) == 0; /* keeps sizes from multiplying */
}

static void print_macro(void) {
    static const char *const literals[] = {"1",    "0x10u", "7L",  "3ULL", "-2",
                                           "2.5f", "1e3",   "'c'", "017"};
    unsigned kind = pick(6);
    printf("#define M%d ", macro_count);
    if (kind == 0 && macro_count)
        printf("(SCALE(M%u, 2) + %s)\n", pick((unsigned)macro_count), PICK(literals));
    else if (kind == 1 && type_count)
        printf("(sizeof(t%u) /* bytes */ \\\n    + 1)\n", pick((unsigned)type_count));
    else if (kind == 2 && enumerator_count)
        printf("E%u\n", pick((unsigned)enumerator_count));
    else if (kind == 3)
        printf("__HIDDEN(%s)\n", PICK(literals));
    else
        printf("((%s)%s)\n", PICK(numbers), PICK(literals));
    macro_count++;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    state = strtoull(argv[1], NULL, 10);
    puts("#ifndef RANDOM_H\n#define RANDOM_H\n#include <stdbool.h>\n#include <stddef.h>\n"
         "#include <stdint.h>\n#define SCALE(x, by) ((x) * (by))\n#define __HIDDEN(x) (0 - x)\n"
         "#ifdef __cplusplus\nextern \"C\" {\n#endif");
    for (long count = strtol(argv[2], NULL, 10); count > 0 && type_count < MOST; count--) {
        char name[TEXT] = "";
        snprintf(name, sizeof name, "t%d", type_count);
        unsigned kind = pick(8);
        if (kind < 2) {
            print_record(name);
        } else if (kind == 2) {
            printf(pick(2) ? "typedef enum tag_%s " : "typedef enum ", name);
            print_enum_body();
            printf(" %s;\n", name);
        } else if (kind == 3) {
            fputs("typedef ", stdout);
            print_declaration(stdout, name, OBJECT, 0);
            puts(";");
            is_array[type_count] = 1; /* it may be one */
        } else if (kind < 6) {
            print_macro();
        } else {
            FILE *head = fmemopen(name, sizeof name - 1, "w");
            fprintf(head, "f%ld", count);
            print_parameters(head, 0, 1);
            fclose(head);
            print_declaration(stdout, name, RESULT, 0);
            puts(";");
        }
        type_count += kind < 4;
    }
    puts("#ifdef __cplusplus\n}\n#endif\n#endif");
    return 0;
}
