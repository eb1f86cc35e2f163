#include "split/constraints/levels.hpp"

#include <algorithm>
#include <cmath>

namespace epitome::detail {

std::size_t level_in(float cell) {
    return static_cast<std::size_t>(
        std::clamp<float>(cell / LevelColumn::step, 0, LevelColumn::most_levels - 1));
}

Levels::Levels(SplitTask const& task, Units const& units)
    : points_(task.points), columns_(task.level_columns), units_(units) {
    auto const rows = static_cast<double>(points_.rows());
    // Near the usual distance d between two rows, a distance grows by its square over 2d.
    auto const others = static_cast<double>(points_.columns() - columns_.size());
    double const scale = 1 / (2 * std::sqrt(2 * std::max(1.0, others)));
    for (auto const [column, weight] : columns_) {
        std::vector<double> counts;
        for (std::size_t row = 0; row < points_.rows(); ++row) {
            std::size_t const level = level_in(points_(row, column));
            counts.resize(std::max(counts.size(), level + 1));
            ++counts[level];
        }
        firsts_.push_back(count());
        for (double const held : counts) {
            double const share = shares_.emplace_back(held / rows);
            double const variance = share * (1 - share);
            weights_.push_back(variance > 0 ? scale * weight * weight / variance : 0);
        }
    }
}

void Levels::list(Unit unit, std::vector<Share>& shares) const {
    shares.clear();
    std::size_t const rows = units_.size(unit);
    for (std::size_t i = 0; i < rows; ++i) {
        auto const cells = points_.row(units_.row(unit, i));
        for (std::size_t j = 0; j < columns_.size(); ++j) {
            shares.push_back(
                {static_cast<std::uint32_t>(firsts_[j] + level_in(cells[columns_[j].column])),
                 1 / static_cast<float>(rows)});
        }
    }
    std::ranges::sort(shares, {}, &Share::level);
    std::size_t kept = 0;
    for (Share const next : shares) {
        if (kept > 0 && shares[kept - 1].level == next.level) {
            shares[kept - 1].share += next.share;
        } else {
            shares[kept++] = next;
        }
    }
    shares.resize(kept);
}

void Levels::add_distances(std::span<Unit const> members, PaddedMatrix& distances) const {
    if (count() == 0) {
        return;
    }
    struct Holder {
        std::size_t member;
        float share;
    };
    std::vector<std::vector<Holder>> holders(count());
    std::vector<float> squares(members.size());
    std::vector<Share> shares;
    for (std::size_t i = 0; i < members.size(); ++i) {
        list(members[i], shares);
        for (auto const [level, share] : shares) {
            holders[level].push_back({i, share});
            squares[i] += static_cast<float>(weights_[level]) * share * share;
        }
    }
    std::vector<float> products(members.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
        list(members[i], shares);
        for (auto const [level, share] : shares) {
            for (auto const other : holders[level]) {
                products[other.member] +=
                    static_cast<float>(weights_[level]) * (share * other.share);
            }
        }
        auto const row = distances[i];
        products[i] = squares[i];
        for (std::size_t j = 0; j < members.size(); ++j) {
            row[j] += (squares[i] + squares[j]) - 2 * products[j];
        }
        std::ranges::fill(products, 0);
    }
}

}  // namespace epitome::detail
