#include "base/pages.h"

#include <sys/mman.h>

bool pages_grow(Pages *pages, size_t size) {
    if (size >= HUGE_PAGE)
        size = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    char *data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return false;
    /* The old pages move there uncopied. ThreadSanitizer needs the place to come from mmap. */
    if (pages->size &&
        mremap(pages->data, pages->size, size, MREMAP_MAYMOVE | MREMAP_FIXED, data) == MAP_FAILED) {
        munmap(data, size);
        return false;
    }
    if (size >= HUGE_PAGE)
        madvise(data, size, MADV_HUGEPAGE);
    *pages = (Pages){data, size};
    return true;
}

void pages_free(Pages *pages) {
    if (pages->data)
        munmap(pages->data, pages->size);
    *pages = (Pages){0};
}
