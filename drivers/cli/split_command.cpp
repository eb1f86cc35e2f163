#include <algorithm>
#include <cstdlib>
#include <functional>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/parallel.hpp"
#include "epitome/jobs/streamed_split.hpp"
#include "io/scratch_file.hpp"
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

/// Fixes the rows that the labels to extend have placed. `earlier` must outlive the request.
void fix_earlier_rows(SplitArguments const& arguments, io::NamedLabels const& earlier,
                      SplitRequest& request) {
    request.options.fixed = earlier.labels;
    request.fixed_name = arguments.extend.string();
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

/// Every rank's remarks, on rank 0.
std::vector<io::Remark> gather_remarks(Team const& team, std::vector<io::Remark> const& own) {
    auto list = Json::array();
    for (auto const& [text, is_note, count, first] : own) {
        list.push_back({text.worded(), is_note, count, first.file, first.line});
    }
    std::vector<std::string> letters(team.size);
    Json::to_cbor(list, letters.front());
    std::vector<io::Remark> all;
    for (auto const& letter : team.exchange(std::move(letters))) {
        for (auto const& entry : letter.empty() ? Json::array() : Json::from_cbor(letter)) {
            all.push_back({entry[0].get<std::string>(), entry[1], entry[2], {entry[3], entry[4]}});
        }
    }
    return all;
}

bool is_pipe(io::Path const& file) {
    std::error_code ignored;
    return file == "-" || is_other(file, ignored) || file.native().starts_with("/dev/fd/");
}

/// One command, from its arguments to its files. Only the team's leader writes and speaks.
class SplitJob {
public:
    SplitJob(SplitArguments const& arguments, parallel::MpiTeam const& team, int threads)
        : arguments_(arguments), team_(team), threads_(threads) {
        char const* const usual = std::getenv("TMPDIR");
        scratch_ = !arguments.scratch.empty()        ? arguments.scratch
                   : usual != nullptr && *usual != 0 ? io::Path(usual)
                                                     : io::Path("/tmp");
    }

    void run() {
        team_.together([&] { check_arguments(); });
        bool const has_ranks = team_.size() > 1;
        std::string reason;
        if (has_ranks && std::ranges::any_of(arguments_.table.files(), is_pipe)) {
            reason = "a pipe has only one reader";
        } else if (has_ranks || arguments_.memory > 0) {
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
        if (arguments_.memory > 0) {
            limit_memory(arguments_.memory, thread_count({threads_}), reason);
        }
        split_whole();
    }

private:
    void check_arguments() {
        auto const& request = arguments_.request;
        if (request.options.shares.empty() && request.folds == 0 && arguments_.extend.empty()) {
            throw InputError("say how to split: --parts 80,20 or --folds 5, for example");
        }
        if (!arguments_.scratch.empty()) {
            io::ScratchFile const trial(scratch_);
        }
        if (team_.leads()) {
            outputs_.emplace(arguments_);
        }
    }

    void split_in_pieces() {
        auto request = arguments_.request;
        check_streamable(request);
        Streaming const streaming{team_.team(), arguments_.memory,
                                  [&] { return std::make_unique<io::ScratchFile>(scratch_); }};
        StreamedSplit split;
        io::NamedLabels earlier;
        team_.together([&] {
            auto table = arguments_.table;
            table.reading.scratch = scratch_;
            file_ = open_table(table);
            if (!arguments_.extend.empty()) {
                earlier = io::read_earlier_labels(arguments_.extend,
                                                  io::rows_of(*file_, request.selection.id),
                                                  request.part_names);
                fix_earlier_rows(arguments_, earlier, request);
            }
            if (outputs_) {
                outputs_->prepare(request, std::numeric_limits<std::size_t>::max(), file_);
            }
            ProgressBar bar("splitting");
            request.options.execution =
                team_.leads() ? bar.execution(threads_) : Execution{threads_};
            split = run_streamed_split(file_->pieces({streaming.team.rank, streaming.team.size}),
                                       request, streaming);
            split.gather_labels();
            std::vector<Message> warnings;
            io::spell_out(gather_remarks(streaming.team, file_->remarks()),
                          split.report.table.notes, warnings);
            split.report.warnings.insert(split.report.warnings.begin(), warnings.begin(),
                                         warnings.end());
        });
        if (outputs_) {
            auto& report = split.report;
            report.warnings.insert(report.warnings.end(), earlier.warnings.begin(),
                                   earlier.warnings.end());
            auto const& id = request.selection.id;
            outputs_->write(
                report, {report.sizes, split.part_of},
                id.empty() ? io::TableRows{report.table.rows()} : io::rows_of(*file_, id));
            show_split(arguments_, request.part_names, report, 0,
                       outputs_->parts_written(report.sizes.size()));
        }
    }

    void split_whole() {
        auto request = arguments_.request;
        auto input =
            read_table(file_ ? std::move(file_) : open_table(arguments_.table), request.selection);
        request.table = std::move(input.table);
        auto const rows = io::rows_of(request.table, request.selection.id);
        io::NamedLabels earlier;
        if (!arguments_.extend.empty()) {
            earlier = io::read_earlier_labels(arguments_.extend, rows, request.part_names);
            fix_earlier_rows(arguments_, earlier, request);
        }
        outputs_->prepare(request, rows.count, std::move(input.file));

        auto const names = request.part_names;
        auto report = split_with_progress(std::move(request), threads_);
        report.warnings.insert(report.warnings.end(), earlier.warnings.begin(),
                               earlier.warnings.end());
        outputs_->write(report, {report.sizes, [&](std::size_t row) { return report.labels[row]; }},
                        rows);
        show_split(arguments_, names, report, input.seconds,
                   outputs_->parts_written(report.sizes.size()));
    }

    SplitArguments const& arguments_;
    parallel::MpiTeam const& team_;
    int threads_;
    io::Path scratch_;
    std::optional<SplitOutputs> outputs_;
    std::shared_ptr<io::TableFile> file_;
};

}  // namespace

ExitStatus split_command(SplitArguments const& arguments, parallel::MpiTeam const& team) {
    auto shared = arguments;
    // With --seed random, each rank has drawn its own.
    auto seed = std::to_string(shared.request.options.seed);
    team.broadcast(seed);
    shared.request.options.seed = std::stoull(seed);
    int const threads = arguments.common.threads;
    SplitJob(shared, team, threads > 0 ? threads : team.share_of_cores()).run();
    return ExitStatus::done;
}

}  // namespace epitome::cli
