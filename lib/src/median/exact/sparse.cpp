#include "median/exact/sparse.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "median/exact/auction.hpp"
#include "median/exact/dominance.hpp"
#include "median/exact/tally.hpp"

namespace epitome::detail {
namespace {

/// Entry y + 1 is the column of target y, or `unmatched` if it is settled, as is entry 0.
LargeVector<Element> columns_by_target(Reduction const& reduction, std::size_t targets) {
    LargeVector<Element> columns(targets + 1, unmatched);
    for (std::size_t column = 0; column < reduction.targets.size(); ++column) {
        columns[reduction.targets[column] + 1] = static_cast<Element>(column);
    }
    return columns;
}

/// Moves each chunk's edges, which begin at its first row times `room`, up to the chunk before.
template <class Word>
void close_gaps(GainGraph<Word>& graph, std::size_t room) {
    for (std::size_t first = chunk_size; first < graph.rows(); first += chunk_size) {
        std::size_t const last = std::min(first + chunk_size, graph.rows());
        if (std::size_t const gap = first * room - graph.starts[first]; gap > 0) {
            auto const edges = graph.edges.begin();
            std::copy(edges + first * room, edges + graph.starts[last],
                      edges + graph.starts[first]);
            for (std::size_t row = first; row < last; ++row) {
                graph.starts[row + 1] -= gap;
            }
        }
    }
    graph.edges.resize(graph.starts.back());
}

/// The pairs of positive gain between the sources and targets that are left.
template <class Word>
GainGraph<Word> graph_of(Ballots const& ballots, GainRule const& rule, Reduction const& reduction,
                         int gain_bits, Execution const& execution) {
    std::span<Element const> const sources = reduction.sources;
    auto const columns = columns_by_target(reduction, ballots.targets);
    // Every cell is written and only an edge is kept, so a row may write one past its last edge.
    std::size_t const room = std::min(ballots.size(), reduction.targets.size() + 1);
    GainGraph<Word> graph{reduction.targets.size(), gain_bits,
                          LargeVector<std::size_t>(sources.size() + 1),
                          LargeVector<Word>(sources.size() * room)};
    graph.starts[0] = 0;
    auto const fill_chunk = [&](VoteTally& tally, std::size_t row, std::size_t last) {
        std::size_t end = row * room;
        while (row < last) {
            std::size_t const size = tally.count_first_of(sources.subspan(row));
            for (std::size_t i = 0; i < size; ++i) {
                for (std::size_t ballot = 0; ballot < ballots.size(); ++ballot) {
                    Element const column = columns[tally.candidate(ballot, i) + 1];
                    graph.edges[end] = graph.edge(column, tally.gain(ballot, i));
                    end += column != unmatched;
                }
                graph.starts[++row] = end;
            }
        }
    };
    tally_chunks(ballots, rule, sources.size(), execution, fill_chunk);
    close_gaps(graph, room);
    return graph;
}

template <class Word>
LargeVector<Lot> sell_the_rest(Ballots const& ballots, GainRule const& rule,
                               Reduction const& reduction, int gain_bits,
                               Execution const& execution) {
    return auction(
        graph_of<Word>(ballots, rule, reduction, gain_bits, stage_of(execution, 0.2, 0.4)),
        stage_of(execution, 0.4, 1));
}

int bits_of(std::size_t value) {
    return static_cast<int>(std::bit_width(value));
}

}  // namespace

ExactMedian sparse_matching(CorrespondenceSet const& inputs, GainRule const& rule,
                            Execution const& execution) {
    Ballots const ballots(inputs);
    Reduction reduction = settle_dominant_pairs(ballots, rule, stage_of(execution, 0, 0.2));
    if (reduction.sources.empty()) {
        return std::move(reduction.settled);
    }
    int const gain_bits = bits_of(reduction.max_gain);
    int const line_bits = bits_of(std::max(reduction.sources.size(), reduction.targets.size()));
    auto const sell =
        gain_bits + line_bits <= 32 ? sell_the_rest<std::uint32_t> : sell_the_rest<std::uint64_t>;
    auto const lots = sell(ballots, rule, reduction, gain_bits, execution);

    ExactMedian& median = reduction.settled;
    for (std::size_t column = 0; column < lots.size(); ++column) {
        if (Lot const& lot = lots[column]; lot.holder != unmatched) {
            Element const source = reduction.sources[lot.holder];
            Element const target = reduction.targets[column];
            median.correspondence[source] = target;
            median.certificate.source_duals[source] = lot.profit();
            median.certificate.target_duals[target] = lot.dual();
        }
    }
    return std::move(median);
}

}  // namespace epitome::detail
