/// The ways in which a row can be a copy of another.
#pragma once

#include <algorithm>
#include <memory>

#include "copies/point_hash.hpp"
#include "table/row_batch.hpp"

namespace epitome::detail {

/// One way. It learns from a sample of the table how alike rows are by chance.
///
/// Candidates are found by hashing: each round has some hash functions, under each of which copies
/// often agree and other rows seldom do.
class Likeness {
public:
    using Traits = std::span<float const>;

    Likeness() = default;
    Likeness(Likeness const&) = delete;
    Likeness& operator=(Likeness const&) = delete;
    virtual ~Likeness() = default;

    /// All that counts of some rows, in `width` numbers each. The result may refer to `room`.
    [[nodiscard]] virtual Points traits_of(RowBatch const& batch, std::size_t first,
                                           std::size_t count, std::vector<float>& room) const = 0;

    [[nodiscard]] virtual std::vector<PointHash> functions_for(std::size_t round) const = 0;

    /// Whether a row with these traits can be a copy at all.
    [[nodiscard]] bool counts(Traits traits) const {
        return !passes_over_zeros || std::ranges::any_of(traits, [](float x) { return x != 0; });
    }

    /// Infinite if the two are no copies in this way.
    [[nodiscard]] virtual float distance(Traits one, Traits other) const = 0;
    /// How many rows of the table would by chance be as like `one` as `other` is.
    [[nodiscard]] virtual double chance(Traits one, Traits other) = 0;

    std::size_t width = 0;
    std::size_t hashes = 1;  ///< In each round.
    std::size_t least_rounds = 1;
    std::size_t most_rounds = 1;
    bool passes_over_zeros = false;
};

// Each of these refers to a sample of a table of so many rows, and is null if it cannot apply.

/// Rows that are equal in every feature.
[[nodiscard]] std::unique_ptr<Likeness> equal_rows(Points sample, std::size_t rows);
/// Rows that are equal but for one feature, or a few of many.
[[nodiscard]] std::unique_ptr<Likeness> edited_rows(Points sample, std::size_t rows);
/// Rows that lie near each other in the features that have many values.
[[nodiscard]] std::unique_ptr<Likeness> near_rows(RowBatch const& sample, std::size_t rows);
/// Rows that have mostly the same words in the `column`-th column of free text.
[[nodiscard]] std::unique_ptr<Likeness> near_texts(RowBatch const& sample, std::size_t rows,
                                                   std::size_t column);

/// On a table of no more rows than this, the search can afford to be thorough.
inline constexpr std::size_t few_rows_to_search = 1 << 15;
inline constexpr std::size_t most_sampled_for_copies = 1024;

}  // namespace epitome::detail
