#include "median/exact/repricer.hpp"

#include <algorithm>

namespace epitome::detail {

template <class Word>
void Repricer<Word>::raise(std::span<Lot> lots) {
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

/// Lets the holders of other lots consider moving to `columns`.
template <class Word>
void Repricer<Word>::offer(std::span<Element const> columns, std::span<Lot const> lots,
                           RadixQueue& queue) {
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

template class Repricer<std::uint32_t>;
template class Repricer<std::uint64_t>;

}  // namespace epitome::detail
