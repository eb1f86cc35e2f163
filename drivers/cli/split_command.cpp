#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "hdf5/tables.hpp"
#include "io/labels_file.hpp"
#include "io/parts_folder.hpp"
#include "table_commands.hpp"

namespace epitome::cli {
namespace {

SplitReport split_with_progress(SplitRequest request, int threads) {
    ProgressBar bar("splitting");
    request.options.execution = bar.execution(threads);
    return run_split(std::move(request));
}

/// Everything is on disk before the first file gets its name.
void write_results(CommonArguments const& common, TableInput const& input, LabelsView labels,
                   std::optional<io::PartsFolder>& parts) {
    if (parts) {
        input.file->write_parts(labels, parts->open());
    }
    std::optional<io::OutputFile> output;
    if (common.writes_result()) {
        io::write_labels(output.emplace(common.output), common.output, labels);
        output->sync();
    }
    if (parts) {
        parts->commit();
    }
    if (output) {
        output->commit();
    }
}

void print_summary(SplitOptions const& options, SplitReport const& report, double read_seconds) {
    auto summary = json_of(report.table);
    summary["sizes"] = report.sizes;
    summary["method"] = report.method;
    summary["effort"] = options.effort;
    summary["seed"] = options.seed;
    summary["mean_gap"] = report.mean_gap;
    summary["crossing_copies"] = report.crossing_copies;
    summary["warnings"] = worded(report.warnings);
    summary["seconds"] = {{"read", read_seconds + report.table.seconds}, {"split", report.seconds}};
    print_json(summary);
}

void say_summary(SplitReport const& report, bool extends) {
    constexpr std::size_t most_sizes_listed = 20;
    auto const& sizes = report.sizes;
    bool const lists_all = sizes.size() <= most_sizes_listed;
    auto const [least, most] = std::ranges::minmax(sizes);
    say_how_read(report.table);
    say(fmt::format(
        "{} parts of {} rows, by {} in {:.2f} s", sizes.size(),
        lists_all ? fmt::to_string(fmt::join(sizes, ", ")) : fmt::format("{} to {}", least, most),
        report.method, report.seconds));
    if (extends) {
        say(fmt::format(
            "{} rows kept their parts, and {} are new{}", report.rows_kept,
            report.table.rows() - report.rows_kept,
            lists_all ? fmt::format("; the shares are {}", fmt::join(report.shares, ":")) : ""));
    }
    say(fmt::format("largest gap in a column's mean: {:.2g} standard deviations", report.mean_gap));
}

}  // namespace

ExitStatus split_command(SplitArguments const& arguments) {
    auto const& common = arguments.common;
    auto request = arguments.request;
    if (request.options.shares.empty() && request.folds == 0 && arguments.extend.empty()) {
        throw InputError("say how to split: --parts 80,20 or --folds 5, for example");
    }
    auto const table_file = hdf5::file_of_table(arguments.table.name);
    std::optional<io::PartsFolder> parts;  // First, as the labels may go into its folder.
    if (!arguments.parts_folder.empty()) {
        parts.emplace(arguments.parts_folder, table_file);
    }
    std::vector<io::Path> files = {table_file, arguments.extend};
    io::check_output(common.output, files);
    io::check_labels_format(common.output);
    files.push_back(common.output);

    auto input = read_table(arguments.table, request.selection);
    request.table = std::move(input.table);
    auto const rows = request.table.rows();
    auto const earlier =
        arguments.extend.empty() ? Labels{} : io::read_earlier_labels(arguments.extend, rows);
    request.options.fixed = earlier;
    request.fixed_name = arguments.extend.string();
    if (parts) {
        parts->prepare(shares_of(request, rows).size(), files);
    } else {
        input.file.reset();
    }

    auto const report = split_with_progress(std::move(request), common.threads);
    write_results(common, input, report.labels, parts);
    if (common.json) {
        print_summary(arguments.request.options, report, input.seconds);
    } else {
        say_summary(report, !arguments.extend.empty());
    }
    if (parts && !common.json) {
        say(fmt::format("wrote {} to {}", parts->path_of(0).string(),
                        parts->path_of(report.sizes.size() - 1).string()));
    }
    warn_of(report.warnings);
    return ExitStatus::done;
}

}  // namespace epitome::cli
