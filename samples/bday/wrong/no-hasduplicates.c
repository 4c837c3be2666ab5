/* Wrong: the function that looks for a repeat has another name. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define DAYS 365
#define TRIALS 5000

int repeats(int days[], int length)
{
    for (int i = 0; i < length; i++)
        for (int j = i + 1; j < length; j++)
            if (days[i] == days[j])
                return 1;
    return 0;
}

int onetest(int count)
{
    int days[DAYS + 1];
    for (int i = 0; i < count; i++)
        days[i] = rand() % DAYS + 1;
    return repeats(days, count);
}

double probab(int count, int num)
{
    int hits = 0;
    for (int i = 0; i < num; i++)
        hits += onetest(count);
    return (double)hits / num;
}

int main(void)
{
    double share = 0;
    srand(time(NULL));
    for (int n = 2; share <= 0.5; n++) {
        share = probab(n, TRIALS);
        printf("For %2d people, the probability of 2 birthdays in common is %f\n", n, share);
    }
    return 0;
}
