#include "intset.h"

#include <stdlib.h>

struct IntSet {
    int *values;
    int size;
};

IntSet *intset_new(void) { return calloc(1, sizeof(IntSet)); }

int intset_has(const IntSet *set, int value) {
    for (int i = 0; i < set->size; i++) {
        if (set->values[i] == value) return 1;
    }
    return 0;
}

void intset_add(IntSet *set, int value) {
    if (intset_has(set, value)) return;
    set->values = realloc(set->values, (set->size + 1) * sizeof(int));
    set->values[set->size++] = value;
}

int intset_size(const IntSet *set) { return set->size; }
