#include <array>
#include <optional>
#include <utility>

#include <nlohmann/json.hpp>

#include "hdf5/tables.hpp"
#include "io/labels_file.hpp"
#include "score_report.hpp"
#include "table_commands.hpp"

namespace epitome::cli {
namespace {

bool holds_own_labels(ScoreArguments const& arguments) {
    std::error_code ignored;
    return std::filesystem::equivalent(arguments.table.name, arguments.labels, ignored) &&
           io::extension_of(arguments.labels) != ".npy";
}

ScoreReport score_with_progress(ScoreRequest request, int threads) {
    ProgressBar bar("scoring");
    request.options.execution = bar.execution(threads);
    return run_score(std::move(request));
}

}  // namespace

ExitStatus score_command(ScoreArguments const& arguments) {
    auto const& common = arguments.common;
    io::check_output(common.output,
                     std::array{hdf5::file_of_table(arguments.table.name), arguments.labels});

    auto request = arguments.request;
    std::optional<io::NamedLabels> split;
    if (holds_own_labels(arguments)) {
        split =
            io::read_own_labels(arguments.labels, arguments.table.reading, arguments.label_column);
        request.selection.ignore.push_back(split->column);
    }
    auto input = read_table(arguments.table, request.selection);
    input.file.reset();
    request.table = std::move(input.table);
    if (!split) {
        split = io::read_labels(arguments.labels, request.table.rows(), arguments.label_column);
    }
    request.labels = split->labels;

    auto const report = score_with_progress(std::move(request), common.threads);
    if (!common.json) {
        say_how_read(report.table);
        say("");
    }
    if (common.writes_result()) {
        io::write_file(common.output, report_text(report, split->names));
    }
    if (common.json) {
        print_json(report_json(report, split->names, input.seconds));
    }
    warn_of(split->warnings);
    warn_of(report.warnings);
    return ExitStatus::done;
}

}  // namespace epitome::cli
