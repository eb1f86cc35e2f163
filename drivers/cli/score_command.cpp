#include <utility>

#include <nlohmann/json.hpp>

#include "score_report.hpp"
#include "table_commands.hpp"

namespace epitome::cli {
namespace {

ScoreReport score_with_progress(ScoreRequest request, int threads) {
    ProgressBar bar("scoring");
    request.options.execution = bar.execution(threads);
    return run_score(std::move(request));
}

}  // namespace

ExitStatus score_command(ScoreArguments const& arguments) {
    auto const& common = arguments.common;
    io::check_output(common.output);

    auto request = arguments.request;
    auto input = read_labelled_table(arguments.table, arguments.labels, request.selection);
    auto const& split = input.split;
    request.table = std::move(input.table);
    request.labels = split.labels;

    auto const report = score_with_progress(std::move(request), common.threads);
    if (!common.json) {
        say_how_read(report.table);
        say("");
    }
    if (common.writes_result()) {
        io::write_file(common.output, report_text(report, split.names));
    }
    if (common.json) {
        print_json(report_json(report, split.names, input.seconds));
    }
    warn_of(split.warnings);
    warn_of(report.warnings);
    return ExitStatus::done;
}

}  // namespace epitome::cli
