#include "effect/outcomes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "table/categories.hpp"
#include "table/outcome_fault.hpp"

namespace epitome::detail {
namespace {

bool is_any_of(std::string const& word, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto other) { return same_name(word, other); });
}

/// 1 or 0 for each of the column's values, and NaN for the missing cells.
std::vector<double> values_of_levels(NamedTable const& table, Column const& column,
                                     Categories const& levels, std::string const& event) {
    std::vector<double> values(levels.names.size(), std::numeric_limits<double>::quiet_NaN());
    std::string other;
    for (std::size_t code = levels.has_missing ? 1 : 0; code < values.size(); ++code) {
        auto const& level = levels.names[code];
        if (auto const number = parse_number(level); number && event.empty()) {
            values[code] = *number;
            continue;
        }
        bool const is_yes =
            event.empty() ? is_any_of(level, {"yes", "y", "true", "t"}) : same_name(level, event);
        bool const is_no = event.empty() ? is_any_of(level, {"no", "n", "false", "f"})
                                         : other.empty() || same_name(level, other);
        if (!is_yes && !is_no) {
            std::size_t const row = std::ranges::find(levels.codes, code) - levels.codes.begin();
            auto cure = event.empty()
                            ? Message("is neither a number nor yes or no")
                            : fmt::format("is neither {} nor {}", excerpt(event), excerpt(other));
            cure += event.empty() && levels.levels() <= 2 &&
                            std::ranges::none_of(
                                levels.names,
                                [](auto const& name) { return parse_number(name).has_value(); })
                        ? ". If the outcome has two values, name the event with " +
                              mention("event") + "; if this means unknown, give " +
                              mention("missing", level)
                        : ". If it means unknown, give " + mention("missing", level);
            throw located(table, CellError(row, fmt::format("column {}: {} ", excerpt(column.name),
                                                            excerpt(level)) +
                                                    cure));
        }
        other = is_yes ? other : level;
        values[code] = is_yes ? 1 : 0;
    }
    return values;
}

std::vector<double> outcomes_in(NamedTable const& table, std::string const& name,
                                std::string const& event) {
    auto const column = column_of(table, name);
    if (column.fault && event.empty()) {
        throw detail::fault_of_outcome(table, *column.fault);
    }
    if (column.kind == Column::Kind::date) {
        throw InputError({table.name}, fmt::format("the outcome {} holds dates or times. Give a "
                                                   "number, such as the days since the start",
                                                   excerpt(column.name)));
    }
    if (column.kind == Column::Kind::number && event.empty()) {
        auto const infinite =
            std::ranges::find_if(column.numbers, [](double x) { return std::isinf(x); });
        if (infinite != column.numbers.end()) {
            throw located(table,
                          CellError(infinite - column.numbers.begin(), "the outcome is infinite"));
        }
        return column.numbers;
    }
    auto const levels = categories_of(column);
    auto const values = values_of_levels(table, column, levels, event);
    std::vector<double> outcomes(levels.codes.size());
    std::ranges::transform(levels.codes, outcomes.begin(), [&](auto code) { return values[code]; });
    return outcomes;
}

std::vector<double> censoring_in(NamedTable const& table, EffectRequest const& request,
                                 std::span<double const> times) {
    auto flags = outcomes_in(table, request.censored, request.event);
    for (std::size_t row = 0; row < flags.size(); ++row) {
        if (times[row] < 0) {
            throw located(table, CellError(row, "a time to an event cannot be negative"));
        }
        if (!std::isnan(times[row]) && flags[row] != 0 && flags[row] != 1) {
            throw located(
                table, CellError(row, fmt::format("column {} must be yes or no, or else name its "
                                                  "value for an event with ",
                                                  excerpt(request.censored)) +
                                          mention("event")));
        }
        flags[row] = request.event.empty() ? flags[row] : 1 - flags[row];
    }
    return flags;
}

std::vector<std::string> recorded_marks(DesignRecord const& record) {
    auto const found = record.options.find("missing");
    auto const* const marks = found == record.options.end()
                                  ? nullptr
                                  : std::get_if<std::vector<std::string>>(&found->second);
    return marks == nullptr ? std::vector<std::string>() : *marks;
}

/// A number that marked a missing baseline marks a missing outcome too if it lies far from all the
/// others, as -99 would. 0 never does.
void apply_numeric_marks(DesignRecord const& record, std::span<double> outcomes,
                         std::vector<Message>& warnings) {
    std::vector<double> marks;
    for (auto const& mark : recorded_marks(record)) {
        if (auto const number = parse_number(mark);
            number && std::ranges::count(outcomes, *number) > 0) {
            marks.push_back(*number);
        }
    }
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    for (double const outcome : outcomes) {
        if (std::ranges::count(marks, outcome) == 0) {
            least = std::fmin(least, outcome);
            most = std::fmax(most, outcome);
        }
    }
    for (double const mark : marks) {
        bool const is_negative_code = mark < 0 && least >= 0;
        if (is_negative_code ||
            (mark != 0 && std::max(least - mark, mark - most) > 1 + most - least)) {
            std::ranges::replace(outcomes, mark, std::numeric_limits<double>::quiet_NaN());
        } else {
            warnings.push_back(
                fmt::format(
                    "{} marked a missing baseline, but counts as an outcome. If it is none, "
                    "give ",
                    mark) +
                mention("missing", fmt::to_string(mark)));
        }
    }
}

}  // namespace

Outcomes outcomes_of(EffectRequest const& request, std::vector<Message>& warnings) {
    auto const& table =
        request.outcome_table.rows() > 0 ? request.outcome_table : request.design.table;
    bool const has_censoring = !request.censored.empty();
    Outcomes outcomes{outcomes_in(table, request.outcome, has_censoring ? "" : request.event), {}};
    if (request.record) {
        apply_numeric_marks(*request.record, outcomes.values, warnings);
    }
    if (has_censoring) {
        outcomes.censored = censoring_in(table, request, outcomes.values);
    }
    return outcomes;
}

}  // namespace epitome::detail

std::vector<std::string> epitome::missing_outcomes(DesignRecord const& record,
                                                   std::vector<std::string> given) {
    std::ranges::copy_if(detail::recorded_marks(record), std::back_inserter(given),
                         [](std::string const& mark) { return !parse_number(mark); });
    return given;
}
