#include <unordered_set>
#include <vector>

int distinct(const std::vector<int> &items) {
    return std::unordered_set<int>(items.begin(), items.end()).size();
}
