#include "effect/mismatch.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "epitome/core/version.hpp"
#include "epitome/split/registry.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t most_rows_retried = 20'000;
constexpr std::size_t most_columns_retried = 30;

/// Whether the design gives the labels once `change` has been made to it.
template <class Change>
bool is_mended_by(EffectRequest const& request, Change const& change) {
    auto design = request.design;
    change(design);
    try {
        std::vector<Message> warnings;
        SplitPlan const plan(std::move(design), warnings);
        return labels_of_parts(split(plan.table.report.encoded.points, plan.options).labels,
                               request.labels)
            .has_value();
    } catch (InputError const&) {
        return false;
    }
}

Message blame_on_method(EffectRequest const& request) {
    for (std::string const method : {"fair", "random", "holdout", "refined", "hmp"}) {
        if (is_mended_by(request, [&](SplitRequest& design) { design.options.method = method; })) {
            if (has_equal_chances(method)) {
                return "They were made with " + mention("method", method);
            }
            return fmt::format(
                "They were made by the method {}{}, which does not give every row the same chance "
                "of each "
                "part. No randomisation test of them is valid",
                method, method == "refined" ? ", the default of release 1.0" : "");
        }
    }
    return {};
}

/// Whether the labels come from a split that used the outcome, and did not use these columns.
bool balanced_the_outcome(EffectRequest const& request, std::span<std::string const> unused = {}) {
    return is_mended_by(request, [&](SplitRequest& design) {
        auto& ignore = design.selection.ignore;
        ignore.pop_back();  // `run_effect` put the outcome last.
        ignore.insert(ignore.end(), unused.begin(), unused.end());
    });
}

Message outcome_was_a_feature(EffectRequest const& request) {
    return fmt::format(
        "The split balanced {} itself, so that column can show no effect. An outcome is measured "
        "after the allocation",
        excerpt(request.outcome));
}

Message blame_on_values(EffectRequest const& request, DesignRecord const& record) {
    Message cause =
        "The columns in use are not as they were at the split: a value was changed, or a row was "
        "added or removed. Use the values from before the allocation";
    auto const& selection = request.design.selection;
    if (selection.columns.empty() && std::ranges::count(record.columns, request.outcome) > 0 &&
        std::ranges::count(selection.ignore, request.outcome) == 1) {
        cause += fmt::format(
            ". The table had {} at the split already: if the split balanced it, restore it and "
            "give the outcome a column of its own",
            excerpt(request.outcome));
    }
    return cause;
}

/// Tries without the last column, the last two and so on, and then without each single one.
Message blame_on_columns(EffectRequest const& request, EncodedTable const& table) {
    std::vector<std::size_t> used;
    for (auto j = table.columns.size(); j-- > 0 && used.size() < most_columns_retried;) {
        if (table.columns[j].features > 0) {
            used.push_back(j);
        }
    }
    for (std::size_t attempt = 0; attempt < 2 * used.size(); ++attempt) {
        auto const suspects = attempt < used.size()
                                  ? std::span(used).first(attempt + 1)
                                  : std::span(used).subspan(attempt - used.size(), 1);
        std::vector<std::string> names;
        for (auto const j : suspects) {
            names.insert(names.begin(), table.columns[j].name);
        }
        auto const ignore = [&](SplitRequest& design) {
            design.selection.ignore.insert(design.selection.ignore.end(), names.begin(),
                                           names.end());
        };
        if (is_mended_by(request, ignore)) {
            return "The table has columns that the split did not use: give " +
                   mention("ignore", fmt::to_string(fmt::join(names, ",")));
        }
        if (attempt < used.size() && balanced_the_outcome(request, names)) {
            return outcome_was_a_feature(request);
        }
    }
    return {};
}

Message blame_on_sizes(EffectRequest const& request, Split const& drawn) {
    std::vector<std::size_t> sizes(request.label_names.size());
    for (auto const label : request.labels) {
        ++sizes[label];
    }
    if (std::ranges::is_permutation(sizes, drawn.sizes)) {
        return {};
    }
    return fmt::format("The labels' parts have {} rows, and the design's {}. Give the split's own ",
                       fmt::join(sizes, ", "), fmt::join(drawn.sizes, ", ")) +
           mention("parts") + " and constraints, and keep the rows without an outcome in the table";
}

}  // namespace

std::optional<Labels> labels_of_parts(LabelsView drawn, LabelsView labels) {
    Labels label_of(std::ranges::max(drawn) + 1, unassigned);
    for (std::size_t row = 0; row < drawn.size(); ++row) {
        auto const known = std::exchange(label_of[drawn[row]], labels[row]);
        if (known != unassigned && known != labels[row]) {
            return std::nullopt;
        }
    }
    auto sorted = label_of;
    std::ranges::sort(sorted);
    return std::ranges::adjacent_find(sorted) == sorted.end() ? std::optional(label_of)
                                                              : std::nullopt;
}

Message explain_mismatch(EffectRequest const& request, SplitPlan const& plan, Split const& drawn) {
    auto const& table = plan.table.report.encoded;
    auto const& record = request.record;
    if (record && record->version != version()) {
        return fmt::format(
            "They are from release {}, whose draws may differ from those of {}. Analyse them with "
            "that release",
            record->version, version());
    }
    if (balanced_the_outcome(request)) {
        return outcome_was_a_feature(request);
    }
    if (record && record->checksum != checksum_of(table)) {
        return blame_on_values(request, *record);
    }
    if (!record && table.points.rows() <= most_rows_retried) {
        if (auto cause = blame_on_method(request); !cause.empty()) {
            return cause;
        }
        if (auto cause = blame_on_columns(request, table); !cause.empty()) {
            return cause;
        }
    }
    if (auto cause = blame_on_sizes(request, drawn); !cause.empty()) {
        return cause;
    }
    auto const order = "the rows were sorted since, which " + mention("id") + " allows for";
    if (record) {
        return "The table fits the record, so the labels were edited or are another split's, an "
               "option overrides the record, or " +
               order;
    }
    return "Give the split's own " + mention("seed") + " and other options, or its " +
           mention("record") +
           ". If those are right, a value in the table was changed, the labels are from another "
           "release or were extended, or " +
           order;
}

}  // namespace epitome::detail
