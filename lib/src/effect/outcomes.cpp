#include "effect/outcomes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "table/categories.hpp"
#include "table/outcome_column.hpp"

namespace epitome::detail {
namespace {

bool is_any_of(std::string const& word, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto other) { return same_name(word, other); });
}

/// Each row's `value_of(level, row)`, which is asked once for each level, with its first row. A
/// missing cell is NaN. Throws InputError if `event` is given, but is none of several levels.
template <class ValueOf>
std::vector<double> by_level(NamedTable const& table, Column const& column,
                             std::string const& event, ValueOf const& value_of) {
    auto const levels = categories_of(column);
    std::vector const names(levels.names.begin() + (levels.has_missing ? 1 : 0),
                            levels.names.end());
    if (!event.empty() && names.size() > 1 &&
        std::ranges::none_of(names, [&](auto const& name) { return same_name(name, event); })) {
        throw InputError({table.name},
                         mention("event") +
                             fmt::format(" must be in column {}: ", excerpt(column.name)) +
                             unknown_name_message("value", event, names));
    }
    std::vector<std::optional<double>> of_levels(levels.names.size());
    if (levels.has_missing) {
        of_levels.front() = std::numeric_limits<double>::quiet_NaN();
    }
    std::vector<double> values;
    for (auto const code : levels.codes) {
        auto& value = of_levels[code];
        value = value ? *value : value_of(levels.names[code], values.size());
        values.push_back(*value);
    }
    return values;
}

/// Numbers, or 1 and 0 for yes and no.
std::vector<double> outcomes_in(NamedTable const& table, std::string const& name) {
    auto const column = outcome_column(table, name);
    if (column.kind == Column::Kind::number) {
        return column.numbers;
    }
    return by_level(table, column, "", [&](std::string const& level, std::size_t row) -> double {
        auto const value = is_any_of(level, {"yes", "y", "true", "t"})   ? 1
                           : is_any_of(level, {"no", "n", "false", "f"}) ? 0
                                                                         : parse_number(level);
        if (value) {
            return *value;
        }
        bool const has_two_words = categories_of(column).levels() <= 2 &&
                                   std::ranges::none_of(column.levels, [](auto const& one) {
                                       return parse_number(one).has_value();
                                   });
        auto const cure = has_two_words ? "If the outcome has two values, name the event with " +
                                              mention("event") + "; if this means unknown, give "
                                        : "If it means unknown, give ";
        throw located(
            table, CellError(row, fmt::format("column {}: {} is neither a number nor yes or no. ",
                                              excerpt(column.name), excerpt(level)) +
                                      cure + mention("missing", level)));
    });
}

/// 1 for the event, and 0 for the column's commonest other value. Any third is an error.
std::vector<double> events_in(NamedTable const& table, EffectRequest const& request) {
    auto const column = column_of(table, request.outcome);
    auto const levels = categories_of(column);
    std::string other;
    for (std::size_t code = levels.has_missing ? 1 : 0, most = 0; code < levels.names.size();
         ++code) {
        if (!same_name(levels.names[code], request.event) && levels.counts[code] > most) {
            most = levels.counts[code];
            other = levels.names[code];
        }
    }
    return by_level(table, column, request.event, [&](std::string const& level, std::size_t row) {
        if (!same_name(level, request.event) && !same_name(level, other)) {
            throw located(
                table,
                CellError(row, fmt::format(
                                   "column {}: {} is neither {} nor {}. If it means unknown, give ",
                                   excerpt(column.name), excerpt(level), excerpt(request.event),
                                   excerpt(other)) +
                                   mention("missing", level)));
        }
        return same_name(level, request.event) ? 1.0 : 0.0;
    });
}

/// Other programs take a column that is 1 for an event, the reverse of `censored`.
bool is_named_for_events(std::string const& heading) {
    auto const has_any = [name = lower_case(heading)](std::initializer_list<char const*> words) {
        return std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; });
    };
    return has_any({"stat", "event", "died", "dead", "death", "relaps", "recur", "progress", "fail",
                    "observed", "delta"}) &&
           !has_any({"cens", "free", "alive"});
}

/// 0 where the column has the event, 1 where it has another value, and NaN where it has none.
std::vector<double> all_but_events(NamedTable const& table, Column const& column,
                                   std::string const& event, std::vector<Message>& warnings) {
    constexpr std::size_t most_named = 8;
    std::vector<std::string> others;
    auto flags = by_level(table, column, event, [&](std::string const& level, std::size_t /*row*/) {
        if (!same_name(level, event) && others.size() < most_named) {
            others.push_back(excerpt(level));
        }
        return same_name(level, event) ? 0.0 : 1.0;
    });
    if (others.size() > 1) {
        warnings.emplace_back(fmt::format("only {} is an event, so these count as censored: {}",
                                          excerpt(event), fmt::join(others, ", ")));
    }
    return flags;
}

std::vector<double> censoring_in(NamedTable const& table, EffectRequest const& request,
                                 std::span<double const> times, std::vector<Message>& warnings) {
    auto const column = column_of(table, request.censored);
    if (request.event.empty() && is_named_for_events(column.name)) {
        throw InputError({table.name},
                         fmt::format("by its name, column {} may mark the events and not the "
                                     "censored times. Give its value for an event, as in ",
                                     excerpt(column.name)) +
                             mention("event", "1"));
    }
    auto flags = request.event.empty() ? outcomes_in(table, request.censored)
                                       : all_but_events(table, column, request.event, warnings);
    for (std::size_t row = 0; row < flags.size(); ++row) {
        if (times[row] < 0) {
            throw located(table, CellError(row, "a time to an event cannot be negative"));
        }
        if (!std::isnan(times[row]) && flags[row] != 0 && flags[row] != 1) {
            auto const fault =
                std::isnan(flags[row])
                    ? Message("is empty, though the row has a time")
                    : "must be yes or no, or else name its value for an event with " +
                          mention("event");
            throw located(table,
                          CellError(row, fmt::format("column {} ", excerpt(column.name)) + fault));
        }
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

/// Whether `mark` lies far from all the outcomes that are not among `marks`, as -99 would. 0 never
/// does.
bool stands_apart(double mark, std::span<double const> marks, std::span<double const> outcomes) {
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    for (double const outcome : outcomes) {
        if (std::ranges::count(marks, outcome) == 0) {
            least = std::fmin(least, outcome);
            most = std::fmax(most, outcome);
        }
    }
    return (mark < 0 && least >= 0) ||
           (mark != 0 && std::max(least - mark, mark - most) > 1 + most - least);
}

void warn_of_usual_codes(std::span<double const> outcomes, std::vector<Message>& warnings) {
    constexpr std::array<double, 12> codes = {9,  99,  999,  9999,  99999, 888,
                                              -9, -99, -999, -9999, -88,   -888};
    for (double const code : codes) {
        if (std::ranges::count(outcomes, code) > 0 && stands_apart(code, codes, outcomes)) {
            warnings.push_back(fmt::format("the outcome {} lies far from the others, but counts. "
                                           "If it means unknown, give ",
                                           code) +
                               mention("missing", fmt::to_string(code)));
        }
    }
}

/// A number that marked a missing baseline marks a missing outcome too if it stands apart.
void apply_numeric_marks(DesignRecord const& record, std::span<double> outcomes,
                         std::vector<Message>& warnings) {
    std::vector<double> marks;
    for (auto const& mark : recorded_marks(record)) {
        if (auto const number = parse_number(mark);
            number && std::ranges::count(outcomes, *number) > 0) {
            marks.push_back(*number);
        }
    }
    for (double const mark : marks) {
        if (stands_apart(mark, marks, outcomes)) {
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
    Outcomes outcomes{has_censoring || request.event.empty() ? outcomes_in(table, request.outcome)
                                                             : events_in(table, request),
                      {}};
    if (request.record) {
        apply_numeric_marks(*request.record, outcomes.values, warnings);
    }
    warn_of_usual_codes(outcomes.values, warnings);
    if (has_censoring) {
        outcomes.censored = censoring_in(table, request, outcomes.values, warnings);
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
