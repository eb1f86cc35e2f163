#include "epitome/jobs/streamed_split.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "score/copies.hpp"
#include "split/job/part_sums.hpp"
#include "split/job/shares.hpp"
#include "split/job/split_advice.hpp"
#include "split/job/split_plan.hpp"
#include "split/pieces/combine.hpp"
#include "split/pieces/label_bins.hpp"
#include "split/pieces/row_sorting.hpp"

namespace epitome::detail {
namespace {

/// How a process divides its memory.
struct MemoryPlan {
    std::size_t rows = 0;
    std::size_t labels = 0;
    int threads = 1;
};

MemoryPlan plan_memory(RowFormat const& format, std::size_t rows, Streaming const& streaming,
                       Execution const& execution) {
    constexpr std::size_t megabyte = 1 << 20;
    std::size_t const share = rows * format.features * sizeof(float) / streaming.team.size;
    MemoryPlan plan{share + 3 * share / 8 + 16 * megabyte, 24 * megabyte, thread_count(execution)};
    // A region is held as records, as rows and in the method's own forms.
    std::size_t const per_thread =
        24 * megabyte + 4 * region_rows(format.features) * format.record_bytes();
    if (std::size_t const memory = streaming.memory; memory > 0) {
        if (2 * per_thread > memory) {
            throw InputError(fmt::format("a table of {} encoded columns needs ", format.features) +
                             mention("memory", fmt::format("{}M", 2 * per_thread / megabyte + 1)));
        }
        plan.rows =
            std::min(memory / 2 - 80 * megabyte, streaming.team.size > 1 ? plan.rows : memory);
        plan.labels = memory / 16;
        plan.threads = std::clamp(static_cast<int>(memory / 4 / per_thread), 1, plan.threads);
    }
    return plan;
}

/// What the regions of one rank, or of all, add up to.
struct RegionTotals {
    RegionCounts counts;
    PartSums sums;
    std::vector<std::size_t> groups;  ///< By part.

    auto fields() { return std::tie(counts.held, counts.has_equal_chances, sums.sums, groups); }

    void add(RowBatch const& rows, LabelsView labels, EncodedTable const& outline) {
        sums.add(outline, rows.points, labels);
        for (std::size_t i = 0, next = 0; i < rows.groups.size(); ++i) {
            if (std::cmp_equal(rows.groups[i], next)) {
                ++next;
                ++groups[labels[i]];
            }
        }
    }

    void merge(RegionTotals const& other) {
        counts.merge(other.counts);
        sums.merge(other.sums);
        std::ranges::transform(groups, other.groups, groups.begin(), std::plus());
    }
};

RegionTotals split_own_regions(SortedRows& sorted, PieceEncoder const& encoder,
                               SplitOptions const& options, Team const& team, LabelBins& labels) {
    std::size_t const parts = options.shares.size();
    RegionTotals const none{{},
                            {encoder.outline(), parts},
                            std::vector<std::size_t>(encoder.format().has_groups ? parts : 0)};
    std::vector<RegionTotals> totals(thread_count(options.execution), none);
    auto alone = options;
    alone.execution = {1};
    std::mutex bins_in_use;
    auto const split_one = [&](std::size_t turn, int thread) {
        std::size_t const region = team.rank + turn * team.size;
        auto const rows = encoder.format().read([&] {
            std::scoped_lock const lock(bins_in_use);
            return sorted.regions.take(region);
        }());
        auto const drawn =
            split_region(rows, region, sorted.sizes.row(region), alone, totals[thread].counts);
        totals[thread].add(rows, drawn, encoder.outline());
        std::scoped_lock const lock(bins_in_use);
        labels.add(rows, drawn);
    };
    parallel_for((sorted.regions.count() + team.size - 1 - team.rank) / team.size,
                 options.execution, split_one);
    auto all = none;
    std::ranges::for_each(totals, [&](RegionTotals const& own) { all.merge(own); });
    combine(team, all);
    return all;
}

void warn_of_untrained_strata(RegionCounts const& counts, PieceEncoder const& encoder,
                              SplitOptions const& options, std::vector<Message>& warnings) {
    auto const training = training_part(options.shares);
    std::size_t const parts = options.shares.size();
    std::vector<std::string> names;
    for (std::size_t stratum = 0; training && stratum < counts.held.size() / parts; ++stratum) {
        if (encoder.format().has_strata && counts.held[stratum * parts + *training] == 0) {
            names.push_back(excerpt(encoder.name_of_stratum(stratum)));
        }
    }
    if (!names.empty()) {
        warnings.emplace_back(untrained_classes_warning(names, names.size()));
    }
}

StreamedSplit split_typed_pieces(TypedPieces& pieces, SplitRequest const& request,
                                 Streaming const& streaming) {
    StreamedSplit result;
    auto& report = result.report;
    auto& warnings = report.warnings;
    auto const& team = streaming.team;
    auto const& execution = request.options.execution;
    Stopwatch const encoding_clock;
    auto options = request.options;
    options.method = method_of(request);
    options.shares = shares_of(request, pieces.rows());
    check_part_names(request.part_names, options.shares.size());
    check_split(pieces.rows(), options);
    auto selection = request.selection;
    selection.keeps_level_codes = takes_level_codes(request);
    PieceEncoder const encoder(pieces, selection, team, warnings);
    options.targets = encoder.targets();
    options.level_columns = level_columns_of(encoder.outline());
    warn_of_unused_options(options, selection, warnings);

    auto const memory = plan_memory(encoder.format(), pieces.rows(), streaming, execution);
    options.execution = stage_of(execution, 0.1, 0.2);
    auto sorted = sort_into_regions(encoder, pieces.rows(), options, memory.rows, streaming);
    pieces.release();
    report.table = {.encoded = encoder.outline(),
                    .seconds = encoding_clock.seconds(),
                    .streamed_rows = pieces.rows()};
    auto& encoded = report.table.encoded;
    encoded.points = std::move(sorted.sample);

    Stopwatch const clock;
    options.execution = stage_of(execution, 0.2, 1);
    options.execution.threads = memory.threads;
    LabelBins labels(pieces.rows(), memory.labels, streaming);
    auto totals = split_own_regions(sorted, encoder, options, team, labels);
    report.seconds = clock.seconds();

    auto split = conclude_regions(totals.counts, options);
    warnings.insert(warnings.end(), split.warnings.begin(), split.warnings.end());
    if (auto doubt = shares_warning(request.options.shares, pieces.rows()); !doubt.empty()) {
        warnings.emplace_back(std::move(doubt));
    }
    warn_of_untrained_strata(totals.counts, encoder, options, warnings);
    for (std::size_t j = 0; j < encoded.columns.size(); ++j) {
        if (auto& column = encoded.columns[j]; pieces.roles()[j].is_group) {
            auto const blanks = selection.frees_blank_groups ? column.missing : column.missing > 0;
            column.levels = sorted.groups.count - blanks;
        }
    }
    report.sizes = std::move(split.sizes);
    report.groups = std::move(totals.groups);
    report.shares = options.shares;
    report.method = options.method;
    report.has_target = !options.targets.empty();
    report.mean_gap = totals.sums.largest_gap(encoded, report.sizes);
    report.crossing_copies = labels.count_crossing_copies();
    warn_of_copies(report.crossing_copies, pieces.rows(), encoded, false, warnings);
    result.part_of = std::move(labels).deliver();
    return result;
}

}  // namespace
}  // namespace epitome::detail

namespace epitome {

void check_streamable(SplitRequest const& request) {
    auto const& options = request.options;
    auto const& selection = request.selection;
    if (auto const method = detail::method_of(request); method != "fair" && method != "holdout") {
        throw NeedsWholeTable(mention("method", method) + " needs the whole table");
    }
    for (auto const& [is_given, option] :
         {std::pair{!selection.id.empty(), mention("id")},
          {!selection.apart.empty() || !options.apart.empty(), mention("apart")},
          {selection.uses_cosine, mention("metric", "cosine")},
          {options.keep_duplicates_together, mention("keep-duplicates-together")},
          {options.counts_groups, mention("count", "groups")},
          {!options.fixed.empty(), mention("extend")},
          {!options.groups.empty() || !options.strata.empty() || !options.targets.empty() ||
               options.tags.columns() > 0 || request.target_table.rows() > 0,
           Message("a list with an entry for each row")}}) {
        if (is_given) {
            throw NeedsWholeTable(option + " needs the whole table");
        }
    }
}

StreamedSplit run_streamed_split(TablePieces const& pieces, SplitRequest const& request,
                                 Streaming const& streaming) {
    check_streamable(request);
    if (streaming.memory > 0 && streaming.memory < Streaming::least_memory) {
        throw InputError("the least that a split needs is " +
                         mention("memory", fmt::format("{}M", Streaming::least_memory >> 20)));
    }
    Stopwatch const clock;
    detail::TypedPieces typed(pieces, request.selection, streaming,
                              stage_of(request.options.execution, 0, 0.1));
    double const seconds = clock.seconds();
    try {
        auto result = detail::split_typed_pieces(typed, request, streaming);
        result.report.table.name = pieces.name;
        result.report.table.seconds += seconds;
        return result;
    } catch (CellError const& error) {
        if (auto located = typed.located(error)) {
            throw *std::move(located);
        }
        // The rank that has the row fails too, and can say where it is.
        streaming.team.exchange(std::vector<std::string>(streaming.team.size));
        throw;
    } catch (InputError const& error) {
        if (!error.location().file.empty()) {
            throw;
        }
        throw InputError({pieces.name}, error.message());
    }
}

}  // namespace epitome
