#include "median/exact/auction.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "median/exact/repricer.hpp"

namespace epitome::detail {
namespace {

/// Bids per row of the graph before the first repricing, which must transpose the graph and which
/// most auctions never need, and between later ones.
constexpr double first_patience = 3;
constexpr double later_patience = 0.5;

/// A row's best edge, and what the best and the next best choice are worth: at least 0.
template <class Word>
struct Choice {
    Word edge = 0;
    Price best = 0;
    Price second = 0;

    [[nodiscard]] Price raise() const { return best - second + 1; }
};

template <class Word, class PriceOf>
Choice<Word> choose(GainGraph<Word> const& graph, Element row, PriceOf const& price_of) {
    Choice<Word> choice;
    for (Word const edge : graph.row(row)) {
        Price const value = as_price(graph.gain_of(edge)) - price_of(graph.column_of(edge));
        choice.edge = value > choice.best ? edge : choice.edge;
        choice.second = std::max(choice.second, std::min(choice.best, value));
        choice.best = std::max(choice.best, value);
    }
    return choice;
}

/// A cheap first round, which reads one lot a row: each row takes what it would choose if all were
/// free, unless that is held. Returns the rows that found it held.
template <class Word>
LargeVector<Element> opening_round(GainGraph<Word> const& graph, Lot* lots) {
    LargeVector<Element> bidders;
    bidders.reserve(graph.rows());
    for (Element row = 0; std::cmp_less(row, graph.rows()); ++row) {
        auto const choice = choose(graph, row, [](std::size_t) { return Price{0}; });
        if (choice.best == 0) {
            continue;
        }
        if (Lot& lot = lots[graph.column_of(choice.edge)]; lot.holder == unmatched) {
            lot = {choice.raise(), row, graph.gain_of(choice.edge)};
        } else {
            bidders.push_back(row);
        }
    }
    return bidders;
}

/// Lets each of `bidders` bid once or give up, and replaces them by the rows that they evict.
template <class Word>
void bidding_round(GainGraph<Word> const& graph, LargeVector<Element>& bidders, Lot* lots) {
    std::size_t evicted = 0;
    for (std::size_t i = 0; i < bidders.size(); ++i) {
        graph.prefetch_after(bidders, i, lots);
        Element const row = bidders[i];
        auto const choice = choose(graph, row, [lots](std::size_t at) { return lots[at].price; });
        if (choice.best > 0) {
            Lot& lot = lots[graph.column_of(choice.edge)];
            bidders[evicted] = lot.holder;
            evicted += lot.holder != unmatched;
            lot = {lot.price + choice.raise(), row, graph.gain_of(choice.edge)};
        }
    }
    bidders.resize(evicted);
}

}  // namespace

template <class Word>
LargeVector<Lot> auction(GainGraph<Word> const& graph, Execution const& execution) {
    auto const rows = static_cast<double>(graph.rows());
    LargeVector<Lot> lots(graph.columns);
    LargeVector<Element> bidders = opening_round(graph, lots.data());
    std::optional<Repricer<Word>> repricer;
    while (true) {
        auto bids_left =
            static_cast<std::ptrdiff_t>((repricer ? later_patience : first_patience) * rows);
        while (bids_left >= 0 && !bidders.empty()) {
            bids_left -= std::ssize(bidders);
            bidding_round(graph, bidders, lots.data());
        }
        report_progress(execution, 1 - static_cast<double>(bidders.size()) / rows);
        if (bidders.empty()) {
            return lots;
        }
        (repricer ? *repricer : repricer.emplace(graph)).raise(lots);
    }
}

template LargeVector<Lot> auction(GainGraph<std::uint32_t> const&, Execution const&);
template LargeVector<Lot> auction(GainGraph<std::uint64_t> const&, Execution const&);

}  // namespace epitome::detail
