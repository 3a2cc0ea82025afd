/* Uses libnuma's masks, some of which are data that its constructor fills in. */
#include <numa.h>
#include <stdio.h>

int main(void) {
    numa_exit_on_warn = 0;
    unsigned long nodes = numa_all_nodes_ptr ? numa_all_nodes_ptr->size : 0;
    struct bitmask *mask = numa_bitmask_alloc(70);
    if (!mask)
        return puts("no libnuma") < 0 || nodes != 0 || numa_available() != -1;
    numa_bitmask_setbit(numa_bitmask_setbit(mask, 3), 69);
    printf("%u of %lu bits, %d %lu %d\n", numa_bitmask_weight(mask), mask->size, numa_available(),
           nodes, nodemask_equal(&numa_all_nodes, &numa_no_nodes));
    return 0;
}
