/// Rows that have an equal row in another part. Rows are compared by hashes of the cells in use, as
/// one huge value can round the rest of an encoded column to one number.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "epitome/core/random.hpp"
#include "epitome/split/labels.hpp"
#include "epitome/table/encoding.hpp"

namespace epitome::detail {

using Fingerprints = std::vector<std::uint64_t>;

inline void add_cell(std::uint64_t& fingerprint, double value) {
    // All NaNs are one missing cell, and adding 0 turns -0 into 0.
    auto const bits =
        std::isnan(value) ? ~std::uint64_t{0} : std::bit_cast<std::uint64_t>(value + 0.0);
    fingerprint = mix_bits(fingerprint + golden_gamma + bits);
}

[[nodiscard]] std::size_t count_crossing(Fingerprints const& fingerprints, LabelsView labels);

/// Warns unless the rows are no copies: something that is left out tells them apart, and they would
/// be equal by chance. `table` may have only a sample of the rows.
void warn_of_copies(std::size_t crossing, std::size_t rows, EncodedTable const& table, bool has_ids,
                    std::vector<Message>& warnings);

}  // namespace epitome::detail
