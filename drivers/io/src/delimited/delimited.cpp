#include "io/delimited.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <bit>
#include <cstdint>
#include <cstring>
#include <map>
#include <utility>

#include "core/text.hpp"
#include "epitome/core/error.hpp"
#include "epitome/table/spelling.hpp"

namespace epitome::io {
namespace {

/// Eight bytes of text. Cells are short and of uneven length, so a loop over single bytes would
/// spend its time on mispredicted branches.
using Word = std::uint64_t;

constexpr Word repeated(unsigned char byte) {
    return byte * Word{0x0101010101010101};
}

/// The top bit of each byte of `word` that is below `bound`, exact up to the first such byte.
constexpr Word bytes_below(Word word, unsigned char bound) {
    return (word - repeated(bound)) & ~word & repeated(0x80);
}

/// The first byte from `position` on that is `wanted` or a control character up to CR, or `end`.
inline char const* find_or_control(char const* position, char const* end, char wanted) {
    while (std::endian::native == std::endian::little && end - position >= 8) {
        Word word = 0;
        std::memcpy(&word, position, sizeof word);
        if (auto const hits =
                bytes_below(word ^ repeated(wanted), 1) | bytes_below(word, '\r' + 1)) {
            return position + std::countr_zero(hits) / 8;
        }
        position += sizeof word;
    }
    return std::find_if(position, end, [&](char letter) {
        return letter == wanted || static_cast<unsigned char>(letter) <= '\r';
    });
}

constexpr std::ptrdiff_t window_bytes = 64;

/// A bit for each byte of the window that is the separator, a quote or a line end.
inline std::uint64_t stops_in(char const* window, char separator) {
    std::uint64_t stops = 0;
#ifdef __SSE2__
    for (int at = 0; at < window_bytes; at += 16) {
        __m128i const bytes = _mm_loadu_si128(reinterpret_cast<__m128i const*>(window + at));
        auto const are = [&](char letter) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(letter)); };
        auto const bits = _mm_movemask_epi8(are(separator) | are('"') | are('\n') | are('\r'));
        stops |= static_cast<std::uint64_t>(bits) << at;
    }
#else
    for (int at = 0; at < window_bytes; ++at) {
        char const letter = window[at];
        bool const is_stop =
            letter == separator || letter == '"' || letter == '\n' || letter == '\r';
        stops |= std::uint64_t{is_stop} << at;
    }
#endif
    return stops;
}

constexpr std::size_t records_to_judge = 200;

/// How well a separator fits the start of a text.
struct Fit {
    std::size_t records = 0;
    std::size_t agreeing = 0;  ///< Records with the commonest number of cells above 1.
};

Fit fit_of(std::string_view text, char separator) {
    DelimitedReader reader(text, separator, {});
    std::map<std::size_t, std::size_t> records_by_width;
    Fit fit;
    try {
        for (Record record; fit.records < records_to_judge && reader.next(record);) {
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

/// Whether blanks cut a header without commas and the rows below it alike, and leave each comma
/// in a number or in quotes, as R's write.table does.
bool blanks_explain_commas(std::string_view text) {
    DelimitedReader reader(text, ' ', {});
    Record record;
    auto const keeps_commas = [&](std::string_view cell) {
        if (cell.find(',') == cell.npos) {
            return true;
        }
        auto const number = number_readings(cell);
        return (number.any() && number.unit.empty()) ||
               record.bytes.find('"' + std::string(cell) + '"') != cell.npos;
    };
    try {
        if (!reader.next(record) || record.cells.size() < 2 ||
            record.bytes.find(',') != text.npos) {
            return false;
        }
        auto const names = record.cells.size();
        std::size_t width = 0;
        for (std::size_t rows = 0; rows < records_to_judge && reader.next(record); ++rows) {
            width = rows == 0 ? record.cells.size() : width;
            if (record.cells.size() != width || !std::ranges::all_of(record.cells, keeps_commas)) {
                return false;
            }
        }
        return width == names || width == names + 1;
    } catch (InputError const&) {
        return false;
    }
}

}  // namespace

std::size_t count_line_ends(std::string_view text) {
    std::size_t count = 0;
    char previous = 0;
    for (char const letter : text) {
        count += letter == '\r' || (letter == '\n' && previous != '\r') ? 1 : 0;
        previous = letter;
    }
    return count;
}

DelimitedReader::DelimitedReader(std::string_view text, char separator, std::string file,
                                 std::size_t first_line)
    : position_(text.data()),
      end_(text.data() + text.size()),
      separator_(separator),
      file_(std::move(file)),
      line_(first_line) {}

/// Reads a record of one line whose only quotes stand around whole cells. It leaves any other, and
/// those near the end of the text, to the general code, and returns false.
inline bool DelimitedReader::next_if_plain(Record& record) {
    auto& cells = record.cells;
    cells.clear();
    char const separator = separator_;
    char const* start = position_;
    bool is_in_quotes = false;
    std::ptrdiff_t quotes = 0;  // On each side of the cell.
    for (char const* window = position_; end_ - window > window_bytes; window += window_bytes) {
        for (auto stops = stops_in(window, separator); stops != 0; stops &= stops - 1) {
            char const* const stop = window + std::countr_zero(stops);
            if (*stop == '"') {
                if (is_in_quotes ? !ends_cell(stop[1]) : stop != start) {
                    return false;
                }
                is_in_quotes = !is_in_quotes;
                quotes = 1;
                continue;
            }
            if (!is_in_quotes) {
                auto const cell = trimmed({start + quotes, stop - quotes});
                cells.emplace_back(cell.data(), cell.size());
                start = stop + 1;
                quotes = 0;
            }
            if (*stop == separator) {
                continue;
            }
            if (is_in_quotes || (cells.size() == 1 && cells.front().empty())) {
                return false;
            }
            char const* const first = std::exchange(position_, stop);
            record.line = record.last_line = line_;
            skip_line_end();
            record.bytes = {first, position_};
            return true;
        }
    }
    return false;
}

bool DelimitedReader::next(Record& record) {
    record.has_copies = false;
    if (std::string_view(position_, end_).starts_with(byte_order_mark)) {
        position_ += byte_order_mark.size();
    }
    if (separator_ != ' ' && next_if_plain(record)) {
        return true;
    }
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
    if (!unquoted_.empty()) {
        unquoted_.clear();
    }
    while (true) {
        bool const is_quoted = position_ != end_ && *position_ == '"';
        auto const cell = is_quoted ? quoted_cell() : plain_cell();
        record.cells.emplace_back(cell.data(), cell.size());  // A copy as a whole would stall.
        if (separator_ == ' ') {
            skip_blanks();
        }
        if (at_line_end()) {
            break;
        }
        position_ += separator_ == ' ' ? 0 : 1;
        skip_blanks();
    }
    record.last_line = line_;
    record.has_copies = !unquoted_.empty();
    skip_line_end();
    record.bytes = {start, position_};
    return true;
}

inline bool DelimitedReader::ends_cell(char letter) const {
    return letter == separator_ || letter == '\n' || letter == '\r' ||
           (letter == '\t' && separator_ == ' ');
}

inline char const* DelimitedReader::cell_end() const {
    char const* stop = find_or_control(position_, end_, separator_);
    while (stop != end_ && !ends_cell(*stop)) {
        stop = find_or_control(stop + 1, end_, separator_);
    }
    return stop;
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
    position_ = cell_end();
    return trimmed({start, position_});
}

std::string_view DelimitedReader::quoted_cell() {
    char const* const opening = position_;
    char const* const first_stop = find_or_control(opening + 1, end_, '"');
    char const* closing = std::find(first_stop, end_, '"');
    bool has_doubled_quotes = false;
    while (end_ - closing > 1 && closing[1] == '"') {
        has_doubled_quotes = true;
        closing = std::find(closing + 2, end_, '"');
    }
    std::string_view const cell(opening + 1, closing);
    auto const line_ends = count_line_ends({first_stop, closing});
    if (closing != end_) {
        position_ = closing + 1;
        if (separator_ != ' ') {
            skip_blanks();
        }
        if (position_ == end_ || ends_cell(*position_)) {
            line_ += line_ends;
            return trimmed(has_doubled_quotes ? without_doubled_quotes(cell) : cell);
        }
        if (line_ends == 0) {  // Text that merely starts with a quotation.
            plain_cell();
            return trimmed({opening, position_});
        }
    }
    throw InputError({file_, line_},
                     "a cell opens a quote (\") and does not close it at its end. Close it, and "
                     "write a quote inside the cell twice");
}

std::string_view DelimitedReader::without_doubled_quotes(std::string_view cell) {
    auto& copy = unquoted_.emplace_back();
    copy.reserve(cell.size());
    for (std::size_t start = 0, end = 0; start < cell.size(); start = end + 2) {
        end = std::min(cell.find('"', start), cell.size());
        copy += cell.substr(start, end + 1 - start);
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
        return best == ',' && blanks_explain_commas(text) ? ' ' : best;
    }
    auto const blanks = fit_of(text, ' ');
    bool const blanks_fit =
        blanks.agreeing > best_fit.agreeing && 4 * blanks.agreeing >= 3 * blanks.records;
    return blanks_fit ? ' ' : best;
}

}  // namespace epitome::io
