#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

#include "core/large_vector.hpp"
#include "median/exact/gain_rule.hpp"

namespace epitome::detail {

/// A bipartite graph with a positive gain on each edge, stored row by row. An edge is one unsigned
/// `Word`, its column above its gain; 32 bits are enough unless the weights are large.
template <class Word>
struct GainGraph {
    std::size_t columns = 0;
    int gain_bits = 0;
    LargeVector<std::size_t> starts;  ///< Of each row's edges, and their end.
    LargeVector<Word> edges;

    [[nodiscard]] std::size_t rows() const { return starts.size() - 1; }
    [[nodiscard]] std::span<Word const> row(std::size_t i) const {
        return {edges.data() + starts[i], edges.data() + starts[i + 1]};
    }

    [[nodiscard]] Word edge(std::size_t column, Gain gain) const {
        return static_cast<Word>(column) << gain_bits | static_cast<Word>(gain);
    }
    [[nodiscard]] std::size_t column_of(Word edge) const { return edge >> gain_bits; }
    [[nodiscard]] Gain gain_of(Word edge) const {
        return static_cast<Gain>(edge & ((Word{1} << gain_bits) - 1));
    }

    /// While a batch of rows is worked through, fetches in three stages what the rows after the one
    /// at `index` will need: their start, their edges, and the `states` of their columns.
    template <class State>
    void prefetch_after(std::span<Element const> batch, std::size_t index,
                        State const* states) const {
        constexpr std::size_t stage = 6;
        if (index + 3 * stage < batch.size()) {
            __builtin_prefetch(&starts[batch[index + 3 * stage]]);
        }
        if (index + 2 * stage < batch.size()) {
            __builtin_prefetch(edges.data() + starts[batch[index + 2 * stage]]);
            __builtin_prefetch(edges.data() + starts[batch[index + 2 * stage] + 1]);
        }
        if (index + stage < batch.size()) {
            for (Word const next : row(batch[index + stage])) {
                __builtin_prefetch(states + column_of(next));
            }
        }
    }

    [[nodiscard]] GainGraph transposed() const {
        GainGraph result{rows(), gain_bits, LargeVector<std::size_t>(columns + 1, 0),
                         LargeVector<Word>(edges.size())};
        for (Word const each : edges) {
            ++result.starts[column_of(each)];
        }
        std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
        for (std::size_t i = 0; i < rows(); ++i) {
            for (Word const each : row(i)) {
                result.edges[--result.starts[column_of(each)]] = edge(i, gain_of(each));
            }
        }
        return result;
    }
};

}  // namespace epitome::detail
