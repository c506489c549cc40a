#include "exports.h"

#include "arrays.h"
#include "tool.h"

#include <ar.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* This program's own header, which the linker provides. */
extern const ElfW(Ehdr) __ehdr_start;

struct file {
    const char *path;
    int descriptor;
    uint64_t size;
};

static struct file open_file(const char *path) {
    struct stat status;
    /* Opening a named pipe would otherwise wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0 || fstat(descriptor, &status))
        exit_with_error(CANNOT_RUN, "%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        exit_with_error(CANNOT_RUN, "%s: %s, expected a shared library", path,
                        S_ISDIR(status.st_mode) ? "is a directory" : "not a file");
    return (struct file){path, descriptor, (uint64_t)status.st_size};
}

/* The returned buffer ends with an extra zero byte. */
static void *read_range(struct file file, uint64_t offset, uint64_t bytes) {
    if (offset > file.size || bytes > file.size - offset)
        exit_with_error(CANNOT_RUN,
                        "%s: the file is truncated: it has %" PRIu64 " bytes, expected %" PRIu64
                        " at offset %" PRIu64,
                        file.path, file.size, bytes, offset);
    void *buffer = allocate_zeroed(bytes + 1);
    if (pread(file.descriptor, buffer, bytes, (off_t)offset) < 0)
        exit_with_error(CANNOT_RUN, "%s: %s", file.path, strerror(errno));
    return buffer;
}

static bool starts_with(struct file file, const char *magic) {
    return file.size >= strlen(magic) && !strcmp(read_range(file, 0, strlen(magic)), magic);
}

static const ElfW(Ehdr) * read_header(struct file file) {
    if (starts_with(file, ARMAG))
        exit_with_error(CANNOT_RUN, "%s: is a static library, expected a shared library",
                        file.path);
    if (!starts_with(file, ELFMAG))
        exit_with_error(CANNOT_RUN, "%s: not a shared library (no ELF header)", file.path);
    const ElfW(Ehdr) *header = read_range(file, 0, sizeof *header);
    if (memcmp(header->e_ident, __ehdr_start.e_ident, EI_DATA + 1) != 0 ||
        header->e_machine != __ehdr_start.e_machine)
        exit_with_error(CANNOT_RUN,
                        "%s: built for another architecture (ELF class %d, byte order %d, machine "
                        "%d; expected %d, %d, %d)",
                        file.path, header->e_ident[EI_CLASS], header->e_ident[EI_DATA],
                        header->e_machine, __ehdr_start.e_ident[EI_CLASS],
                        __ehdr_start.e_ident[EI_DATA], __ehdr_start.e_machine);
    if (header->e_type != ET_DYN)
        exit_with_error(CANNOT_RUN, "%s: not a shared library (ELF type %d, expected %d)",
                        file.path, header->e_type, ET_DYN);
    return header;
}

static const char **list_defined_symbols(struct file file, ElfW(Shdr) table, ElfW(Shdr) strings) {
    const ElfW(Sym) *symbols = read_range(file, table.sh_offset, table.sh_size);
    const char *text = read_range(file, strings.sh_offset, strings.sh_size);
    size_t count = table.sh_size / sizeof *symbols;
    const char **names = allocate_zeroed((count + 1) * sizeof *names);
    /* Local symbols come first, and the absolute ones name the versions. */
    for (size_t i = table.sh_info, found = 0; i < count; i++)
        if (symbols[i].st_shndx != SHN_UNDEF && symbols[i].st_shndx != SHN_ABS &&
            symbols[i].st_name < strings.sh_size)
            names[found++] = text + symbols[i].st_name;
    return names;
}

const char **read_exports(const char *path) {
    struct file file = open_file(path);
    const ElfW(Ehdr) *header = read_header(file);
    const ElfW(Shdr) *sections =
        read_range(file, header->e_shoff, header->e_shnum * sizeof *sections);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type == SHT_DYNSYM && table->sh_link < header->e_shnum) {
            const char **names = list_defined_symbols(file, *table, sections[table->sh_link]);
            close(file.descriptor);
            return names;
        }
    }
    exit_with_error(CANNOT_RUN, "%s: has no dynamic symbol table (.dynsym)", path);
}
