#include "io/cell_table.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "core/huge_pages.hpp"
#include "core/text.hpp"
#include "delimited/text_sample.hpp"
#include "epitome/table/spelling.hpp"
#include "table/column_builder.hpp"

namespace epitome::io {
namespace {

/// Counts the comments that may be rows whose first name starts with '#'. Such a comment has as
/// many cells as the row above it, or else its second cell starts with '#' too.
class CommentedRows {
public:
    void note(Record const& record, bool is_comment) {
        auto const& cells = record.cells;
        if (!is_comment) {
            usual_size_ = cells.size();
        } else if (cells.size() > 1 && !cells[1].empty() &&
                   (cells.size() == usual_size_ || cells[1].starts_with('#'))) {
            first_line_ = count_++ == 0 ? record.line : first_line_;
        }
    }

    void warn(std::string const& file, std::vector<Message>& warnings) const {
        if (count_ > 0) {
            warnings.emplace_back(
                Location{file, first_line_},
                fmt::format("left out as a comment, though it has the shape of a pair ({} in all). "
                            "Put a name that starts with # in quotes",
                            count_));
        }
    }

private:
    std::size_t usual_size_ = 0;
    std::size_t first_line_ = 0;
    std::size_t count_ = 0;
};

bool is_word_cell(std::string_view cell) {
    return !is_missing_number_mark(cell) && !number_readings(cell).any();
}

}  // namespace

struct CellTable::UnreadRows {
    DelimitedReader reader;
    std::size_t piece_rows;
    std::size_t body_line;
    std::vector<std::string> written_header;
    bool names_may_start_with_hash;
    bool warns_of_comments;
    CommentedRows comments = {};
};

CellTable::CellTable(Passage text, std::string file, ReadOptions const& options,
                     NameHints const& hints, std::vector<Message>& warnings, std::size_t piece_rows)
    : name_(std::move(file)),
      is_header_stated_(options.header.has_value()),
      spelling_(options.cells) {
    auto layout = find_layout(text, name_, options, &hints);
    warnings.insert(warnings.end(), layout.warnings.begin(), layout.warnings.end());
    spelling_.decimal_is_guess = options.cells.decimal == 0;
    spelling_.decimal = layout.decimal;
    doubtful_points_ = std::move(layout.doubtful_points);
    if (!layout.header.text.empty()) {
        header_ = layout.names;
        header_line_ = layout.header.line;
        header_size_ = std::ranges::any_of(header_, is_word_cell) ? header_.size() : 0;
        columns_ =
            std::ranges::find_if_not(header_.rbegin(), header_.rend(), &std::string::empty).base() -
            header_.begin();
    }
    expected_rows_ = layout.expected_rows * 9 / 8;
    auto const expected_rows = std::min(expected_rows_, piece_rows);
    reserve_large(cells_, std::min(expected_rows * layout.names.size(), layout.body.text.size()));
    reserve_large(starts_, expected_rows + 1);
    reserve_large(lines_, expected_rows);

    auto const above = layout.above.text;
    DelimitedReader reader({above.data(), above.size() + layout.body.text.size()}, layout.separator,
                           name_, layout.above.line);
    unread_ = std::make_shared<UnreadRows>(UnreadRows{
        std::move(reader), piece_rows, layout.body.line, header_, hints.names_may_start_with_hash,
        hints.takes_options || hints.names_may_start_with_hash});
    piece_text_ = above.substr(0, 0);
    next_piece(warnings);
}

bool CellTable::next_piece(std::vector<Message>& warnings) {
    cells_.clear();
    starts_.resize(1);
    lines_.clear();
    if (!unread_) {
        return false;
    }
    auto& [reader, piece_rows, body_line, header, takes_hashes, warns, comments] = *unread_;
    Record record{.bytes = piece_text_.substr(piece_text_.size())};
    while (rows() < piece_rows && reader.next(record)) {
        if (record.is_blank()) {
            continue;
        }
        bool const looks_commented = is_commented_out(record);
        bool const is_hashed_name = looks_commented && takes_hashes && record.line > header_line_ &&
                                    record.cells.size() > 1 && !record.cells[0].starts_with("# ");
        bool const is_comment = looks_commented && !is_hashed_name;
        comments.note(record, is_comment);
        // Files that were joined end to end repeat their header.
        bool const repeats_header = header_size_ > 1 && std::ranges::equal(record.cells, header);
        if (!is_comment && !repeats_header && (record.line >= body_line || is_hashed_name)) {
            add_row(record);
        } else if (!is_comment && header_line_ > 0 && record.line > header_line_ &&
                   record.line < body_line && subheadings_.empty()) {
            subheadings_.assign(record.cells.begin(), record.cells.end());
        }
    }
    piece_text_ = {piece_text_.data() + piece_text_.size(),
                   record.bytes.data() + record.bytes.size()};
    is_all_utf8_ = is_utf8(piece_text_);
    header_.resize(header_.empty() ? 0 : columns_);
    if (rows() < piece_rows) {
        if (warns) {
            comments.warn(name_, warnings);
        }
        unread_.reset();
    }
    return rows() > 0;
}

CellTable::CellTable(std::string name, std::vector<std::string> header,
                     std::vector<std::vector<std::string>> columns, CellOptions spelling)
    : name_(std::move(name)),
      is_frame_(true),
      spelling_(std::move(spelling)),
      header_(std::move(header)),
      columns_(columns.size()) {
    for (std::size_t row = 0; !columns.empty() && row < columns.front().size(); ++row) {
        for (auto const& column : columns) {
            auto const cell = trimmed(column.at(row));
            cells_.push_back({cell.data(), cell.size(), true});
        }
        starts_.push_back(cells_.size());
        lines_.push_back(row + 1);
    }
    for (auto& column : columns) {
        own_cells_.push_front(std::move(column));  // Moving a vector leaves its strings in place.
    }
}

void CellTable::add_row(Record const& record) {
    std::less<> const is_before;
    auto const* const first = record.bytes.data();
    for (auto cell : record.cells) {
        bool const is_copy =
            is_before(cell.data(), first) || is_before(first + record.bytes.size(), cell.data());
        if (is_copy) {
            cell = own_cells_.emplace_front(1, std::string(cell)).front();
        }
        bool const is_quoted = is_copy || (cell.data() != first && *(cell.data() - 1) == '"');
        cells_.push_back({cell.data(), cell.size(), is_quoted});
    }
    starts_.push_back(cells_.size());
    lines_.push_back(record.line);
    if (record.cells.size() > columns_) {
        columns_ = std::max(columns_, extent_of(rows() - 1));
    }
}

std::size_t CellTable::extent_of(std::size_t row) const {
    auto extent = size_of(row);
    while (extent > 0 && cell(row, extent - 1).empty()) {
        --extent;
    }
    return extent;
}

void CellTable::check_utf8(std::size_t row, std::size_t column) const {
    if (!is_utf8(cell(row, column))) {
        refuse(row, fmt::format("column {} is not UTF-8 text. Save the file as UTF-8", column + 1));
    }
}

bool CellTable::is_marked_missing(std::string_view cell) const {
    return std::ranges::find(spelling_.missing, cell) != spelling_.missing.end();
}

bool CellTable::is_missing_number(std::string_view cell) const {
    bool const starts_with_digit = !cell.empty() && cell.front() >= '0' && cell.front() <= '9';
    return (!starts_with_digit && is_missing_number_mark(cell)) || is_marked_missing(cell);
}

std::vector<double> CellTable::numbers(std::size_t column, std::span<std::size_t const> rows,
                                       std::vector<Message>& warnings,
                                       std::string_view (*part)(std::string_view)) const {
    bool const is_headed = !header_.empty() && column < columns_ && !header_[column].empty();
    auto const heading = is_headed ? header_[column] : std::to_string(column + 1);

    auto const text_in = [&](std::size_t row) {
        return part != nullptr ? part(cell(row, column)) : cell(row, column);
    };
    std::vector<std::string_view> cells(rows.size());
    std::ranges::transform(rows, cells.begin(), [&](std::size_t row) {
        return is_missing_number(cell(row, column)) ? "" : text_in(row);
    });
    auto typed = column_from_text(heading, cells, spelling_);

    bool const are_numbers = typed.kind == Column::Kind::number;
    auto const refuse_cell = [&](std::size_t row) {
        refuse(row, fmt::format("column {} needs a finite number in each row, but has {}. Correct "
                                "it, name it with ",
                                column + 1, excerpt(cell(row, column))) +
                        mention("missing") + ", or say in a header what the column holds");
    };
    for (std::size_t i = 0; i < rows.size(); ++i) {
        auto const text = text_in(rows[i]);
        if (are_numbers ? std::isinf(typed.numbers[i])
                        : is_word_cell(text) && !is_marked_missing(text)) {
            refuse_cell(rows[i]);
        }
    }
    if (typed.fault) {
        refuse(rows[typed.fault->row()], typed.fault->message());
    }
    if (!are_numbers) {
        throw InputError(header_location(),
                         fmt::format("column {} must hold numbers, all spelt in one way and with "
                                     "one unit",
                                     excerpt(heading)));
    }
    if (auto const doubt = doubtful_points_.find(column); doubt != doubtful_points_.end()) {
        warnings.emplace_back(
            Location{name_},
            fmt::format("column {} is read with decimal points, but ", excerpt(heading)) +
                doubt_about_point(doubt->second));
    }
    return std::move(typed.numbers);
}

Table CellTable::named_columns() const {
    Table names(columns_);
    for (std::size_t column = 0; column < columns_; ++column) {
        names[column].name = header_.empty() ? std::to_string(column + 1) : header_[column];
    }
    return names;
}

void CellTable::keep_columns(std::span<std::size_t const> columns) {
    std::vector<Cell> cells;
    std::vector<std::size_t> starts = {0};
    for (std::size_t row = 0; row < rows(); ++row) {
        auto end = cells.size();  // A row that was short stays so.
        for (auto const column : columns) {
            bool const is_there = column < size_of(row);
            cells.push_back(is_there ? cells_[starts_[row] + column] : Cell{"", 0, false});
            end = is_there ? cells.size() : end;
        }
        cells.resize(end);
        starts.push_back(end);
    }
    cells_ = std::move(cells);
    starts_ = std::move(starts);
    auto const header = std::exchange(header_, {});
    auto const subheadings = std::exchange(subheadings_, {});
    auto const doubts = std::exchange(doubtful_points_, {});
    for (columns_ = 0; columns_ < columns.size(); ++columns_) {
        if (!header.empty()) {
            header_.push_back(header[columns[columns_]]);
        }
        if (columns[columns_] < subheadings.size()) {
            subheadings_.push_back(subheadings[columns[columns_]]);
        }
        if (auto const doubt = doubts.find(columns[columns_]); doubt != doubts.end()) {
            doubtful_points_[columns_] = doubt->second;
        }
    }
    header_size_ = 0;
}

void CellTable::refuse_long_rows() const {
    for (std::size_t row = 0; header_size_ > 0 && columns_ > header_size_ && row < rows(); ++row) {
        if (extent_of(row) > header_size_) {
            refuse(row, fmt::format("this row has {} cells, but the header has {}", extent_of(row),
                                    header_size_));
        }
    }
}

Location CellTable::location_of(std::size_t row) const {
    return is_frame_ ? Location{fmt::format("{}, row {}", name_, lines_[row])}
                     : Location{name_, lines_[row]};
}

void CellTable::refuse(std::size_t row, Message const& message) const {
    throw InputError(location_of(row), message);
}

}  // namespace epitome::io
