#include "correspondences/rankings/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::io {

constexpr std::size_t rows_sampled = 1000;

Indices indices_between(std::size_t begin, std::size_t end) {
    Indices indices(std::max(begin, end) - begin);
    std::iota(indices.begin(), indices.end(), begin);
    return indices;
}

Indices Sheet::free(std::optional<bool> of_numbers) const {
    Indices columns = indices_between(0, table.columns());
    std::erase_if(columns, [&](std::size_t column) {
        return column == roles.source || column == roles.judge || column == roles.count ||
               (of_numbers && has_numbers(column) != *of_numbers);
    });
    return columns;
}

std::string_view Sheet::heading(std::size_t column) const {
    auto const text =
        column < table.header().size() ? std::string_view(table.header()[column]) : "";
    if (!is_utf8(text)) {
        refuse("the header is not UTF-8 text. Save the file as UTF-8");
    }
    return text;
}

std::string Sheet::word_for(std::size_t column) const {
    return heading(column).empty() ? std::to_string(column + 1) : std::string(heading(column));
}

std::string Sheet::called(std::size_t column) const {
    return "column " + (heading(column).empty() ? word_for(column) : excerpt(heading(column)));
}

bool Sheet::has_numbers(std::size_t column) const {
    return std::ranges::any_of(
        indices_between(0, std::min(table.rows(), rows_sampled)),
        [&](std::size_t row) { return rank_in(table.cell(row, column)).has_value(); });
}

bool Sheet::share_names(std::span<std::size_t const> columns) const {
    std::unordered_map<std::string, std::size_t> first_column;
    for (std::size_t row = 0; row < std::min(table.rows(), rows_sampled); ++row) {
        for (std::size_t const column : columns) {
            auto name = item(row, column);
            if (!name.empty() &&
                first_column.emplace(std::move(name), column).first->second != column) {
                return true;
            }
        }
    }
    return false;
}

std::string Sheet::item(std::size_t row, std::size_t column) const {
    auto const cell = table.name_at(row, column);
    if (cell.empty() || cell == "-1" || table.is_marked_missing(cell) ||
        (is_no_name(cell) && !table.is_quoted(row, column))) {
        return {};
    }
    auto const number = parse_whole(cell);
    return number ? std::to_string(*number) : std::string(cell);
}

std::vector<double> Sheet::ranks(std::size_t column, Indices const& rows, Numbers numbers) const {
    auto const is_worded = [&](std::size_t row) {
        return is_ordinal(table.cell(row, column)) && !parse_whole(table.cell(row, column));
    };
    std::vector<double> found;
    if (numbers != Numbers::scores && std::ranges::any_of(rows, is_worded)) {
        for (std::size_t const row : rows) {
            auto const cell = table.cell(row, column);
            auto const rank = table.is_missing_number(cell) ? NAN : rank_in(cell);
            if (!rank) {
                table.refuse(row,
                             fmt::format("{} in {} is no rank. If it marks an unranked item, give ",
                                         excerpt(cell), called(column)) +
                                 mention("missing", std::string(cell)));
            }
            found.push_back(*rank);
        }
    } else {
        found = table.numbers(column, rows, notes.warnings);
    }
    for (double& rank : found) {
        rank = numbers == Numbers::scores ? -rank : rank == unmatched ? NAN : rank;
    }
    return found;
}

std::optional<std::size_t> Sheet::unnamed_counts() const {
    for (std::size_t column = 0; !roles.count && column < table.header().size(); ++column) {
        if (speaks_of_counts(heading(column)) && has_numbers(column)) {
            return column;
        }
    }
    return std::nullopt;
}

void Sheet::take_counts() {
    if (auto const column = unnamed_counts()) {
        roles.count = column;
        warn(called(*column) + " is read as the number of voters in each row. Settle it with " +
             mention("count", word_for(*column)) + " or " + mention("ignore", word_for(*column)));
    }
}

void Sheet::warn_of_header() const {
    notes.warnings.emplace_back(
        table.location_of(0),
        "taken for a header. If it holds items, give " + mention("no-header"));
}

NamedRanking& RankingsBuilder::begin(std::optional<std::size_t> row, std::string_view name) {
    auto const& table = sheet_.table;
    auto const cell = row && sheet_.roles.count ? table.cell(*row, sheet_.roles.count) : "1";
    auto const count = parse_whole(cell);
    if (count < 0) {
        table.refuse(*row, fmt::format("the count {} is not a whole number from 0", excerpt(cell)));
    }
    return rankings_.emplace_back(NamedRanking{.count = *count,
                                               .line = row ? table.location_of(*row).line : 0,
                                               .name = std::string(name)});
}

void RankingsBuilder::add(Element item, double rank, std::size_t row, std::size_t column) {
    if (std::isnan(rank)) {
        return;
    }
    last_in_.resize(std::max<std::size_t>(last_in_.size(), item + 1));
    if (std::exchange(last_in_[item], rankings_.size()) == rankings_.size()) {
        auto const name = std::move(items_).release()[item];
        sheet_.table.refuse(row,
                            fmt::format("{} in {} is ranked a second time. Correct it or, if it "
                                        "stands for no item, give ",
                                        excerpt(name), sheet_.called(column)) +
                                mention("missing", name));
    }
    rankings_.back().items.push_back(item);
    rankings_.back().ranks.push_back(rank);
}

Inputs RankingsBuilder::finish() && {
    std::erase_if(rankings_, [](NamedRanking const& ranking) { return ranking.count == 0; });
    if (rankings_.empty() || last_in_.empty()) {
        throw InputError({sheet_.table.name()}, "it holds no ranking");
    }
    return only(
        {sheet_.table.name(), RankingRows{std::move(items_).release(), std::move(rankings_)}});
}

}  // namespace epitome::io
