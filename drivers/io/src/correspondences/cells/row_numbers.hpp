/// Tells a column that only numbers or identifies a table's rows.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "core/headings.hpp"
#include "core/text.hpp"

namespace epitome::io {

/// Whether the cells of a column count up from 0 or 1.
class RowCounting {
public:
    void add(std::optional<double> value) {
        first_ = rows_ == 0 ? value.value_or(-1) : first_;
        counts_ =
            counts_ && (first_ == 0 || first_ == 1) && value == first_ + static_cast<double>(rows_);
        ++rows_;
    }

    [[nodiscard]] bool counts() const { return counts_ && rows_ > 1; }

private:
    std::size_t rows_ = 0;
    double first_ = 0;
    bool counts_ = true;
};

/// Whether the heading is a usual one for row numbers. It may also head real data.
[[nodiscard]] inline bool may_head_row_numbers(std::string_view heading) {
    return heading.empty() ||
           heading_has_word(heading, {"id", "unnamed", "no", "nr", "number", "index", "idx", "row",
                                      "node", "vertex", "edge"});
}

}  // namespace epitome::io
