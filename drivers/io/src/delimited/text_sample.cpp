#include "delimited/text_sample.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "core/text.hpp"
#include "epitome/table/spelling.hpp"

namespace epitome::io {
namespace {

using Look = SampleCell::Look;

constexpr std::size_t most_rows = 1000;
constexpr std::size_t fewest_rows = 10;
constexpr std::size_t enough_cells = 20'000;

Look look_of(std::string_view cell) {
    if (is_missing_number_mark(cell)) {
        return Look::missing;
    }
    bool const is_value =
        parse_number(cell) || number_readings(cell).any() || date_readings(cell).any();
    return is_value ? Look::value : Look::word;
}

}  // namespace

bool is_rule(std::string_view cell) {
    return cell == "–" || cell == "—" ||
           (cell.find_first_not_of("-=_:+ ") == cell.npos &&
            (cell.find('-') != cell.npos || cell.size() > 2));
}

std::size_t SampleRow::extent() const {
    auto end = cells.size();
    while (end > 0 && cells[end - 1].text.empty()) {
        --end;
    }
    return end;
}

std::vector<std::string> SampleRow::texts() const {
    std::vector<std::string> texts;
    for (auto const& cell : std::span(cells).first(extent())) {
        texts.push_back(cell.text);
    }
    return texts;
}

std::size_t SampleRow::distinct_cells() const {
    std::set<std::string_view> distinct;
    for (auto const& cell : cells) {
        distinct.insert(cell.text);
    }
    return distinct.size() - distinct.count("");
}

bool SampleRow::has(Look look) const {
    return std::ranges::find(cells, look, &SampleCell::look) != cells.end();
}

TextSample::TextSample(Passage text, char separator, std::string const& file,
                       NameHints const* hints)
    : separator_(separator), hints_(hints) {
    DelimitedReader reader(text.text, separator, file, text.line);
    std::size_t cells = 0;
    auto const wants_more = [&] {
        return rows_.size() < (cells < enough_cells ? most_rows : fewest_rows);
    };
    for (Record record; wants_more() && reader.next(record);) {
        if (hints != nullptr ? record.is_blank() || is_commented_out(record)
                             : record.is_blank() && !record.is_quoted_gap()) {
            continue;
        }
        auto& row = rows_.emplace_back(SampleRow{{}, record.line, record.bytes});
        for (auto const cell : record.cells) {
            row.cells.push_back({std::string(cell), look_of(cell)});
        }
        cells += record.cells.size();
    }
    if (separator != ' ' && hints == nullptr) {  // Among blanks, a gap may be anywhere in its row.
        restore_trimmed_cells();
    }
    measure();
    if (width_ > 1) {
        std::erase_if(rows_, [](SampleRow const& row) { return row.extent() == 0; });
    }
}

/// Rows are trimmed if the widest is a header, some below it are as wide, several are shorter, and
/// none ends in an empty cell. A single short row is more likely damaged.
void TextSample::restore_trimmed_cells() {
    auto const size_of = [](SampleRow const& row) {
        return is_comment(row.cells.front().text) || row.extent() == 0 ? 0 : row.cells.size();
    };
    auto const header = std::ranges::max_element(rows_, {}, size_of);
    if (header == rows_.end() || header->has(Look::value)) {
        return;
    }
    auto const width = header->cells.size();
    std::span const below(header + 1, rows_.end());
    std::size_t short_rows = 0;
    bool has_full_row = false;
    for (auto const& row : below) {
        if (size_of(row) > row.extent()) {
            return;
        }
        bool const has_value = row.has(Look::value);
        has_full_row = has_full_row || (size_of(row) == width && (has_value || short_rows > 0));
        short_rows += size_of(row) > (has_value ? 0 : 1) && size_of(row) < width ? 1 : 0;
    }
    has_trimmed_rows_ = has_full_row && short_rows >= 2;
    for (auto& row : below) {
        if (has_trimmed_rows_ && size_of(row) > 0) {
            row.cells.resize(width);
        }
    }
}

void TextSample::measure() {
    std::map<std::size_t, std::size_t> rows_by_width = {{0, 0}};
    for (auto const& row : rows_) {
        auto& count = rows_by_width[row.cells.size()];
        count += is_comment(row.cells.front().text) ? 0 : 1;
        if (std::pair(count, row.cells.size()) > std::pair(rows_by_width[width_], width_)) {
            width_ = row.cells.size();
        }
    }
    std::vector<int> surplus_of_values(width_);
    bool is_first = true;
    for (auto const& row : rows_) {
        if (row.cells.size() != width_) {
            continue;
        }
        used_width_ = std::max(used_width_, row.extent());
        for (std::size_t j = 0; j < width_; ++j) {
            surplus_of_values[j] += row.cells[j].look == Look::value ? 1 : 0;
            surplus_of_values[j] -= row.cells[j].look == Look::word && !is_first ? 1 : 0;
        }
        is_first = false;
    }
    for (int const surplus : surplus_of_values) {
        holds_values_.push_back(surplus > 0);
    }
}

bool TextSample::fits(SampleRow const& row) const {
    return row.cells.size() >= used_width_ && row.extent() <= width_;
}

std::size_t TextSample::among_values(SampleRow const& row, Look look) const {
    auto const shift = used_width_ - std::min(used_width_, row.cells.size());
    std::size_t count = 0;
    for (std::size_t j = shift; j < used_width_; ++j) {
        count += holds_values_[j] && row.cells[j - shift].look == look ? 1 : 0;
    }
    return count;
}

std::size_t TextSample::value_columns() const {
    return std::ranges::count(holds_values_, true);
}

bool TextSample::recurs(std::size_t row, std::size_t column) const {
    auto const& text = rows_[row].cells[column].text;
    return std::any_of(rows_.begin() + row + 1, rows_.end(), [&](SampleRow const& other) {
        return column < other.cells.size() && other.cells[column].text == text;
    });
}

char TextSample::decimal_mark(std::size_t first) const {
    bool proves_point = false;
    bool proves_comma = false;
    for (auto const& row : std::span(rows_).subspan(first)) {
        for (std::size_t j = 0; j < std::min(width_, row.cells.size()); ++j) {
            auto const& text = row.cells[j].text;
            if (holds_values_[j] && text.find_first_of(proves_point ? "," : ".,") != text.npos) {
                auto const readings = number_readings(text);
                proves_point = proves_point || (readings.first && !readings.second);
                proves_comma = proves_comma || (readings.second && !readings.first);
            }
        }
    }
    if (proves_point == proves_comma) {
        return 0;
    }
    return proves_point ? '.' : ',';
}

}  // namespace epitome::io
