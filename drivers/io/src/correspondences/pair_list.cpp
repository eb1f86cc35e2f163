/// Lists of pairs in TSV and CSV: source, target and an optional confidence.
#include <algorithm>
#include <deque>
#include <functional>
#include <string>

#include <fmt/format.h>
#include <numeric>

#include "core/huge_pages.hpp"
#include "core/name_hash.hpp"
#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/judges.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/pair_layout.hpp"
#include "correspondences/pair_rows.hpp"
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
        : table_(table),
          column_(column),
          is_csv_(extension_of(table.name()) == ".csv"),
          content_(content_of_rows()) {}

    [[nodiscard]] bool holds_whole_numbers() const { return content_ == Content::whole_numbers; }

    /// Whether the rows that `read` has seen are read as they would be in the whole table.
    [[nodiscard]] bool fits_pieces() const {
        return content_ != Content::nothing && !has_late_word_;
    }

    /// The name in each of the table's rows, or nothing where the row leaves its other element
    /// unmatched. They are valid until the next call.
    std::span<std::string_view> read() {
        names_.resize(table_.rows());
        respelt_.clear();
        has_gaps_ = false;
        bool const has_marks = table_.has_marks_of_missing();
        table_.copy_names(column_, names_);
        for (std::size_t row = 0; auto const cell : names_) {
            if (has_marks || !is_plain_name(cell)) {
                names_[row] = name_in(row, cell);
                has_gaps_ = has_gaps_ || names_[row].empty();
            }
            ++row;
        }
        return names_;
    }

    /// Whether one of those is nothing.
    [[nodiscard]] bool has_gaps() const { return has_gaps_; }

    /// Among names, a mark such as NA could be a name too.
    void warn_of_marks(ReadingNotes& notes) const {
        if (first_mark_) {
            notes.warnings.emplace_back(first_mark_->first,
                                        fmt::format("'{}' is read as unmatched in column {}{}",
                                                    first_mark_->second, column_ + 1,
                                                    says_unmatched(first_mark_->second)
                                                        ? ""
                                                        : ". If it is a name, put it in quotes"));
        }
    }

private:
    enum class Content : std::uint8_t { nothing, whole_numbers, words };

    /// A quick test for the many cells that `name_in` would leave as they are. No word for a
    /// missing name is long or ends in a digit.
    [[nodiscard]] bool is_plain_name(std::string_view cell) const {
        constexpr std::size_t longest_mark = 10;
        auto const is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
        if (cell.empty() || cell.front() == '\'' || cell.front() == '-') {
            return false;
        }
        if (holds_whole_numbers()) {
            return cell.front() != '0' &&
                   (detail::has_only_digits(detail::short_cell(cell)) ||
                    (cell.size() <= longest_mark && std::ranges::all_of(cell, is_digit)));
        }
        return cell.size() > longest_mark || is_digit(cell.back());
    }

    std::string_view name_in(std::size_t row, std::string_view cell) {
        if (cell.empty() || cell == "-1" || table_.is_marked_missing(cell)) {
            return "";
        }
        if (holds_whole_numbers()) {
            auto const number = parse_whole(cell);
            has_late_word_ = has_late_word_ || (!number && !table_.is_missing_number(cell));
            if (number.value_or(unmatched) == unmatched) {
                return "";
            }
            return whole_number(cell) ? cell : respelt_.emplace_back(std::to_string(*number));
        }
        if (is_no_name(cell) && (!table_.is_quoted(row, column_) || says_unmatched(cell))) {
            if (!first_mark_) {
                first_mark_.emplace(table_.location_of(row), cell);
            }
            return "";
        }
        return is_csv_ ? unguarded(cell) : cell;
    }

    [[nodiscard]] Content content_of_rows() const {
        auto content = Content::nothing;
        for (std::size_t row = 0; row < table_.rows(); ++row) {
            if (auto const cell = table_.cell(row, column_); parse_whole(cell)) {
                content = Content::whole_numbers;
            } else if (!table_.is_missing_number(cell)) {
                return Content::words;
            }
        }
        return content;
    }

    CellTable const& table_;
    std::size_t column_;
    bool is_csv_;
    Content content_;
    bool has_late_word_ = false;
    bool has_gaps_ = false;
    std::vector<std::string_view> names_;
    std::deque<std::string> respelt_;
    std::optional<std::pair<Location, std::string>> first_mark_;
};

/// A single alignment may also name who made each pair, but there the makers seldom share a source.
/// So a column that is known only by its heading gets a warning, whichever way it is read.
Judges find_judges(CellTable const& table, Roles const& roles, PairLayout const& layout,
                   ReadingNotes& notes) {
    auto const column = roles.judge ? roles.judge : column_headed(table.header(), Heading::voter);
    if (!column || column == layout.source || column == layout.target) {
        return {};
    }
    auto judges = judges_in(table, *column, notes.warnings);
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

/// Turns the rows of a table, or of one piece of it after another, into inputs.
class PairReader {
public:
    PairReader(CellTable const& table, Roles const& roles, ReadingNotes& notes)
        : table_(table),
          notes_(notes),
          layout_(find_pair_layout(table, roles, notes)),
          judges_(find_judges(table, roles, layout_, notes)),
          sources_(table, layout_.source),
          targets_(table, layout_.target) {
        auto const judge_column =
            roles.judge ? roles.judge : column_headed(table.header(), Heading::voter);
        note_reading(table, "pairs",
                     {{"sources", {layout_.source}},
                      {"targets", {layout_.target}},
                      {layout_.is_cost ? "costs" : "confidences", {layout_.confidence}},
                      {"relations", {layout_.relation}},
                      {"judges", {judges_.names.empty() ? std::nullopt : judge_column}}},
                     notes);
        for (auto const& judge : judges_.names) {
            inputs_.push_back({fmt::format("{}, {}", table.name(), judge)});
        }
        if (inputs_.empty()) {
            inputs_.push_back({table.name()});
        }
        for (auto& input : inputs_) {
            std::get<PairList>(input.content).share_names(notes.names);
            std::get<PairList>(input.content).reserve(table.expected_rows() / inputs_.size());
        }
    }

    /// Whether other readers might claim the table, as columns of numbers may hold rankings.
    [[nodiscard]] bool may_be_ranks() const {
        auto const& header = table_.header();
        bool const is_named = is_headed(header, layout_.target, Heading::target) &&
                              !is_headed(header, layout_.target, Heading::position);
        return !is_named &&
               (parse_decimal(table_.cell(0, layout_.target)) || targets_.holds_whole_numbers()) &&
               (!header.empty() || table_.columns() > 2);
    }

    /// Returns false if the rows are a piece that cannot be read without the others.
    bool add_rows(bool is_piece) {
        auto const sources = sources_.read();
        auto const targets = targets_.read();
        auto const rows = voting_rows(sources, targets);
        auto confidences = confidences_in(table_, layout_.confidence, rows, is_piece, notes_);
        if (!confidences || (is_piece && !(sources_.fits_pieces() && targets_.fits_pieces()))) {
            return false;
        }
        if (layout_.is_cost) {
            std::ranges::transform(*confidences, confidences->begin(), std::negate());
        }
        // Rows on consecutive lines that have one judge go to their list together.
        for (std::size_t first = 0, count = 0; first < rows.size(); first += count) {
            auto const row = rows[first];
            auto const goes_on = [&](std::size_t by) {
                return table_.line_of(rows[first + by]) == table_.line_of(row) + by &&
                       rows[first + by] == row + by;
            };
            count = judges_.of_row.empty() && goes_on(rows.size() - first - 1) ? rows.size() - first
                                                                               : 1;
            while (first + count < rows.size() && goes_on(count) &&
                   &input_of(row + count) == &input_of(row)) {
                ++count;
            }
            input_of(row).pair_lines.append(table_.line_of(row), count);
            std::get<PairList>(input_of(row).content)
                .add(sources.subspan(row, count), targets.subspan(row, count),
                     confidences->empty() ? std::span<double>()
                                          : std::span(*confidences).subspan(first, count));
        }
        if (auto const [source, target] = layout_.labels;
            notes_.keeps_labels && (source || target)) {
            for (auto const row : rows) {
                input_of(row).labels.add(
                    {label_in(table_, row, source), label_in(table_, row, target)});
            }
        }
        return true;
    }

    Inputs finish() && {
        sources_.warn_of_marks(notes_);
        targets_.warn_of_marks(notes_);
        return std::move(inputs_);
    }

private:
    NamedInput& input_of(std::size_t row) {
        return inputs_[judges_.of_row.empty() ? 0 : judges_.of_row[row]];
    }

    /// The rows that state an equivalence between two elements. The others are noted.
    std::vector<std::size_t> voting_rows(std::span<std::string_view const> sources,
                                         std::span<std::string_view const> targets) {
        std::vector<std::size_t> rows;
        reserve_large(rows, table_.rows());
        if (!layout_.relation && !sources_.has_gaps() && !targets_.has_gaps()) {
            rows.resize(table_.rows());
            std::iota(rows.begin(), rows.end(), std::size_t{0});
            return rows;
        }
        for (std::size_t row = 0; row < table_.rows(); ++row) {
            if (table_.size_of(row) <= std::max(layout_.source, layout_.target)) {
                table_.refuse(
                    row,
                    fmt::format("expected a source and a target, but found only {}. Is a separator "
                                "missing, or another than in the other rows?",
                                excerpt(table_.cell(row, 0))));
            }
            auto const relation = table_.cell(row, layout_.relation);
            if (!sources[row].empty() && !targets[row].empty() &&
                (relation.empty() || states_equivalence(unguarded(relation)))) {
                rows.push_back(row);
                continue;
            }
            ++input_of(row).other_relations;
            if (relation == "?") {
                input_of(row).undecided.add({sources[row], targets[row]});
            }
        }
        return rows;
    }

    CellTable const& table_;
    ReadingNotes& notes_;
    PairLayout layout_;
    Judges judges_;
    NameColumn sources_;
    NameColumn targets_;
    Inputs inputs_;
};

/// Reads the first piece as one list of pairs, and so all others, if nothing speaks against it.
std::optional<Inputs> read_pieces(CellTable& table, InputFile& file, ReadingNotes& notes) {
    if (table.rows() == 0 || table.columns() < 2 || has_sssom_header(table) ||
        has_words_of_rankings(std::span(table.header()).first(table.header().empty() ? 0 : 2)) ||
        column_headed(table.header(), Heading::voter)) {
        return std::nullopt;
    }
    PairReader reader(table, select_columns(table, file.meaning), notes);
    auto const add_rows = [&] {
        table.refuse_long_rows();
        return reader.add_rows(true);
    };
    if ((file.meaning.kind.empty() && reader.may_be_ranks()) ||
        !add_pieces(table, file, notes, add_rows)) {
        return std::nullopt;
    }
    return std::move(reader).finish();
}

}  // namespace

Inputs read_pairs(CellTable const& table, Roles const& roles, ReadingNotes& notes) {
    if (roles.count || roles.by) {
        throw InputError(
            {table.name()},
            mention(roles.count ? "count" : "by") +
                " applies to a wide table of rankings, but this is read as a list of pairs");
    }
    PairReader reader(table, roles, notes);
    reader.add_rows(false);
    return std::move(reader).finish();
}

std::optional<Inputs> read_long_list(InputFile& file, ReadOptions const& options,
                                     ReadingNotes& notes) {
    auto const& meaning = file.meaning;
    if (file.text.size() < fewest_bytes_in_pieces || meaning.wanted == Wanted::rankings ||
        !(meaning.kind.empty() || meaning.kind == "pairs") ||
        !(meaning.by + meaning.count + meaning.judge).empty() || !meaning.columns.empty() ||
        !meaning.ignore.empty()) {
        return std::nullopt;
    }
    auto own_notes = notes;
    try {
        CellTable table({file.text}, file.path.string(), options, hints_for(meaning),
                        own_notes.warnings, rows_in_piece);
        auto inputs = read_pieces(table, file, own_notes);
        if (inputs) {
            notes = std::move(own_notes);
        }
        return inputs;
    } catch (InputError const&) {
        return std::nullopt;  // The whole table may be of another kind, or else says what is wrong.
    }
}

}  // namespace epitome::io
