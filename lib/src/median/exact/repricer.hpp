/// The auction's global update.
#pragma once

#include <algorithm>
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

    void raise(std::span<Lot> lots) {
        std::vector<Element> priced;  // The columns whose final price is yet to be offered.
        std::ranges::fill(holders_, Holder{});
        for (Element column = 0; column < std::ssize(lots); ++column) {
            if (Lot const& lot = lots[column]; lot.holder == unmatched) {
                priced.push_back(column);
            } else {
                holders_[lot.holder] = {as_price(lot.profit()) + 1, lot.profit(), column};
            }
        }
        RadixQueue queue;
        for (Element row = 0; row < std::ssize(holders_); ++row) {
            if (holders_[row].column != unmatched) {
                queue.push({holders_[row].loss, row});
            }
        }
        while (!queue.empty()) {
            offer(priced, lots, queue);
            priced.clear();
            queue.pop_least([&](RadixQueue::Entry entry) {
                if (Holder const& holder = holders_[entry.item]; holder.loss == entry.key) {
                    Lot& lot = lots[holder.column];
                    lot.price = as_price(lot.dual()) + holder.loss;
                    priced.push_back(holder.column);
                }
            });
        }
    }

private:
    struct Holder {
        Price loss = 0;  ///< The least known. A row without a lot keeps 0, which nothing beats.
        Gain profit = 0;
        Element column = unmatched;
    };

    /// Lets the holders of other lots consider moving to `columns`.
    void offer(std::span<Element const> columns, std::span<Lot const> lots, RadixQueue& queue) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            bidders_of_.prefetch_after(columns, i, holders_.data());
            Price const price = lots[columns[i]].price;
            for (Word const edge : bidders_of_.row(columns[i])) {
                auto const row = static_cast<Element>(bidders_of_.column_of(edge));
                Holder& holder = holders_[row];
                Price const value = as_price(bidders_of_.gain_of(edge)) - price;
                if (value > as_price(holder.profit) + 1 - holder.loss && holder.loss > 0) {
                    holder.loss = as_price(holder.profit) + 1 - value;
                    queue.push({holder.loss, row});
                }
            }
        }
    }

    GainGraph<Word> bidders_of_;
    LargeVector<Holder> holders_;
};

}  // namespace epitome::detail
