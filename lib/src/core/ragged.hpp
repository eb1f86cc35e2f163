#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace epitome::detail {

/// Rows of any lengths in one array.
template <class T>
class Ragged {
public:
    Ragged() = default;

    /// Sorts (row, value) entries into their rows, keeping their order.
    Ragged(std::size_t rows, std::vector<std::pair<std::size_t, T>> const& entries)
        : starts_(rows + 1), values_(entries.size()) {
        for (auto const& entry : entries) {
            ++starts_[entry.first];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
            values_[--starts_[entry->first]] = entry->second;
        }
    }

    void reserve(std::size_t rows, std::size_t values) {
        starts_.reserve(rows + 1);
        values_.reserve(values);
    }

    /// Adds to the row that the next `end_row` closes.
    void add(T const& value) { values_.push_back(value); }
    void end_row() { starts_.push_back(values_.size()); }

    [[nodiscard]] std::size_t rows() const { return starts_.size() - 1; }
    [[nodiscard]] std::span<T const> values() const { return values_; }

    [[nodiscard]] std::span<T const> operator[](std::size_t row) const {
        return {values_.data() + starts_[row], values_.data() + starts_[row + 1]};
    }
    [[nodiscard]] std::span<T> operator[](std::size_t row) {
        return {values_.data() + starts_[row], values_.data() + starts_[row + 1]};
    }

private:
    std::vector<std::size_t> starts_ = {0};
    std::vector<T> values_;
};

}  // namespace epitome::detail
