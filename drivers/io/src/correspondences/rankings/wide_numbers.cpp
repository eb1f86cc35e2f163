/// Wide tables of ranks, scores or images.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/rankings/grid.hpp"
#include "correspondences/rankings/readers.hpp"
#include "io/files.hpp"

namespace epitome::io {
namespace {

constexpr std::size_t most_cells_of_a_pair = 3;
constexpr double no_image = -2;  // Stands for a cell that is neither an image nor missing.

bool is_empty(CellTable const& table, Indices const& rows, std::size_t column) {
    return std::ranges::all_of(
        rows, [&](auto row) { return table.is_missing_number(table.cell(row, column)); });
}

/// In a survey's export each item follows its question, as in "Rank these - Oak".
void name_items_by_questions(CellTable const& table, Grid& grid) {
    std::optional<std::string_view> shared;
    for (std::size_t const j : grid.columns) {
        auto& heading = grid.headings[j];
        if (grid.rows.front() == 2) {
            heading = table.name_at(0, j);
        } else if (j < table.subheadings().size() && is_utf8(table.subheadings()[j])) {
            heading = table.subheadings()[j];
        }
        shared = shared.value_or(heading);
        shared = {shared->begin(), std::ranges::mismatch(*shared, heading).in1};
    }
    if (auto const dash = shared->rfind(" - ");
        dash != std::string::npos && grid.columns.size() > 1) {
        std::ranges::for_each(grid.columns, [&](auto j) { grid.headings[j].erase(0, dash + 3); });
    }
}

/// Finds the labels and the columns of numbers. Others, such as a survey's times and notes, are
/// left out. With `has_ids`, the first column is labels whatever it holds.
Grid layout_of_numbers(Sheet const& sheet, bool has_ids) {
    auto const& [table, roles, notes] = sheet;
    Grid grid = {.rows = indices_between(rows_of_survey_header(table), table.rows()),
                 .labels = roles.source ? roles.source : roles.judge};
    for (std::size_t column = 0; column < table.header().size(); ++column) {
        grid.headings.emplace_back(sheet.heading(column));
    }
    // Above cells such as "81.5 ± 0.5", which are no plain numbers, a header has passed for data.
    auto const numeric = sheet.free(true);
    if (table.header().empty() && !table.is_header_stated() && table.rows() > 1 &&
        !numeric.empty() && std::ranges::none_of(numeric, [&](auto j) {
            return is_empty(table, {0}, j) || figure_in(table.cell(0, j));
        })) {
        take_first_row(sheet, grid);
    }
    Indices texts = sheet.free(false);
    std::erase_if(texts, [&](std::size_t j) { return is_empty(sheet.table, grid.rows, j); });
    // pandas and R write the rows' names or numbers first, under no heading.
    bool const has_corner = sheet.heading(0).empty() && !sheet.heading(table.columns() - 1).empty();
    bool const is_first_named =
        has_ids || heads_names(sheet.heading(0)) || sheet.headed(Heading::source) == 0U;
    auto const is_text = [&](std::size_t column) { return std::ranges::count(texts, column) > 0; };
    if (!grid.labels && texts.size() == 1 && !is_first_named) {
        grid.labels = texts.front();
    } else if (!grid.labels && roles.count != 0U && table.columns() > 1 &&
               (is_first_named || has_corner || is_text(0))) {
        grid.labels = 0;
    }
    Indices free = sheet.free();
    std::erase_if(free, [&](std::size_t j) { return j == grid.labels || (j == 0 && has_corner); });
    auto const is_kept = [&](std::size_t j) {
        return !is_text(j) && !speaks_of_bookkeeping(sheet.heading(j));
    };
    bool const keeps_all_numbers =
        roles.are_columns_picked || std::ranges::count_if(free, is_kept) < 2;
    for (std::size_t const column : free) {
        if (is_kept(column) || (keeps_all_numbers && !is_text(column))) {
            grid.columns.push_back(column);
        } else if (!is_text(column)) {
            sheet.warn(
                sheet.called(column) +
                " is left out, as its heading names no item and no judge. To read it, list it in " +
                mention("columns") + "; if it counts voters, give " + mention("count"));
        } else if (rows_of_survey_header(table) == 0) {
            sheet.warn(sheet.called(column) + " has no numbers, and is left out");
        }
    }
    return grid;
}

void read_values(Sheet const& sheet, Numbers numbers, Grid& grid) {
    if (grid.rows.empty() || grid.columns.empty()) {
        throw InputError({sheet.table.name()},
                         "this table has no numbers. If it lists items, best first, give " +
                             mention("as", "orderings"));
    }
    if (rows_of_survey_header(sheet.table) > 0 && !grid.headings.empty()) {
        name_items_by_questions(sheet.table, grid);
    }
    auto const image_in = [&](std::string_view cell) {
        auto const image = sheet.table.is_missing_number(cell) ? unmatched : parse_whole(cell);
        bool const fits = image >= 0 && image < std::numeric_limits<Element>::max();
        return fits ? static_cast<double>(*image) : image == unmatched ? NAN : no_image;
    };
    for (std::size_t const column : grid.columns) {
        auto& values = grid.values.emplace_back(numbers == Numbers::images
                                                    ? std::vector<double>()
                                                    : sheet.ranks(column, grid.rows, numbers));
        for (std::size_t i = values.size(); i < grid.rows.size(); ++i) {
            values.push_back(image_in(sheet.table.cell(grid.rows[i], column)));
        }
    }
}

/// Whether column `j` is the sum or the mean of three or more others in every row.
bool follows_from_the_rest(Grid const& grid, std::size_t j) {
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

/// About columns whose numbers, but not their headings, suggest that they are no part of a ranking.
void warn_of_other_columns(Sheet const& sheet, Grid const& grid) {
    constexpr std::size_t fewest_numbered = 4;
    for (std::size_t const j : std::set<std::size_t>{0, grid.columns.size() - 1}) {
        auto const& own = grid.values[j];
        auto const word = sheet.word_for(grid.columns[j]);
        auto const skips = [](double a, double b) { return std::abs(b) != std::abs(a) + 1; };
        auto const is_letter = [](std::string const& heading) { return heading.size() == 1; };
        Message doubt;
        if (grid.by_rows && j == 0 &&
            own.size() >= std::max(fewest_numbered, grid.columns.size() + 1) &&
            std::ranges::adjacent_find(own, skips) == own.end()) {
            doubt = "it numbers the rows";
        } else if (follows_from_the_rest(grid, j)) {
            doubt = "it is the sum or the mean of the others";
        } else if (grid.by_rows && lower_case(word) == "n" &&
                   std::ranges::count_if(grid.headings, is_letter) == 1) {
            doubt = "it may count the voters, which " + mention("count", word) + " says";
        }
        if (!doubt.empty()) {
            sheet.warn(fmt::format("{} is read as {}, but ", sheet.called(grid.columns[j]),
                                   grid.by_rows ? "an item" : "a ranking") +
                       doubt + ". Leave it out with " + mention("ignore", word));
        }
    }
}

Grid without_column(Grid grid, std::size_t j) {
    grid.columns.erase(grid.columns.begin() + static_cast<std::ptrdiff_t>(j));
    grid.values.erase(grid.values.begin() + static_cast<std::ptrdiff_t>(j));
    return grid;
}

/// For ballots that are no ranks as they stand, but would be without their first or last column.
void refuse_column_of_counts(Sheet const& sheet, Grid const& grid) {
    for (std::size_t const j : {grid.columns.size() - 1, std::size_t{0}}) {
        auto const is_no_rank = [&](double value) {
            return value > static_cast<double>(grid.length()) || std::fmod(2 * value, 1) > 0;
        };
        if (std::ranges::none_of(grid.values[j], is_no_rank)) {
            continue;
        }
        Grid rest = without_column(grid, j);
        Fit const fit = fit_along(rest, Direction::row);
        auto const word = sheet.word_for(grid.columns[j]);
        auto const is_in_heading = [lower = lower_case(word)](char const* part) {
            return lower.find(part) != lower.npos;
        };
        if (fit.are_permutations ||
            (!fit.misfit &&
             std::ranges::any_of(std::array{"weight", "voters", "count"}, is_in_heading))) {
            sheet.refuse("the rows are ranks but for " + sheet.called(grid.columns[j]) + ". Give " +
                         mention("count", word) + " if it counts or weighs the voters, " +
                         mention("ignore", word) + " to leave it out, or all the items in " +
                         mention("columns"));
        }
    }
}

[[noreturn]] void refuse_header_of_pandas(Location const& first_row) {
    throw InputError(first_row,
                     "this row may be a header, as pandas writes one, or an input. Give " +
                         mention("header") + " or " + mention("no-header"));
}

/// Sets the grid's direction. Returns a cell that is no rank there, if ranks are meant.
std::optional<Fit::Cell> settle_direction(Sheet const& sheet, Numbers numbers, Grid& grid) {
    auto direction = given_direction(sheet, grid);
    direction = direction ? direction : worded_direction(sheet, grid);
    if (direction || !grid.labels || rows_of_survey_header(sheet.table) > 0) {
        grid.by_rows = direction != Direction::column;
        return numbers == Numbers::scores
                   ? std::nullopt
                   : fit_along(grid, direction.value_or(Direction::row)).misfit;
    }
    if (numbers != Numbers::scores) {
        Fit const of_rows = fit_along(grid, Direction::row);
        Fit const of_columns = fit_along(grid, Direction::column);
        double const lead = (of_rows.misfit ? 0 : of_rows.distinct_share) -
                            (of_columns.misfit ? 0 : of_columns.distinct_share);
        if (std::abs(lead) > clear_lead ||
            (of_rows.misfit && of_columns.misfit && numbers == Numbers::unknown)) {
            grid.by_rows = lead >= 0;
            return (grid.by_rows ? of_rows : of_columns).misfit;
        }
    }
    throw InputError(
        {sheet.table.name()},
        "the rows or the columns of this table could be the rankings. " + naming_direction());
}

bool is_headed_as_scores(Grid const& grid) {
    return !grid.columns.empty() && std::ranges::all_of(grid.columns, [&](std::size_t j) {
        return speaks_of_scores(grid.heading(j));
    });
}

/// Items without names are numbered from 1.
Inputs read_rankings(Sheet const& sheet, Grid const& grid, Numbers numbers) {
    note_grid(sheet, grid, numbers == Numbers::images ? "images" : name_of(numbers));
    RankingsBuilder builder(sheet, numbers == Numbers::scores);
    for (std::size_t i = 0; i < grid.length(); ++i) {
        bool const has_name = grid.by_rows ? !grid.headings.empty() : grid.labels.has_value();
        auto const name = !has_name      ? std::to_string(i + 1)
                          : grid.by_rows ? grid.headings[grid.columns[i]]
                                         : sheet.item(grid.rows[i], *grid.labels);
        if (name.empty() || std::cmp_not_equal(builder.item(name), i)) {
            throw InputError(grid.by_rows ? sheet.table.header_location()
                                          : sheet.table.location_of(grid.rows[i]),
                             name.empty() ? "one of the ranked items has no name"
                                          : "two of the ranked items are called " + excerpt(name));
        }
    }
    for (std::size_t k = 0; k < grid.rankings(); ++k) {
        begin_ranking(builder, sheet, grid, k);
        for (std::size_t i = 0; i < grid.length(); ++i) {
            builder.add(static_cast<Element>(i), grid.at(k, i));
        }
    }
    return std::move(builder).finish();
}

/// Whether the names are the numbers that pandas gives to rows or columns without names.
bool are_default_names(std::span<std::string const> names) {
    std::int64_t next = 0;
    return std::ranges::all_of(names,
                               [&](auto const& name) { return parse_whole(name) == next++; });
}

Inputs read_images(Sheet const& sheet, Grid const& grid) {
    for (std::size_t j = 0; j < grid.columns.size(); ++j) {
        if (auto const found = std::ranges::find(grid.values[j], no_image);
            found != grid.values[j].end()) {
            std::size_t const row = grid.rows[found - grid.values[j].begin()];
            sheet.table.refuse(
                row,
                fmt::format("{} in column {} is not a whole number from -1 to 2,147,483,646. "
                            "Correct it, or leave the column out with ",
                            excerpt(sheet.table.cell(row, grid.columns[j])), grid.columns[j] + 1) +
                    mention("ignore"));
        }
    }
    Inputs inputs = read_rankings(sheet, grid, Numbers::images);
    auto const [items, rankings, are_scores] =
        std::get<RankingRows>(std::move(inputs.front().content));
    ImageRows rows = {{rankings.size(), items.size(), unmatched}};
    if ((grid.by_rows ? !grid.headings.empty() : grid.labels.has_value()) &&
        !are_default_names(items)) {
        rows.columns = items;
    }
    for (std::size_t k = 0; k < rankings.size(); ++k) {
        auto const& own = rankings[k];
        for (std::size_t i = 0; i < own.items.size(); ++i) {
            rows.images(k, own.items[i]) = static_cast<Element>(own.ranks[i]);
        }
        rows.counts.resize(sheet.roles.count ? k + 1 : 0, own.count);
        rows.lines.resize(own.line > 0 ? k + 1 : 0, own.line);
        rows.row_names.resize(sheet.roles.judge || !grid.by_rows ? k + 1 : 0, own.name);
    }
    inputs.front().content = std::move(rows);
    return inputs;
}

/// The grid of a table that has each position once in one direction, or that pandas has written
/// from rows of images.
std::optional<Grid> grid_of_permutations(Sheet const& sheet, bool has_ids) {
    auto const& table = sheet.table;
    Grid grid = layout_of_numbers(sheet, has_ids);
    // Labels and two numbers may as well be a pair with its confidence.
    bool const may_be_pairs = grid.columns.size() < most_cells_of_a_pair &&
                              (table.header().empty() || table.columns() > most_cells_of_a_pair ||
                               parse_whole(table.cell(0, grid.labels)));
    auto const is_whole = [&](std::size_t j) { return parse_whole(table.cell(0, j)).has_value(); };
    if (grid.columns.size() < 2 || may_be_pairs || !std::ranges::all_of(grid.columns, is_whole) ||
        (table.header().empty() && grid.columns.size() + 1 < table.columns())) {
        return std::nullopt;
    }
    read_values(sheet, Numbers::images, grid);
    bool const is_frame = grid.columns.size() > most_cells_of_a_pair && !grid.headings.empty() &&
                          are_default_names(std::span(grid.headings).last(grid.columns.size()));
    bool const by_columns =
        grid.labels && !sheet.roles.judge && fit_along(grid, Direction::column).are_permutations;
    bool const has_item_rows =
        grid.labels && (sheet.roles.source || grid.labels == sheet.headed(Heading::source));
    bool const by_rows = !has_item_rows && (fit_along(grid, Direction::row).are_permutations ||
                                            (is_frame && !by_columns));
    if (by_rows && by_columns && !is_frame) {
        throw InputError(
            {table.name()},
            "both the rows and the columns of this table could be rankings. " + naming_direction());
    }
    grid.by_rows = by_rows;
    return by_rows || by_columns ? std::optional(std::move(grid)) : std::nullopt;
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

Inputs read_wide_numbers(Sheet sheet, Numbers numbers) {
    auto const& [table, roles, notes] = sheet;
    // Among scores, a column such as votes may be a total of each row's item.
    bool const may_have_counts =
        numbers != Numbers::scores || roles.by || roles.judge || speaks_of_voters(sheet.heading(0));
    if (may_have_counts && !roles.source && roles.by != Direction::column) {
        sheet.take_counts();
    }
    Grid grid = layout_of_numbers(sheet, false);
    if (numbers == Numbers::images && !grid.headings.empty()) {  // An empty column holds no pair.
        std::erase_if(grid.columns,
                      [&](std::size_t j) { return is_empty(sheet.table, grid.rows, j); });
    }
    if (numbers == Numbers::unknown && is_headed_as_scores(grid)) {
        numbers = Numbers::scores;
        sheet.warn("read as scores, of which more is better. " + naming_kind());
    }
    read_values(sheet, numbers, grid);
    if (numbers == Numbers::images) {
        grid.by_rows = given_direction(sheet, grid) != Direction::column;
        return read_images(sheet, grid);
    }
    auto misfit = settle_direction(sheet, numbers, grid);
    if (misfit && !grid.labels && !grid.headings.empty() && grid.columns.size() > 2 &&
        std::set(grid.values[0].begin(), grid.values[0].end()).size() == grid.rows.size()) {
        Grid with_ids = without_column(grid, 0);
        with_ids.labels = grid.columns.front();
        if (!settle_direction(sheet, Numbers::unknown, with_ids)) {
            sheet.warn(sheet.called(*with_ids.labels) + " is taken for IDs, as it holds no ranks" +
                       (with_ids.by_rows && !roles.count
                            ? ". If it counts the voters, give " +
                                  mention("count", sheet.word_for(*with_ids.labels))
                            : Message("")));
            grid = std::move(with_ids);
            misfit.reset();
        }
    }
    if (misfit && grid.by_rows && grid.columns.size() > 2 && grid.rows.size() > 1 &&
        !grid.headings.empty() && !roles.count && !roles.are_columns_picked) {
        refuse_column_of_counts(sheet, grid);
    }
    if (numbers == Numbers::unknown && misfit) {
        auto const cell = table.cell(misfit->first, misfit->second);
        table.refuse(
            misfit->first,
            fmt::format(
                "{} in {} does not look like a rank of {} items. Pick the columns of ranks with ",
                excerpt(cell), sheet.called(misfit->second), grid.length()) +
                mention("columns") + ", or give " + mention("as", "scores") +
                " if more is better, " + mention("as", "orderings") +
                " if the numbers name items, " + mention("missing", std::string(cell)) +
                " if it marks an unranked item, or " + mention("as", "ranks"));
    }
    if (numbers == Numbers::unknown) {
        sheet.warn(fmt::format("read as ranks, of which 1 is best, with one ranking a {}. ",
                               grid.by_rows ? "row" : "column") +
                   naming_kind());
    }
    if (!grid.by_rows && !grid.labels && !grid.headings.empty()) {
        sheet.warn("the items are the rows' numbers. If a column holds their IDs, name it with " +
                   mention("source"));
    }
    if (!roles.are_columns_picked) {
        warn_of_other_columns(sheet, grid);
    }
    return read_rankings(sheet, grid, numbers);
}

// A first column of numbers is taken for IDs only under a heading, and only if the table fits no
// other way.
std::optional<Inputs> recognise_permutations(Sheet const& sheet, bool or_images) {
    auto const& [table, roles, notes] = sheet;
    if (table.rows() == 0 || table.columns() < most_cells_of_a_pair ||
        sheet.headed(Heading::target) || sheet.headed(Heading::confidence) ||
        sheet.headed(Heading::cost)) {
        return std::nullopt;
    }
    ReadingNotes own;
    auto grid = grid_of_permutations({table, roles, own}, false);
    if (!grid && !table.header().empty() && !roles.source && !roles.judge) {
        own = {};
        grid = grid_of_permutations({table, roles, own}, true);
    }
    std::vector<std::string_view> first_row;
    for (std::size_t column = 0; table.header().empty() && column < table.extent_of(0); ++column) {
        first_row.push_back(table.cell(0, column));
    }
    if (!grid && !(or_images && are_bare_images(first_row))) {
        return std::nullopt;
    }
    if (grid && is_headed_as_scores(*grid)) {
        Sheet turned = sheet;
        turned.roles.by = grid->by_rows ? Direction::row : Direction::column;
        return read_wide_numbers(turned, Numbers::unknown);
    }
    notes.warnings.insert(notes.warnings.end(), own.warnings.begin(), own.warnings.end());
    Inputs inputs = grid ? read_images(sheet, *grid) : read_wide_numbers(sheet, Numbers::images);
    // Named items on the positions from 1 are ranked; numbers from 0 are indices of targets.
    auto const& rows = std::get<ImageRows>(inputs.front().content);
    inputs.front().holds_rankings =
        !rows.columns.empty() && std::ranges::min(rows.images.values()) > 0;
    sheet.warn(fmt::format("read as {}{}. ",
                           grid && !grid->by_rows ? "one ranking a column" : "permutation rows",
                           inputs.front().holds_rankings
                               ? ", in which 1 is best. Scores would give the reverse order"
                               : "") +
               naming_kind() + ", or with " + mention("as", "pairs"));
    if (table.header().empty() && !table.is_header_stated() && parse_whole(table.cell(0, 0))) {
        settle_counting_first_row(inputs.front(), notes);
    }
    return inputs;
}

bool are_bare_images(std::span<std::string_view const> cells) {
    std::vector<std::int64_t> images;
    for (auto const cell : cells) {
        auto const image = cell.empty() ? unmatched : parse_whole(cell);
        if (!image) {
            return false;
        }
        images.push_back(*image);
    }
    std::ranges::sort(images);
    return images.size() > most_cells_of_a_pair &&
           std::adjacent_find(std::ranges::lower_bound(images, 0), images.end()) == images.end();
}

void settle_counting_first_row(NamedInput& input, ReadingNotes& notes) {
    auto& rows = std::get<ImageRows>(input.content);
    auto& images = rows.images;
    Element next = 0;
    if (images.rows() < 2 || rows.lines.empty() || !rows.row_names.empty() ||
        !std::ranges::all_of(images.row(0), [&](Element image) { return image == next++; })) {
        return;
    }
    auto const rest = images.values().subspan(images.columns());
    Location const first = {input.name, rows.lines.front()};
    if (std::ranges::min(rest) <= 0) {
        refuse_header_of_pandas(first);
    }
    notes.warnings.emplace_back(first, "taken for a header, as the other rows count from 1");
    images = {std::vector(rest.begin(), rest.end()), images.rows() - 1, images.columns()};
    rows.lines.erase(rows.lines.begin());
}

void refuse_counting_first_row(CellTable const& table) {
    auto const extension = extension_of(table.name());
    auto const columns = indices_between(0, table.columns());
    if (table.header().empty() && !table.is_header_stated() && table.rows() > 1 &&
        columns.size() >= most_cells_of_a_pair && (extension == ".csv" || extension == ".tsv") &&
        std::ranges::all_of(columns,
                            [&](auto j) { return table.cell(0, j) == std::to_string(j); })) {
        refuse_header_of_pandas(table.location_of(0));
    }
}

}  // namespace epitome::io
