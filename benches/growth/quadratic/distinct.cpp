#include <algorithm>
#include <vector>

int distinct(const std::vector<int> &items) {
    std::vector<int> seen;
    for (int item : items) {
        if (std::find(seen.begin(), seen.end(), item) == seen.end()) seen.push_back(item);
    }
    return seen.size();
}
