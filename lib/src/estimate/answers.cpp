#include "estimate/answers.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/format.h>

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

struct RowKeys {
    std::vector<std::uint64_t> drawn;     ///< By the shared columns.
    std::vector<std::uint64_t> complete;  ///< Of the drawn rows, by all their columns.
    std::vector<std::uint64_t> answered;
};

RowKeys keys_of(NamedTable const& drawn, std::string const& id, NamedTable const& answers,
                std::string const& outcome) {
    auto const headings = headings_of(drawn);
    auto const theirs = headings_of(answers);
    auto const twin_of = [&](std::size_t j) -> std::optional<std::size_t> {
        auto const name = heading_in_sample(headings[j].name, j);
        auto const twins = columns_called(theirs, name);
        bool const is_shared = twins.size() == 1 && columns_called(headings, name).size() <= 1 &&
                               twins.front() != find_column(theirs, outcome);
        return is_shared ? std::optional(twins.front()) : std::nullopt;
    };
    std::size_t const id_column = id.empty() ? headings.size() : find_column(headings, id);
    bool const goes_by_id = !id.empty() && twin_of(id_column);
    std::vector<std::uint64_t> const zeros(drawn.rows());
    RowKeys keys{zeros, zeros, std::vector<std::uint64_t>(answers.rows())};
    for (std::size_t j = 0; j < headings.size(); ++j) {
        if (goes_by_id && j != id_column) {
            continue;
        }
        auto const column = column_at(drawn, j);
        if (categories_of(column).levels() == 0) {
            continue;  // A blank column waits for answers.
        }
        auto const twin = twin_of(j);
        // A first column without a name only numbers the rows, and programs drop or rename it.
        if (twin || (!(j == 0 && column.name.empty()) &&
                     columns_called(theirs, heading_in_sample(column.name, j)).empty())) {
            add_cells(column, goes_by_id, keys.complete);
        }
        if (twin) {
            add_cells(column, goes_by_id, keys.drawn);
            add_cells(column_at(answers, *twin), goes_by_id, keys.answered);
        }
    }
    return keys;
}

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
                                       NamedTable const& answers, std::string const& outcome) {
    auto const keys = keys_of(with_rows(frame, sample.rows), sample.selection.id, answers, outcome);
    std::multimap<std::uint64_t, std::size_t> waiting;
    for (std::size_t place = 0; place < keys.drawn.size(); ++place) {
        auto const equal = waiting.find(keys.drawn[place]);
        if (equal != waiting.end() && keys.complete[equal->second] != keys.complete[place]) {
            throw InputError({answers.name},
                             "too few of the frame's columns are left to tell the "
                             "rows apart. Add the answers to the sample as it came");
        }
        waiting.emplace(keys.drawn[place], place);
    }
    std::vector<std::size_t> rows(sample.rows.size());
    for (std::size_t row = 0; row < keys.answered.size(); ++row) {
        auto const found = waiting.lower_bound(keys.answered[row]);
        if (found == waiting.end() || found->first != keys.answered[row]) {
            bool const recurs = std::ranges::count(keys.drawn, keys.answered[row]) > 0;
            throw located(
                answers,
                CellError(row,
                          std::string(recurs ? "this row stands here more often than it was drawn"
                                             : "this row is not one of the sample's, or else its "
                                               "cells or the frame have "
                                               "changed since the draw")));
        }
        rows[found->second] = row;
        waiting.erase(found);
    }
    if (!waiting.empty()) {
        throw InputError({answers.name},
                         fmt::format("{} of the sample's {} rows are not here. Keep every row, and "
                                     "leave the outcome blank where there is no answer",
                                     waiting.size(), rows.size()));
    }
    return rows;
}

}  // namespace epitome::detail
