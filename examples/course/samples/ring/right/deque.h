#include <deque>
#include <stdexcept>
using namespace std;

template <typename Item> class Ring {
    deque<Item> queue;
    int room;

  public:
    Ring(int capacity) : room(capacity) {}
    int size() { return queue.size(); }
    deque<Item> items() { return queue; }

    void push(Item item)
    {
        queue.push_back(item);
        if (size() > room)
            queue.pop_front();
    }

    Item pop()
    {
        Item oldest = queue.at(0);
        queue.pop_front();
        return oldest;
    }
};
