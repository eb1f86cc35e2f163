/// Tables as users have them, before `encode` makes points of their rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/core/error.hpp"

namespace epitome {

/// A fault in one cell. `what()` reads "row 7, ", counted from 1, and then `problem()`.
class CellError : public InputError {
public:
    CellError(std::size_t row, Message problem)
        : InputError("row " + std::to_string(row + 1) + ", " + problem),
          row_(row),
          problem_(std::move(problem)) {}

    [[nodiscard]] std::size_t row() const noexcept { return row_; }  ///< Counted from 0.
    [[nodiscard]] Message const& problem() const noexcept { return problem_; }

private:
    std::size_t row_;
    Message problem_;
};

struct Column {
    enum class Kind { number, date, text };
    static constexpr std::int32_t missing_code = -1;

    std::string name;
    Kind kind = Kind::number;

    /// Numbers, or dates in seconds since 1970. NaN is a missing cell.
    std::vector<double> numbers = {};

    /// Text: per row an index into `levels`, or `missing_code`. The levels differ, in any order.
    /// Numbers have these as well where only their spellings tell groups apart.
    std::vector<std::int32_t> codes = {};
    std::vector<std::string> levels = {};

    /// Why cells that look like numbers or dates were kept as text. `encode` throws the fault and
    /// passes on the warning, but only if it needs the column's values.
    std::optional<CellError> fault = {};
    std::string warning = {};
    Message cure = {};  ///< Follows the warning, and may name options.

    [[nodiscard]] std::size_t rows() const {
        return kind == Kind::text ? codes.size() : numbers.size();
    }
};

/// Columns of one length.
using Table = std::vector<Column>;

/// A matrix of numbers that is fetched some rows at a time. Its columns are named "1", "2", ...
struct RowStream {
    std::size_t rows = 0;
    std::size_t columns = 0;
    /// Fills `values` with whole rows, from row `first` on. NaN is a missing cell.
    std::function<void(std::size_t first, std::span<double> values)> read;
};

/// How cells are spelt. A cell that contradicts `decimal` or `dates` is a fault.
struct CellOptions {
    enum class DateOrder { unknown, day_first, month_first };

    char decimal = 0;                       ///< '.' or ','; 0 is unknown. For cells like 1,234.
    DateOrder dates = DateOrder::unknown;   ///< For cells like 01/02/2024.
    std::vector<std::string> missing = {};  ///< Marks of a missing cell, beside the usual ones.

    bool decimal_is_guess = false;  ///< Then a column's own cells may overrule it.
    bool keeps_spellings = false;   ///< 007 and 7 stay apart as categories, as IDs must.
    bool stays_text = false;        ///< No cell is read as a number or a date.
};

/// The column of numbers, dates or text that `cells` spell; docs/reference/tables.md has the rules.
/// Nothing depends on the order of the cells, except which of several faults is named.
[[nodiscard]] Column column_from_text(std::string name, std::span<std::string_view const> cells,
                                      CellOptions const& options = {});

}  // namespace epitome
