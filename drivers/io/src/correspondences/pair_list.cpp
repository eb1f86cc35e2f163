/// Lists of pairs in TSV and CSV: source, target and an optional confidence.
#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>

#include "core/huge_pages.hpp"
#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/pair_layout.hpp"
#include "delimited/written_cells.hpp"
#include "table/text_index.hpp"

namespace epitome::io {
namespace {

std::string_view unguarded(std::string_view cell) {
    return cell.substr(cell.starts_with('\'') && is_formula(cell) ? 1 : 0);
}

/// The sources or the targets. A column of whole numbers is read by value, so that 2.0 is 2.
class NameColumn {
public:
    NameColumn(CellTable const& table, std::size_t column)
        : table_(table), column_(column), is_csv_(extension_of(table.name()) == ".csv") {
        for (std::size_t row = 0; row < table.rows(); ++row) {
            if (auto const cell = table.cell(row, column); parse_whole(cell)) {
                holds_whole_numbers_ = true;
            } else if (!table.is_missing_number(cell)) {
                holds_whole_numbers_ = false;
                break;
            }
        }
    }

    /// Empty where the row leaves its other element unmatched. Valid until the next call.
    [[nodiscard]] std::string_view name_in(std::size_t row) {
        auto const cell = table_.name_at(row, column_);
        if (cell.empty() || cell == "-1" || table_.is_marked_missing(cell)) {
            return "";
        }
        if (!holds_whole_numbers_ && is_no_name(cell) && !table_.is_quoted(row, column_)) {
            first_mark_ = first_mark_.value_or(row);
            return "";
        }
        return known_name_in(row);
    }

    /// The same without the checks, for a row in which `name_in` has found a name.
    [[nodiscard]] std::string_view known_name_in(std::size_t row) {
        auto const cell = table_.cell(row, column_);
        if (holds_whole_numbers_ && !whole_number(cell)) {
            auto const number = parse_whole(cell).value_or(unmatched);
            digits_ = number == unmatched ? "" : std::to_string(number);
            return digits_;
        }
        return is_csv_ ? unguarded(cell) : cell;
    }

    /// Among names, a mark such as NA could be a name too.
    void warn_of_marks(ReadingNotes& notes) const {
        if (first_mark_) {
            notes.warnings.emplace_back(
                table_.location_of(*first_mark_),
                fmt::format(
                    "'{}' is read as unmatched in column {}. If it is a name, put it in quotes",
                    table_.cell(*first_mark_, column_), column_ + 1));
        }
    }

private:
    CellTable const& table_;
    std::size_t column_;
    bool is_csv_;
    bool holds_whole_numbers_ = false;
    std::string digits_;
    std::optional<std::size_t> first_mark_;
};

/// Whose each row of a long table is. Both members are empty if the table is one input.
struct Judges {
    std::vector<std::string> names;  ///< In the order of their first rows.
    std::vector<std::int32_t> of_row;
};

/// An empty cell continues the judge above it, as a spreadsheet saves merged cells so.
Judges judges_in(CellTable const& table, std::size_t column) {
    TextIndex names;
    std::vector<std::int32_t> of_row;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        auto const name = table.name_at(row, column);
        of_row.push_back(row > 0 && name.empty() ? of_row.back() : names.number_of(name));
    }
    return {std::move(names).release(), std::move(of_row)};
}

/// A single alignment may also name who made each pair, but there the makers seldom share a source.
/// So a column that is known only by its heading gets a warning, whichever way it is read.
Judges find_judges(CellTable const& table, Roles const& roles, PairLayout const& layout,
                   ReadingNotes& notes) {
    auto const column = roles.judge ? roles.judge : column_headed(table.header(), Heading::voter);
    if (!column || column == layout.source || column == layout.target) {
        return {};
    }
    auto judges = judges_in(table, *column);
    if (roles.judge || judges.names.size() < 2) {
        return roles.judge ? std::move(judges) : Judges();
    }
    TextIndex sources;
    std::vector<std::pair<std::int32_t, std::int32_t>> votes;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        votes.emplace_back(sources.number_of(table.cell(row, layout.source)), judges.of_row[row]);
    }
    std::ranges::sort(votes);
    double const source_count = votes.back().first + 1;
    auto const distinct_votes = std::ranges::unique(votes).begin() - votes.begin();
    constexpr double least_judges_a_source = 1.25;
    bool const is_long =
        static_cast<double>(distinct_votes) >= least_judges_a_source * source_count;
    auto const& heading = table.header()[*column];
    notes.warnings.emplace_back(
        table.header_location(),
        is_long ? fmt::format("read as {} inputs, one for each {}. If it is one input, give ",
                              judges.names.size(), excerpt(heading)) +
                      mention("ignore", heading)
                : fmt::format("read as one input, as few sources recur under another {}. If it is "
                              "several, give ",
                              excerpt(heading)) +
                      mention("judge", heading));
    return is_long ? std::move(judges) : Judges();
}

/// The rows that state an equivalence between two elements.
struct VotingRows {
    std::vector<std::size_t> rows;
    std::size_t bytes = 0;  ///< Of their names.
};

VotingRows voting_rows(CellTable const& table, PairLayout const& layout, NameColumn& sources,
                       NameColumn& targets) {
    VotingRows voting;
    reserve_large(voting.rows, table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (table.size_of(row) <= std::max(layout.source, layout.target)) {
            table.refuse(
                row,
                fmt::format("expected a source and a target, but found only {}. Is a separator "
                            "missing, or another than in the other rows?",
                            excerpt(table.cell(row, 0))));
        }
        auto const source = sources.name_in(row);
        auto const target = targets.name_in(row);
        if (!source.empty() && !target.empty() &&
            (!layout.relation || states_equivalence(unguarded(table.cell(row, layout.relation))))) {
            voting.rows.push_back(row);
            voting.bytes += source.size() + target.size();
        }
    }
    return voting;
}

/// Appends the cells of a pair to a line.
class PairSpeller {
public:
    PairSpeller(WrittenMedian const& median, char separator)
        : median_(median), separator_(separator) {}

    void add_name(std::string& line, std::string_view name) const {
        if (separator_ == ',' && is_formula(name)) {
            line += quoted_if_needed(guarded(std::string(name)), separator_);
        } else if (needs_quotes(name, separator_)) {
            line += quoted_if_needed(name, separator_);
        } else {
            line += name;
        }
    }

    /// The source must be matched.
    void add_pair(std::string& line, Element source) const {
        auto const& problem = median_.problem;
        auto const& result = median_.result;
        add_element(line, problem.sources, source);
        add_element(line, problem.targets, result.correspondence[source]);
        if (problem.weight_scale == 1) {
            line += fmt::format_int(result.votes[source]).c_str();
        } else {
            line += fmt::format("{}", static_cast<double>(result.votes[source]) /
                                          static_cast<double>(problem.weight_scale));
        }
        line += separator_;
        line += result.certain[source] ? "true" : "false";
    }

private:
    void add_element(std::string& line, ElementNames const& names, Element element) const {
        names.are_counted() ? add_name(line, names[element]) : add_name(line, names.view(element));
        line += separator_;
    }

    WrittenMedian const& median_;
    char separator_;
};

void write_matched_pairs(OutputFile& file, WrittenMedian const& median,
                         PairSpeller const& speller) {
    // The targets' names lie all over memory. A short loop that fetches many waits for all at once.
    constexpr Element batch = 64;
    auto const& images = median.result.correspondence;
    auto const& targets = median.problem.targets;
    auto const count = static_cast<Element>(images.size());
    std::string lines;
    for (Element first = 0, last = 0; first < count; first = last) {
        last = first + std::min(batch, count - first);
        for (Element source = first; !targets.are_counted() && source < last; ++source) {
            auto const name = targets.view(std::max(images[source], 0));
            __builtin_prefetch(name.data());
            __builtin_prefetch(name.data() + name.size());
        }
        lines.clear();
        for (Element source = first; source < last; ++source) {
            if (images[source] != unmatched) {
                speller.add_pair(lines, source);
                lines += '\n';
            }
        }
        file.write(lines);
    }
}

void write_pairs(OutputFile& file, WrittenMedian const& median, char separator) {
    PairSpeller const speller(median, separator);
    file.write(fmt::format("source{0}target{0}votes{0}certain", separator));
    if (median.ranking.empty()) {
        file.write("\n");
        write_matched_pairs(file, median, speller);
        return;
    }
    auto const& labels = median.vocabulary.labels;
    file.write(fmt::format("{}margin{}\n", separator,
                           labels.empty() ? "" : fmt::format("{}name", separator)));
    // The elements of bare permutations are known by their rows, and so keep them.
    std::vector rows(median.ranking.begin(), median.ranking.end());
    auto const& problem = median.problem;
    if (problem.base && !problem.rankings && problem.sources.are_counted() && labels.empty()) {
        std::ranges::sort(rows, {}, &RankedItem::item);
    }
    for (auto const& ranked : rows) {
        std::string line;
        speller.add_pair(line, ranked.item);
        line += separator;
        if (ranked.item != median.ranking.back().item) {
            line += fmt::format("{}", ranked.margin);
        }
        if (!labels.empty()) {
            auto const name = problem.sources[ranked.item];
            auto const label = labels.find(name);
            line += separator;
            speller.add_name(line, label == labels.end() ? name : label->second);
        }
        file.write(line + '\n');
    }
}

}  // namespace

std::vector<double> confidences_in(CellTable const& table, std::optional<std::size_t> column,
                                   std::span<std::size_t const> rows, ReadingNotes& notes) {
    auto confidences = column && *column < table.columns()
                           ? table.numbers(*column, rows, notes.warnings)
                           : std::vector<double>(rows.size(), 1);
    std::ranges::replace_if(
        confidences, [](double value) { return std::isnan(value); }, 1);
    return confidences;
}

Inputs read_pairs(CellTable const& table, Roles const& roles, ReadingNotes& notes) {
    if (roles.count || roles.by) {
        throw InputError(
            {table.name()},
            mention(roles.count ? "count" : "by") +
                " applies to a wide table of rankings, but this is read as a list of pairs");
    }
    auto const layout = find_pair_layout(table, roles, notes);
    auto const judges = find_judges(table, roles, layout, notes);
    Inputs inputs;
    for (auto const& judge : judges.names) {
        inputs.push_back({fmt::format("{}, {}", table.name(), judge)});
    }
    if (inputs.empty()) {
        inputs.push_back({table.name()});
    }
    auto const input_of = [&](std::size_t row) -> NamedInput& {
        return inputs[judges.of_row.empty() ? 0 : judges.of_row[row]];
    };
    NameColumn sources(table, layout.source);
    NameColumn targets(table, layout.target);
    auto const [rows, bytes] = voting_rows(table, layout, sources, targets);
    if (inputs.size() == 1) {
        std::get<PairList>(inputs.front().content).reserve(rows.size(), bytes);
        reserve_large(inputs.front().pair_lines, rows.size());
    }
    auto const confidences = confidences_in(table, layout.confidence, rows, notes);
    for (std::size_t row = 0, vote = 0; row < table.rows(); ++row) {
        auto& input = input_of(row);
        if (vote == rows.size() || rows[vote] != row) {
            ++input.other_relations;
            if (table.cell(row, layout.relation) == "?") {
                input.undecided.add({sources.name_in(row), targets.name_in(row)});
            }
            continue;
        }
        double const confidence = confidences[vote++];
        std::get<PairList>(input.content)
            .add({sources.known_name_in(row), targets.known_name_in(row),
                  layout.is_cost ? -confidence : confidence});
        input.pair_lines.push_back(table.line_of(row));
    }
    sources.warn_of_marks(notes);
    targets.warn_of_marks(notes);
    return inputs;
}

void write_tsv(OutputFile& file, WrittenMedian const& median) {
    write_pairs(file, median, '\t');
}

void write_csv(OutputFile& file, WrittenMedian const& median) {
    write_pairs(file, median, ',');
}

}  // namespace epitome::io
