#include "pair_header.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "cells.hpp"
#include "epitome/core/names.hpp"
#include "words.hpp"

namespace epitome::io {
namespace {

using LeadingRows = std::span<LeadingRow const>;

std::vector<LeadingRow> first_rows(std::string_view text, Path const& path) {
    constexpr std::size_t sample_size = 20;
    std::vector<LeadingRow> sample;
    for (TableRows row(text, path); sample.size() < sample_size && row.next();) {
        auto& cells = sample.emplace_back(LeadingRow{{}, row.line()}).cells;
        for (std::size_t column = 0; column < std::max<std::size_t>(row.width(), 2); ++column) {
            cells.emplace_back(row[column]);
        }
    }
    return sample;
}

bool could_be_pair(LeadingRow const& row) {
    return !row[1].empty();
}

bool has_usual_words(LeadingRow const& row) {
    auto const at = [&](Heading heading) { return column_headed(row.cells, heading); };
    return (at(Heading::source) && at(Heading::target)) || at(Heading::confidence) >= 2U ||
           at(Heading::cost) >= 2U || at(Heading::result) >= 2U;
}

bool is_number_or_iri(std::string_view cell) {
    return parse_decimal(cell) || cell.find(':') != std::string_view::npos;
}

bool has_digit(std::string_view cell) {
    return cell.find_first_of("0123456789") != std::string_view::npos;
}

/// The columns in which all values below the first row are of a kind that its own is not.
template <class IsOfKind>
std::size_t contrasts_in(LeadingRows rows, IsOfKind is_of_kind) {
    auto const is_value = [](std::string_view cell) {
        return !is_missing_cell(cell) && cell != "-1";
    };
    std::size_t contrasts = 0;
    for (std::size_t column = 0; column < rows[0].cells.size(); ++column) {
        bool has_value = false;
        bool differs = is_value(rows[0][column]) && !is_of_kind(rows[0][column]);
        for (auto const& row : rows.subspan(1)) {
            if (is_value(row[column]) && !is_total_label(row[column])) {
                has_value = true;
                differs = differs && is_of_kind(row[column]);
            }
        }
        contrasts += has_value && differs ? 1 : 0;
    }
    return contrasts;
}

/// pandas and R write row numbers under no name, and pandas numbers columns that have none.
bool starts_as_data_frame(LeadingRows rows) {
    auto const& first = rows[0];
    if (first[0].empty() && first.cells.size() > 2) {
        auto const is_numbered = [](LeadingRow const& row) {
            return parse_whole(row[0]).has_value();
        };
        return rows.size() > 1 && std::ranges::all_of(rows.subspan(1), is_numbered) &&
               (first[1] == "0" || std::ranges::none_of(first.cells, is_number_or_iri));
    }
    auto const is_name = [](std::string_view cell) { return !parse_decimal(cell); };
    return first[0] == "0" && first[1] == "1" && contrasts_in(rows, is_name) >= 2;
}

/// Whether the first of `rows` is a header by its look alone.
bool stands_out(LeadingRows rows) {
    if (std::ranges::any_of(rows[0].cells, is_number_or_iri)) {
        return false;
    }
    auto const below = rows.size() - 1;
    return contrasts_in(rows, is_number_or_iri) * below >= 2 ||
           (contrasts_in(rows, has_digit) >= 2 && below >= 2);
}

/// Usual words are also names of elements, so under rows as wide as itself a header needs more.
bool is_header_under(LeadingRows above, LeadingRows rows) {
    auto const is_as_wide = [&](LeadingRow const& row) {
        return could_be_pair(row) && row.cells.size() >= rows[0].cells.size();
    };
    return std::ranges::none_of(above, is_as_wide) || stands_out(rows) ||
           (same_name(rows[0][0], "source") && same_name(rows[0][1], "target"));
}

}  // namespace

PairSample sample_pairs(std::string_view text, Path const& path, ReadingNotes& notes) {
    auto const rows = first_rows(text, path);
    auto const warn_at = [&](LeadingRow const& row, std::string_view message) {
        notes.warnings.push_back(fmt::format("{}:{}: {}", path.string(), row.line, message));
    };
    auto const first = std::ranges::find_if(rows, could_be_pair);
    if (first == rows.end()) {
        return {{}, rows};
    }
    auto const worded = std::ranges::find_if(rows, has_usual_words);
    if (worded != rows.end() && is_header_under({rows.begin(), worded}, {worded, rows.end()})) {
        if (first < worded) {
            warn_at(*worded, "what stands above this header is left out");
        }
        return {*worded, {worded + 1, rows.end()}};
    }
    LeadingRows const table(first, rows.end());
    if (stands_out(table) || starts_as_data_frame(table)) {
        warn_at(*first, "taken for a header, as it differs from the rest");
        return {*first, {first + 1, rows.end()}};
    }
    if (worded != rows.end()) {
        warn_at(*worded,
                "read as a pair, like the rows above it. If it is the header, remove those");
    } else if (std::ranges::none_of(first->cells, is_number_or_iri) &&
               contrasts_in(table, has_digit) * (table.size() - 1) >= 2) {
        warn_at(*first,
                "read as a pair, though it differs from the rest. If it is a header, call "
                "its columns source and target");
    }
    return {{}, rows};
}

}  // namespace epitome::io
