/// Wide tables, which hold one ranking or other correspondence in each row or in each column.
#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/table_kinds.hpp"

namespace epitome::io {
namespace {

constexpr std::size_t most_cells_of_a_pair = 3;

struct WideLayout {
    std::optional<std::size_t> labels;  ///< The column that names the rows.
    bool labels_are_items = false;      ///< Whether the user or the header says so.
    std::vector<std::size_t> columns;   ///< Those that hold the images.
};

/// Beside enough columns of numbers, those that have none are left out, such as the times, names
/// and notes in a survey's export. With `has_ids`, the first column is labels whatever it holds.
WideLayout wide_layout_of(CellTable const& table, Roles const& roles, bool has_ids) {
    auto const& header = table.header();
    WideLayout layout{.labels = roles.source ? roles.source : roles.judge};
    layout.labels_are_items =
        layout.labels ? roles.source.has_value() : column_headed(header, Heading::source) == 0U;
    auto const first = table.cell(0, 0);
    bool const has_names = !parse_whole(first) && !table.is_missing_number(first);
    if (!layout.labels && roles.count != 0U &&
        (has_ids || has_names || layout.labels_are_items ||
         (!header.empty() && header[0].empty()))) {
        layout.labels = 0;
    }
    constexpr std::size_t rows_sampled = 1000;
    std::vector<std::size_t> with_numbers;
    for (std::size_t j = 0; j < table.columns(); ++j) {
        if (j == layout.labels || j == roles.judge || j == roles.count) {
            continue;
        }
        layout.columns.push_back(j);
        for (std::size_t row = 0; row < std::min(table.rows(), rows_sampled); ++row) {
            if (parse_decimal(table.cell(row, j))) {
                with_numbers.push_back(j);
                break;
            }
        }
    }
    if (with_numbers.size() >= most_cells_of_a_pair && !header.empty()) {
        layout.columns = std::move(with_numbers);
    }
    return layout;
}

enum class OtherCells { give_up, refuse, refuse_unless_missing };

/// A row of images for each row of the table. A missing cell, where allowed, is unmatched.
std::optional<Matrix<Element>> images_in(CellTable const& table, WideLayout const& layout,
                                         OtherCells others) {
    std::vector<Element> images;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        for (auto const column : layout.columns) {
            auto const cell = table.cell(row, column);
            auto image = table.is_marked_missing(cell) ? unmatched : parse_whole(cell);
            if (!image && others == OtherCells::refuse_unless_missing &&
                column < table.size_of(row) && table.is_missing_number(cell)) {
                image = unmatched;
            }
            if (image >= unmatched && image < std::numeric_limits<Element>::max()) {
                images.push_back(static_cast<Element>(*image));
            } else if (others == OtherCells::give_up) {
                return std::nullopt;
            } else if (cell.empty()) {
                table.refuse(row, fmt::format("cell {} is empty. Write -1 for an unmatched element",
                                              column + 1));
            } else {
                table.refuse(
                    row,
                    fmt::format("{} in column {} is not a whole number from -1 to 2,147,483,646. "
                                "Correct it, or leave the column out with ",
                                excerpt(cell), column + 1) +
                        mention("ignore"));
            }
        }
    }
    return Matrix<Element>(std::move(images), table.rows(), layout.columns.size());
}

/// Whether the numbers rise by one from `base`.
bool counts_up_from(Element base, CorrespondenceView numbers) {
    return std::ranges::all_of(numbers, [&](Element number) { return number == base++; });
}

bool all_rows_are_permutations(Matrix<Element> const& numbers) {
    for (std::size_t k = 0; k < numbers.rows(); ++k) {
        Correspondence sorted(numbers.row(k).begin(), numbers.row(k).end());
        std::ranges::sort(sorted);
        if (!counts_up_from(0, sorted) && !counts_up_from(1, sorted)) {
            return false;
        }
    }
    return numbers.columns() > 1;
}

Matrix<Element> transposed(Matrix<Element> const& numbers) {
    Matrix<Element> turned(numbers.columns(), numbers.rows());
    for (std::size_t k = 0; k < numbers.rows(); ++k) {
        for (std::size_t i = 0; i < numbers.columns(); ++i) {
            turned(i, k) = numbers(k, i);
        }
    }
    return turned;
}

/// Empty if the table has no header.
std::vector<std::string> headings_of(CellTable const& table, WideLayout const& layout) {
    std::vector<std::string> headings;
    for (std::size_t i = 0; !table.header().empty() && i < layout.columns.size(); ++i) {
        if (!is_utf8(headings.emplace_back(table.header()[layout.columns[i]]))) {
            throw InputError(table.header_location(),
                             "the header is not UTF-8 text. Save the file as UTF-8");
        }
    }
    return headings;
}

/// Whether `names` are the numbers that pandas gives to rows or columns without names.
bool are_default_names(std::vector<std::string> const& names) {
    std::int64_t next = 0;
    return std::ranges::all_of(names,
                               [&](auto const& name) { return parse_whole(name) == next++; });
}

/// The sources' names for ImageRows.
std::vector<std::string> as_sources(std::vector<std::string> const& names, CellTable const& table) {
    auto sorted = names;
    std::ranges::sort(sorted);
    if (auto const twin = std::ranges::adjacent_find(sorted); twin != sorted.end()) {
        throw InputError({table.name()},
                         fmt::format("two of the ranked items are called {}", excerpt(*twin)));
    }
    if (!sorted.empty() && sorted.front().empty()) {
        throw InputError({table.name()}, "one of the ranked items has no name");
    }
    return are_default_names(names) ? std::vector<std::string>() : names;
}

/// Rows that stand for no voter are dropped.
NamedInput input_by_rows(CellTable const& table, Roles const& roles, WideLayout const& layout,
                         Matrix<Element> const& images) {
    ImageRows rows{.columns = as_sources(headings_of(table, layout), table)};
    std::vector<Element> kept;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        auto const count = roles.count ? parse_whole(table.cell(row, roles.count)) : 1;
        if (count < 0) {
            table.refuse(row, fmt::format("the count {} is not a whole number from 0",
                                          excerpt(table.cell(row, roles.count))));
        }
        if (count == 0) {
            continue;
        }
        kept.insert(kept.end(), images.row(row).begin(), images.row(row).end());
        rows.lines.push_back(table.line_of(row));
        if (roles.count) {
            rows.counts.push_back(*count);
        }
        if (roles.judge) {
            rows.row_names.emplace_back(table.name_at(row, *roles.judge));
        }
    }
    rows.images = {std::move(kept), rows.lines.size(), images.columns()};
    return {table.name(), std::move(rows)};
}

NamedInput input_by_columns(CellTable const& table, Roles const& roles, WideLayout const& layout,
                            Matrix<Element> const& images) {
    if (roles.count || roles.judge) {
        throw InputError(
            table.header_location(),
            mention(roles.count ? "count" : "judge") +
                " needs a table with one ranking in each row, but this has one in each column");
    }
    std::vector<std::string> items;
    for (std::size_t row = 0; layout.labels && row < table.rows(); ++row) {
        items.emplace_back(table.name_at(row, *layout.labels));
    }
    auto judges = headings_of(table, layout);
    for (auto k = judges.size(); k < layout.columns.size(); ++k) {
        judges.push_back(fmt::format("column {}", layout.columns[k] + 1));
    }
    return {table.name(), ImageRows{.images = transposed(images),
                                    .columns = as_sources(items, table),
                                    .row_names = std::move(judges)}};
}

NamedInput input_of(CellTable const& table, Roles const& roles, WideLayout const& layout,
                    Matrix<Element> const& images, Direction direction) {
    return (direction == Direction::row ? input_by_rows : input_by_columns)(table, roles, layout,
                                                                            images);
}

/// The direction in which the table has each position once, if there is one.
std::optional<Direction> direction_of_permutations(CellTable const& table, Roles const& roles,
                                                   WideLayout const& layout,
                                                   Matrix<Element> const& images) {
    auto const headings = headings_of(table, layout);
    bool const is_data_frame =
        headings.size() > most_cells_of_a_pair && are_default_names(headings);
    bool const by_columns =
        layout.labels && !roles.judge && all_rows_are_permutations(transposed(images));
    bool const by_rows = !layout.labels_are_items &&
                         (all_rows_are_permutations(images) || (is_data_frame && !by_columns));
    if (by_rows && by_columns && !is_data_frame) {
        throw InputError(
            {table.name()},
            "both the rows and the columns of this table could be rankings. " + naming_direction());
    }
    if (!by_rows && !by_columns) {
        return std::nullopt;
    }
    return by_rows ? Direction::row : Direction::column;
}

/// A first column of numbers is taken for IDs only under a heading, and only if the table fits no
/// other way.
std::optional<std::pair<NamedInput, Direction>> read_permutations(CellTable const& table,
                                                                  Roles const& roles) {
    for (bool const has_ids : {false, true}) {
        auto const layout = wide_layout_of(table, roles, has_ids);
        // Labels and two numbers may as well be a pair with its confidence.
        bool const may_be_pairs =
            layout.labels && table.columns() == most_cells_of_a_pair &&
            (table.header().empty() || parse_whole(table.cell(0, layout.labels)));
        if (auto const images =
                may_be_pairs ? std::nullopt : images_in(table, layout, OtherCells::give_up)) {
            if (auto const direction = direction_of_permutations(table, roles, layout, *images)) {
                return std::pair(input_of(table, roles, layout, *images, *direction), *direction);
            }
        }
        if (layout.labels || table.header().empty()) {
            break;
        }
    }
    return std::nullopt;
}

Inputs read_wide_table(CellTable const& table, Roles const& roles, Direction direction,
                       OtherCells others) {
    auto const layout = wide_layout_of(table, roles, false);
    if (table.rows() == 0 || layout.columns.empty()) {
        throw InputError({table.name()}, "this table has no numbers");
    }
    return only(input_of(table, roles, layout, *images_in(table, layout, others), direction));
}

}  // namespace

Inputs read_image_rows(CellTable const& table, Roles const& roles, ReadingNotes& /*notes*/) {
    auto const usual = table.columns() == 1 || roles.source ? Direction::column : Direction::row;
    return read_wide_table(table, roles, roles.by.value_or(usual),
                           OtherCells::refuse_unless_missing);
}

std::optional<NamedInput> recognise_wide_table(CellTable const& table, Roles const& roles,
                                               ReadingNotes& notes) {
    auto const& header = table.header();
    if (table.rows() == 0 || table.columns() < most_cells_of_a_pair ||
        column_headed(header, Heading::target) || column_headed(header, Heading::confidence) ||
        column_headed(header, Heading::cost)) {
        return std::nullopt;
    }
    auto found = read_permutations(table, roles);
    std::vector<std::string_view> first_row;
    for (std::size_t column = 0; header.empty() && column < table.extent_of(0); ++column) {
        first_row.push_back(table.cell(0, column));
    }
    if (!found && are_bare_images(first_row)) {
        found = {read_wide_table(table, roles, Direction::row, OtherCells::refuse).front(),
                 Direction::row};
    }
    if (!found) {
        return std::nullopt;
    }
    bool const is_by_rows = found->second == Direction::row;
    notes.warnings.emplace_back(
        Location{table.name()},
        fmt::format("read as {}. Say what it holds with ",
                    is_by_rows ? "permutation rows" : "one ranking a column") +
            mention("as", "ranks") + ", " + mention("as", "scores") + ", " +
            mention("as", "orderings") + " or " + mention("as", "pairs"));
    if (is_by_rows && header.empty() && parse_whole(table.cell(0, 0))) {
        settle_counting_first_row(found->first, notes);
    }
    return std::move(found->first);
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
    if (images.rows() < 2 || !rows.row_names.empty() || !counts_up_from(0, images.row(0))) {
        return;
    }
    auto const rest = images.values().subspan(images.columns());
    bool const is_header = std::ranges::min(rest) > 0;
    notes.warnings.emplace_back(
        Location{input.name, rows.lines.front()},
        is_header
            ? Message("taken for a header, as the other rows count from 1")
            : "this row votes as the identity. If it is a header, as pandas writes one, give " +
                  mention("header"));
    if (is_header) {
        images = {std::vector(rest.begin(), rest.end()), images.rows() - 1, images.columns()};
        rows.lines.erase(rows.lines.begin());
    }
}

}  // namespace epitome::io
