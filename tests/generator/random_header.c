/* Prints a random header that is valid C and C++. Usage: random_header SEED COUNT
 * It declares the types t0, t1, ..., the functions f0, f1, ... and the macros M0, M1, ...
 * It also defines the constants c0, c1, ..., the inline functions i0, i1, ... and the
 * function-like macros F0, F1, ..., whose values print_values.c shows. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 4096, TEXT = 4096 };
enum role { OBJECT, PARAMETER, RESULT };

static uint64_t state;
static int type_count, macro_count, field_count, enumerator_count;
static int constant_count, inline_count, function_macro_count;
static char is_array[MOST], is_large[MOST];

static unsigned pick(unsigned count) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33) % count;
}

#define PICK(array) (array)[pick(sizeof(array) / sizeof *(array))]

static const char *const numbers[] = {
    "char",  "signed char", "unsigned short", "int",    "unsigned", "long", "unsigned long long",
    "float", "double",      "size_t",         "int8_t", "uint64_t", "bool", "long double"};

static const char *const conditions[] = {"1", "defined(__MINGW32__)", "defined(__aarch64__)",
                                         "__GNUC__ >= 5", "defined(__clang__)"};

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
        printf("#if %s\n#pragma pack(push, %u)\n#else\n#pragma pack(push, %u)\n#endif\n",
               PICK(conditions), pack, 1U << pick(3));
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

/* An expression of type double. A constant's initialiser has no argument and calls nothing. */
static void print_expression(const char *argument, int depth) {
    static const char *const leaves[] = {"0.1f",
                                         "0x1.8p-3",
                                         "1e-320",
                                         "0.30000000000000004",
                                         "1.1L",
                                         "017",
                                         "'\\377'",
                                         "-1u",
                                         "UINT64_C(1) << 40",
                                         "INT32_MIN",
                                         "sizeof \"a\\0b /* c */\"",
                                         "sizeof L\"wide\"",
                                         "SCALE(3, 5)",
                                         "CHANGING",
                                         "__HIDDEN(4)",
                                         "BY_COMPILER",
                                         "offsetof(struct pair, second)"};
    static const char *const operators[] = {" + ", " - ", " /* why */ * ", " - -"};
    unsigned kind = pick(depth > 2 ? 2 : argument ? 8 : 4);
    if (kind == 0 && argument) {
        printf("(double)(%s)", argument);
    } else if (kind == 2 || kind == 3) {
        fputs("(", stdout);
        print_expression(argument, depth + 1);
        fputs(PICK(operators), stdout);
        print_expression(argument, depth + 1);
        fputs(")", stdout);
    } else if (kind == 4 && constant_count) {
        printf("(double)c%u", pick((unsigned)constant_count));
    } else if (kind == 5 && inline_count) {
        printf("i%u(%s)", pick((unsigned)inline_count), argument);
    } else if (kind == 6 && function_macro_count) {
        printf("F%u(%s)", pick((unsigned)function_macro_count), argument);
    } else if (kind == 7 && macro_count) {
        printf("(double)(M%u)", pick((unsigned)macro_count));
    } else {
        printf("(double)(%s)", PICK(leaves));
    }
}

static void print_constant(void) {
    static const char *const attributes[] = {"", "", "__attribute__((unused))",
                                             "__attribute__((aligned(32)))",
                                             "__attribute__((deprecated(\"a = b\")))"};
    unsigned form = pick(4);
    if (form == 0)
        printf("DEFINE_CONSTANT(%d, ", constant_count);
    else if (form == 1)
        printf("static const double c%d %s = ", constant_count, PICK(attributes));
    else
        printf("%s %sconst float c%d =\n    ", PICK(attributes), form == 2 ? "static " : "",
               constant_count);
    print_expression(NULL, 0);
    puts(form == 0 ? ");" : ";");
    constant_count++;
}

static void print_inline_function(void) {
    static const char *const attributes[] = {"", "", "__attribute__((always_inline))",
                                             "__attribute__((deprecated(\"{\")))"};
    unsigned form = pick(4);
    if (form == 0)
        printf("DEFINE_FUNCTION(%d, ", inline_count);
    else
        printf("%s static inline double i%d(double x) { // not copied\n", PICK(attributes),
               inline_count);
    if (form == 1) {
        printf("#if %s\n    x += CHANGING;\n#endif\n",
               pick(2) ? "defined(__cplusplus)" : PICK(conditions));
    }
    fputs(form ? "    return " : "", stdout);
    print_expression("x", 0);
    puts(form ? ";\n}" : ")");
    if (pick(5) == 0) /* what comes later calls the macro, and what came earlier did not */
        printf("#define i%d(x) (i%d(x) + (__builtin_constant_p(1) ? 1 : 2))\n", inline_count,
               inline_count);
    inline_count++;
}

static void print_definition(void) {
    unsigned kind = pick(6);
    if (kind == 0) {
        printf("#undef CHANGING\n#define CHANGING %u\n", pick(100));
    } else if (kind == 1) {
        printf("#define F%d(x) ", function_macro_count);
        print_expression("x", 1);
        puts("");
        function_macro_count++;
    } else if (kind < 4) {
        print_constant();
    } else {
        print_inline_function();
    }
}

static void print_list(const char *name, const char *entry, int count) {
    printf("#define %s(X)", name);
    for (int i = 0; i < count; i++)
        printf(" X(%s%d)", entry, i);
    puts("");
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    state = strtoull(argv[1], NULL, 10);
    puts(
        "#ifndef RANDOM_H\n#define RANDOM_H\n#include <stdbool.h>\n#include <stddef.h>\n"
        "#include <stdint.h>\n#define SCALE(x, by) ((x) * (by))\n#define __HIDDEN(x) (0 - x)\n"
        "#define DEFINE_CONSTANT(n, value) static const double c##n = value\n"
        "#define DEFINE_FUNCTION(n, value) static inline double i##n(double x) { return value; }\n"
        "#define CHANGING 1\n#if __GNUC__ >= 5\n#define BY_COMPILER 5\n#else\n#define BY_COMPILER 4\n#endif\n"
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\nstruct pair { char first; long second; };");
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
        if (pick(3) == 0)
            print_definition();
    }
    puts("#undef DEFINE_CONSTANT\n#undef DEFINE_FUNCTION");
    print_list("CONSTANTS", "c", constant_count);
    print_list("FUNCTIONS", "i", inline_count);
    print_list("FUNCTION_MACROS", "F", function_macro_count);
    puts("#ifdef __cplusplus\n}\n#endif\n#endif");
    return 0;
}
