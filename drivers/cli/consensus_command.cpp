
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "io/median_output.hpp"
#include "median_summary.hpp"
#include "pair_commands.hpp"

namespace epitome::cli {
namespace {

void check_consensus_outputs(ConsensusArguments const& arguments) {
    auto const& output = arguments.common.output;
    auto const& queue = arguments.sheets.queue;
    if (queue.empty() != (arguments.request.review == 0)) {
        throw InputError("give both " + mention("review", "N") + ", for how many pairs, and " +
                         mention("queue", "FILE") + ", for where they go");
    }
    io::check_output(output);
    io::check_output(queue);
}

/// Both files appear, or neither.
std::vector<Message> write_consensus_files(ConsensusArguments const& arguments,
                                           std::string const& format, ConsensusReport const& report,
                                           io::Vocabulary const& vocabulary) {
    std::vector<Message> warnings;
    std::optional<io::OutputFile> queue;
    if (auto const& path = arguments.sheets.queue; !path.empty()) {
        io::write_queue(queue.emplace(path), path, report);
        queue->sync();
    }
    if (arguments.common.writes_result()) {
        io::OutputFile output(arguments.common.output);
        warnings = io::write_consensus(output, format, report, vocabulary, arguments.sheets.all,
                                       arguments.common.threads);
        output.commit();
    }
    if (queue) {
        queue->commit();
    }
    return warnings;
}

}  // namespace

ExitStatus consensus_command(ConsensusArguments const& arguments) {
    auto const& common = arguments.common;
    auto request = arguments.request;
    io::ReadingNotes notes;
    auto files = arguments.files;
    files.inputs = io::expand_folders(files.inputs, notes);
    check_consensus_outputs(arguments);
    auto format = arguments.format.empty() ? io::median_format_of(common.output) : arguments.format;
    format = format.empty() ? "tsv" : format;
    io::check_consensus_format(format, arguments.sheets.all, request.one_to_one);

    Stopwatch const reading;
    request.verdicts = io::read_verdicts(arguments.sheets.verdicts, notes.warnings);
    io::check_queue(arguments.sheets.queue, request.verdicts);
    io::check_no_verdict_is_lost(common.output, request.verdicts);
    files.keeps_labels = true;
    io::read_problem(files, request.problem, notes, common.threads);
    io::read_labels(arguments.sheets.labels, notes.vocabulary, request.labels, notes.warnings);
    double const read_seconds = reading.seconds();

    auto warnings = std::move(notes.warnings);
    warn_of(warnings);
    Stopwatch const solving;
    auto const report = [&] {
        ProgressBar progress("consensus");
        request.execution = progress.execution(common.threads);
        return run_consensus(std::move(request));
    }();
    double const solve_seconds = solving.seconds();
    pass_on(report.warnings, warnings);
    pass_on(write_consensus_files(arguments, format, report, notes.vocabulary), warnings);

    if (common.json) {
        auto json = consensus_as_json(report);
        json["seconds"] = {{"read", read_seconds}, {"solve", solve_seconds}};
        json["warnings"] = worded(warnings);
        print_json(json);
    } else {
        say_consensus(report, arguments.sheets.queue);
    }
    return ExitStatus::done;
}

}  // namespace epitome::cli
