/// Tells long tables of rankings from wide ones, and recognises what an unknown table holds.
#include "correspondences/rankings/ranking_tables.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/rankings/wide_numbers.hpp"
#include "correspondences/table_kinds.hpp"

namespace epitome::io {
namespace {

/// The columns without a role that hold numbers, or those that do not.
Indices free_columns(CellTable const& table, Roles const& roles, bool of_numbers) {
    Indices columns = indices_between(0, table.columns());
    std::erase_if(columns, [&](std::size_t column) {
        return column == roles.source || column == roles.judge || column == roles.count ||
               has_numbers(table, column) != of_numbers;
    });
    return columns;
}

/// The one column of numbers, if the table is long.
std::optional<std::size_t> numbers_of_long_table(CellTable const& table, Roles const& roles,
                                                 Better better) {
    if (roles.target || roles.confidence) {
        return roles.target ? roles.target : roles.confidence;
    }
    if (roles.by) {
        return std::nullopt;
    }
    auto const& header = table.header();
    auto const headed = better == Better::more ? column_headed(header, Heading::merit)
                        : column_headed(header, Heading::position)
                            ? column_headed(header, Heading::position)
                            : column_headed(header, Heading::target);
    auto const numeric = free_columns(table, roles, true);
    return headed || numeric.size() != 1 || table.columns() < 3 ? headed : numeric.front();
}

Inputs read_numbers(CellTable const& table, Roles const& roles, Numbers numbers,
                    ReadingNotes& notes) {
    Better const better = numbers == Numbers::scores ? Better::more : Better::less;
    if (auto const column = numbers_of_long_table(table, roles, better)) {
        return read_long_rankings(table, roles, column, better, notes);
    }
    return read_wide_numbers(table, roles, numbers, notes);
}

/// The column whose heading or role says that it holds scores, unless another holds ranks.
std::optional<std::size_t> column_of_scores(CellTable const& table, Roles const& roles) {
    auto const& header = table.header();
    if (roles.target) {
        return is_headed(header, *roles.target, Heading::merit) ? roles.target : std::nullopt;
    }
    if (roles.by || column_headed(header, Heading::position) ||
        column_headed(header, Heading::target)) {
        return std::nullopt;
    }
    auto const scores = roles.confidence ? roles.confidence : column_headed(header, Heading::merit);
    // Beside other numbers, a heading such as votes or weight may be a count or a confidence.
    auto numeric = free_columns(table, roles, true);
    std::erase_if(numeric, [&](std::size_t column) {
        auto const heading = heading_of(table, column);
        return column == 0 || column == scores || speaks_of_items(heading) ||
               speaks_of_voters(heading);
    });
    bool const is_clear = numeric.empty() || roles.source || roles.confidence;
    return scores != roles.count && is_clear &&
                   !share_names(table, free_columns(table, roles, false))
               ? scores
               : std::nullopt;
}

bool has_only_whole_numbers(CellTable const& table) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
        for (std::size_t column = 0; column < table.columns(); ++column) {
            if (!parse_whole(table.cell(row, column))) {
                return false;
            }
        }
    }
    return true;
}

}  // namespace

void refuse_sheet_with_totals(CellTable const& table, Roles const& roles) {
    auto const& header = table.header();
    auto const position = column_headed(header, Heading::position);
    auto const total = position ? position : column_headed(header, Heading::merit);
    if (!total || total == roles.count || roles.target || roles.confidence || roles.by) {
        return;
    }
    auto others = free_columns(table, roles, true);
    std::erase_if(others, [&](std::size_t column) {
        auto const heading = heading_of(table, column);
        auto const is = [&](Heading kind) { return is_headed(header, column, kind); };
        return heading.empty() || heading == "margin" || speaks_of_bookkeeping(heading) ||
               std::ranges::any_of(std::array{Heading::source, Heading::target, Heading::confidence,
                                              Heading::cost, Heading::merit, Heading::position},
                                   is) ||
               ((speaks_of_voters(heading) || speaks_of_items(heading)) && column < 2 &&
                heading.find_first_of("0123456789") == heading.npos);
    });
    // In a long table of several judges, every name recurs.
    auto names = free_columns(table, roles, false);
    names.push_back(roles.source.value_or(roles.judge.value_or(names.empty() ? 0 : names.front())));
    auto const names_the_rows = [&](std::size_t column) {
        std::set<std::string_view> seen;
        return std::ranges::all_of(indices_between(0, table.rows()), [&](std::size_t row) {
            return seen.insert(table.cell(row, column)).second;
        });
    };
    if (others.size() < 2 || !std::ranges::any_of(names, names_the_rows)) {
        return;
    }
    std::string const heading(heading_of(table, *total));
    throw InputError(
        table.header_location(),
        fmt::format("{} may be the one ranking of this table, or only sum up those in {} "
                    "and others. Give ",
                    called(table, *total), called(table, others.front())) +
            mention("target", heading) + " to read it alone, or " + mention("ignore", heading) +
            " to read the others");
}

Inputs read_ranks(CellTable const& table, Roles const& roles, ReadingNotes& notes) {
    return read_numbers(table, roles, Numbers::ranks, notes);
}

Inputs read_scores(CellTable const& table, Roles const& roles, ReadingNotes& notes) {
    return read_numbers(table, roles, Numbers::scores, notes);
}

Inputs recognise_rankings(CellTable const& table, Roles const& roles, ReadingNotes& notes) {
    auto const& header = table.header();
    if (table.columns() > 1 && rows_of_survey_header(table) > 0) {
        return read_wide_numbers(table, roles, Numbers::unknown, notes);
    }
    if (auto const scores = column_of_scores(table, roles)) {
        notes.warnings.emplace_back(
            table.header_location(),
            called(table, *scores) +
                " is read as scores, of which more is better. Settle it with " +
                mention("as", "scores") + " or " + mention("as", "ranks"));
        return read_long_rankings(table, roles, scores, Better::more, notes);
    }
    auto const numeric = free_columns(table, roles, true);
    bool const has_own_columns = roles.target || roles.confidence;
    if (!has_own_columns && table.rows() > 0 &&
        (numeric.empty()
             ? !column_headed(header, Heading::target)
             : numeric.size() == 1 && share_names(table, free_columns(table, roles, false)))) {
        return read_orderings(table, roles, notes);
    }
    auto const is_in_header = [&](Heading heading) {
        return column_headed(header, heading).has_value();
    };
    if (has_own_columns ||
        (!roles.by && (is_in_header(Heading::target) || is_in_header(Heading::position)))) {
        return roles.count ? read_ranks(table, roles, notes) : read_pairs(table, roles, notes);
    }
    ReadingNotes unsaid;
    bool const has_direction =
        roles.by || roles.count || (numeric.size() > 2 && count_column(table, roles, unsaid));
    if (!has_direction &&
        (!header.empty() || numeric.size() < table.columns() || has_only_whole_numbers(table))) {
        if (auto wide = recognise_wide_table(table, roles, notes)) {
            return only(std::move(*wide));
        }
    }
    bool const may_be_pairs = table.columns() < 3 || (header.empty() && table.columns() == 3) ||
                              is_in_header(Heading::confidence) || is_in_header(Heading::cost);
    if (!has_direction && table.columns() != 1 && (numeric.size() < 2 || may_be_pairs)) {
        return read_pairs(table, roles, notes);
    }
    return read_wide_numbers(table, roles, Numbers::unknown, notes);
}

}  // namespace epitome::io
