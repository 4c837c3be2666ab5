#ifndef INTSET_H
#define INTSET_H

typedef struct IntSet IntSet;

IntSet *intset_new(void);
void intset_add(IntSet *set, int value);
int intset_has(const IntSet *set, int value);
int intset_size(const IntSet *set);

#endif
