/// The split job, of a table in memory or in pieces: plan, draw, and report.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "core/stopwatch.hpp"
#include "epitome/jobs/streamed_split.hpp"
#include "score/crossing_copies.hpp"
#include "sharing/combine.hpp"
#include "split/job/allocation_rules.hpp"
#include "split/job/label_bins.hpp"
#include "split/job/part_sums.hpp"
#include "split/job/shares.hpp"
#include "split/job/split_advice.hpp"
#include "split/job/split_plan.hpp"
#include "split/pipeline.hpp"

namespace epitome {
namespace {

using namespace detail;

/// What the report says of the labelled rows, added up batch by batch.
class Findings {
public:
    explicit Findings(SplitPlan const& plan)
        : plan_(plan),
          training_(plan.options.is_allocation ? std::nullopt : training_part(plan.options.shares)),
          sums_(plan.table.report.encoded, plan.options.shares.size()),
          copies_(*plan.table.rows),
          groups_(plan.has_groups ? plan.options.shares.size() : 0),
          trained_(training_ && plan.table.rows->format.has_strata
                       ? plan.table.rows->stratum_rows.size()
                       : 0) {}

    /// The batch's groups are whole.
    void add(RowBatch const& batch, LabelsView labels) {
        sums_.add(plan_.table.report.encoded, plan_.table.encoder->spreads(), batch.points(),
                  labels);
        copies_.add(batch, labels);
        for (std::size_t i = 0; !trained_.empty() && i < batch.size(); ++i) {
            trained_[batch.strata[i]] += labels[i] == training_ ? 1 : 0;
        }
        std::vector<std::uint64_t> pieces(groups_.empty() ? 0 : batch.size());
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            pieces[i] = batch.groups[i] + labels[i];
        }
        auto const codes = codes_by_appearance(pieces);
        for (std::size_t i = 0, seen = 0; i < codes.size(); ++i) {
            if (std::cmp_equal(codes[i], seen)) {
                ++seen;
                ++groups_[labels[i]];
            }
        }
    }

    /// Collective. The report has its sizes.
    void complete(SplitReport& report) {
        auto const& team = plan_.table.rows->team();
        add_up(team, sums_.sums);
        add_up(team, groups_);
        add_up(team, trained_);
        report.groups = groups_;
        report.mean_gap = sums_.largest_gap(plan_.table.report.encoded, report.sizes);
        report.crossing_copies = copies_.count();
        warn_of_untrained_classes(
            trained_, [&](std::size_t stratum) { return plan_.name_of_stratum(stratum); },
            report.warnings);
    }

private:
    SplitPlan const& plan_;
    std::optional<Part> training_;
    PartSums sums_;
    CrossingCopies copies_;
    std::vector<std::size_t> groups_;   ///< By part.
    std::vector<std::size_t> trained_;  ///< The training part's rows, by stratum.
};

/// `asked` are the shares as the user gave them.
void carry_out(SplitPlan& plan, std::span<double const> asked, StreamedSplit& result) {
    auto& report = result.report;
    auto& rows = *plan.table.rows;
    auto const& options = plan.options;
    Stopwatch const clock;
    auto const route = plan_route(rows, options);
    if (!route.in_regions && !route.in_order && rows.held() == nullptr) {
        throw NeedsWholeTable(route.reason);
    }
    Findings findings(plan);
    LabelBins bins(plan.table);
    auto split = draw_split(rows, options, route, [&](RowBatch const& batch, LabelsView labels) {
        findings.add(batch, labels);
        bins.add(batch, labels);
    });
    // An enrolment's coin knows no capacities. Where it overfills a part, the shares must be met.
    if (rows.held() != nullptr && options.method == nearly_random_name && !options.fixed.empty() &&
        first_overfull(split.sizes, plan.capacities)) {
        auto filling = options;
        filling.method = "fair";
        split = draw_split(rows, filling, route, [](RowBatch const&, LabelsView) {});
    }
    report.seconds = plan.seconds_on_copies + clock.seconds();
    if (rows.held() != nullptr) {
        findings.add(*rows.held(), split.labels);
    } else {
        std::move(bins).deliver(result);
    }

    auto& warnings = report.warnings;
    warnings.insert(warnings.end(), split.warnings.begin(), split.warnings.end());
    if (auto warning =
            crowding_warning(options.apart, options.groups, split.labels, plan.apart_names);
        !warning.empty()) {
        warnings.emplace_back(std::move(warning));
    }
    report.labels = std::move(split.labels);
    report.sizes = std::move(split.sizes);
    findings.complete(report);
    std::size_t const counted = options.counts_groups
                                    ? std::reduce(report.groups.begin(), report.groups.end())
                                    : rows.count();
    if (auto doubt = shares_warning(asked, counted); !doubt.empty() && plan.capacities.empty()) {
        warnings.emplace_back(std::move(doubt));
    }
    report.shares = options.shares;
    report.method = options.method;
    report.route = route;
    report.copies = plan.copies.rows;
    report.sets_of_copies = plan.copies.sets;
    report.has_target = !options.targets.empty();
    report.rows_kept = options.fixed.size() - std::ranges::count(options.fixed, unassigned);
    report.is_allocation = options.is_allocation;
    report.part_names = plan.part_names;
    report.capacities = plan.capacities;
    if (options.is_allocation) {
        check_allocation(plan, report);
    }
    report.table = std::move(plan.table.report);
    report.table.checksum = plan.table.encoder->checksum();
}

}  // namespace

SplitReport run_split(SplitRequest request) {
    StreamedSplit result;
    auto const asked = request.options.shares;
    SplitPlan plan(std::move(request), result.report.warnings);
    carry_out(plan, asked, result);
    return std::move(result.report);
}

void check_streamable(SplitRequest const& request) {
    if (auto const reason =
            reason_for_whole_table(options_with_method(request), !request.selection.apart.empty());
        !reason.empty()) {
        throw NeedsWholeTable(reason);
    }
}

StreamedSplit run_streamed_split(TablePieces const& pieces, SplitRequest const& request,
                                 Streaming const& streaming) {
    check_streamable(request);
    if (streaming.memory > 0 && streaming.memory < Streaming::least_memory) {
        throw InputError("the least that a split needs is " +
                         mention("memory", fmt::format("{}M", Streaming::least_memory >> 20)));
    }
    StreamedSplit result;
    SplitPlan plan(pieces, request, streaming, result.report.warnings);
    carry_out(plan, request.options.shares, result);
    return result;
}

}  // namespace epitome
