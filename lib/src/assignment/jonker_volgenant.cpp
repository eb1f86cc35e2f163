/// Column reduction, then one shortest augmenting path a row, with Dijkstra's scan vectorised.
///
/// The original's reduction transfer and augmenting row reduction are left out. They crawl on
/// near-ties, and they move second-best costs into the duals, where a huge one drowns the rest.
#include <algorithm>
#include <utility>
#include <vector>

#include "assignment/candidates.hpp"
#include "assignment/solvers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "assignment/jonker_volgenant.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epitome::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

class JonkerVolgenant {
public:
    explicit JonkerVolgenant(MatrixView<double> costs)
        : costs_(costs),
          whole_(costs.columns() / lanes() * lanes()),
          padded_((costs.columns() + lanes() - 1) / lanes() * lanes()),
          tails_(costs.rows(), padded_ - whole_, forbidden),
          duals_(padded_),
          distance_(padded_),
          taken_(padded_),
          parent_(padded_),
          column_of_row_(costs.rows(), no_partner),
          row_of_column_(costs.columns(), no_partner) {
        for (std::size_t row = 0; row < costs.rows(); ++row) {
            std::ranges::copy(costs.row(row).subspan(whole_), tails_.row(row).begin());
        }
        scanned_.reserve(costs.rows());
        if (costs.rows() == costs.columns()) {
            reduce_columns();
        }
    }

    /// How many other rows the last search went through.
    [[nodiscard]] std::size_t last_search() const { return scanned_.size(); }

    /// Returns false if `root` and the rows before it cannot all have a column.
    bool add_row(std::int32_t root) {
        std::ranges::fill(distance_, forbidden);
        scanned_.clear();
        Nearest nearest = scan(root, 0);
        while (nearest.column != no_partner && row_of_column_[nearest.column] != no_partner) {
            auto const [column, distance] = nearest;
            auto const row = row_of_column_[column];
            // These two infinities keep the column out of later scans, with no mask to load.
            double const dual = std::exchange(duals_[column], -forbidden);
            distance_[column] = forbidden;
            scanned_.push_back({column, distance, dual});
            nearest = scan(row, distance - (costs_(row, column) - dual));
        }
        if (nearest.column == no_partner) {
            return false;
        }
        for (auto const& [column, distance, dual] : scanned_) {
            duals_[column] = dual - std::max(nearest.distance - distance, 0.0);
        }
        taken_[nearest.column] = forbidden;
        flip_path(nearest.column, parent_, column_of_row_, row_of_column_);
        return true;
    }

    [[nodiscard]] Assignment take_solution() {
        std::vector<double> row_duals(costs_.rows());
        for (std::size_t row = 0; row < costs_.rows(); ++row) {
            row_duals[row] = costs_(row, column_of_row_[row]) - duals_[column_of_row_[row]];
        }
        duals_.resize(costs_.columns());
        return {.column_of_row = std::move(column_of_row_),
                .row_duals = std::move(row_duals),
                .column_duals = std::move(duals_)};
    }

private:
    using Tag = hn::ScalableTag<double>;

    struct Nearest {
        std::int32_t column;
        double distance;
    };

    struct Scanned {
        std::int32_t column;
        double distance;
        double dual;
    };

    static std::size_t lanes() { return hn::Lanes(Tag()); }

    [[nodiscard]] HWY_INLINE hn::Vec<Tag> load_costs(std::size_t row, std::size_t column) const {
        return hn::LoadU(Tag(), column < whole_ ? &costs_(row, column) : &tails_(row, 0));
    }

    /// Starts each column's dual at its least cost. Spare columns would have to stay at 0.
    void reduce_columns() {
        Tag const tag;
        std::ranges::fill(duals_, forbidden);
        for (std::size_t row = 0; row < costs_.rows(); ++row) {
            for (std::size_t j = 0; j < padded_; j += lanes()) {
                hn::StoreU(hn::Min(hn::LoadU(tag, &duals_[j]), load_costs(row, j)), tag,
                           &duals_[j]);
            }
        }
        std::ranges::replace(duals_, forbidden, 0.0);
    }

    /// Relaxes the pairs of `row`, at `offset` plus their cost less their column's dual. Of the
    /// nearest columns it returns the first free one, which ends the search, or else the first.
    Nearest scan(std::int32_t row, double offset) {
        Tag const tag;
        hn::RebindToSigned<Tag> const index_tag;
        auto const offsets = hn::Set(tag, offset);
        auto const rows = hn::Set(index_tag, row);
        auto least = hn::Set(tag, forbidden);
        auto least_free = least;
        // Vector stores may alias anything, so members would be loaded anew in every round.
        double const* const costs = costs_.row(row).data();
        double const* const tail = tails_.row(row).data();
        double const* const duals = duals_.data();
        double const* const taken = taken_.data();
        double* const distances = distance_.data();
        std::int64_t* const parents = parent_.data();
        for (std::size_t j = 0, whole = whole_, end = padded_; j < end; j += lanes()) {
            auto const cost = hn::LoadU(tag, j < whole ? costs + j : tail);
            auto const via_row = hn::Add(hn::Sub(cost, hn::LoadU(tag, duals + j)), offsets);
            auto const known = hn::LoadU(tag, distances + j);
            auto const shorter = hn::RebindMask(index_tag, hn::Lt(via_row, known));
            auto const distance = hn::Min(via_row, known);
            hn::StoreU(distance, tag, distances + j);
            hn::StoreU(hn::IfThenElse(shorter, rows, hn::LoadU(index_tag, parents + j)), index_tag,
                       parents + j);
            least = hn::Min(least, distance);
            least_free = hn::Min(least_free, hn::Add(distance, hn::LoadU(tag, taken + j)));
        }
        return first_at(hn::MinOfLanes(tag, least), least_free);
    }

    [[nodiscard]] HWY_INLINE Nearest first_at(hn::Vec<Tag> least, hn::Vec<Tag> least_free) const {
        Tag const tag;
        double const distance = hn::GetLane(least);
        if (distance == forbidden) {
            return {no_partner, forbidden};
        }
        bool const free_only = !hn::AllFalse(tag, hn::Eq(least, least_free));
        for (std::size_t j = 0;; j += lanes()) {
            auto distances = hn::LoadU(tag, &distance_[j]);
            if (free_only) {
                distances = hn::Add(distances, hn::LoadU(tag, &taken_[j]));
            }
            if (auto const lane = hn::FindFirstTrue(tag, hn::Eq(distances, least)); lane >= 0) {
                return {static_cast<std::int32_t>(j + lane), distance};
            }
        }
    }

    MatrixView<double> costs_;
    std::size_t whole_;     ///< The columns that fill whole vectors.
    std::size_t padded_;    ///< All columns, rounded up to whole vectors.
    Matrix<double> tails_;  ///< The costs past `whole_`, padded with `forbidden`.
    std::vector<double> duals_;
    std::vector<double> distance_;
    std::vector<double> taken_;  ///< 0 for a free column, else infinite.
    std::vector<std::int64_t> parent_;
    std::vector<std::int32_t> column_of_row_;
    std::vector<std::int32_t> row_of_column_;
    std::vector<Scanned> scanned_;
};

std::optional<Assignment> solve(MatrixView<double> costs, Execution const& execution) {
    // The candidates take some passes over the matrix, so they wait until the paths grow long.
    // Their sparse searches weigh more beside a small matrix.
    std::size_t const most_detours = costs.rows() / 4 + 10'000'000 / costs.rows();
    auto const rows = static_cast<std::int32_t>(costs.rows());
    bool may_switch = costs.rows() >= fewest_rows_for_candidates && costs.rows() == costs.columns();
    JonkerVolgenant solver(costs);
    std::size_t detours = 0;
    double done = 0;
    for (std::int32_t row = 0; row < rows; ++row) {
        if (!solver.add_row(row)) {
            return std::nullopt;
        }
        detours += solver.last_search();
        done = std::max(done, (may_switch ? 0.1 : 1) * (row + 1) / rows);
        report_progress(execution, done);
        if (detours > most_detours && std::exchange(may_switch, false)) {
            CostRows ready(costs);
            if (auto optimum = solve_on_candidates(ready, {}, stage_of(execution, done, 0.9))) {
                return optimum;
            }
            done = 0.9;
        }
    }
    return solver.take_solution();
}

}  // namespace
}  // namespace epitome::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epitome::detail {

HWY_EXPORT(solve);

std::optional<Assignment> jonker_volgenant(MatrixView<double> costs, Execution const& execution) {
    return HWY_DYNAMIC_DISPATCH(solve)(costs, execution);
}

}  // namespace epitome::detail
#endif
