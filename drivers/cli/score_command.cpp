#include <utility>

#include <nlohmann/json.hpp>

#include "io/record_file.hpp"
#include "score_report.hpp"
#include "table_commands.hpp"

namespace epitome::cli {
namespace {

ScoreReport score_with_progress(ScoreRequest request, int threads) {
    ProgressBar bar("scoring");
    request.options.execution = bar.execution(threads);
    return run_score(std::move(request));
}

/// Takes the columns and the constraints from the labels' record, as far as the table has them.
LabelledTable read_by_design(ScoreArguments const& arguments, ScoreRequest& request) {
    auto& selection = request.selection;
    auto table = arguments.table;
    auto labels = arguments.labels;
    labels.may_have_lost_rows = true;
    std::vector<Message> warnings;
    auto record = io::find_record(labels.file, labels.column, warnings);
    // Labels that were edited would otherwise go by position, in spite of their IDs.
    if (auto const stale =
            record ? std::nullopt : io::peek_at_record(io::record_beside(labels.file))) {
        restore(*stale, Options{find_option(options_of(selection), "id")}, arguments.given);
    }
    if (record) {
        restore(*record, options_of(table.reading.cells), arguments.given);
    }
    auto file = open_table(table);
    if (record) {
        request.recorded_checksum = record->checksum;
        request.recorded_places = {record->rows, record->places};
        forget_absent_columns(*record, file->pieces({}).headings);
        request.options.frees_copies |=
            record->is_allocation && !arguments.given.contains("copies");
        restore(*record,
                options_of(selection) + Options{copies_option(request.options.frees_copies)},
                arguments.given);
    }
    labels.may_have_gaps = !selection.order.empty() || (record && record->options.contains("gap"));
    auto input = read_labelled_table(table, labels, selection, std::move(file));
    input.split.warnings.insert(input.split.warnings.end(), warnings.begin(), warnings.end());
    return input;
}

}  // namespace

ExitStatus score_command(ScoreArguments const& arguments) {
    auto const& common = arguments.common;
    io::check_output(common.output);

    auto request = arguments.request;
    auto input = read_by_design(arguments, request);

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
