#include "correspondences/rankings/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::io {

constexpr std::size_t rows_sampled = 1000;

namespace {

/// The cell without a spread after its number, and without marks of emphasis or of a footnote.
std::string_view bare_figure(std::string_view cell) {
    cell = cell.substr(
        0, std::min({cell.find("±"), cell.find("+/-"), cell.find("+-"), cell.find('(', 1),
                     cell.find("\\pm"), cell.find("†"), cell.find("‡")}));
    cell.remove_prefix(std::min(cell.find_first_not_of("*$"), cell.size()));
    return cell.substr(0, cell.find_last_not_of("*%$ ") + 1);
}

}  // namespace

std::optional<double> figure_in(std::string_view cell) {
    return rank_in(bare_figure(cell));
}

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
        [&](std::size_t row) { return figure_in(table.cell(row, column)).has_value(); });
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
        auto const cell = table.cell(row, column);
        return cell.find_first_not_of("0123456789.,-+eE% ") != cell.npos
                   ? figure_in(cell).has_value()
                   : cell.ends_with('.') || cell.find("+-") != cell.npos;
    };
    std::vector<double> found;
    if (std::ranges::any_of(rows, is_worded)) {
        for (std::size_t const row : rows) {
            auto const cell = table.cell(row, column);
            auto const rank = table.is_missing_number(cell) ? NAN : figure_in(cell);
            if (!rank) {
                table.refuse(
                    row, fmt::format("{} in {} is no number. If it marks an unranked item, give ",
                                     excerpt(cell), called(column)) +
                             mention("missing", std::string(cell)));
            }
            found.push_back(*rank);
        }
        // Only the whole column tells a decimal comma from one between thousands.
        if (std::ranges::any_of(rows, [&](std::size_t row) {
                return bare_figure(table.cell(row, column)).find(',') != std::string_view::npos;
            })) {
            found = table.numbers(column, rows, notes.warnings, bare_figure);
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

void Sheet::warn_of_numbers(std::size_t column) const {
    auto const word = lower_case(heading(column));
    if (!roles.count && !heads_names(word) && !word.ends_with("id") && word != "timestamp") {
        warn(called(column) + " is left out. If it counts or weighs the voters, give " +
             mention("count", word_for(column)));
    }
}

void Sheet::doubt_ranks(Indices const& columns) const {
    if (std::ranges::none_of(columns, [&](auto j) { return speaks_of_ranks(heading(j)); })) {
        warn(
            "no heading says rank or score, and the numbers are read as ranks, of which 1 is best. "
            "Give " +
            mention("as", "scores") + " if more is better, and else " + mention("as", "ranks"));
    }
}

void Sheet::warn_of_header() const {
    notes.warnings.emplace_back(
        table.location_of(0),
        "taken for a header. If it holds items, give " + mention("no-header"));
}

NamedRanking& RankingsBuilder::begin(std::optional<std::size_t> row, std::string_view name) {
    auto const& [table, roles, notes] = sheet_;
    auto const cell = row && roles.count ? table.cell(*row, roles.count) : "1";
    auto const count = parse_whole(cell);
    bool const starts_with_digit = cell.find_first_of("0123456789") == 0;  // As in 1,000,300.
    if (!starts_with_digit && !(parse_decimal(cell) >= 0)) {
        table.refuse(*row, fmt::format("the count {} is not a number from 0", excerpt(cell)));
    }
    std::vector<Message> repeated;
    weights_.push_back(count ? 1 : table.numbers(*roles.count, std::array{*row}, repeated).front());
    return rankings_.emplace_back(NamedRanking{.count = weights_.back() > 0 ? count.value_or(1) : 0,
                                               .line = row ? table.location_of(*row).line : 0,
                                               .name = std::string(name)});
}

void RankingsBuilder::add(Element item, double rank) {
    if (!std::isnan(rank)) {
        rankings_.back().items.push_back(item);
        rankings_.back().ranks.push_back(rank);
    }
}

Inputs RankingsBuilder::finish() && {
    NamedInput input = {sheet_.table.name(),
                        RankingRows{std::move(items_).release(), {}, are_scores_}};
    auto& kept = std::get<RankingRows>(input.content).rankings;
    for (std::size_t k = 0; k < rankings_.size(); ++k) {
        if (rankings_[k].count > 0) {
            kept.push_back(std::move(rankings_[k]));
            input.row_weights.push_back(weights_[k]);
        }
    }
    if (std::ranges::all_of(kept, [](NamedRanking const& each) { return each.items.empty(); })) {
        throw InputError({input.name}, "it holds no ranking");
    }
    return only(std::move(input));
}

}  // namespace epitome::io
