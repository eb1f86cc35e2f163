#include "effect/provenance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <unordered_map>

#include "core/names.hpp"
#include "core/text.hpp"
#include "epitome/core/version.hpp"
#include "epitome/split/registry.hpp"
#include "split/constraints/strata.hpp"
#include "split/methods/design/biased_coin.hpp"
#include "split/methods/registry.hpp"
#include "table/roles.hpp"

namespace epitome::detail {
namespace {

// On fewer rows some wrong design would give the labels by chance, and on more it takes too long.
constexpr std::size_t fewest_rows_retried = 24;
constexpr std::size_t most_rows_retried = 5000;

/// For each part of `drawn`, the label that its rows have. Empty unless the two partitions are one.
Labels labels_of_parts(LabelsView drawn, LabelsView labels) {
    Labels label_of(std::ranges::max(drawn) + 1, unassigned);
    for (std::size_t row = 0; row < drawn.size(); ++row) {
        auto const known = std::exchange(label_of[drawn[row]], labels[row]);
        if (known != unassigned && known != labels[row]) {
            return {};
        }
    }
    auto sorted = label_of;
    std::ranges::sort(sorted);
    return sorted.front() != unassigned && std::ranges::adjacent_find(sorted) == sorted.end()
               ? label_of
               : Labels();
}

/// The labels in the order of the design's names. Without those, an arm that is called a control
/// comes first.
Labels labels_by_name(EffectRequest const& request) {
    constexpr std::array controls = {"control",  "ctrl",      "placebo", "sham",    "usual",
                                     "standard", "untreated", "vehicle", "waitlist"};
    auto const& names = request.label_names;
    auto const& asked = request.design.part_names;
    Labels order(names.size());
    std::iota(order.begin(), order.end(), 0);
    bool const are_asked = std::ranges::is_permutation(names, asked);
    std::ranges::stable_sort(order, {}, [&](Part label) -> std::ptrdiff_t {
        if (are_asked) {
            return std::ranges::find(asked, names[label]) - asked.begin();
        }
        auto const name = lower_case(names[label]);
        return std::ranges::any_of(controls, [&](auto word) { return name.starts_with(word); }) ? 0
                                                                                                : 1;
    });
    return order;
}

std::vector<std::string> ids_in(EffectRequest const& request) {
    auto const& id = request.design.selection.id;
    return id.empty() ? std::vector<std::string>() : ids_of(request.design.table, id);
}

/// That release had other defaults.
void as_in_release_1_1(SplitRequest& design) {
    design.options.method = design.options.method.empty() ? "fair" : design.options.method;
    design.options.frees_copies = true;
    design.selection.keeps_running_numbers = true;
}

Provenance planned(SplitRequest design) {
    Provenance found;
    found.plan = std::make_unique<SplitPlan>(std::move(design), found.warnings);
    found.plan->table.report.checksum = found.plan->table.encoder->checksum();
    return found;
}

/// Whether the plan gives the labels. If so, it notes that in `found`.
bool gives_labels(Provenance& found, LabelsView labels) {
    auto options = found.plan->options;
    options.execution.on_progress = {};
    auto const drawn = split(found.plan->table.report.encoded.points, options);
    found.label_of_part = labels_of_parts(drawn.labels, labels);
    found.is_drawn = !found.label_of_part.empty();
    return found.is_drawn;
}

/// The design once `change` has been made to it, if it then gives the labels.
template <class Change>
std::optional<Provenance> mended_by(EffectRequest const& request, Change const& change) {
    auto design = request.design;
    change(design);
    try {
        auto found = planned(std::move(design));
        return gives_labels(found, request.labels) ? std::optional(std::move(found)) : std::nullopt;
    } catch (InputError const&) {
        return std::nullopt;
    }
}

[[noreturn]] void refuse_balanced_outcome(EffectRequest const& request) {
    throw InputError(fmt::format(
        "the allocation balanced {} itself, so that column can show no effect. An outcome is "
        "measured after the allocation, and needs a column of its own",
        excerpt(request.outcome)));
}

/// Tries the design as one of `split` and of `allocate`, without these columns.
std::optional<Provenance> mended_without(EffectRequest const& request,
                                         std::span<std::string const> columns) {
    for (bool const uses_outcome : {false, true}) {
        for (bool const is_allocation : {false, true}) {
            auto found = mended_by(request, [&](SplitRequest& design) {
                auto& ignore = design.selection.ignore;
                ignore.resize(ignore.size() - (uses_outcome ? 1 : 0));
                ignore.insert(ignore.end(), columns.begin(), columns.end());
                design.options.is_allocation = is_allocation;
            });
            if (found && uses_outcome) {
                refuse_balanced_outcome(request);
            }
            if (found) {
                return found;
            }
        }
    }
    return std::nullopt;
}

/// Tries the other command, the other methods, and the table without its last columns.
std::optional<Provenance> search_design(EffectRequest const& request, EncodedTable const& table) {
    constexpr std::size_t most_columns_retried = 8;
    if (auto found = mended_without(request, {})) {
        return found;
    }
    for (std::string const method : {"fair", "random", "refined"}) {
        if (auto found =
                request.design.options.method.empty()
                    ? mended_by(request, [&](SplitRequest& own) { own.options.method = method; })
                    : std::nullopt) {
            return found;
        }
    }
    if (auto found = mended_by(request, as_in_release_1_1)) {
        return found;
    }
    std::vector<std::string> later;
    for (auto j = table.columns.size(); j-- > 0 && later.size() < most_columns_retried;) {
        if (table.columns[j].features > 0) {
            later.insert(later.begin(), table.columns[j].name);
            if (auto found = mended_without(request, later)) {
                found->warnings.push_back(
                    "the table has columns that the allocation did not use, so they are left out, "
                    "as by " +
                    mention("ignore", fmt::to_string(fmt::join(later, ","))));
                return found;
            }
        }
    }
    return std::nullopt;
}

/// Columns that the user lists anew are taken as they are.
void check_baseline(EffectRequest const& request, TableReport const& table) {
    auto const& record = *request.record;
    if (request.given.contains("columns")) {
        return;
    }
    std::vector<std::string> changed;
    if (record.baseline) {
        auto const now = baseline_of(table.encoded);
        auto const ignored = request.given.find("ignore");
        for (auto const& [name, summary] : *record.baseline) {
            auto const own = now.find(name);
            if (own == now.end()
                    ? ignored == request.given.end()
                    : own->second != summary && !request.given.contains("categorical")) {
                changed.push_back(excerpt(name));
            }
        }
    }
    bool const is_overridden = std::ranges::any_of(
        std::array{"ignore", "categorical", "weights", "group", "stratify", "metric"},
        [&](char const* name) {
            auto const given = request.given.find(name);
            auto const recorded = record.options.find(name);
            return given != request.given.end() &&
                   (recorded == record.options.end() || recorded->second != given->second);
        });
    if (changed.empty() && (is_overridden || has_recorded_values(record, table))) {
        return;
    }
    constexpr std::size_t most_named = 5;
    changed.resize(std::min(changed.size(), most_named));
    throw InputError(
        fmt::format(
            "the baseline{}{} is not as it was at the allocation: a value was changed, or a "
            "row or a column was added or removed. Use the values from before the "
            "allocation or, if they were corrected, list the baseline with ",
            changed.empty() ? "" : " in ", fmt::join(changed, ", ")) +
        mention("columns"));
}

/// Labels that stand in the recorded order, beside rows that do not, would be other patients'.
void check_places(EffectRequest const& request, TableReport const& table) {
    auto const& record = *request.record;
    auto const sums =
        checksums_of(parts_of(request.labels, labels_by_name(request)), ids_in(request));
    if (record.labels.empty() || sums.front() != record.labels.front() ||
        (sums.size() > 1 && sums == record.labels)) {
        return;
    }
    auto const now = baseline_of(table.encoded);
    auto const is_reordered = [&](auto const& column) {
        auto const& [name, summary] = column;
        return now.contains(name) && now.at(name) == summary && record.places.contains(name) &&
               table.places.sums.contains(name) &&
               table.places.sums.at(name) != record.places.at(name);
    };
    if (std::ranges::any_of(*record.baseline, is_reordered) ||
        (has_recorded_values(record, table) &&
         have_moved({record.rows, record.places}, table.places))) {
        throw InputError({request.design.table.name},
                         "the rows were sorted since the allocation, and these labels go by "
                         "position, so they would be other rows'. Restore the order. Only labels "
                         "that were made with an " +
                             mention("id") + " follow their rows");
    }
}

/// Each row's step. Empty unless the labels and the rows are the record's.
std::vector<std::int32_t> enrolment_steps(EffectRequest const& request, LabelsView label_of_part) {
    auto const& record = *request.record;
    auto const ids = ids_in(request);
    std::unordered_map<std::string, std::int32_t> step_of;
    for (std::size_t step = 1; step < record.steps.size(); ++step) {
        for (auto const& arrival : record.steps[step].arrivals) {
            step_of[id_by_value(arrival)] = static_cast<std::int32_t>(step);
        }
    }
    auto const parts = parts_of(request.labels, label_of_part);
    std::vector<std::int32_t> steps(parts.size());
    for (std::size_t row = 0; row < parts.size(); ++row) {
        auto const found = step_of.find(ids.empty() ? std::to_string(row) : id_by_value(ids[row]));
        steps[row] = found == step_of.end() ? 0 : found->second;
    }
    auto const sums = checksums_of(parts, ids);
    bool const fits = std::ranges::count(record.labels, sums.back()) > 0 &&
                      std::cmp_equal(std::ranges::count(steps, 0), record.steps.front().rows);
    return fits ? steps : std::vector<std::int32_t>();
}

Message cause_with_record(EffectRequest const& request) {
    auto const& record = *request.record;
    if (record.is_extension && record.steps.empty()) {
        return "they were extended, and the record does not have every step of one design";
    }
    if (record.version != version() || !record.baseline) {
        return fmt::format("they are from release {}, whose draws differ", record.version);
    }
    return "they were edited or are another allocation's, an option overrides the record, or the "
           "rows were sorted since, which " +
           mention("id") + " allows for";
}

Provenance trace_by_record(EffectRequest const& request) {
    auto const& record = *request.record;
    if (record.baseline && record.baseline->contains(request.outcome)) {
        refuse_balanced_outcome(request);
    }
    auto design = request.design;
    if (!record.baseline) {
        as_in_release_1_1(design);
    }
    auto found = planned(std::move(design));
    if (record.baseline) {
        check_baseline(request, found.plan->table.report);
        check_places(request, found.plan->table.report);
    }
    if (record.steps.size() > 1 && has_recorded_values(record, found.plan->table.report)) {
        found.label_of_part = labels_by_name(request);
        found.steps = enrolment_steps(request, found.label_of_part);
        found.is_drawn = !found.steps.empty();
    } else if (record.steps.size() == 1 || !record.is_extension) {
        gives_labels(found, request.labels);
    }
    if (!found.is_drawn && !record.baseline) {
        if (mended_by(request, [](SplitRequest& own) {
                as_in_release_1_1(own);
                own.selection.ignore.pop_back();
            })) {
            refuse_balanced_outcome(request);
        }
        check_baseline(request, found.plan->table.report);
    }
    if (!found.is_drawn) {
        found.warnings.push_back("the recorded design does not give these labels: " +
                                 cause_with_record(request));
    }
    return found;
}

/// A shuffle's law does not depend on who drew it. The draws keep the arms' real sizes.
Provenance as_any_shuffle(EffectRequest const& request, Provenance found) {
    found.is_drawn = found.is_assumed = true;
    found.label_of_part = labels_by_name(request);
    auto& options = found.plan->options;
    options.shares.clear();
    for (Part const label : found.label_of_part) {
        std::set<std::int32_t> groups;
        for (std::size_t row = 0; row < options.groups.size(); ++row) {
            if (request.labels[row] == label) {
                groups.insert(options.groups[row]);
            }
        }
        options.shares.push_back(static_cast<double>(
            groups.empty() ? std::ranges::count(request.labels, label) : std::ssize(groups)));
    }
    options.counts_groups = !options.groups.empty();
    found.warnings.push_back(
        "this seed does not give these labels, so the allocation itself cannot "
        "be drawn again. It is taken to be a shuffle, as " +
        mention("method", "random") + " says");
    return found;
}

/// Whether the labels prove that the design saw these columns. Most methods give the same labels
/// whatever the columns, and on a few units any method may.
bool shows_baseline(Provenance const& found) {
    auto const& options = found.plan->options;
    auto const units = options.groups.empty() ? found.plan->table.report.rows()
                                              : std::ranges::max(dense_codes(options.groups)) + 1;
    return found.is_drawn && units >= fewest_rows_retried &&
           (method_of(options).balances || options.method == nearly_random_name);
}

/// To adjust for a column that the treatment has changed would bias the effect. Only the strata
/// are known to be older, and the draws allow for those by themselves.
void keep_to_strata(SplitRequest design, Provenance& found) {
    auto const features = found.plan->table.report.encoded.points.columns();
    found.has_later_columns = found.is_drawn || design.selection.stratify.empty();
    if (!found.has_later_columns) {
        auto const headings = headings_of(design.table);
        auto const names = names_of_columns(headings);
        auto const roles = roles_of(headings, design.selection);
        for (std::size_t j = 0; j < names.size(); ++j) {
            if (!roles[j].is_stratum) {
                design.selection.ignore.push_back(names[j]);
            }
        }
        found.plan = planned(std::move(design)).plan;
    }
    if (features >
        (found.has_later_columns ? 0 : found.plan->table.report.encoded.points.columns())) {
        found.warnings.push_back(
            "no record says which columns are the baseline. To adjust for those that were measured "
            "before the allocation, list them with " +
            mention("columns"));
    }
}

Provenance trace_without_record(EffectRequest const& request) {
    auto design = request.design;
    bool const has_design = !design.options.shares.empty() || design.folds > 0;
    if (!has_design) {
        design.options.shares.assign(request.label_names.size(), 1);
        design.options.is_allocation = true;
    }
    auto found = planned(design);
    if (has_design && !gives_labels(found, request.labels)) {
        auto const rows = request.labels.size();
        if (request.design.options.method == "random") {
            found = as_any_shuffle(request, std::move(found));
        } else if (auto mended = rows >= fewest_rows_retried && rows <= most_rows_retried
                                     ? search_design(request, found.plan->table.report.encoded)
                                     : std::nullopt) {
            found = std::move(*mended);
        } else {
            found.warnings.push_back(
                "the design does not give these labels. If they are this release's, give the "
                "allocation's own " +
                mention("seed") + " and other options, or its " + mention("record"));
        }
    }
    if (design.selection.columns.empty() && !request.options.is_unadjusted &&
        !shows_baseline(found)) {
        keep_to_strata(std::move(design), found);
    }
    return found;
}

}  // namespace

Labels parts_of(LabelsView labels, LabelsView label_of_part) {
    Labels parts(labels.size());
    std::ranges::transform(labels, parts.begin(), [&](Part label) {
        return static_cast<Part>(std::ranges::find(label_of_part, label) - label_of_part.begin());
    });
    return parts;
}

Provenance trace_labels(EffectRequest const& request) {
    auto found = request.record ? trace_by_record(request) : trace_without_record(request);
    if (!found.is_drawn) {
        found.label_of_part = labels_by_name(request);
    } else if (auto const& method = found.plan->options.method; !has_equal_chances(method)) {
        found.warnings.emplace_back(fmt::format(
            "the method {} does not give every row the same chance of each part, so the arms may "
            "differ in ways that no analysis can see",
            method));
    }
    return found;
}

}  // namespace epitome::detail
