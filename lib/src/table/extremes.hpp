#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>

namespace epitome::detail {

/// Finds a value that lies far beyond all others in its column, as the fill value 9.97e36 of a
/// NetCDF file or a -9999 for "not measured" does. It may stand in any number of cells.
///
/// Zero is a true amount far more often than a fill value, and amounts that are mostly zero have a
/// long tail by nature. So neither gives an outlier.
class Extremes {
public:
    struct Cell {
        double value;
        std::size_t row;  ///< The first that has the value.
    };

    /// Of the rows from `first_row` on. NaN is passed over.
    void note(std::span<double const> values, std::size_t first_row);

    [[nodiscard]] Cell highest() const { return {top_.first, top_.row}; }
    [[nodiscard]] Cell lowest() const { return {-bottom_.first, bottom_.row}; }
    /// The values that are not NaN.
    [[nodiscard]] std::size_t count() const { return zeros_ + others_; }

    void merge(Extremes const& other) {
        top_.merge(other.top_);
        bottom_.merge(other.bottom_);
        zeros_ += other.zeros_;
        others_ += other.others_;
    }

    /// The highest or else the lowest value, if the gap to it is over 100 times the others' range.
    /// Nines, as in -999, need only a gap of that range.
    [[nodiscard]] std::optional<Cell> outlier() const {
        constexpr double least_ratio = 100;
        double const inner_range = top_.second + bottom_.second;
        auto const is_far = [&](End const& end, double range) {
            bool const is_nines = std::ranges::count(nines, end.first) > 0;
            return range > 0 && end.first - end.second > (is_nines ? 1 : least_ratio) * range;
        };
        if (zeros_ > others_) {
            return std::nullopt;
        }
        bool const are_both_far = is_far(top_, inner_range) && is_far(bottom_, inner_range);
        if (top_.first != 0 && (are_both_far || is_far(top_, top_.second + bottom_.first))) {
            return highest();
        }
        if (bottom_.first != 0 && (are_both_far || is_far(bottom_, bottom_.second + top_.first))) {
            return lowest();
        }
        return std::nullopt;
    }

private:
    static constexpr std::array nines = {99.0, 999.0, 9999.0, 99999.0, 999999.0, 999.9, 9999.9};

    /// The two greatest distinct values.
    struct End {
        double first = -std::numeric_limits<double>::infinity();
        double second = -std::numeric_limits<double>::infinity();
        std::size_t row = 0;

        [[nodiscard]] int is_changed_by(double value) const {
            return static_cast<int>(value > second) & static_cast<int>(value != first);
        }

        void note(double value, std::size_t value_row) {
            if (value > first) {
                *this = {value, first, value_row};
            } else if (value > second && value != first) {
                second = value;
            }
        }

        void merge(End const& other) {
            row = other.first == first ? std::min(row, other.row) : row;
            note(other.first, other.row);
            note(other.second, other.row);
        }
    };

    End top_;
    End bottom_;  ///< Of the negated values.
    std::size_t zeros_ = 0;
    std::size_t others_ = 0;
};

}  // namespace epitome::detail
