#include "estimate/answers.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "epitome/jobs/estimate_job.hpp"
#include "table/categories.hpp"
#include "table/slice.hpp"

namespace epitome::detail {
namespace {

/// An ID's digits all count. Any other number may have lost its last ones.
std::uint64_t hash_of_number(double number, bool is_id) {
    return hash_of_cell(is_id ? number : static_cast<float>(number));
}

void add_cells(Column const& column, bool is_id, std::vector<std::uint64_t>& keys) {
    std::vector<std::uint64_t> of_levels;
    for (std::string_view level : column.levels) {
        // An apostrophe keeps a spreadsheet from computing a cell.
        level.remove_prefix(level.starts_with('\'') ? 1 : 0);
        constexpr std::size_t most_exact_digits = 15;
        auto const number =
            is_id && level.size() > most_exact_digits ? std::nullopt : parse_number(level);
        auto const word = lower_case(level);
        of_levels.push_back(number ? hash_of_number(*number, is_id)
                            : word == "true" || word == "false"
                                ? hash_of_cell(word == "true" ? 1.0 : 0.0)
                                : hash_of_cell(word));
    }
    for (std::size_t row = 0; row < keys.size(); ++row) {
        auto const cell = column.kind != Column::Kind::text
                              ? hash_of_number(column.numbers[row], is_id)
                          : column.codes[row] < 0 ? missing_hash
                                                  : of_levels[column.codes[row]];
        keys[row] = derive_key(keys[row], cell);
    }
}

std::vector<std::uint64_t> keys_of(Column const& column, bool is_id) {
    std::vector<std::uint64_t> keys(column.rows());
    add_cells(column, is_id, keys);
    return keys;
}

/// Gives each drawn row its row among the answers, or `no_row`.
class Matcher {
public:
    Matcher(NamedTable const& frame, Sample const& sample, NamedTable const& answers,
            std::string const& outcome)
        : frame_(frame),
          answers_(answers),
          drawn_(with_rows(frame, sample.rows)),
          headings_(headings_of(drawn_)) {
        auto const theirs = headings_of(answers);
        for (std::size_t j = 0; j < headings_.size(); ++j) {
            if (categories_of(column_at(drawn_, j)).levels() == 0) {
                continue;  // A blank column waits for answers.
            }
            auto const name = heading_in_sample(headings_[j].name, j);
            auto const twins = columns_called(theirs, name);
            if (twins.size() == 1 && columns_called(headings_, name).size() <= 1 &&
                twins.front() != find_column(theirs, outcome)) {
                twins_[j] = twins.front();
            } else if (twins.empty() && (j > 0 || !headings_[j].name.empty())) {
                // A first column without a name only numbers the rows, so it is not missed.
                dropped_.push_back(j);
            }
        }
    }

    [[nodiscard]] std::optional<std::size_t> shared_column(std::string const& name) const {
        std::size_t const j = name.empty() ? headings_.size() : find_column(headings_, name);
        return twins_.contains(j) ? std::optional(j) : std::nullopt;
    }

    /// The first shared column in which no other row of the frame has a drawn row's cell, and which
    /// most answers still have as it was.
    [[nodiscard]] std::optional<std::size_t> naming_column() const {
        for (auto const& [j, twin] : twins_) {
            auto const keys = keys_of(column_at(drawn_, j), true);
            std::unordered_set const names(keys.begin(), keys.end());
            auto const named_in = [&](Column const& column) -> std::size_t {
                return std::ranges::count_if(keys_of(column, true),
                                             [&](auto key) { return names.contains(key); });
            };
            if (2 * named_in(column_at(answers_, twin)) > answers_.rows() &&
                named_in(column_at(frame_, j)) == names.size()) {
                return j;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::vector<std::size_t> by_id(std::size_t j) const {
        auto const drawn = keys_of(column_at(drawn_, j), true);
        return match(drawn, drawn, keys_of(column_at(answers_, twins_.at(j)), true));
    }

    [[nodiscard]] std::vector<std::size_t> by_all_cells() const {
        std::vector<std::uint64_t> drawn(drawn_.rows());
        std::vector<std::uint64_t> answered(answers_.rows());
        for (auto const& [j, twin] : twins_) {
            add_cells(column_at(drawn_, j), false, drawn);
            add_cells(column_at(answers_, twin), false, answered);
        }
        auto complete = drawn;
        for (std::size_t const j : dropped_) {
            add_cells(column_at(drawn_, j), false, complete);
        }
        return match(drawn, complete, answered);
    }

    /// The names of the columns in which some matched rows differ. Throws InputError for a row that
    /// differs in most, as when its cells were sorted apart from each other.
    [[nodiscard]] std::vector<std::string> changed_columns(
        std::span<std::size_t const> rows) const {
        std::vector<std::string> names;
        std::vector<std::size_t> changes(rows.size());
        for (auto const& [j, twin] : twins_) {
            auto const drawn = keys_of(column_at(drawn_, j), false);
            auto const answered = keys_of(column_at(answers_, twin), false);
            bool has_changed = false;
            for (std::size_t place = 0; place < rows.size(); ++place) {
                if (rows[place] != no_row && drawn[place] != answered[rows[place]]) {
                    has_changed = true;
                    if (2 * ++changes[place] > twins_.size()) {
                        throw stray(rows[place]);
                    }
                }
            }
            if (has_changed) {
                names.push_back(excerpt(heading_in_sample(headings_[j].name, j)));
            }
        }
        return names;
    }

private:
    [[nodiscard]] InputError stray(std::size_t row) const {
        return located(answers_, CellError(row,
                                           "this row is not one of the sample's, or else its "
                                           "cells or the frame have changed since the draw"));
    }

    /// `complete` tells the drawn rows apart by their dropped columns too.
    [[nodiscard]] std::vector<std::size_t> match(std::span<std::uint64_t const> drawn,
                                                 std::span<std::uint64_t const> complete,
                                                 std::span<std::uint64_t const> answered) const {
        std::multimap<std::uint64_t, std::size_t> waiting;
        for (std::size_t place = 0; place < drawn.size(); ++place) {
            auto const equal = waiting.find(drawn[place]);
            if (equal != waiting.end() && complete[equal->second] != complete[place]) {
                throw InputError({answers_.name},
                                 "too few of the frame's columns are left to tell the "
                                 "rows apart. Add the answers to the sample as it came");
            }
            waiting.emplace(drawn[place], place);
        }
        std::vector rows(drawn.size(), no_row);
        for (std::size_t row = 0; row < answered.size(); ++row) {
            auto const found = waiting.lower_bound(answered[row]);
            if (found != waiting.end() && found->first == answered[row]) {
                rows[found->second] = row;
                waiting.erase(found);
            } else if (std::ranges::count(drawn, answered[row]) == 0) {
                throw stray(row);
            } else {
                throw located(answers_,
                              CellError(row, "this row stands here more often than it was drawn"));
            }
        }
        return rows;
    }

    NamedTable const& frame_;
    NamedTable const& answers_;
    NamedTable drawn_;
    Table headings_;
    std::map<std::size_t, std::size_t> twins_;  ///< The answers' column, by the frame's.
    std::vector<std::size_t> dropped_;
};

}  // namespace

void check_sample(Sample const& sample, NamedTable const& frame) {
    if (frame.rows() != sample.frame_rows) {
        throw InputError(
            {frame.name},
            fmt::format("the sample was drawn from a frame of {} rows, but this has {}",
                        sample.frame_rows, frame.rows()));
    }
    auto const is_chance = [](double p) { return p > 0 && p <= 1; };
    if (sample.rows.empty() || sample.rows.back() >= sample.frame_rows ||
        std::ranges::adjacent_find(sample.rows, std::greater_equal()) != sample.rows.end() ||
        sample.probabilities.size() != sample.rows.size() ||
        !std::ranges::all_of(sample.probabilities, is_chance)) {
        throw InputError("a sample needs rows of its frame in rising order, each with a chance");
    }
}

std::vector<std::size_t> match_answers(NamedTable const& frame, Sample const& sample,
                                       NamedTable const& answers, std::string const& outcome,
                                       std::vector<Message>& warnings) {
    Matcher const matcher(frame, sample, answers, outcome);
    if (auto const id = matcher.shared_column(sample.selection.id)) {
        return matcher.by_id(*id);
    }
    try {
        return matcher.by_all_cells();
    } catch (InputError const&) {
        auto const naming = matcher.naming_column();
        if (!naming) {
            throw;
        }
        auto rows = matcher.by_id(*naming);
        if (auto const changed = matcher.changed_columns(rows); !changed.empty()) {
            warnings.emplace_back(
                fmt::format("some cells in {} differ from the frame's, which are the ones used",
                            fmt::join(changed, ", ")));
        }
        return rows;
    }
}

NamedTable with_rows_or_blanks(NamedTable const& answers, std::span<std::size_t const> rows) {
    std::vector present(rows.begin(), rows.end());
    std::ranges::replace(present, no_row, std::size_t{0});
    auto table = with_rows(answers, present);
    for (auto& column : std::get<Table>(table.content)) {
        for (std::size_t place = 0; place < rows.size(); ++place) {
            if (rows[place] == no_row && !column.numbers.empty()) {
                column.numbers[place] = Estimate::unknown;
            }
            if (rows[place] == no_row && !column.codes.empty()) {
                column.codes[place] = Column::missing_code;
            }
        }
    }
    return table;
}

}  // namespace epitome::detail
