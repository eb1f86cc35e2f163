#include "split_summary.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace epitome::cli {
namespace {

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
    summary["route"] = report.route.in_order     ? "order"
                       : report.route.in_regions ? "regions"
                                                 : "whole";
    summary["effort"] = options.effort;
    summary["seed"] = options.seed;
    summary["mean_gap"] = report.mean_gap;
    summary["copies"] = report.copies;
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
    auto const& route = report.route;
    auto const way =
        route.in_order ? "in the order of " + arguments.request.selection.order
                       : fmt::format("by {} {}", report.method,
                                     route.in_regions ? "region by region" : "on the whole table");
    say(fmt::format("{} parts of {} rows, {} in {:.2f} s", sizes.size(), listed(sizes), way,
                    report.seconds));
    if (!route.is_short && !route.reason.empty()) {
        say("the table is not cut into regions, as " + route.reason.worded());
    }
    if (auto const in_gaps = report.table.rows() - std::reduce(sizes.begin(), sizes.end());
        in_gaps > 0) {
        say(fmt::format("{} rows lie in a gap, and have no part", in_gaps));
    }
    if (report.copies > 0) {
        say(fmt::format("{} rows are copies or near copies, in {} sets that each stay in one part",
                        report.copies, report.sets_of_copies));
    }
    if (!report.groups.empty()) {
        say(fmt::format("they hold {} groups", listed(report.groups)));
    }
    if (!names.empty() && lists_all) {
        say(fmt::format("the parts are {}", fmt::join(names, ", ")));
    }
    if (report.is_allocation && !arguments.record_file().empty()) {
        say(fmt::format("the design and the seed are in {}", arguments.record_file().string()));
    } else if (report.is_allocation ||
               (arguments.given.contains("seed") && arguments.request.options.seed != 0)) {
        say(fmt::format("the seed is {}", arguments.request.options.seed));
    }
    if (!arguments.extend.empty()) {
        say(fmt::format(
            "{} rows kept their parts, and {} are new{}", report.rows_kept,
            report.table.rows() - report.rows_kept,
            lists_all ? fmt::format("; the shares are {}", fmt::join(report.shares, ":")) : ""));
    }
    say(fmt::format("largest gap in a column's mean: {:.2g} standard deviations", report.mean_gap));
    bool const is_trial = report.is_allocation || !arguments.record.empty() ||
                          !arguments.request.selection.apart.empty();
    if (!report.has_target && !is_trial && !route.in_order &&
        std::ranges::min(report.shares) < std::ranges::max(report.shares)) {
        say("for a test set, name what the model predicts with --target: its error is then "
            "estimated more closely");
    }
}

}  // namespace

void show_split(SplitArguments const& arguments, SplitReport const& report, double read_seconds,
                std::string const& files) {
    auto const& part_names = report.part_names;
    if (arguments.common.json) {
        print_summary(arguments.request.options, part_names, report, read_seconds);
    } else {
        say_summary(arguments, part_names, report);
        if (!files.empty()) {
            say(files);
        }
    }
    warn_of(report.warnings);
    if (report.is_allocation && arguments.record_file().empty()) {
        warn_of(std::vector{"no record of this allocation is kept. Name a file with " +
                            mention("output") + " or " + mention("record")});
    }
}

}  // namespace epitome::cli
