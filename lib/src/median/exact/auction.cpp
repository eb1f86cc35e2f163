#include "median/exact/auction.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "epitome/core/detail/parallel.hpp"
#include "median/exact/repricer.hpp"

namespace epitome::detail {
namespace {

/// Lets `row` bid, and returns the row that it evicts, if any.
template <class Word>
Element bid(GainGraph<Word> const& graph, Element row, Lot* lots) {
    Price best = 0;
    Price second = 0;
    Word choice = 0;
    for (Word const edge : graph.row(row)) {
        Price const value = as_price(graph.gain_of(edge)) - lots[graph.column_of(edge)].price;
        choice = value > best ? edge : choice;
        second = std::max(second, std::min(best, value));
        best = std::max(best, value);
    }
    if (best == 0) {
        return unmatched;
    }
    Lot& lot = lots[graph.column_of(choice)];
    lot.price += best - second + 1;
    lot.gain = graph.gain_of(choice);
    return std::exchange(lot.holder, row);
}

/// Lets each of `bidders` bid once, and replaces them by the evicted.
template <class Word>
void bidding_round(GainGraph<Word> const& graph, LargeVector<Element>& bidders, Lot* lots) {
    std::size_t evicted = 0;
    for (std::size_t i = 0; i < bidders.size(); ++i) {
        graph.prefetch_after(bidders, i, lots);
        Element const loser = bid(graph, bidders[i], lots);
        bidders[evicted] = loser;
        evicted += loser != unmatched;
    }
    bidders.resize(evicted);
}

}  // namespace

template <class Word>
LargeVector<Lot> auction(GainGraph<Word> const& graph, Execution const& execution) {
    LargeVector<Lot> lots(graph.columns);
    LargeVector<Element> bidders(graph.rows());
    std::iota(bidders.begin(), bidders.end(), 0);
    std::optional<Repricer<Word>> repricer;
    std::size_t budget = 3 * graph.rows();
    while (true) {
        for (std::size_t bids = 0; bids < budget && !bidders.empty();) {
            bids += bidders.size();
            bidding_round(graph, bidders, lots.data());
        }
        if (bidders.empty()) {
            return lots;
        }
        report_progress(execution, 1 - static_cast<double>(bidders.size()) / graph.rows());
        (repricer ? *repricer : repricer.emplace(graph)).raise(lots);
        budget = graph.rows() / 2 + 1;
    }
}

template LargeVector<Lot> auction(GainGraph<std::uint32_t> const&, Execution const&);
template LargeVector<Lot> auction(GainGraph<std::uint64_t> const&, Execution const&);

}  // namespace epitome::detail
