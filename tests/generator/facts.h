/* Turns a list from list_facts into data. Two headers that declare the same thing then compile to
 * the same assembly: C gives sizes, offsets and values, and C++'s mangled names give the types. */
#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define FACT PASTE(fact_, __LINE__)

#ifdef __cplusplus
template <class T> struct is {};
#define TYPE(...)                                                                                  \
    void FACT(is<__VA_ARGS__>) {}
#define FUNCTION(name) TYPE(__typeof__(name))
#define NUMBER(value) extern const long long FACT = (value);
#define OFFSET(type, field) NUMBER(__builtin_offsetof(type, field))
#define CONSTANT(name) NUMBER(name)
#define BITS(type, field)
#define MACRO(name)
#else
#define TYPE(...)
#define FUNCTION(name)
#define NUMBER(value) const long long FACT = (value);
#define OFFSET(type, field) NUMBER(__builtin_offsetof(type, field))
#define CONSTANT(name) const long long FACT[] = {name, sizeof(name), (__typeof__(name))-1 < 0};
#define BITS(type, field) const type FACT = {.field = -1};
#define MACRO(name)                                                                                \
    const __typeof__(name) FACT = name;                                                            \
    const int PASTE(kind_, __LINE__) =                                                             \
        _Generic((name), int : 1, unsigned : 2, long : 3, unsigned long : 4, long long : 5,        \
                 unsigned long long : 6, float : 7, double : 8, char * : 9, default : 0);
#endif
