// Two players take turns to fill a tic-tac-toe board.
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

const std::map<char, std::vector<std::string>> ART = {
    {'X', {"     ", "X   X", " X X ", "  X  ", " X X ", "X   X", "     "}},
    {'O', {"     ", "OOOOO", "O   O", "O   O", "O   O", "OOOOO", "     "}},
    {'.', std::vector<std::string>(7, "     ")},
};

void draw(const std::string &cells) {
    for (int r = 0; r < 3; r++) {
        if (r > 0) std::cout << std::string(23, '#') << '\n';
        for (int y = 0; y < 7; y++)
            for (int c = 0; c < 3; c++)
                std::cout << ' ' << ART.at(cells[3 * r + c])[y] << ' ' << (c < 2 ? '#' : '\n');
    }
}

int main() {
    std::string cells(9, '.'), line;
    char player = 'X';
    while (cells.find('.') != std::string::npos) {
        std::cout << player << "'s turn > ";
        if (!std::getline(std::cin, line)) {
            std::cout << std::endl;
            break;
        }
        std::istringstream numbers(line);
        int r, c;
        size_t bad = line.find_first_not_of("0123456789 \t");
        if (bad != std::string::npos) {
            std::cerr << "Illegal character in input \"" << line[bad] << "\"\n";
        } else if (!(numbers >> r >> c)) {
            std::cerr << "Need 2 co-ordinates\n";
        } else if (r < 1 || r > 3 || c < 1 || c > 3) {
            std::cerr << r << ',' << c << " is not a valid square; "
                      << "the numbers must be between 1 and 3 inclusive\n";
        } else if (cells[3 * r + c - 4] != '.') {
            std::cerr << cells[3 * r + c - 4] << " has played " << r << ',' << c << '\n';
        } else {
            cells[3 * r + c - 4] = player;
            player = player == 'X' ? 'O' : 'X';
            draw(cells);
        }
    }
}
