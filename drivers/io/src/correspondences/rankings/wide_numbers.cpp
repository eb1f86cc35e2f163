#include "correspondences/rankings/wide_numbers.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"

namespace epitome::io {
namespace {

/// The numbers of a wide table, seen in one direction.
struct NumberGrid {
    Indices rows;
    Indices columns;
    std::optional<std::size_t> labels;             ///< The column that names the rows.
    std::vector<std::string> headings;             ///< For each of `columns`, or none.
    std::vector<std::vector<double>> values = {};  ///< For each of `columns`.
    bool by_rows = true;

    [[nodiscard]] std::size_t rankings() const { return by_rows ? rows.size() : columns.size(); }
    [[nodiscard]] std::size_t items() const { return by_rows ? columns.size() : rows.size(); }
    [[nodiscard]] std::size_t row(std::size_t k, std::size_t i) const {
        return rows[by_rows ? k : i];
    }
    [[nodiscard]] std::size_t column(std::size_t k, std::size_t i) const {
        return columns[by_rows ? i : k];
    }
    [[nodiscard]] double at(std::size_t k, std::size_t i) const {
        return by_rows ? values[i][k] : values[k][i];
    }
};

/// In a survey's export each item follows its question, as in "Rank these - Oak".
std::vector<std::string> item_headings(CellTable const& table, Indices const& columns,
                                       std::size_t survey_rows) {
    std::vector<std::string> headings;
    for (std::size_t i = 0; !table.header().empty() && i < columns.size(); ++i) {
        bool const has_question = survey_rows == 1 && columns[i] < table.subheadings().size() &&
                                  is_utf8(table.subheadings()[columns[i]]);
        headings.emplace_back(survey_rows == 2 ? table.name_at(0, columns[i])
                              : has_question   ? std::string_view(table.subheadings()[columns[i]])
                                               : heading_of(table, columns[i]));
    }
    if (survey_rows > 0 && headings.size() > 1) {
        std::string_view shared = headings.front();
        for (auto const& heading : headings) {
            shared = {shared.begin(), std::ranges::mismatch(shared, heading).in1};
        }
        if (auto const dash = shared.rfind(" - "); dash != shared.npos) {
            std::ranges::for_each(headings,
                                  [&](std::string& heading) { heading.erase(0, dash + 3); });
        }
    }
    return headings;
}

/// Whether column `j` is the sum or the mean of three or more others in every row.
bool follows_from_the_rest(NumberGrid const& grid, std::size_t j) {
    constexpr std::size_t fewest = 3;
    auto const& own = grid.values[j];
    auto const others = static_cast<double>(grid.columns.size() - 1);
    if (own.size() < fewest || grid.columns.size() <= fewest ||
        std::ranges::count(own, own.front()) == std::ssize(own)) {
        return false;
    }
    bool is_sum = true;
    bool is_mean = true;
    bool are_alike = true;
    for (std::size_t row = 0; row < own.size() && (is_sum || is_mean); ++row) {
        double sum = -own[row];
        for (auto const& column : grid.values) {
            sum += std::isnan(column[row]) ? 0 : column[row];
            are_alike = are_alike && column[row] == own[row];
        }
        constexpr double rounding = 0.0051;
        is_sum = is_sum && std::abs(own[row] - sum) < rounding;
        is_mean = is_mean && std::abs(own[row] - sum / others) < rounding;
    }
    return is_sum || (is_mean && !are_alike);
}

bool numbers_the_rows(NumberGrid const& grid) {
    constexpr std::size_t fewest = 4;
    auto const& first = grid.values.front();
    return grid.by_rows && first.size() >= fewest && first.size() > grid.columns.size() &&
           std::ranges::adjacent_find(first, [](double a, double b) {
               return std::abs(b) != std::abs(a) + 1;
           }) == first.end();
}

/// About columns whose numbers, but not their headings, suggest that they are no part of a ranking.
void warn_of_other_columns(CellTable const& table, NumberGrid const& grid, ReadingNotes& notes) {
    auto const warn = [&](std::size_t column, std::string_view doubt) {
        auto const heading = heading_of(table, column);
        auto const word = heading.empty() ? std::to_string(column + 1) : std::string(heading);
        notes.warnings.emplace_back(
            table.header_location(),
            fmt::format("{} is read as {}, but {}. Leave it out with ", called(table, column),
                        grid.by_rows ? "an item" : "a ranking", doubt) +
                mention("ignore", word) +
                (doubt.ends_with("voters") ? ", or give " + mention("count", word) : Message()));
    };
    if (numbers_the_rows(grid)) {
        warn(grid.columns.front(), "it numbers the rows");
    }
    auto const is_letter = [](auto const& heading) { return heading.size() == 1; };
    for (std::size_t j : std::set<std::size_t>{0, grid.columns.size() - 1}) {
        if (follows_from_the_rest(grid, j)) {
            warn(grid.columns[j], "it is the sum or the mean of the others");
        } else if (grid.by_rows && lower_case(heading_of(table, grid.columns[j])) == "n" &&
                   std::ranges::count_if(grid.headings, is_letter) == 1) {
            warn(grid.columns[j], "it may count the voters");
        }
    }
}

/// Columns of text, such as a survey's times and notes, are left out. With `has_ids`, the first
/// column is labels whatever it holds.
NumberGrid grid_of_numbers(CellTable const& table, Roles const& roles, bool has_ids, Better better,
                           ReadingNotes& notes) {
    std::size_t const survey_rows = rows_of_survey_header(table);
    NumberGrid grid = {indices_between(survey_rows, table.rows()),
                       {},
                       roles.source ? roles.source : roles.judge,
                       {}};
    auto const is_text = [&](std::size_t column) {
        auto const is_missing = [&](auto row) {
            return table.is_missing_number(table.cell(row, column));
        };
        return !has_numbers(table, column) && !std::ranges::all_of(grid.rows, is_missing);
    };
    auto const first = heading_of(table, 0);
    auto const last = heading_of(table, table.columns() - 1);
    bool const is_set_apart = speaks_of_voters(first) != speaks_of_voters(last) ||
                              speaks_of_items(first) != speaks_of_items(last) ||
                              lower_case(first) == "id" || (first.empty() && !last.empty());
    Indices texts = indices_between(0, table.columns());
    std::erase_if(texts, [&](std::size_t column) { return !is_text(column); });
    bool const has_own_ids =
        has_ids || (first.empty() && !last.empty()) || lower_case(first) == "id" ||
        (speaks_of_voters(first) && first.find_first_of("0123456789") == first.npos) ||
        speaks_of_items(first);
    if (!grid.labels && texts.size() == 1 && !has_own_ids) {
        grid.labels = texts.front();
    }
    if (!grid.labels && roles.count != 0U && table.columns() > 1 &&
        (has_ids || is_set_apart || is_text(0))) {
        grid.labels = 0;
    }
    auto const is_aside = [&](auto column) {
        return speaks_of_bookkeeping(heading_of(table, column));
    };
    Indices free = indices_between(0, table.columns());
    std::erase_if(free,
                  [&](auto j) { return j == grid.labels || j == roles.judge || j == roles.count; });
    bool const sets_aside = !roles.are_columns_picked && std::ranges::count_if(free, [&](auto j) {
                                                             return !is_text(j) && !is_aside(j);
                                                         }) > 1;
    for (std::size_t const column : free) {
        if (sets_aside && is_aside(column) && !is_text(column)) {
            notes.warnings.emplace_back(
                table.header_location(),
                called(table, column) +
                    " is left out, as its heading names no item and no judge. " +
                    "To read it, list it in " + mention("columns") +
                    "; if it counts voters, give " + mention("count"));
        } else if (!is_text(column)) {
            grid.columns.push_back(column);
            grid.values.push_back(ranks_in(table, column, grid.rows, better, notes));
        } else if (grid.labels == 0U && !roles.source && !roles.judge && first.empty() &&
                   !is_text(0)) {
            grid.labels = column;  // The first were pandas' row numbers.
        } else if (survey_rows == 0) {
            notes.warnings.emplace_back(table.header_location(),
                                        called(table, column) + " has no numbers, and is left out");
        }
    }
    if (grid.rows.empty() || grid.columns.empty()) {
        throw InputError({table.name()},
                         "this table has no numbers. If it lists items, best first, give " +
                             mention("as", "orderings"));
    }
    grid.headings = item_headings(table, grid.columns, survey_rows);
    return grid;
}

/// How much the numbers look like ranks in the grid's direction.
struct Fit {
    /// A ranking and an item whose number cannot be a rank, unless most rankings are sound.
    std::optional<std::pair<std::size_t, std::size_t>> misfit;
    double distinct_share = 0;  ///< Of the numbers, those that do not repeat one of their ranking.
};

// However ties are numbered, a rank is at most the number of items that are as good. A few voters
// skip a rank all the same.
Fit fit_as_ranks(NumberGrid const& grid) {
    Fit fit;
    std::size_t unsound = 0;
    double numbers = 0;
    for (std::size_t k = 0; k < grid.rankings(); ++k) {
        std::vector<std::pair<double, std::size_t>> ranks;
        for (std::size_t i = 0; i < grid.items(); ++i) {
            if (double const rank = grid.at(k, i); !std::isnan(rank)) {
                ranks.emplace_back(rank, i);
            }
        }
        std::ranges::sort(ranks);
        bool is_sound = true;
        for (std::size_t end = ranks.size(); end > 0; --end) {
            auto const [rank, item] = ranks[end - 1];
            bool const ends_group = end == ranks.size() || ranks[end].first != rank;
            if (rank < 0 || rank > static_cast<double>(grid.items()) ||
                2 * rank != std::floor(2 * rank) || (rank == 0 && !ends_group)) {
                return {std::pair(k, item)};
            }
            if (ends_group && rank > static_cast<double>(end)) {
                is_sound = false;
                fit.misfit = fit.misfit.value_or(std::pair(k, item));
            }
            fit.distinct_share += ends_group ? 1 : 0;
        }
        unsound += is_sound ? 0 : 1;
        numbers += static_cast<double>(ranks.size());
    }
    constexpr std::size_t rankings_for_one_unsound = 4;
    return {rankings_for_one_unsound * unsound > grid.rankings() ? fit.misfit : std::nullopt,
            fit.distinct_share / std::max(1.0, numbers)};
}

/// From the user's options, the table's shape and its headings.
std::optional<Direction> stated_direction(CellTable const& table, Roles const& roles,
                                          NumberGrid const& grid) {
    if (roles.by || roles.source || roles.judge || roles.count) {
        return roles.by.value_or(roles.source ? Direction::column : Direction::row);
    }
    auto const of_labels = grid.labels ? heading_of(table, *grid.labels) : "";
    auto const of_columns = heading_of(table, grid.columns.back());
    auto const of_rows = table.cell(grid.rows.back(), grid.labels);
    if (grid.columns.size() == 1 || speaks_of_items(of_labels) || speaks_of_voters(of_columns)) {
        return Direction::column;
    }
    if (!grid.labels || grid.rows.size() == 1 || grid.rows.front() > 0 ||
        speaks_of_voters(of_labels) || speaks_of_items(of_columns) || speaks_of_voters(of_rows)) {
        return Direction::row;
    }
    return speaks_of_items(of_rows) ? std::optional(Direction::column) : std::nullopt;
}

/// Sets the grid's direction, and returns how well it fits ranks.
Fit settle_direction(CellTable const& table, Roles const& roles, Numbers numbers,
                     NumberGrid& grid) {
    if (auto const direction = stated_direction(table, roles, grid)) {
        grid.by_rows = direction == Direction::row;
        return numbers == Numbers::scores ? Fit() : fit_as_ranks(grid);
    }
    if (numbers != Numbers::scores) {
        // Ranks that are read across their rankings have many ties.
        constexpr double clear_lead = 0.15;
        Fit const of_rows = fit_as_ranks(grid);
        grid.by_rows = false;
        Fit const of_columns = fit_as_ranks(grid);
        double const lead = (of_rows.misfit ? 0 : of_rows.distinct_share) -
                            (of_columns.misfit ? 0 : of_columns.distinct_share);
        if (std::abs(lead) > clear_lead ||
            (of_rows.misfit && of_columns.misfit && numbers == Numbers::unknown)) {
            grid.by_rows = lead >= 0;
            return grid.by_rows ? of_rows : of_columns;
        }
    }
    throw InputError(
        {table.name()},
        "the rows or the columns of this table could be the rankings. " + naming_direction());
}

[[noreturn]] void refuse_misfit(CellTable const& table, NumberGrid const& grid, std::size_t k,
                                std::size_t i) {
    auto const cell = table.cell(grid.row(k, i), grid.column(k, i));
    table.refuse(
        grid.row(k, i),
        fmt::format(
            "{} in {} does not look like a rank of {} items. Pick the columns of ranks with ",
            excerpt(cell), called(table, grid.column(k, i)), grid.items()) +
            mention("columns") + ", or give " + mention("as", "scores") + " if more is better, " +
            mention("as", "orderings") + " if the numbers name items, " +
            mention("missing", std::string(cell)) + " if it marks an unranked item, or " +
            mention("as", "ranks"));
}

/// Items without names are numbered from 1, or as pandas has numbered them.
std::vector<Element> items_of_grid(CellTable const& table, NumberGrid const& grid,
                                   RankingsBuilder& builder) {
    std::vector<Element> items;
    for (std::size_t i = 0; i < grid.items(); ++i) {
        bool const has_name = grid.by_rows ? !grid.headings.empty() : grid.labels.has_value();
        auto const name = !has_name      ? std::to_string(i + 1)
                          : grid.by_rows ? grid.headings[i]
                                         : item_in(table, grid.rows[i], *grid.labels);
        items.push_back(builder.item(name));
        if (name.empty() || std::cmp_not_equal(items.back(), i)) {
            auto const fault = name.empty()
                                   ? "has no name"
                                   : fmt::format("is the second one called {}", excerpt(name));
            if (!grid.by_rows) {
                table.refuse(grid.rows[i], "this row's item " + fault);
            }
            throw InputError(table.header_location(),
                             fmt::format("the item in column {} {}", grid.columns[i] + 1, fault));
        }
    }
    return items;
}

}  // namespace

std::size_t rows_of_survey_header(CellTable const& table) {
    for (std::size_t row = 0; row < std::min<std::size_t>(table.rows(), 2); ++row) {
        if (table.cell(row, table.columns() - 1).starts_with(R"({"ImportId")")) {
            return row + 1;
        }
    }
    return 0;
}

Inputs read_wide_numbers(CellTable const& table, Roles const& given, Numbers numbers,
                         ReadingNotes& notes) {
    if (table.rows() == 0) {
        throw InputError({table.name()}, "it holds no ranking");
    }
    Roles roles = given;
    // Among scores, a column such as votes may be a total of each row's item.
    bool const may_have_counts = numbers != Numbers::scores || roles.by || roles.judge ||
                                 speaks_of_voters(heading_of(table, 0));
    if (may_have_counts && !roles.source && roles.by != Direction::column) {
        roles.count = count_column(table, roles, notes);
    }
    Better const better = numbers == Numbers::scores ? Better::more : Better::less;
    auto grid = grid_of_numbers(table, roles, false, better, notes);
    auto fit = settle_direction(table, roles, numbers, grid);
    if (fit.misfit && !grid.labels && !table.header().empty() && grid.columns.size() > 2) {
        ReadingNotes repeated;
        auto with_ids = grid_of_numbers(table, roles, true, better, repeated);
        std::set<std::string_view> ids;
        std::ranges::for_each(grid.rows, [&](std::size_t row) { ids.insert(table.cell(row, 0)); });
        if (ids.size() == grid.rows.size() &&
            !settle_direction(table, roles, Numbers::unknown, with_ids).misfit) {
            notes.warnings.emplace_back(
                table.header_location(),
                called(table, 0) + " is taken for IDs, as it holds no ranks");
            grid = std::move(with_ids);
            fit = {};
        }
    }
    if (numbers == Numbers::unknown) {
        if (fit.misfit) {
            refuse_misfit(table, grid, fit.misfit->first, fit.misfit->second);
        }
        notes.warnings.emplace_back(
            Location{table.name()},
            fmt::format(
                "read as ranks, of which 1 is best, with one ranking a {}. Say what it holds with ",
                grid.by_rows ? "row" : "column") +
                mention("as", "ranks") + ", " + mention("as", "scores") + " or " +
                mention("as", "orderings"));
    }
    if (!grid.by_rows && (roles.count || roles.judge)) {
        throw InputError(
            table.header_location(),
            mention(roles.count ? "count" : "judge") +
                " needs a table with one ranking in each row, but this has one in each column");
    }
    if (!grid.by_rows && !grid.labels && !table.header().empty()) {
        notes.warnings.emplace_back(
            table.header_location(),
            "the items are the rows' numbers. If a column holds their IDs, name it with " +
                mention("source"));
    }
    if (!roles.are_columns_picked) {
        warn_of_other_columns(table, grid, notes);
    }
    RankingsBuilder builder(table);
    auto const items = items_of_grid(table, grid, builder);
    for (std::size_t k = 0; k < grid.rankings(); ++k) {
        if (grid.by_rows) {
            builder.begin(
                grid.rows[k], roles.count,
                grid.labels ? std::string(table.name_at(grid.rows[k], *grid.labels)) : "");
        } else {
            builder.begin(grid.headings.empty() ? called(table, grid.columns[k])
                                                : grid.headings[k]);
        }
        for (std::size_t i = 0; i < items.size(); ++i) {
            builder.add(items[i], grid.at(k, i), grid.row(k, i), grid.column(k, i));
        }
    }
    return std::move(builder).finish();
}

}  // namespace epitome::io
