/// Rows with equal cells, and how often chance makes them so.
///
/// The chance that another row has a row's values is a product over the features, the coarsest
/// first. As long as enough rows of the sample agree so far, each factor is counted among those, so
/// that features which go together, such as a column's indicators, count as one.
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <limits>
#include <numeric>
#include <optional>

#include "copies/likeness.hpp"
#include "core/vectorised.hpp"
#include "epitome/core/random.hpp"
#include "geometry/row_order.hpp"

namespace epitome::detail {
namespace {

using SampleRows = std::bitset<most_sampled_for_copies>;

/// Which rows of the sample have each value of one feature.
class FeatureValues {
public:
    FeatureValues(Points sample, std::size_t its_feature) : feature(its_feature) {
        for (Row row = 0; row < sample.rows(); ++row) {
            cells_.push_back({sample(row, feature), row});
        }
        std::ranges::sort(cells_, {}, &Cell::value);
        double values = 0;
        double repeated = 0;
        for (std::size_t first = 0, count = 0; first < cells_.size(); first += count) {
            auto const equal = equal_to(cells_[first].value);
            count = equal.size();
            ++values;
            repeated += count > 1 ? 1 : 0;
            equal_pairs += count * count;
            if (count >= many) {
                common_.emplace_back(first, listed(equal));
            }
        }
        share_repeated = std::max(repeated, 1.0) / values;
    }

    [[nodiscard]] SampleRows rows_with(float value) const {
        auto const equal = equal_to(value);
        if (equal.size() < many) {
            return listed(equal);
        }
        return std::ranges::lower_bound(common_, equal.data() - cells_.data(), {}, &Common::first)
            ->second;
    }

    std::size_t feature;
    std::size_t equal_pairs = 0;
    double share_repeated = 0;  ///< Of the values.

private:
    struct Cell {
        float value;
        Row row;
    };
    using Common = std::pair<std::ptrdiff_t, SampleRows>;
    static constexpr std::size_t many = 16;

    [[nodiscard]] std::span<Cell const> equal_to(float value) const {
        return std::ranges::equal_range(cells_, value, {}, &Cell::value);
    }
    static SampleRows listed(std::span<Cell const> cells) {
        SampleRows rows;
        std::ranges::for_each(cells, [&](Cell cell) { rows[cell.row] = true; });
        return rows;
    }

    std::vector<Cell> cells_;
    std::vector<Common> common_;  ///< By the place of a common value's first cell.
};

std::size_t count_differing(std::span<float const> one, std::span<float const> other) {
    return std::transform_reduce(one.begin(), one.end(), other.begin(), 0U, std::plus(),
                                 [](float a, float b) { return a != b ? 1U : 0U; });
}

constexpr std::size_t features_per_edit = 4;
constexpr std::size_t most_blocks = 6;

class EqualCells final : public Likeness {
public:
    /// With `blocks`, the rows differ a little, in one of so many blocks of features.
    EqualCells(Points sample, std::size_t rows, std::size_t blocks)
        : sample_(sample), rows_(static_cast<double>(rows)), blocks_(blocks) {
        width = sample.columns();
        hashes = std::max<std::size_t>(blocks, 1);

        if (blocks > 0 && rows <= few_rows_to_search && width >= 2 * features_per_edit) {
            least_rounds = 2;
            most_rounds = 8;
        }
    }

    // In the first round each function leaves out one block, and later a random half of the
    // features.
    [[nodiscard]] std::vector<PointHash> functions_for(std::size_t round) const override {
        Random random(round);
        std::vector<PointHash> functions(hashes);
        for (std::size_t block = 0; block < hashes; ++block) {
            for (std::size_t j = 0; j < width; ++j) {
                bool const is_taken =
                    round > 0 ? j < width / 2 : blocks_ == 0 || j % hashes != block;
                functions[block].factors.push_back(is_taken ? derive_key(0, j) | 1 : 0);
            }
            if (round > 0) {
                random.shuffle(functions[block].factors);
            }
        }
        return functions;
    }

    [[nodiscard]] Points traits_of(RowBatch const& batch, std::size_t first, std::size_t count,
                                   std::vector<float>& /*room*/) const override {
        return slice(batch.points(), first, count);
    }

    [[nodiscard]] float distance(Traits one, Traits other) const override {
        std::size_t const differing = count_differing(one, other);
        bool const fits = blocks_ == 0 ? differing == 0
                                       : differing > 0 && differing <= width / features_per_edit &&
                                             differing <= most_edits();
        return fits ? static_cast<float>(differing) : std::numeric_limits<float>::infinity();
    }

    [[nodiscard]] double chance(Traits one, Traits other) override {
        if (features_.empty()) {
            list_features();
        }
        return chance_of_agreeing(one, other);
    }

private:
    EPITOME_VECTORISED double chance_of_agreeing(Traits one, Traits other) {
        constexpr std::size_t enough_rows = 4;
        auto const all = ~SampleRows() >> (most_sampled_for_copies - sample_.rows());
        auto own = all;  // The row itself and its copies, which say nothing of chance.
        for (std::size_t i = 0; i < features_.size(); ++i) {
            std::size_t const j = features_[i].feature;
            own &= agreeing_[i] = one[j] == other[j] ? features_[i].rows_with(one[j]) : all;
        }
        auto const sampled = static_cast<double>(sample_.rows());
        auto const owned = static_cast<double>(std::max<std::size_t>(own.count(), 1));
        double chance = rows_ * static_cast<double>(blocks_ > 0 ? width : 1);
        auto left = all & ~own;
        for (std::size_t i = 0; i < features_.size(); ++i) {
            auto const others = agreeing_[i] & ~own;
            if (auto const fewer = left & others;
                fewer.count() >= enough_rows || (fewer.any() && fewer == left)) {
                left = fewer;
            } else if (others.any()) {
                chance *= std::max(static_cast<double>(left.count()), 1.0) / sampled;
                left = others;
            } else {
                // A value that no other row has is as common as it seems only if most values recur.
                chance *= owned / sampled * features_[i].share_repeated;
            }
        }
        return chance * std::max(static_cast<double>(left.count()), 1.0) / sampled;
    }

    /// Edited copies stand apart: few pairs of the sample differ in one feature more. Where many
    /// do, the rows only lie close on a grid.
    [[nodiscard]] std::size_t most_edits() const {
        if (most_edits_) {
            return *most_edits_;
        }
        std::vector<std::size_t> pairs(width + 1);
        for (std::size_t i = 0; i < sample_.rows(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                ++pairs[count_differing(sample_.row(i), sample_.row(j))];
            }
        }
        // The sample of a long table shows too few of its pairs to allow many.
        std::size_t const most =
            rows_ <= few_rows_to_search ? width / features_per_edit : 1 + width / 16;
        most_edits_ = 0;
        for (std::size_t edits = 1, within = 0; edits <= most; ++edits) {
            within += pairs[edits];
            most_edits_ = 2 * pairs[edits + 1] <= within ? edits : *most_edits_;
        }
        return *most_edits_;
    }

    /// A feature that only restates another is no further evidence. It shows by having just as many
    /// equal pairs, and far more than the copies account for.
    void list_features() {
        std::vector<std::uint64_t> rows(sample_.rows());
        for (std::size_t row = 0; row < rows.size(); ++row) {
            rows[row] = hash_row(sample_.row(row), 0);
        }
        std::ranges::sort(rows);
        std::size_t of_copies = 0;
        for (auto const row : rows) {
            of_copies += std::ranges::equal_range(rows, row).size();
        }
        for (std::size_t j = 0; j < width; ++j) {
            features_.emplace_back(sample_, j);
        }
        std::ranges::stable_sort(features_, std::greater(), &FeatureValues::equal_pairs);
        auto const restated =
            std::ranges::unique(features_, [&](auto const& one, auto const& other) {
                return one.equal_pairs == other.equal_pairs && one.equal_pairs >= 3 * of_copies &&
                       4 * one.equal_pairs < rows.size() * rows.size();
            });
        features_.erase(restated.begin(), restated.end());
        agreeing_.resize(features_.size());
    }

    Points sample_;
    double rows_;
    std::size_t blocks_;

    mutable std::optional<std::size_t> most_edits_;
    std::vector<FeatureValues> features_;  ///< Most tables have no candidates, and never need them.
    std::vector<SampleRows> agreeing_;
};

}  // namespace

std::unique_ptr<Likeness> equal_rows(Points sample, std::size_t rows) {
    return sample.columns() > 0 ? std::make_unique<EqualCells>(sample, rows, 0) : nullptr;
}

// In a wider table, a row with one other cell is near.
std::unique_ptr<Likeness> edited_rows(Points sample, std::size_t rows) {
    constexpr std::size_t most_features = 64;
    if (sample.columns() < features_per_edit || sample.columns() > most_features) {
        return nullptr;
    }
    std::size_t const blocks =
        rows <= few_rows_to_search ? std::min(sample.columns(), most_blocks) : 2;
    return std::make_unique<EqualCells>(sample, rows, blocks);
}

}  // namespace epitome::detail
