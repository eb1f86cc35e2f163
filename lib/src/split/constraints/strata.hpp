#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/key_index.hpp"
#include "epitome/core/matrix.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

using Stratum = std::int32_t;

/// The rows' strata, numbered by their contents, so that neither the caller's codes nor the order
/// of the rows matters. Strata of one row form one stratum, since any part suits each of them.
class Strata {
public:
    /// No codes make one stratum of all rows.
    Strata(Points points, std::span<std::int32_t const> codes);

    [[nodiscard]] std::size_t count() const { return sizes_.size(); }
    [[nodiscard]] std::size_t size(std::size_t stratum) const { return sizes_[stratum]; }
    [[nodiscard]] Stratum of(Row row) const { return count() == 1 ? 0 : of_row_[row]; }

    /// Whether there are strata of one row, which then form stratum 0.
    [[nodiscard]] bool has_pool() const { return has_pool_; }

private:
    std::vector<Stratum> of_row_;
    std::vector<std::size_t> sizes_;
    bool has_pool_ = false;
};

}  // namespace epitome::detail
