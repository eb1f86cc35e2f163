#include "epitome/jobs/estimate_job.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "estimate/answers.hpp"
#include "estimate/means.hpp"
#include "table/categories.hpp"
#include "table/outcome_column.hpp"

namespace epitome {
namespace {

using namespace detail;

constexpr std::size_t most_values = 100;
constexpr std::size_t most_subgroups = 1000;
constexpr std::size_t least_answers = 3;

/// The drawn rows of a frame that holds the outcome.
NamedTable answers_in_frame(EstimateRequest const& request, std::vector<Message>& warnings) {
    auto const& frame = request.outcome_table.rows() > 0 ? request.outcome_table : request.frame;
    auto const column = column_of(frame, request.outcome);
    std::vector<std::size_t> strays;
    for (std::size_t row = 0; row < column.rows(); ++row) {
        bool const is_missing = column.kind == Column::Kind::text ? column.codes[row] < 0
                                                                  : std::isnan(column.numbers[row]);
        if (!is_missing && !std::ranges::binary_search(request.sample.rows, row)) {
            strays.push_back(row);
        }
    }
    if (!strays.empty() && strays.size() + request.sample.rows.size() < column.rows()) {
        throw located(frame, CellError(strays.front(),
                                       fmt::format("this row has an answer, but is not one of the "
                                                   "sample's ({} such rows)",
                                                   strays.size())));
    }
    if (!strays.empty()) {
        warnings.emplace_back("the outcome is known outside the sample too, but is not used there");
    }
    return with_rows(frame, request.sample.rows);
}

bool is_yes(std::string_view word) {
    return same_name(word, "yes") || same_name(word, "y") || same_name(word, "true");
}

/// Gives words that differ only in letter case their commonest spelling. Codes of one or two
/// letters, such as the genotypes Aa and AA, stay apart unless the question is one of yes and no.
Categories words_in(Column column) {
    auto typed = categories_of(column);
    if (std::ranges::all_of(typed.names,
                            [](auto const& word) { return word.size() <= 2 && !is_yes(word); })) {
        return typed;
    }
    std::map<std::string, std::int32_t> commonest;
    for (std::int32_t const code : typed.codes) {
        auto& best = commonest.emplace(lower_case(typed.names[code]), code).first->second;
        if (std::pair(typed.counts[code], code) > std::pair(typed.counts[best], best)) {
            best = code;
        }
    }
    column.levels = typed.names;
    for (std::size_t row = 0; row < column.rows(); ++row) {
        if (column.codes[row] >= 0) {
            column.codes[row] = commonest[lower_case(typed.names[typed.codes[row]])];
        }
    }
    return categories_of(column);
}

/// A row for each of the outcome's `values`, which it finds, or one of numbers.
Matrix<double> outcomes_in(NamedTable const& answers, std::string const& name,
                           std::vector<std::string>& values, std::vector<Message>& warnings) {
    auto const column = outcome_column(answers, name);
    if (column.kind == Column::Kind::number) {
        return {column.numbers, 1, column.numbers.size()};
    }
    if (!column.warning.empty()) {
        throw InputError({answers.name}, column.warning + column.cure);
    }
    auto const levels = words_in(column);
    if (levels.levels() > most_values) {
        throw InputError(
            {answers.name},
            fmt::format("the outcome {} has {} values in words, and at most {} can have "
                        "shares",
                        excerpt(column.name), levels.levels(), most_values));
    }
    if (auto warning = letter_case_warning(column.name, levels.names)) {
        warnings.emplace_back(std::move(*warning));
    }
    std::vector<std::int32_t> codes(levels.levels());
    std::iota(codes.begin(), codes.end(), levels.has_missing ? 1 : 0);
    std::ranges::stable_sort(codes, std::greater(), [&](std::int32_t code) {
        return std::pair(is_yes(levels.names[code]), levels.counts[code]);
    });
    auto names = levels.names;
    // A share of yes that is 0 must not turn into a share of no.
    for (auto const& [no, yes] :
         {std::pair("no", "yes"), std::pair("n", "y"), std::pair("false", "true")}) {
        if (codes.size() == 1 && same_name(names[codes.front()], no)) {
            codes.insert(codes.begin(), static_cast<std::int32_t>(names.size()));
            names.emplace_back(yes);
        }
    }
    Matrix<double> outcomes(std::max<std::size_t>(codes.size(), 1), column.rows(),
                            Estimate::unknown);
    for (std::size_t k = 0; k < codes.size(); ++k) {
        values.push_back(names[codes[k]]);
        for (std::size_t row = 0; row < column.rows(); ++row) {
            if (column.codes[row] >= 0) {
                outcomes(k, row) = levels.codes[row] == codes[k] ? 1 : 0;
            }
        }
    }
    return outcomes;
}

/// Nothing but zeros may as well be amounts that are rarely paid, and nothing but ones a count.
bool are_events(std::span<double const> outcomes) {
    return std::ranges::count(outcomes, 1) > 0 && std::ranges::count(outcomes, 0) > 0 &&
           std::ranges::none_of(outcomes, [](double x) { return x < 0 || (x > 0 && x != 1); });
}

/// Only what the draw knew of all rows may enter the model: a later column may be another answer.
EncodedTable encode_frame(EstimateRequest const& request) {
    auto selection = request.sample.selection;
    auto const headings = headings_of(request.frame);
    auto const outcome = columns_called(headings, request.outcome);
    std::set<std::string> const known(request.sample.columns.begin(), request.sample.columns.end());
    std::set<std::string> absent = known;
    for (std::size_t j = 0; j < headings.size(); ++j) {
        auto const name = headings[j].name.empty() ? std::to_string(j + 1) : headings[j].name;
        absent.erase(name);
        if (!known.contains(name) || std::ranges::count(outcome, j) > 0) {
            selection.ignore.push_back(name);
        }
    }
    if (!absent.empty()) {
        throw InputError({request.frame.name}, "the sample was drawn from a frame with a column " +
                                                   excerpt(*absent.begin()));
    }
    selection.stratify.clear();
    selection.keeps_level_codes = true;
    std::vector<Message> said_at_the_draw;
    return encode(request.frame, selection, said_at_the_draw);
}

std::vector<double> sizes_in(EstimateRequest const& request) {
    auto const& name = request.sample.proportional_to;
    if (name.empty()) {
        return {};
    }
    auto column = column_of(request.frame, name);
    if (column.numbers.empty() ||
        !std::ranges::all_of(column.numbers, [](double x) { return x > 0 && std::isfinite(x); })) {
        throw InputError({request.frame.name},
                         fmt::format("the sizes in {} have changed since the draw", excerpt(name)));
    }
    return std::move(column.numbers);
}

/// By the frame's column if it has that one for all its rows, and otherwise by the answers'.
Categories subgroups_of(EstimateRequest const& request, NamedTable const& answers) {
    bool const is_answer = !columns_called(headings_of(answers), request.by).empty() &&
                           columns_called(headings_of(request.frame), request.by).empty();
    auto subgroups = categories_of(column_of(is_answer ? answers : request.frame, request.by));
    auto const missing_in_sample = std::ranges::count_if(request.sample.rows, [&](std::size_t row) {
        return !is_answer && subgroups.codes[row] == 0;
    });
    if (!is_answer && subgroups.has_missing &&
        subgroups.missing() - missing_in_sample == request.frame.rows() - answers.rows() &&
        !columns_called(headings_of(answers), request.by).empty()) {
        subgroups = categories_of(column_of(answers, request.by));
    }
    if (subgroups.names.size() > most_subgroups) {
        throw InputError(mention("by") +
                         fmt::format(" takes at most {} subgroups, but {} has {} values",
                                     most_subgroups, excerpt(request.by), subgroups.names.size()));
    }
    return subgroups;
}

/// Throws InputError if too few rows or groups have answered for any interval.
void weigh_response(Survey const& survey, std::string const& outcome,
                    std::vector<Message>& warnings) {
    constexpr std::size_t few = 20;
    std::set<std::size_t> units;
    std::size_t answers = 0;
    for (std::size_t i = 0; i < survey.rows.size(); ++i) {
        if (!std::isnan(survey.outcomes(0, i))) {
            ++answers;
            if (units.size() < few) {
                units.insert(survey.clusters.empty() ? i : survey.clusters[survey.rows[i]]);
            }
        }
    }
    char const* const things = survey.clusters.empty() ? "rows" : "groups";
    if (answers == survey.points.rows()) {
        return;
    }
    if (units.size() < least_answers) {
        throw InputError(fmt::format("{} {} have an answer in {}, but an estimate needs {}",
                                     units.size(), things, excerpt(outcome), least_answers));
    }
    if (units.size() < few) {
        warnings.emplace_back(fmt::format(
            "with answers from only {} {}, the interval is too short if the outcome is skewed",
            units.size(), things));
    }
    if (answers < survey.rows.size()) {
        warnings.emplace_back(
            fmt::format("{} of the {} rows have no answer. They are taken to be like the rows that "
                        "answered and have the same columns",
                        survey.rows.size() - answers, survey.rows.size()));
    }
}

}  // namespace

Options options_of(EstimateRequest& request) {
    return {
        {"outcome", request.outcome, "The answers: numbers for a mean, or words for shares", "COL"},
        {"by", request.by, "Also estimate for each value of this column", "COL"}};
}

std::string heading_in_sample(std::string const& name, std::size_t place) {
    auto const position = std::to_string(place + 1);
    return name.empty() || name == position ? "column_" + position : name;
}

EstimateReport run_estimate(EstimateRequest const& request) {
    auto const& sample = request.sample;
    check_sample(sample, request.frame);
    EstimateReport report{.warnings = request.answers.warnings};
    auto const answers =
        request.answers.rows() == 0
            ? answers_in_frame(request, report.warnings)
            : with_rows_or_blanks(
                  request.outcome_table.rows() > 0 ? request.outcome_table : request.answers,
                  match_answers(request.frame, sample, request.answers, request.outcome,
                                report.warnings));
    auto const outcomes = outcomes_in(answers, request.outcome, report.values, report.warnings);
    auto const encoded = encode_frame(request);
    auto const sizes = sizes_in(request);
    auto const subgroups = request.by.empty() ? Categories() : subgroups_of(request, answers);
    Survey const survey{.points = encoded.points,
                        .sizes = sizes,
                        .clusters = encoded.groups,
                        .rows = sample.rows,
                        .chances = sample.probabilities,
                        .outcomes = outcomes,
                        .are_shares = !report.values.empty() || are_events(outcomes.values()),
                        .subgroups = subgroups.codes,
                        .subgroup_count = subgroups.names.size()};
    weigh_response(survey, request.outcome, report.warnings);
    auto const estimates = estimate_means(survey, request.execution);
    report.whole.by_value.assign(estimates.row(0).begin(), estimates.row(0).end());
    if (auto const& whole = estimates(0, 0); std::isinf(whole.high - whole.low)) {
        report.warnings.emplace_back(fmt::format(
            "every answer is {}, so nothing shows how large others may be, and the interval has no "
            "end. If the question is one of yes and no, write those words",
            whole.mean));
    }
    for (std::size_t group = 0; group < subgroups.names.size(); ++group) {
        auto const own = estimates.row(group + 1);
        report.subgroups.push_back({subgroups.names[group], {own.begin(), own.end()}});
    }
    return report;
}

}  // namespace epitome
