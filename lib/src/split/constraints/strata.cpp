#include "split/constraints/strata.hpp"

#include <algorithm>

#include "geometry/row_order.hpp"

namespace epitome::detail {

Strata::Strata(Points points, std::span<std::int32_t const> codes) {
    if (codes.empty()) {
        sizes_ = {points.rows()};
        return;
    }
    struct Summary {
        std::size_t rows = 0;
        std::uint64_t hash = 0;
        Stratum code = 0;
        auto operator<=>(Summary const&) const = default;
    };
    of_row_ = dense_codes(codes);
    std::vector<Summary> summaries(std::ranges::max(of_row_) + 1);
    for (std::size_t row = 0; row < points.rows(); ++row) {
        Summary& summary = summaries[of_row_[row]];
        summary = {summary.rows + 1, summary.hash + hash_row(points.row(row), 0), of_row_[row]};
    }
    std::sort(summaries.begin(), summaries.end());
    has_pool_ = summaries.front().rows == 1;
    std::vector<Stratum> renumbered(summaries.size());
    for (Summary const& summary : summaries) {
        if (sizes_.empty() || summary.rows > 1) {
            sizes_.push_back(0);
        }
        sizes_.back() += summary.rows;
        renumbered[summary.code] = static_cast<Stratum>(sizes_.size() - 1);
    }
    for (Stratum& stratum : of_row_) {
        stratum = renumbered[stratum];
    }
}

}  // namespace epitome::detail
