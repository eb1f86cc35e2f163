/// Votes and gains, counted for a block of sources at a time.
///
/// A vector lane is a source, and every two ballots are compared, which needs no sorting and no
/// random access. That is quadratic in the ballots, so many ballots are counted by target instead.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/large_vector.hpp"
#include "core/parallel.hpp"
#include "median/exact/ballots.hpp"
#include "median/exact/gain_rule.hpp"

namespace epitome::detail {

/// The two greatest gains among a source's pairs, or 0 for want of positive ones.
struct Leaders {
    std::span<Element> target;  ///< Of the best pair, or `unmatched`.
    std::span<Gain> best;
    std::span<Gain> second;
};

/// A table with a row per ballot and a column per source of the block. One thread uses one.
class VoteTally {
public:
    static constexpr std::size_t max_width = 64;
    static constexpr std::size_t max_compared_ballots = 128;

    /// Both arguments must outlive the tally.
    VoteTally(Ballots const& ballots, GainRule const& rule);

    /// Counts the block that starts at source `first`, and returns its size.
    std::size_t count_from(std::size_t first);

    /// Counts the block of the first of `sources`, and returns its size.
    std::size_t count_first_of(std::span<Element const> sources);

    /// The gain of the pair that a ballot proposes, and 0 where it proposes none.
    [[nodiscard]] Gain gain(std::size_t ballot, std::size_t column) const {
        return gains_[ballot * width_ + column];
    }

    /// The target of that pair if it gains and no earlier ballot has it, else `unmatched`.
    [[nodiscard]] Element candidate(std::size_t ballot, std::size_t column) const {
        return images_[ballot * width_ + column];
    }

    /// Fills `leaders`, whose spans have the block's size.
    void find_leaders(Leaders leaders) const;

private:
    void count();
    void count_by_target();

    Ballots const& ballots_;
    GainRule const& rule_;
    std::size_t width_;
    LargeVector<Element> images_;
    LargeVector<Gain> gains_;
    std::vector<Gain> votes_by_image_;
};

/// The sources that a thread takes at a time. Chunks are the same for any number of threads.
inline constexpr std::size_t chunk_size = 8192;

[[nodiscard]] constexpr std::size_t chunk_count(std::size_t size) {
    return (size + chunk_size - 1) / chunk_size;
}

/// Calls `body(tally, first, last)` in parallel for the chunks of [0, size).
template <class Body>
void tally_chunks(Ballots const& ballots, GainRule const& rule, std::size_t size,
                  Execution const& execution, Body const& body) {
    std::vector<std::optional<VoteTally>> tallies(thread_count(execution));
    parallel_for(chunk_count(size), execution, [&](std::size_t chunk, int thread) {
        auto& tally = tallies[thread];
        body(tally ? *tally : tally.emplace(ballots, rule), chunk * chunk_size,
             std::min(size, (chunk + 1) * chunk_size));
    });
}

}  // namespace epitome::detail
