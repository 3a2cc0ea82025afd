/* Reads a DLL from its file. Each offset is checked before it is followed. */
#include "os/os.h"

#ifdef _WIN32

/* Where the file has the bytes that will lie at this address, or NULL. */
static const char *cuda_dyn_image_at(const struct cuda_dyn_image *image, DWORD address,
                                     size_t length) {
    const IMAGE_NT_HEADERS *headers = (const IMAGE_NT_HEADERS *)image->table;
    const IMAGE_SECTION_HEADER *section = IMAGE_FIRST_SECTION(headers);
    for (int i = 0; i < headers->FileHeader.NumberOfSections; i++, section++)
        if (address >= section->VirtualAddress &&
            address - section->VirtualAddress + length <= section->SizeOfRawData)
            return image->file.bytes + section->PointerToRawData +
                   (address - section->VirtualAddress);
    return NULL;
}

/* The name that an entry of one of the DLL's directories gives at `offset`, or NULL. */
static const char *cuda_dyn_image_name(const struct cuda_dyn_image *image, int directory,
                                       size_t offset) {
    const IMAGE_NT_HEADERS *headers = (const IMAGE_NT_HEADERS *)image->table;
    DWORD address = headers->OptionalHeader.DataDirectory[directory].VirtualAddress;
    const char *field = cuda_dyn_image_at(image, address + (DWORD)offset, sizeof address);
    if (!address || !field)
        return NULL;
    memcpy(&address, field, sizeof address);
    const char *name = cuda_dyn_image_at(image, address, 1);
    return name && memchr(name, 0, (size_t)(image->file.bytes + image->file.size - name)) ? name
                                                                                          : NULL;
}

CUDA_DYN_PRIVATE const char *cuda_dyn_image_read(const char *path, struct cuda_dyn_image *image) {
    static const char cut_short[] = "the file is cut short";
    const char *why = cuda_dyn_os_map(path, &image->file), *bytes = image->file.bytes;
    if (why)
        return why;
    const IMAGE_DOS_HEADER *start = CUDA_DYN_AS(const IMAGE_DOS_HEADER *, bytes);
    if (start->e_magic != IMAGE_DOS_SIGNATURE || start->e_lfanew < 0) /* a mapping has a page */
        return "not a DLL";
    if ((size_t)start->e_lfanew + sizeof(IMAGE_NT_HEADERS) > image->file.size)
        return cut_short;
    const IMAGE_NT_HEADERS *headers = CUDA_DYN_HEADERS_OF(bytes);
    if (headers->Signature != IMAGE_NT_SIGNATURE)
        return "not a DLL";
#if defined(_M_X64) && !defined(_M_ARM64EC)
    if (headers->FileHeader.Machine != IMAGE_FILE_MACHINE_AMD64)
        return "built for another processor";
#endif
    const IMAGE_SECTION_HEADER *section = IMAGE_FIRST_SECTION(headers);
    for (int i = 0; i < headers->FileHeader.NumberOfSections; i++, section++)
        if ((size_t)((const char *)(section + 1) - bytes) > image->file.size ||
            (size_t)section->PointerToRawData + section->SizeOfRawData > image->file.size)
            return cut_short;
    image->table = headers;
    const char *name = cuda_dyn_image_name(image, IMAGE_DIRECTORY_ENTRY_EXPORT,
                                           offsetof(IMAGE_EXPORT_DIRECTORY, Name));
    image->name = name ? name : "";
    image->run_path = "$ORIGIN"; /* what LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR asks for */
    return NULL;
}

CUDA_DYN_PRIVATE const char *cuda_dyn_image_need(const struct cuda_dyn_image *image, int nth) {
    return cuda_dyn_image_name(image, IMAGE_DIRECTORY_ENTRY_IMPORT,
                               (size_t)nth * sizeof(IMAGE_IMPORT_DESCRIPTOR) +
                                   offsetof(IMAGE_IMPORT_DESCRIPTOR, Name));
}

#endif
