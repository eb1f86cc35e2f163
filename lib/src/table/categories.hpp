/// A column's distinct values in sorted order, and columns by the names that users give them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/table/table.hpp"

namespace epitome {

struct Categories {
    std::vector<std::int32_t> codes;  ///< Per row, from 0.
    std::vector<std::string> names;   ///< Per code.
    std::vector<std::size_t> counts;  ///< Per code.
    bool has_missing = false;         ///< If so, code 0 stands for the missing cells.

    [[nodiscard]] std::size_t missing() const { return has_missing ? counts.front() : 0; }
    [[nodiscard]] std::size_t levels() const { return counts.size() - (has_missing ? 1 : 0); }
};

/// Numbers sort by value and text by bytes. Levels that no row has are dropped.
[[nodiscard]] Categories categories_of(Column const& column);

/// The codes, but with a new one for each missing cell after the first.
[[nodiscard]] std::vector<std::int32_t> codes_with_free_blanks(Categories const& categories);

/// By the exact name, or else in another letter case, or else with other blanks. Possibly none.
[[nodiscard]] std::vector<std::size_t> columns_called(Table const& table, std::string_view name);

/// As `columns_called`, or else by position from 1. Throws InputError if there is none.
[[nodiscard]] std::vector<std::size_t> find_columns(Table const& table, std::string_view name);

/// `find_columns` for each name of a list, in its order. A name such as "Age, years" may have been
/// cut at its commas.
[[nodiscard]] std::vector<std::size_t> find_listed_columns(Table const& table,
                                                           std::span<std::string const> names);

/// As `find_columns`, but also throws if there are several.
[[nodiscard]] std::size_t find_column(Table const& table, std::string_view name);

/// The fault of a row whose ID is an earlier row's too, or is missing, which the empty `id` means.
[[nodiscard]] CellError unfit_id(std::size_t row, std::string_view column, std::string_view id);

/// Says that two spellings of what may be one level count as two.
[[nodiscard]] std::string respelling_warning(std::string_view column, std::string_view one,
                                             std::string_view other);

/// That warning for the first two levels that differ only in letter case or a final full stop.
[[nodiscard]] std::optional<std::string> letter_case_warning(std::string_view column,
                                                             std::span<std::string const> levels);

}  // namespace epitome
