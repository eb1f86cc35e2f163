/// Lists of pairs in TSV and CSV: source, target and an optional confidence.
#include <set>

#include <fmt/format.h>

#include "epitome/core/detail/names.hpp"
#include "epitome/core/detail/text.hpp"
#include "formats.hpp"
#include "pair_layout.hpp"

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

bool is_missing_number(std::string_view cell) {
    return cell.empty() || cell == "NA" || detail::same_name(cell, "nan");
}

std::string_view without_zero_fraction(std::string_view cell) {
    return cell.substr(0, cell.size() - (cell.ends_with(".0") ? 2 : 0));
}

/// The sources or the targets. Whole numbers are read as R and pandas write them beside missing
/// ones: with NA, or as 12.0.
class NameColumn {
public:
    NameColumn(std::string_view text, Path const& path, PairLayout const& layout,
               std::size_t column)
        : column_(column), is_csv_(extension_of(path) == ".csv") {
        for (TableRows row(text, path); row.next();) {
            if (layout.admits(row) && !is_missing_number(row[column])) {
                holds_whole_numbers_ =
                    detail::whole_number(without_zero_fraction(row[column])).has_value();
                if (!holds_whole_numbers_) {
                    break;
                }
            }
        }
    }

    /// Empty where the row leaves its other element unmatched.
    [[nodiscard]] std::string_view name_in(TableRows const& row) const {
        auto const cell = row.name(column_);
        if (!holds_whole_numbers_) {
            return cell == "-1" ? "" : is_csv_ ? unguarded(cell) : cell;
        }
        auto const number = without_zero_fraction(cell);
        return is_missing_number(cell) || number == "-1" ? "" : number;
    }

private:
    std::size_t column_;
    bool is_csv_;
    bool holds_whole_numbers_ = false;
};

/// Whether the first row has too many integers for a pair, all of them different.
bool holds_permutation_rows(std::string_view text, Path const& path) {
    constexpr std::size_t most_cells_of_a_pair = 3;
    TableRows row(text, path);
    if (!row.next() || row.width() <= most_cells_of_a_pair) {
        return false;
    }
    std::set<std::int64_t> seen;
    for (std::size_t column = 0; column < row.width(); ++column) {
        auto const image = detail::parse_integer(row[column]);
        if (!image || (*image >= 0 && !seen.insert(*image).second)) {
            return false;
        }
    }
    return true;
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

detail::NamedInput read_pair_list(std::string_view text, Path const& path, ReadingNotes& notes) {
    if (holds_permutation_rows(text, path)) {
        notes.warnings.push_back(fmt::format(
            "{}: read as permutation rows, as it has too many numbers in a row for a list of pairs",
            path.string()));
        return read_text_rows(text, path);
    }
    auto const layout = find_layout(text, path, notes);
    NameColumn const sources(text, path, layout, layout.source);
    NameColumn const targets(text, path, layout, layout.target);
    detail::PairList pairs;
    std::size_t other_relations = 0;
    for (TableRows row(text, path); row.next();) {
        if (!layout.admits(row)) {
            continue;
        }
        auto const source = sources.name_in(row);
        auto const target = targets.name_in(row);
        auto const relation = unguarded(row[layout.relation]);
        if (source.empty() || target.empty() || (!relation.empty() && relation != "=")) {
            ++other_relations;
        } else {
            pairs.add({source, target, row.confidence(layout.confidence)});
        }
    }
    return {path.string(), std::move(pairs), other_relations};
}

void write_tsv(OutputFile& file, WrittenMedian const& median) {
    write_pairs(file, median, '\t');
}

void write_csv(OutputFile& file, WrittenMedian const& median) {
    write_pairs(file, median, ',');
}

}  // namespace epitome::io
