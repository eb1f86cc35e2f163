#include "io/delimited.hpp"

#include <map>
#include <utility>

#include "epitome/core/detail/text.hpp"
#include "epitome/core/error.hpp"

namespace epitome::io {
namespace {

std::size_t count_line_ends(std::string_view text) {
    std::size_t count = 0;
    char previous = 0;
    for (char const letter : text) {
        count += letter == '\r' || (letter == '\n' && previous != '\r') ? 1 : 0;
        previous = letter;
    }
    return count;
}

/// How well a separator fits the start of a text.
struct Fit {
    std::size_t records = 0;
    std::size_t agreeing = 0;  ///< Records with the commonest number of cells above 1.
};

Fit fit_of(std::string_view text, char separator) {
    constexpr std::size_t sample_records = 200;
    DelimitedReader reader(text, separator, {});
    std::map<std::size_t, std::size_t> records_by_width;
    Fit fit;
    try {
        for (Record record; fit.records < sample_records && reader.next(record);) {
            if (record.is_blank() || record.cells.front().starts_with('#')) {
                continue;
            }
            ++fit.records;
            if (record.cells.size() > 1) {
                fit.agreeing = std::max(fit.agreeing, ++records_by_width[record.cells.size()]);
            }
        }
    } catch (InputError const&) {
        return fit;  // A wrong separator misplaces quotes; a real fault shows in the real reading.
    }
    return fit;
}

}  // namespace

DelimitedReader::DelimitedReader(std::string_view text, char separator, std::string file,
                                 std::size_t first_line)
    : position_(text.data()),
      end_(text.data() + text.size()),
      separator_(separator),
      file_(std::move(file)),
      line_(first_line) {
    ends_cell_['\n'] = ends_cell_['\r'] = true;
    ends_cell_['\t'] = separator == ' ';
    ends_cell_[static_cast<unsigned char>(separator)] = true;
}

bool DelimitedReader::next(Record& record) {
    char const* start = position_;
    for (skip_blanks(); at_line_end(); skip_blanks()) {
        if (position_ == end_) {
            return false;
        }
        skip_line_end();
        start = position_;
    }
    record.cells.clear();
    record.line = line_;
    unquoted_.clear();
    while (true) {
        bool const is_quoted = position_ != end_ && *position_ == '"';
        record.cells.push_back(is_quoted ? quoted_cell() : plain_cell());
        if (separator_ == ' ') {
            skip_blanks();
        }
        if (at_line_end()) {
            break;
        }
        position_ += separator_ == ' ' ? 0 : 1;
        skip_blanks();
    }
    skip_line_end();
    record.bytes = {start, position_};
    return true;
}

inline bool DelimitedReader::at_cell_end() const {
    return position_ == end_ || ends_cell_[static_cast<unsigned char>(*position_)];
}

inline bool DelimitedReader::at_line_end() const {
    return position_ == end_ || *position_ == '\n' || *position_ == '\r';
}

inline void DelimitedReader::skip_blanks() {
    while (position_ != end_ && (*position_ == ' ' || (*position_ == '\t' && separator_ != '\t'))) {
        ++position_;
    }
}

inline void DelimitedReader::skip_line_end() {
    for (char const letter : {'\r', '\n'}) {
        position_ += position_ != end_ && *position_ == letter ? 1 : 0;
    }
    ++line_;
}

inline std::string_view DelimitedReader::plain_cell() {
    char const* const start = position_;
    position_ = std::find_if(start, end_, [&](unsigned char byte) { return ends_cell_[byte]; });
    return detail::trimmed({start, position_});
}

std::string_view DelimitedReader::quoted_cell() {
    char const* const opening = position_;
    char const* closing = std::find(opening + 1, end_, '"');
    bool has_doubled_quotes = false;
    while (end_ - closing > 1 && closing[1] == '"') {
        has_doubled_quotes = true;
        closing = std::find(closing + 2, end_, '"');
    }
    std::string_view const cell(opening + 1, closing);
    auto const line_ends = count_line_ends(cell);
    if (closing != end_) {
        position_ = closing + 1;
        if (separator_ != ' ') {
            skip_blanks();
        }
        if (at_cell_end()) {
            line_ += line_ends;
            return detail::trimmed(has_doubled_quotes ? without_doubled_quotes(cell) : cell);
        }
        if (line_ends == 0) {  // Text that merely starts with a quotation.
            plain_cell();
            return detail::trimmed({opening, position_});
        }
    }
    throw InputError({file_, line_},
                     "a cell opens a quote (\") and does not close it at its end. Close it, and "
                     "write a quote inside the cell twice");
}

std::string_view DelimitedReader::without_doubled_quotes(std::string_view cell) {
    auto& copy = unquoted_.emplace_back();
    for (std::size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) {
        copy += cell[i];
    }
    return copy;
}

char detect_separator(std::string_view text) {
    char best = ',';
    Fit best_fit;
    for (char const separator : {'\t', ';', ',', '|'}) {
        if (auto const fit = fit_of(text, separator); fit.agreeing > best_fit.agreeing) {
            best = separator;
            best_fit = fit;
        }
    }
    if (2 * best_fit.agreeing > best_fit.records) {
        return best;
    }
    auto const blanks = fit_of(text, ' ');
    bool const blanks_fit =
        blanks.agreeing > best_fit.agreeing && 4 * blanks.agreeing >= 3 * blanks.records;
    return blanks_fit ? ' ' : best;
}

}  // namespace epitome::io
