/* Also right: every variation at once. */
#include <stdio.h>
#include <string.h>

static char board[3][3] = {{' ', ' ', ' '}, {' ', ' ', ' '}, {' ', ' ', ' '}};

/* The character at line y and column x of a 7 by 7 square. */
static char pixel(char mark, int y, int x)
{
    if (y < 1 || y > 5 || x < 1 || x > 5)
        return ' ';
    if (mark == 'X' && (x == y || x + y == 6))
        return 'X';
    if (mark == 'O' && (y == 1 || y == 5) != (x == 1 || x == 5))
        return 'O';
    return ' ';
}

static void draw(void)
{
    for (int y = 0; y < 23; y++) {
        char line[24] = "";
        for (int x = 0; x < 23; x++) {
            if (y % 8 == 7 || x % 8 == 7)
                line[x] = '#';
            else
                line[x] = pixel(board[y / 8][x / 8], y % 8, x % 8);
        }
        for (int x = 22; line[x] == ' '; x--)
            line[x] = '\0';
        puts(line);
    }
}

/* Makes the move that a line names and returns 1, or complains and returns 0. */
static int play(const char *line, char player)
{
    int row, col;
    char illegal = line[strspn(line, "0123456789 \t\n")];

    if (illegal != '\0') {
        fprintf(stderr, "Illegal character in input \"%c\"\n", illegal);
        return 0;
    }
    if (sscanf(line, "%d %d", &row, &col) != 2) {
        fprintf(stderr, "Need 2 co-ordinates\n");
        return 0;
    }
    if (row < 1 || row > 3 || col < 1 || col > 3) {
        fprintf(stderr, "\"%d,%d\" is not a valid square; ", row, col);
        fprintf(stderr, "the numbers must be between 1 and 3 inclusive\n");
        return 0;
    }
    if (board[row - 1][col - 1] != ' ') {
        fprintf(stderr, "%c has played %d,%d\n", board[row - 1][col - 1], row, col);
        return 0;
    }
    board[row - 1][col - 1] = player;
    return 1;
}

int main(void)
{
    char line[1024];
    int moves = 0;

    draw();
    while (moves < 9) {
        char player = moves % 2 == 0 ? 'X' : 'O';
        printf("%c’s turn > ", player);
        if (fgets(line, sizeof line, stdin) == NULL) {
            putchar('\n');
            return 0;
        }
        moves += play(line, player);
        draw();
    }
    return 0;
}
