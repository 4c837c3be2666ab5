#pragma once

#include <cstddef>
#include <stdexcept>
#include <vector>

// A queue of fixed capacity. When it is full, a new item pushes the oldest out.
template <class T> class Ring {
  public:
    explicit Ring(std::size_t capacity) : slots(capacity) {}

    std::size_t size() const { return count; }

    void push(const T &item)
    {
        if (count == slots.size())
            return;
        slots[(first + count++) % slots.size()] = item;
    }

    T pop()
    {
        if (count == 0)
            throw std::out_of_range("the ring is empty");
        T oldest = slots[first];
        first = (first + 1) % slots.size();
        count--;
        return oldest;
    }

    // The oldest comes first.
    std::vector<T> items() const
    {
        std::vector<T> all;
        for (std::size_t index = 0; index < count; index++)
            all.push_back(slots[(first + index) % slots.size()]);
        return all;
    }

  private:
    std::vector<T> slots;
    std::size_t first = 0, count = 0;
};
