/// Lists of pairs in TSV and CSV: source, target and an optional confidence.
#include <string>

#include <fmt/format.h>

#include "epitome/core/text.hpp"
#include "formats.hpp"
#include "pair_layout.hpp"
#include "voters.hpp"
#include "words.hpp"

namespace epitome::io {
namespace {

/// Whether a spreadsheet would compute the cell, once any apostrophes before it are gone.
bool is_formula(std::string_view cell) {
    cell.remove_prefix(std::min(cell.find_first_not_of('\''), cell.size()));
    return cell.find_first_of("=+-@") == 0 && !parse_decimal(cell);
}

std::string guarded(std::string const& name) {
    return is_formula(name) ? "'" + name : name;
}

std::string_view unguarded(std::string_view cell) {
    return cell.substr(cell.starts_with('\'') && is_formula(cell) ? 1 : 0);
}

/// The sources or the targets. A column of whole numbers is read by value.
class NameColumn {
public:
    NameColumn(std::string_view text, Path const& path, PairLayout const& layout,
               std::size_t column, std::size_t total_line)
        : column_(column), is_csv_(extension_of(path) == ".csv") {
        for (TableRows row(text, path); row.next() && row.line() != total_line;) {
            if (layout.admits(row) && !is_missing_cell(row[column])) {
                holds_whole_numbers_ = parse_whole(row[column]).has_value();
                if (!holds_whole_numbers_) {
                    break;
                }
            }
        }
    }

    /// Empty where the row leaves its other element unmatched. Valid until the next call.
    [[nodiscard]] std::string_view name_in(TableRows const& row) {
        auto const cell = row.name(column_);
        if (holds_whole_numbers_) {
            auto const number = parse_whole(cell).value_or(unmatched);
            digits_ = number == unmatched ? "" : std::to_string(number);
            return digits_;
        }
        if (!cell.empty() && is_missing_cell(cell) && !row.is_quoted(column_)) {
            if (first_mark_.empty()) {
                first_mark_ = cell;
                first_mark_line_ = row.line();
            }
            return "";
        }
        return cell == "-1" ? "" : is_csv_ ? unguarded(cell) : cell;
    }

    /// Among names, a mark such as NA could be a name too.
    void warn_of_marks(Path const& path, ReadingNotes& notes) const {
        if (!first_mark_.empty()) {
            notes.warnings.push_back(fmt::format(
                "{}:{}: '{}' is read as unmatched in column {}. If it is a name, put it in quotes",
                path.string(), first_mark_line_, first_mark_, column_ + 1));
        }
    }

private:
    std::size_t column_;
    bool is_csv_;
    bool holds_whole_numbers_ = false;
    std::string digits_;
    std::string first_mark_;
    std::size_t first_mark_line_ = 0;
};

void warn_of_guessed_columns(PairLayout const& layout, Path const& path, ReadingNotes& notes) {
    if (layout.guesses_confidence) {
        notes.warnings.push_back(fmt::format(
            "{}:{}: {} is read as the confidence, of which more is better. To settle it, call the "
            "column confidence or cost",
            path.string(), layout.header_line, excerpt(layout.header[*layout.confidence])));
    }
    if (is_headed(layout.header, layout.target, Heading::merit)) {
        notes.warnings.push_back(fmt::format(
            "{}:{}: {} is read as the target, so in a ranking the least comes first. If more is "
            "better, give ranks instead",
            path.string(), layout.header_line, excerpt(layout.header[layout.target])));
    }
    if (layout.leaves_columns_out) {
        notes.warnings.push_back(fmt::format(
            "{}: columns {}, {} and {} are read as source, target and confidence, and further ones "
            "are left out. To choose, add a header",
            path.string(), layout.source + 1, layout.target + 1, *layout.confidence + 1));
    }
}

/// Warns of comments that have the shape of pairs. Above the table, that takes a second '#'.
void warn_of_commented_pairs(std::string_view text, Path const& path, ReadingNotes& notes) {
    std::size_t table_size = 0;
    std::size_t first_line = 0;
    std::size_t count = 0;
    for (TableRows row(text, path); row.next_or_comment();) {
        if (!row.is_comment()) {
            table_size = row.size();
        } else if (row.width() > 1 && (row.size() == table_size || row[1U].starts_with('#'))) {
            first_line = count++ == 0 ? row.line() : first_line;
        }
    }
    if (count > 0) {
        notes.warnings.push_back(fmt::format(
            "{}:{}: left out as a comment, though it has the shape of a pair ({} in all). Put a "
            "name that starts with # in quotes",
            path.string(), first_line, count));
    }
}

/// The line of a last row of sums, or 0. A last row that only may be one gets a warning too.
std::size_t find_total_line(std::string_view text, Path const& path, PairLayout const& layout,
                            ReadingNotes& notes) {
    std::size_t line = 0;
    bool is_sum = false;
    for (TableRows row(text, path); row.next();) {
        bool const has_label = is_total_label(row[layout.source]) && !row[layout.target].empty();
        line = has_label && row.line() > layout.header_line ? row.line() : 0;
        is_sum = line > 0 && parse_decimal(row[layout.target]) && !row.is_quoted(layout.source);
    }
    if (line > 0) {
        notes.warnings.push_back(fmt::format(
            "{}:{}: {}", path.string(), line,
            is_sum ? "left out as a row of sums. If it is a pair, put its source in quotes"
                   : "read as a pair. If it is a row of sums, remove it"));
    }
    return is_sum ? line : 0;
}

void write_pairs(OutputFile& file, WrittenMedian const& median, char separator) {
    auto const cell = [&](std::string const& name) {
        return quoted_if_needed(separator == ',' ? guarded(name) : name, separator);
    };
    file.write(fmt::format("source{0}target{0}votes{0}certain\n", separator));
    for_each_pair(median, [&](WrittenPair const& pair) {
        file.write(fmt::format("{1}{0}{2}{0}{3}{0}{4}\n", separator, cell(pair.source),
                               cell(pair.target), pair.votes, pair.certain));
    });
}

}  // namespace

std::vector<NamedInput> read_pair_lists(std::string_view text, Path const& path,
                                        ReadingNotes& notes) {
    auto const layout = find_layout(text, path, notes);
    warn_of_guessed_columns(layout, path, notes);
    warn_of_commented_pairs(text, path, notes);
    auto const total_line = find_total_line(text, path, layout, notes);
    NameColumn sources(text, path, layout, layout.source, total_line);
    NameColumn targets(text, path, layout, layout.target, total_line);
    auto const voter_column = find_voter_column(text, path, layout, notes);
    Voters voters(voter_column);
    std::vector<NamedInput> inputs;
    if (!voter_column) {
        inputs.push_back({path.string()});
    }
    for (TableRows row(text, path); row.next() && row.line() != total_line;) {
        if (!layout.admits(row)) {
            continue;
        }
        auto const voter = voters.number_in(row);
        if (voter == inputs.size()) {
            inputs.push_back({fmt::format("{}, {}", path.string(), row[voter_column])});
        }
        auto& input = inputs[voter];
        auto const source = sources.name_in(row);
        auto const target = targets.name_in(row);
        if (source.empty() || target.empty() ||
            !states_equivalence(unguarded(row[layout.relation]))) {
            ++input.other_relations;
        } else {
            double const confidence = row.confidence(layout.confidence);
            std::get<PairList>(input.content)
                .add({source, target, layout.is_cost ? -confidence : confidence});
            input.pair_lines.push_back(row.line());
        }
    }
    sources.warn_of_marks(path, notes);
    targets.warn_of_marks(path, notes);
    return inputs;
}

void write_tsv(OutputFile& file, WrittenMedian const& median) {
    write_pairs(file, median, '\t');
}

void write_csv(OutputFile& file, WrittenMedian const& median) {
    write_pairs(file, median, ',');
}

}  // namespace epitome::io
