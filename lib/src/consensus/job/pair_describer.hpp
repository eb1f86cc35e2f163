/// Puts the proposers and the rivals of a consensus's pairs into words.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/large_vector.hpp"
#include "core/text_buffer.hpp"
#include "epitome/jobs/consensus_job.hpp"

namespace epitome::detail {

/// The likeliest pairs that share the source or the target of some pair.
struct Rivals {
    /// With all listed, an element in n pairs would fill the output with n² of them.
    static constexpr std::size_t most_named = 5;

    /// Indices into the result's pairs. The last place takes those that are not named.
    std::array<std::uint32_t, most_named + 1> named;
    std::size_t named_count = 0;
    std::size_t others = 0;

    /// How many entries describe them. The last counts the others, if there are any.
    [[nodiscard]] std::size_t entries() const { return named_count + (others > 0 ? 1 : 0); }
};

class PairDescriber {
public:
    /// The report must outlive it.
    PairDescriber(ConsensusReport const& report, Execution const& execution);

    /// The labels of the inputs in `result.coalitions[coalition]`, sorted.
    [[nodiscard]] std::vector<std::string_view> labels_of(std::size_t coalition) const;

    /// For each of these indices into the result's pairs. Names lie all over memory, so this also
    /// fetches those of a few dozen pairs and their rivals together.
    [[nodiscard]] std::vector<Rivals> rivals_of(std::span<std::size_t const> pairs) const;

    /// Appends an entry such as "a -> y (0.31)", "a [ear] -> y [eye] (0.31)" or "4 more".
    void append_entry(TextBuffer& text, Rivals const& rivals, std::size_t entry) const;

private:
    [[nodiscard]] std::span<std::uint32_t const> pairs_at(std::size_t side,
                                                          ConsensusPair const& pair) const;
    [[nodiscard]] Rivals rank_rivals(std::size_t pair) const;

    ConsensusReport const& report_;
    bool are_inputs_sorted_;
    /// For the sources and for the targets: the pairs by element, and where those of each element
    /// start. If an element has many, its likeliest come first.
    std::array<LargeVector<std::uint32_t>, 2> pairs_;
    std::array<LargeVector<std::uint32_t>, 2> starts_;
};

/// Appends a probability with so many decimals, from 1 to 9.
template <int Decimals>
void append_probability(TextBuffer& text, double probability) {
    std::uint32_t scale = 1;
    for (int place = 0; place < Decimals; ++place) {
        scale *= 10;
    }
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): a probability is never negative.
    auto rest = static_cast<std::uint32_t>(probability * scale + 0.5);
    char* const digits = text.extend(Decimals + 2);
    for (int place = Decimals + 1; place > 1; --place, rest /= 10) {
        digits[place] = static_cast<char>('0' + rest % 10);
    }
    digits[0] = static_cast<char>('0' + rest);
    digits[1] = '.';
}

}  // namespace epitome::detail
