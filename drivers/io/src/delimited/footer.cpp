#include "delimited/footer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <set>
#include <span>

#include <fmt/format.h>

#include "core/text.hpp"
#include "epitome/table/spelling.hpp"

namespace epitome::io {
namespace {

constexpr std::size_t most_footer_lines = 30;

/// A line at the end of a table that may be no row of it.
struct TailLine {
    enum class Kind {
        empty,
        phrase,   ///< Alone in its row: a note, or a name whose other cells are missing.
        note,     ///< Such a phrase that cannot be a row.
        summary,  ///< Starts with Total or the like.
    };

    Kind kind = Kind::empty;
    std::size_t offset = 0;
    std::vector<std::string> cells = {};
    std::size_t label = 0;  ///< The first cell that is not empty.
};

enum class Summary { none, sum, mean };

Summary summary_named(std::string_view cell) {
    constexpr std::array<std::string_view, 6> sums = {"total", "totals", "grand total",
                                                      "sum",   "summe",  "gesamt"};
    cell.remove_suffix(cell.ends_with(':') ? 1 : 0);
    if (cell.size() > std::ranges::max(sums, {}, &std::string_view::size).size()) {
        return Summary::none;
    }
    auto const label = lower_case(cell);
    if (label == "average" || label == "mean") {
        return Summary::mean;
    }
    return std::ranges::count(sums, label) > 0 ? Summary::sum : Summary::none;
}

std::size_t last_line_start(std::string_view text) {
    text.remove_suffix(text.ends_with('\n') ? 1 : 0);
    text.remove_suffix(text.ends_with('\r') ? 1 : 0);
    return text.find_last_of("\r\n") + 1;
}

/// The cells of one line; none if its quotes reach into other lines.
std::optional<std::vector<std::string>> cells_of_line(std::string_view line, char separator) {
    if (std::ranges::count(line, '"') % 2 != 0) {
        return std::nullopt;
    }
    try {
        DelimitedReader reader(line, separator, {});
        Record record;
        reader.next(record);
        return std::vector<std::string>(record.cells.begin(), record.cells.end());
    } catch (InputError const&) {
        return std::nullopt;
    }
}

/// Words such as "total" are names too. So in a table of names, a summary has only numbers beside
/// its label.
bool has_only_numbers(TailLine const& line) {
    return std::all_of(line.cells.begin() + line.label + 1, line.cells.end(), [](auto const& cell) {
        return is_missing_number_mark(cell) || number_readings(cell).any();
    });
}

/// The lines after the last that is plainly a row. The first row is never among them.
std::vector<TailLine> tail_of(TextLayout const& layout, bool holds_names) {
    using Kind = TailLine::Kind;
    std::vector<TailLine> tail;
    auto rest = layout.body.text.substr(0, layout.body.text.find_last_not_of(" \r\n") + 1);
    for (std::size_t filled_lines = 0; filled_lines < most_footer_lines;) {
        auto const offset = last_line_start(rest);
        auto cells =
            offset > 0 ? cells_of_line(rest.substr(offset), layout.separator) : std::nullopt;
        if (!cells) {
            break;
        }
        auto const line = rest.substr(offset);
        rest = rest.substr(0, offset);
        auto const label = std::ranges::find_if_not(*cells, &std::string::empty);
        if (label == cells->end() || (holds_names && is_comment(trimmed(line)))) {
            if (!tail.empty() && tail.back().kind != Kind::empty) {
                tail.push_back({Kind::empty, offset});
            }
            continue;
        }
        bool const is_short = cells->size() < layout.fewest_cells;
        bool const is_phrase =
            label == cells->begin() && label->find(' ') != std::string::npos &&
            std::all_of(label + 1, cells->end(), std::mem_fn(&std::string::empty)) &&
            !date_readings(*label).any();
        auto kind = Kind::phrase;
        if (is_summary_label(*label) && !(holds_names && trimmed(line).starts_with('"'))) {
            kind = Kind::summary;
        } else if (is_short ? is_phrase || is_comment(*label)
                            : is_phrase && label->find(": ") != std::string::npos) {
            kind = Kind::note;
        } else if (!is_phrase) {
            break;
        }
        auto const position = static_cast<std::size_t>(label - cells->begin());
        tail.push_back({kind, offset, *std::move(cells), position});
        ++filled_lines;
    }
    std::ranges::reverse(tail);
    return tail;
}

std::optional<double> number_in(std::string_view cell, char decimal) {
    if (auto const plain = parse_number(cell, decimal == ',' ? ',' : '.')) {
        return std::isnan(*plain) ? std::nullopt : plain;
    }
    auto const readings = number_readings(cell);
    return decimal == ',' ? readings.second : readings.first;
}

/// What the rows above a tail add up to.
class ColumnSums {
public:
    ColumnSums(std::string_view rows, std::string const& file, TextLayout const& layout)
        : decimal_(layout.decimal), columns_(layout.names.size()) {
        DelimitedReader reader(rows, layout.separator, file, layout.body.line);
        for (Record record; reader.next(record);) {
            rows_ += record.is_blank() ? 0 : 1;
            for (std::size_t j = 0; j < std::min(columns_.size(), record.cells.size()); ++j) {
                if (auto const number = number_in(record.cells[j], decimal_)) {
                    columns_[j].sum += *number;
                    ++columns_[j].count;
                } else if (is_summary_label(record.cells[j])) {
                    columns_[j].labels.emplace(record.cells[j]);
                }
            }
        }
    }

    /// Whether the line's label is also that of an earlier row, as "average" among ratings is.
    [[nodiscard]] bool has_level(TailLine const& line) const {
        return line.label < columns_.size() &&
               columns_[line.label].labels.contains(line.cells[line.label]);
    }

    /// Whether the line holds what its label says, give or take rounding. One sum is proof, but
    /// an ordinary row may be near a mean by chance, so it takes most of those. A total may also be
    /// the count of the rows, or stand under a column that has no numbers.
    [[nodiscard]] bool match(TailLine const& line) const {
        bool const wants_means = summary_named(line.cells[line.label]) == Summary::mean;
        std::size_t numbers = 0;
        std::size_t matches = 0;
        for (std::size_t j = 0; j < std::min(columns_.size(), line.cells.size()); ++j) {
            auto const number = number_in(line.cells[j], decimal_);
            if (number && !wants_means && (*number == rows_ || columns_[j].count == 0)) {
                return true;
            }
            if (auto const& column = columns_[j]; number && column.sum != 0) {
                double const expected = wants_means ? column.sum / column.count : column.sum;
                ++numbers;
                matches += std::abs(*number - expected) <= 0.02 * std::abs(expected) ? 1 : 0;
            }
        }
        return wants_means ? 2 * matches > numbers : matches > 0;
    }

private:
    struct Sum {
        double sum = 0;
        double count = 0;
        std::set<std::string> labels;
    };

    char decimal_;
    double rows_ = 0;
    std::vector<Sum> columns_;
};

Message doubt_about_summary(TailLine const& line, NameHints const* hints) {
    auto const doubt = fmt::format("this row starts with {}, but holds no sums or means",
                                   excerpt(line.cells[line.label]));
    if (hints == nullptr) {
        return doubt + ", so it counts as data. If it is none, give " + mention("skip-footer");
    }
    return hints->takes_options
               ? "read as a pair: " + doubt + ". If it is no pair, give " + mention("skip-footer")
               : doubt + ", so it counts as data. If it is none, remove it";
}

}  // namespace

bool is_summary_label(std::string_view cell) {
    return summary_named(cell) != Summary::none;
}

std::string_view without_last_lines(std::string_view text, std::size_t count) {
    if (count > 0) {
        text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
    }
    for (; count > 0 && !text.empty(); --count) {
        text = text.substr(0, last_line_start(text));
    }
    return text;
}

void drop_footer(TextSample const& sample, std::string const& file, TextLayout& layout) {
    using Kind = TailLine::Kind;
    auto const* const hints = sample.hints();
    auto const tail = tail_of(layout, hints != nullptr);
    auto const line_of = [&](TailLine const& line) {
        return layout.body.line + count_line_ends(layout.body.text.substr(0, line.offset));
    };
    std::optional<ColumnSums> sums;
    TailLine const* first = nullptr;
    bool is_set_off = false;
    for (auto const& line : tail) {
        bool is_footer = line.kind == Kind::note || (line.kind == Kind::phrase && is_set_off);
        if (line.kind == Kind::summary) {
            if (!sums) {
                sums.emplace(layout.body.text.substr(0, line.offset), file, layout);
            }
            bool const is_level = sums->has_level(line);
            is_footer = !is_level && (hints == nullptr || has_only_numbers(line)) &&
                        (sample.holds_values(line.label) || sums->match(line));
            if (!is_footer && !is_level) {
                layout.warnings.emplace_back(Location{file, line_of(line)},
                                             doubt_about_summary(line, hints));
            }
        }
        is_set_off = is_footer || line.kind == Kind::empty;
        if (!is_set_off) {
            first = nullptr;
        } else if (is_footer && first == nullptr) {
            first = &line;
        }
    }
    if (first != nullptr) {
        auto const label = excerpt(first->cells[first->label]);
        bool const is_named_sum = hints != nullptr && first->kind == Kind::summary;
        layout.warnings.emplace_back(
            Location{file, line_of(*first)},
            is_named_sum
                ? fmt::format("left out as a row of sums. If {} is a name, put it in quotes", label)
                : fmt::format("from {} on, the lines are skipped as a footer (", label) +
                      mention("skip-footer", "0") + " keeps them)");
        layout.body.text = layout.body.text.substr(0, first->offset);
    }
}

}  // namespace epitome::io
