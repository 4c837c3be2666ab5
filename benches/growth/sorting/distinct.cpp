#include <algorithm>
#include <vector>

int distinct(std::vector<int> items) {
    std::sort(items.begin(), items.end());
    return std::unique(items.begin(), items.end()) - items.begin();
}
