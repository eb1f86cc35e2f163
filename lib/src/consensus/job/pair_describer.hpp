/// Puts the proposers and the rivals of a consensus's pairs into words.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/key_sort.hpp"
#include "core/large_vector.hpp"
#include "epitome/jobs/consensus_job.hpp"

namespace epitome::detail {

/// The likeliest pairs that share the source or the target of some pair.
struct Rivals {
    /// With all listed, an element in n pairs would fill the output with n² of them.
    static constexpr std::size_t most_named = 5;

    struct Rival {
        Element source;
        Element target;
        double probability;
    };

    std::array<Rival, most_named> named;
    std::size_t named_count = 0;
    std::size_t others = 0;

    /// How many entries describe them. The last counts the others, if there are any.
    [[nodiscard]] std::size_t entries() const { return named_count + (others > 0 ? 1 : 0); }
};

class PairDescriber {
public:
    /// The report must outlive it.
    PairDescriber(ConsensusReport const& report, Execution const& execution);

    /// The labels of the inputs that propose `result.pairs[pair]`, sorted.
    void list_proposers(std::size_t pair, std::vector<std::string_view>& labels) const;

    /// For each of these indices into the result's pairs. Names lie all over memory, so this also
    /// fetches those of a few dozen pairs and their rivals together.
    [[nodiscard]] std::vector<Rivals> rivals_of(std::span<std::size_t const> pairs) const;

    /// Appends an entry such as "a -> y (0.31)", "a [ear] -> y [eye] (0.31)" or "4 more".
    void append_entry(std::string& text, Rivals const& rivals, std::size_t entry) const;

private:
    [[nodiscard]] Rivals merge_rivals(ConsensusPair const& pair) const;

    ConsensusReport const& report_;
    bool are_inputs_sorted_;
    /// For the sources and for the targets: the pairs by element, the likeliest first, and where
    /// those of each element start. A key is a probability's inverted bits, and a value a pair.
    std::array<LargeVector<Keyed>, 2> ranked_;
    std::array<LargeVector<std::uint32_t>, 2> starts_;
};

/// Appends a probability with so many decimals, from 1 to 9.
void append_probability(std::string& text, double probability, int decimals);

}  // namespace epitome::detail
