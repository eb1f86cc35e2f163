/// The auction's global update.
#pragma once

#include <span>
#include <vector>

#include "median/exact/auction.hpp"
#include "median/exact/radix_queue.hpp"

namespace epitome::detail {

/// Raises each held lot's price to the least loss of evicting its holder: along the best chain of
/// evictions that ends at a free lot or with a row that gives up, at one tick a step. These are
/// shortest paths, found backwards from their ends by Dijkstra's method.
template <class Word>
class Repricer {
public:
    explicit Repricer(GainGraph<Word> const& graph)
        : bidders_of_(graph.transposed()), holders_(graph.rows()) {}

    void raise(std::span<Lot> lots);

private:
    struct Holder {
        Price loss = 0;  ///< The least known. A row without a lot keeps 0, which nothing beats.
        Gain profit = 0;
        Element column = unmatched;
    };

    void offer(std::span<Element const> columns, std::span<Lot const> lots, RadixQueue& queue);

    GainGraph<Word> bidders_of_;
    LargeVector<Holder> holders_;
};

}  // namespace epitome::detail
