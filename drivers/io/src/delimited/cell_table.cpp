#include "io/cell_table.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include <fmt/format.h>
#include <numeric>

#include "core/text.hpp"
#include "core/text_marks.hpp"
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

    void note_rows_of(std::size_t cells) { usual_size_ = cells; }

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
    Passage rest;
    char separator;
    std::size_t piece_rows;
    std::size_t body_line;
    std::vector<std::string> written_header;
    bool names_may_start_with_hash;
    bool warns_of_comments;
    CommentedRows comments = {};
    detail::LargeVector<std::uint32_t> stops = {};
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
    cells_.reserve(std::min(expected_rows * layout.names.size(), layout.body.text.size()));
    starts_.reserve(expected_rows + 1);
    lines_.reserve(expected_rows);

    auto const above = layout.above.text;
    Passage const rest{{above.data(), above.size() + layout.body.text.size()}, layout.above.line};
    unread_ = std::make_shared<UnreadRows>(UnreadRows{
        rest, layout.separator, piece_rows, layout.body.line, header_,
        hints.names_may_start_with_hash, hints.takes_options || hints.names_may_start_with_hash});

    next_piece(warnings);
}

bool CellTable::next_piece(std::vector<Message>& warnings) {
    cells_.clear();
    starts_.resize(1);
    lines_.clear();
    if (!unread_) {
        return false;
    }
    constexpr std::size_t bytes_at_once = 16384;
    auto& unread = *unread_;
    char const* const start = unread.rest.text.data();
    is_all_utf8_ = true;
    while (rows() < unread.piece_rows && !unread.rest.text.empty()) {
        auto const some = unread.rest.text.substr(0, bytes_at_once);
        if (unread.rest.line < unread.body_line) {
            add_records(1);
        } else if (!add_plain_lines(some.substr(0, some.rfind('\n') + 1))) {
            add_records(some.size());
        }
    }
    piece_text_ = {start, unread.rest.text.data()};
    header_.resize(header_.empty() ? 0 : columns_);
    if (unread.rest.text.empty()) {
        if (unread.warns_of_comments) {
            unread.comments.warn(name_, warnings);
        }
        unread_.reset();
    }
    return rows() > 0;
}

/// Does what `add_records` would, in a fraction of its time, if each line is a row, all are equally
/// wide, and quotes stand only around whole cells. Otherwise it adds nothing, and returns false.
bool CellTable::add_plain_lines(std::string_view lines) {
    auto& unread = *unread_;
    if (lines.empty() || unread.separator == ' ') {
        return false;
    }
    unread.stops.resize(lines.size() + 64);
    auto const marks = detail::mark_text(lines, unread.separator, unread.stops.data());
    auto const width = marks.stops / marks.line_feeds;
    auto const old_cells = cells_.size();
    cells_.resize(old_cells + marks.stops);
    Cell* const cells = &cells_[old_cells];
    auto unexplained = marks.quotes_and_returns;
    char const* start = lines.data();
    for (Cell* cell = cells; std::size_t const stop : std::span(unread.stops).first(marks.stops)) {
        std::string_view text(start, &lines[stop]);
        start = &lines[stop] + 1;
        bool is_quoted = false;
        if (text.empty() || static_cast<unsigned char>(text.front()) <= '"' ||
            static_cast<unsigned char>(text.back()) <= '"') {
            std::size_t const returns = text.ends_with('\r') && lines[stop] == '\n' ? 1 : 0;
            text.remove_suffix(returns);
            std::size_t const quotes =
                text.size() > 1 && text.front() == '"' && text.back() == '"' ? 1 : 0;
            unexplained -= returns + 2 * quotes;
            text = trimmed(text.substr(quotes, text.size() - 2 * quotes));
            is_quoted = quotes > 0 && *(text.data() - 1) == '"';
        }
        *cell++ = {text.data(), text.size(), is_quoted};
    }
    bool are_plain = unexplained == 0 && marks.stops == width * marks.line_feeds;
    std::string_view const heading =
        header_size_ > 1 ? unread.written_header.front() : std::string_view();
    for (std::size_t at = 0; at < marks.stops && are_plain; at += width) {
        std::string_view const first(cells[at].start, cells[at].size);
        are_plain = lines[unread.stops[at + width - 1]] == '\n' && !first.empty() &&
                    !is_comment(first) && !first.starts_with(byte_order_mark) &&
                    !(heading.starts_with(first.front()) && first == heading);
    }
    if (!are_plain || width > columns_) {
        cells_.resize(old_cells);
        return false;
    }
    auto const old_rows = rows();
    lines_.resize(old_rows + marks.line_feeds);
    starts_.resize(lines_.size() + 1);
    std::iota(lines_.begin() + old_rows, lines_.end(), unread.rest.line);
    std::generate(starts_.begin() + old_rows + 1, starts_.end(),
                  [end = old_cells, width]() mutable { return end += width; });
    is_all_utf8_ = is_all_utf8_ && (marks.is_ascii || is_utf8(lines));
    unread.comments.note_rows_of(width);
    unread.rest = {unread.rest.text.substr(lines.size()), lines_.back() + 1};
    return true;
}

/// Reads the records that start in the next bytes.
void CellTable::add_records(std::size_t bytes) {
    auto& [rest, separator, piece_rows, body_line, header, takes_hashes, warns, comments, stops] =
        *unread_;
    auto const text = rest.text;
    DelimitedReader reader(text, separator, name_, rest.line);
    for (Record record; text.size() - rest.text.size() < bytes;) {
        if (!reader.next(record)) {
            rest.text.remove_prefix(rest.text.size());
            break;
        }
        rest = {{record.bytes.end(), text.end()}, record.last_line + 1};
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
    is_all_utf8_ = is_all_utf8_ && is_utf8({text.data(), rest.text.data()});
}

CellTable::CellTable(std::string name, std::vector<std::string> header,
                     std::span<std::vector<std::string_view> const> columns, CellOptions spelling)
    : name_(std::move(name)),
      is_all_utf8_(true),
      is_frame_(true),
      spelling_(std::move(spelling)),
      header_(std::move(header)),
      columns_(columns.size()) {
    cells_.reserve(columns.empty() ? 0 : columns.size() * columns.front().size());
    for (std::size_t row = 0; !columns.empty() && row < columns.front().size(); ++row) {
        for (auto const& column : columns) {
            auto const cell = trimmed(column.at(row));
            cells_.push_back({cell.data(), cell.size(), true});
        }
        starts_.push_back(cells_.size());
        lines_.push_back(row + 1);
    }
}

void CellTable::add_row(Record const& record) {
    std::less<> const is_before;
    auto const* const first = record.bytes.data();
    for (auto cell : record.cells) {
        bool const is_copy =
            is_before(cell.data(), first) || is_before(first + record.bytes.size(), cell.data());
        if (is_copy) {
            cell = own_cells_.emplace_front(cell);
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

void CellTable::copy_names(std::size_t column, std::span<std::string_view> names) const {
    for (std::size_t row = 0; !is_all_utf8_ && row < names.size(); ++row) {
        check_utf8(row, column);
    }
    Cell const* const cells = cells_.data();
    auto const* start = starts_.data();
    for (auto& name : names) {
        auto const at = *start++ + column;
        name = at < *start ? std::string_view(cells[at].start, cells[at].size) : "";
    }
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
    detail::LargeVector<Cell> cells;
    detail::LargeVector<std::size_t> starts = {0};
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
