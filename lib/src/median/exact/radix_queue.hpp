#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "epitome/median/correspondence.hpp"

namespace epitome::detail {

/// A priority queue for keys that never fall below the last one taken (Ahuja, Mehlhorn, Orlin and
/// Tarjan, 1990). An entry waits in the bucket of the highest bit in which it differs from that
/// key. Tied entries come out together, so that their memory can be fetched together.
class RadixQueue {
public:
    struct Entry {
        std::int64_t key;
        Element item;
    };

    [[nodiscard]] bool empty() const { return occupied_ == 0; }

    /// The key must be above the last one taken, and above 0.
    void push(Entry entry) {
        int const bucket = std::bit_width(static_cast<std::uint64_t>(entry.key ^ last_)) - 1;
        buckets_[bucket].push_back(entry);
        occupied_ |= std::uint64_t{1} << bucket;
    }

    /// Removes the entries of the least key, and calls `take(entry)`, which must not push, on each.
    template <class Take>
    void pop_least(Take const& take) {
        auto& bucket = buckets_[std::countr_zero(occupied_)];
        occupied_ &= occupied_ - 1;
        last_ = std::ranges::min(bucket, {}, &Entry::key).key;
        for (Entry const entry : bucket) {
            if (entry.key == last_) {
                take(entry);
            } else {
                push(entry);
            }
        }
        bucket.clear();
    }

private:
    std::array<std::vector<Entry>, 64> buckets_;
    std::uint64_t occupied_ = 0;
    std::int64_t last_ = 0;
};

}  // namespace epitome::detail
