/* Reads with getchar, and keeps each player's squares as nine bits. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

int held[2];
const int wins[] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};
const char *art[3][7] = {
    {"", " X   X", "  X X", "   X", "  X X", " X   X", ""},
    {"", " OOOOO", " O   O", " O   O", " O   O", " OOOOO", ""},
    {"", "", "", "", "", "", ""},
};

int owner(int square) { return held[0] >> square & 1 ? 0 : held[1] >> square & 1 ? 1 : 2; }

void show(void) {
    for (int s = 0; s < 9; s += 3) {
        for (int y = 0; y < 7; y++)
            printf("%-7s#%-7s#%-7s\n", art[owner(s)][y], art[owner(s + 1)][y], art[owner(s + 2)][y]);
        if (s < 6) printf("#######################\n");
    }
}

int ask(int turn) {
    for (;;) {
        int c, bad = 0, count = 0, inside = 0, n[2] = {0, 0};
        printf("%c's turn > ", "XO"[turn]);
        fflush(stdout);
        while ((c = getchar()) != '\n') {
            if (c == EOF) {
                printf("\n");
                exit(0);
            }
            if (isdigit(c) && !inside) count++;
            inside = isdigit(c);
            if (inside && count <= 2) n[count - 1] = 10 * n[count - 1] + c - '0';
            if (!inside && !isblank(c) && !bad) bad = c;
        }
        if (bad)
            fprintf(stderr, "Illegal character in input \"%c\"\n", bad);
        else if (count < 2)
            fputs("Need 2 co-ordinates\n", stderr);
        else if (!n[0] || n[0] > 3 || !n[1] || n[1] > 3)
            fprintf(stderr, "%d,%d is not a valid square; %s\n", n[0], n[1],
                    "the numbers must be between 1 and 3 inclusive");
        else if (owner(3 * n[0] + n[1] - 4) != 2)
            fprintf(stderr, "%c has played %d,%d\n", "XO"[owner(3 * n[0] + n[1] - 4)], n[0], n[1]);
        else
            return 3 * n[0] + n[1] - 4;
    }
}

int main(void) {
    for (int turn = 0; (held[0] | held[1]) != 0777; turn = !turn) {
        held[turn] |= 1 << ask(turn);
        show();
        for (int i = 0; i < 8; i++) {
            if ((held[turn] & wins[i]) == wins[i]) {
                printf("Game over! %c won!\n", "XO"[turn]);
                return 0;
            }
        }
    }
    printf("Game over! It's a tie!\n");
    return 0;
}
