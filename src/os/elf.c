/* Reads an ELF library from its file. dlopen trusts a file, and dies of SIGBUS on one that was cut
 * short, so here each offset is checked before it is followed. */
#include "os/os.h"
#include "os/system_headers.h"

#ifdef __linux__

CUDA_DYN_PRIVATE uintptr_t cuda_dyn_dynamic_value(const void *section, long tag, int nth) {
    for (const ElfW(Dyn) *entry = (const ElfW(Dyn) *)section; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag && nth-- == 0)
            return entry->d_un.d_val;
    return 0;
}

#define CUDA_DYN_HEADER(image) CUDA_DYN_AS(const ElfW(Ehdr) *, (image)->file.bytes)
#define CUDA_DYN_EACH_SEGMENT(segment, image)                                                      \
    for (const ElfW(Phdr) *segment = CUDA_DYN_AS(                                                  \
             const ElfW(Phdr) *, (image)->file.bytes + CUDA_DYN_HEADER(image)->e_phoff),           \
                          *end = segment + CUDA_DYN_HEADER(image)->e_phnum;                        \
         segment < end; segment++)

static int cuda_dyn_holds(size_t size, size_t offset, size_t length) {
    return offset <= size && length <= size - offset;
}

/* Where the file has the bytes that will lie at this address, or NULL. */
static const char *cuda_dyn_image_at(const struct cuda_dyn_image *image, uintptr_t address,
                                     size_t length) {
    CUDA_DYN_EACH_SEGMENT(segment, image)
    if (segment->p_type == PT_LOAD &&
        cuda_dyn_holds(segment->p_filesz, address - segment->p_vaddr, length))
        return image->file.bytes + segment->p_offset + (address - segment->p_vaddr);
    return NULL;
}

/* NULL if the offset is 0, or leads to no text. */
static const char *cuda_dyn_image_text(const struct cuda_dyn_image *image, uintptr_t offset) {
    size_t size = cuda_dyn_dynamic_value(image->table, DT_STRSZ, 0);
    const char *texts =
        cuda_dyn_image_at(image, cuda_dyn_dynamic_value(image->table, DT_STRTAB, 0), size);
    return texts && offset > 0 && offset < size && !texts[size - 1] ? texts + offset : NULL;
}

static const char *cuda_dyn_image_entry(const struct cuda_dyn_image *image, long tag) {
    const char *text = cuda_dyn_image_text(image, cuda_dyn_dynamic_value(image->table, tag, 0));
    return text ? text : "";
}

/* The processor's number stands at the same place for 32 and 64 bits. */
static int cuda_dyn_is_foreign(const ElfW(Ehdr) * header) {
#if defined(__aarch64__)
    if (header->e_machine != EM_AARCH64)
        return 1;
#elif defined(__x86_64__)
    if (header->e_machine != EM_X86_64)
        return 1;
#endif
    return header->e_phentsize != sizeof(ElfW(Phdr));
}

/* The dynamic section, if it lies whole in the file and has an end. */
static const void *cuda_dyn_find_dynamic(const struct cuda_dyn_image *image) {
    CUDA_DYN_EACH_SEGMENT(segment, image) {
        const void *at = cuda_dyn_image_at(image, segment->p_vaddr, segment->p_filesz);
        const ElfW(Dyn) *entries = (const ElfW(Dyn) *)at;
        if (segment->p_type == PT_DYNAMIC && at && (uintptr_t)at % sizeof at == 0)
            for (size_t i = 0; i < segment->p_filesz / sizeof *entries; i++)
                if (entries[i].d_tag == DT_NULL)
                    return entries;
    }
    return NULL;
}

CUDA_DYN_PRIVATE const char *cuda_dyn_image_read(const char *path, struct cuda_dyn_image *image) {
    static const char cut_short[] = "the file is cut short";
    const char *why = cuda_dyn_os_map(path, &image->file);
    image->looks_loadable = 0;
    if (why)
        return why;
    const ElfW(Ehdr) *header = CUDA_DYN_HEADER(image); /* a mapping has at least a page */
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_type != ET_DYN)
        return "not a shared library";
    if (cuda_dyn_is_foreign(header))
        return "built for another processor";
    image->looks_loadable = 1;
    if (header->e_phoff % sizeof(void *) != 0 ||
        !cuda_dyn_holds(image->file.size, header->e_phoff, header->e_phnum * sizeof(ElfW(Phdr))))
        return cut_short;
    CUDA_DYN_EACH_SEGMENT(segment, image)
    if (segment->p_type == PT_LOAD &&
        !cuda_dyn_holds(image->file.size, segment->p_offset, segment->p_filesz))
        return cut_short;
    image->table = cuda_dyn_find_dynamic(image);
    if (!image->table || !cuda_dyn_image_text(image, 1))
        return "the file is damaged";
    image->name = cuda_dyn_image_entry(image, DT_SONAME);
    image->run_path = cuda_dyn_image_entry(
        image, cuda_dyn_dynamic_value(image->table, DT_RUNPATH, 0) ? DT_RUNPATH : DT_RPATH);
    return NULL;
}

CUDA_DYN_PRIVATE const char *cuda_dyn_image_need(const struct cuda_dyn_image *image, int nth) {
    return cuda_dyn_image_text(image, cuda_dyn_dynamic_value(image->table, DT_NEEDED, nth));
}

#endif
