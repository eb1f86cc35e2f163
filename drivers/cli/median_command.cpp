
#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "io/median_output.hpp"
#include "median/check_options.hpp"
#include "median_summary.hpp"
#include "pair_commands.hpp"

namespace epitome::cli {
namespace {

/// Rows in give a row out, and anything else a table.
std::string default_format(io::MedianFiles const& files, NumberedProblem const& problem) {
    auto const holds_rows = [](io::Path const& path) {
        auto const extension = io::extension_of(path);
        return extension == ".txt" || extension == ".npy";
    };
    return problem.base && std::ranges::all_of(files.inputs, holds_rows) ? "txt" : "tsv";
}

}  // namespace

ExitStatus median_command(MedianArguments const& arguments) {
    auto const& common = arguments.common;
    auto const& options = arguments.request.options;
    io::ReadingNotes notes;
    auto files = arguments.files;
    files.inputs = io::expand_folders(files.inputs, notes);
    io::check_median_output(common.output);
    auto format = arguments.format.empty() ? io::median_format_of(common.output) : arguments.format;
    if (!options.distance.empty()) {
        check_median_options(options, 0, 0, true);  // What no input could cure.
    }
    files.meaning.wanted = io::wanted_for(options);

    Stopwatch const reading;
    auto request = arguments.request;
    io::read_problem(files, request.problem, notes, common.threads);
    double const read_seconds = reading.seconds();

    std::vector<Message> warnings;
    request.on_numbered = [&](NumberedProblem const& problem) {
        pass_on(notes.warnings, warnings);
        pass_on(problem.warnings, warnings);
        format = format.empty() ? default_format(files, problem) : format;
        io::check_format_fits(format, problem);
    };
    auto const report = [&] {
        ProgressBar progress("median");
        request.options.execution = progress.execution(common.threads);
        return run_median(std::move(request));
    }();
    pass_on(std::span(report.warnings).subspan(report.problem.warnings.size()), warnings);

    if (common.writes_result()) {
        io::WrittenMedian const written{report.problem, report.result, notes.vocabulary,
                                        report.ranking, common.threads};
        pass_on(io::write_median(common.output, format, written), warnings);
    }
    MedianSummary const summary{report, options, worded(warnings),
                                read_seconds + report.seconds_to_number, notes};
    if (common.json) {
        print_json(summary_as_json(summary));
    } else {
        say_summary(summary);
    }
    return ExitStatus::done;
}

}  // namespace epitome::cli
