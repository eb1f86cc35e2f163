#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "split_outputs.hpp"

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

void print_summary(SplitOptions const& options, std::vector<std::string> const& names,
                   SplitReport const& report, double read_seconds) {
    auto summary = json_of(report.table);
    summary["sizes"] = report.sizes;
    if (!report.groups.empty()) {
        summary["groups"] = report.groups;
    }
    if (!names.empty()) {
        summary["parts"] = names;
    }
    summary["method"] = report.method;
    summary["effort"] = options.effort;
    summary["seed"] = options.seed;
    summary["mean_gap"] = report.mean_gap;
    summary["crossing_copies"] = report.crossing_copies;
    summary["warnings"] = worded(report.warnings);
    summary["seconds"] = {{"read", read_seconds + report.table.seconds}, {"split", report.seconds}};
    print_json(summary);
}

void say_summary(SplitArguments const& arguments, std::vector<std::string> const& names,
                 SplitReport const& report) {
    constexpr std::size_t most_sizes_listed = 20;
    auto const& sizes = report.sizes;
    bool const lists_all = sizes.size() <= most_sizes_listed;
    auto const listed = [&](std::vector<std::size_t> const& counts) {
        auto const [least, most] = std::ranges::minmax(counts);
        return lists_all ? fmt::to_string(fmt::join(counts, ", "))
                         : fmt::format("{} to {}", least, most);
    };
    say_how_read(report.table);
    say(fmt::format("{} parts of {} rows, by {} in {:.2f} s", sizes.size(), listed(sizes),
                    report.method, report.seconds));
    if (!report.groups.empty()) {
        say(fmt::format("they hold {} groups", listed(report.groups)));
    }
    if (!names.empty() && lists_all) {
        say(fmt::format("the parts are {}", fmt::join(names, ", ")));
    }
    if (arguments.given.contains("seed")) {
        say(fmt::format("the seed is {}", arguments.request.options.seed));
    }
    if (!arguments.extend.empty()) {
        say(fmt::format(
            "{} rows kept their parts, and {} are new{}", report.rows_kept,
            report.table.rows() - report.rows_kept,
            lists_all ? fmt::format("; the shares are {}", fmt::join(report.shares, ":")) : ""));
    }
    say(fmt::format("largest gap in a column's mean: {:.2g} standard deviations", report.mean_gap));
    if (!report.has_target && std::ranges::min(report.shares) < std::ranges::max(report.shares)) {
        say("for a test set, name what the model predicts with --target: its error is then "
            "estimated more closely");
    }
}

}  // namespace

ExitStatus split_command(SplitArguments const& arguments) {
    auto const& common = arguments.common;
    auto request = arguments.request;
    if (request.options.shares.empty() && request.folds == 0 && arguments.extend.empty()) {
        throw InputError("say how to split: --parts 80,20 or --folds 5, for example");
    }
    SplitOutputs outputs(arguments);

    auto input = read_table(arguments.table, request.selection);
    request.table = std::move(input.table);
    auto const rows = io::rows_of(request.table, request.selection.id);
    io::NamedLabels earlier;
    if (!arguments.extend.empty()) {
        earlier = io::read_earlier_labels(arguments.extend, rows, request.part_names);
        fix_earlier_rows(arguments, earlier, request);
    }
    outputs.prepare(request, std::move(input.file));

    auto const names = request.part_names;
    auto report = split_with_progress(std::move(request), common.threads);
    report.warnings.insert(report.warnings.end(), earlier.warnings.begin(), earlier.warnings.end());
    outputs.write(report, rows);
    if (common.json) {
        print_summary(arguments.request.options, names, report, input.seconds);
    } else {
        say_summary(arguments, names, report);
        if (auto const line = outputs.parts_written(report.sizes.size()); !line.empty()) {
            say(line);
        }
    }
    warn_of(report.warnings);
    return ExitStatus::done;
}

}  // namespace epitome::cli
