#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/parallel.hpp"
#include "epitome/jobs/allocation.hpp"
#include "epitome/jobs/streamed_split.hpp"
#include "io/record_file.hpp"
#include "io/scratch_file.hpp"
#include "io/turn.hpp"
#include "memory.hpp"
#include "split_outputs.hpp"
#include "split_summary.hpp"

namespace epitome::cli {
namespace {

SplitReport split_with_progress(SplitRequest request, int threads) {
    ProgressBar bar("splitting");
    request.options.execution = bar.execution(threads);
    return run_split(std::move(request));
}

/// Finds the record of the labels to extend, and goes on with its design.
void take_earlier_design(SplitArguments& arguments) {
    arguments.earlier =
        io::find_record(arguments.extend, arguments.label_column, arguments.warnings,
                        {arguments.record, io::record_beside(arguments.common.output)});
    if (!arguments.earlier && !arguments.request.options.is_allocation) {
        arguments.earlier = io::record_before_edits(arguments.extend, arguments.warnings);
    }
    if (arguments.earlier) {
        carry_over(*arguments.earlier, arguments.request, arguments.table.reading.cells,
                   arguments.given);
    } else if (arguments.request.options.is_allocation && !arguments.warnings.empty()) {
        throw InputError(
            {arguments.extend.string()},
            fmt::format("these labels have changed since {} was written. Restore them, or else "
                        "remove that record and give the design again",
                        io::record_beside(arguments.extend).string()));
    }
}

io::NamedLabels read_earlier(SplitArguments const& arguments, io::TableRows rows) {
    std::optional<io::Peek> peek;
    if (arguments.enrols_in_place()) {
        peek.emplace();
    }
    // Where the labels are replaced, a row that the table lacks would be lost for good.
    rows.may_have_lost_rows = !peek;
    bool const is_own = holds_own_labels(arguments.table, arguments.extend);
    auto earlier = io::read_earlier_labels(arguments.extend, rows, arguments.request.part_names,
                                           arguments.label_column,
                                           is_own ? arguments.table.reading : io::ReadOptions());
    earlier.warnings.insert(earlier.warnings.end(), arguments.warnings.begin(),
                            arguments.warnings.end());
    if (arguments.request.options.is_allocation && !arguments.earlier &&
        std::ranges::any_of(earlier.labels, [](Part part) { return part != unassigned; })) {
        earlier.warnings.emplace_back(
            Location{arguments.extend.string()},
            "no record lies beside these labels, so only the options given now count. If it is "
            "elsewhere, name it with " +
                mention("record"));
    }
    return earlier;
}

/// Fixes the rows that the labels to extend have placed. `earlier` must outlive the request. Only
/// an allocation needs more of the table than its headings.
void fix_earlier_rows(SplitArguments& arguments, io::NamedLabels& earlier, NamedTable const& table,
                      SplitRequest& request) {
    request.options.fixed = earlier.labels;
    request.fixed_name = arguments.extend.string();
    if (arguments.earlier) {
        check_earlier_rows(*arguments.earlier, request, arguments.given, earlier.warnings);
        leave_out_later_columns(*arguments.earlier, table, request, arguments.given);
    }
    if (holds_own_labels(arguments.table, arguments.extend)) {
        request.selection.ignore.push_back(earlier.column);
    }
    if (request.part_names.empty() && !earlier.names.empty()) {
        auto const& shares = request.options.shares;
        if (std::ranges::adjacent_find(shares, std::not_equal_to()) != shares.end()) {
            throw InputError(
                {request.fixed_name},
                fmt::format(
                    "these parts have names, so name the shares too, as in --parts {}=1,...",
                    earlier.names.front()));
        }
        request.part_names = earlier.names;
    }
}

/// One command, from its arguments to its files. Only the team's leader writes and speaks.
class SplitJob {
public:
    SplitJob(SplitArguments& arguments, parallel::MpiTeam const& team, int threads)
        : arguments_(arguments), team_(team), threads_(threads) {}

    void run() {
        team_.together([&] { check_arguments(); });
        bool const has_ranks = team_.size() > 1;
        std::string reason;
        if (has_ranks && std::ranges::any_of(arguments_.table.files(), is_pipe)) {
            reason = "a pipe has only one reader";
        } else if (arguments_.request.options.is_allocation && !arguments_.extend.empty()) {
            reason = "an enrolment needs the whole table";
        } else if (has_ranks || arguments_.streaming.memory > 0) {
            try {
                split_in_pieces();
                return;
            } catch (NeedsWholeTable const& error) {
                reason = error.what();
            }
        }
        if (!team_.leads()) {
            return;
        }
        if (has_ranks) {
            say(fmt::format("this split runs on rank 0 alone, as {}", reason));
        }
        if (arguments_.streaming.memory > 0) {
            limit_memory(arguments_.streaming.memory, thread_count({threads_}), reason);
        }
        split_whole();
    }

private:
    void check_arguments() {
        auto const& request = arguments_.request;
        if (request.options.shares.empty() && request.folds == 0 && arguments_.extend.empty() &&
            request.capacities.empty()) {
            throw InputError(
                request.options.is_allocation
                    ? "name the parts: --parts control=1,drug=1 or --capacity 96, for example"
                    : "say how to split: --parts 80,20 or --folds 5, for example");
        }
        if (!arguments_.streaming.scratch.empty()) {
            io::ScratchFile const trial(arguments_.streaming.scratch_folder());
        }
        if (team_.leads()) {
            outputs_.emplace(arguments_);
        }
    }

    void split_in_pieces() {
        auto request = arguments_.request;
        check_streamable(request);
        if (!request.capacities.empty() && !arguments_.parts_folder.empty()) {
            throw NeedsWholeTable("the capacities need the number of rows");
        }
        auto const streaming = arguments_.streaming.streaming(team_);
        StreamedSplit split;
        bool is_shared = false;
        io::NamedLabels earlier;
        team_.together([&] {
            auto table = arguments_.table;
            table.reading.scratch = arguments_.streaming.scratch_folder();
            file_ = open_table(table);
            if (!arguments_.extend.empty()) {
                earlier = read_earlier(arguments_, io::rows_of(*file_, request.selection.id));
                fix_earlier_rows(arguments_, earlier, {.content = file_->pieces({}).headings},
                                 request);
            }
            if (outputs_) {
                outputs_->prepare(request, std::numeric_limits<std::size_t>::max(), file_);
            }
            ProgressBar bar("splitting");
            request.options.execution =
                team_.leads() ? bar.execution(threads_) : Execution{threads_};
            auto* const own = outputs_ ? &*outputs_ : nullptr;
            is_shared = SplitOutputs::can_be_shared(own, arguments_, *file_, streaming.team);
            auto const pieces = file_->pieces({streaming.team.rank, streaming.team.size});
            split = run_streamed_split(pieces, request, streaming);
            if (is_shared) {
                SplitOutputs::write_shared(own, arguments_, *file_, pieces, split, streaming.team);
            } else {
                split.gather_labels();
            }
            take_remarks(streaming.team, *file_, split.report.table, split.report.warnings);
        });
        if (outputs_) {
            auto& report = split.report;
            report.warnings.insert(report.warnings.end(), earlier.warnings.begin(),
                                   earlier.warnings.end());
            auto const& id = request.selection.id;
            if (is_shared) {
                outputs_->commit();
            } else {
                outputs_->write(
                    report, row_parts_of(report, split.part_of),
                    id.empty() ? io::TableRows{report.table.rows()} : io::rows_of(*file_, id),
                    earlier.labels);
            }
            show_split(arguments_, report, 0, outputs_->parts_written(report.sizes.size()));
        }
    }

    void split_whole() {
        auto request = arguments_.request;
        auto input = read_table(file_ ? std::move(file_) : open_table(arguments_.table),
                                request.selection, threads_);
        request.table = std::move(input.table);
        auto const rows = io::rows_of(request.table, request.selection.id);
        io::NamedLabels earlier;
        if (!arguments_.extend.empty()) {
            earlier = read_earlier(arguments_, rows);
            fix_earlier_rows(arguments_, earlier, request.table, request);
        }
        outputs_->prepare(request, rows.count, std::move(input.file));

        auto report = split_with_progress(std::move(request), threads_);
        report.warnings.insert(report.warnings.end(), earlier.warnings.begin(),
                               earlier.warnings.end());
        outputs_->write(report,
                        row_parts_of(report, [&](std::size_t row) { return report.labels[row]; }),
                        rows, earlier.labels);
        show_split(arguments_, report, input.seconds, outputs_->parts_written(report.sizes.size()));
    }

    SplitArguments& arguments_;
    parallel::MpiTeam const& team_;
    int threads_;
    std::optional<SplitOutputs> outputs_;
    std::shared_ptr<io::TableFile> file_;
};

}  // namespace

ExitStatus split_command(SplitArguments const& arguments, parallel::MpiTeam const& team) {
    keep_freed_memory();
    auto shared = arguments;
    bool const is_allocation = arguments.request.options.is_allocation;
    std::optional<io::Turn> turn;
    team.together([&] {
        if (is_allocation && team.leads()) {
            auto const& labels = arguments.common.output;
            turn.emplace(io::record_beside(labels).empty() ? arguments.record_file() : labels,
                         arguments.enrols_in_place());
        }
    });
    team.together([&] {
        if (!arguments.extend.empty()) {
            take_earlier_design(shared);
        }
    });
    if (is_allocation && !arguments.given.contains("seed")) {
        shared.request.options.seed = secret_seed();
    }
    shared.request.options.seed = common_seed(team, shared.request.options.seed);
    int const threads = arguments.common.threads;
    SplitJob(shared, team, threads > 0 ? threads : team.share_of_cores()).run();
    return ExitStatus::done;
}

}  // namespace epitome::cli
