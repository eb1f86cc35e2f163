#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "experiments/replay.hpp"
#include "run_commands.hpp"

namespace epitome::cli {
namespace {

void say_figures(experiments::ReplayReport const& report) {
    std::vector<std::vector<std::string>> rows = {{"", "now", "stored"}};
    for (std::size_t i = 0; i < report.values.size(); ++i) {
        rows.push_back({report.names[i], fmt::format("{:.6g}", report.values[i]),
                        report.stored.empty() ? "-" : fmt::format("{:.6g}", report.stored[i])});
    }
    std::ranges::for_each(aligned(rows), say);
}

Json by_name(std::vector<std::string> const& names, std::vector<double> const& values) {
    Json figures;
    for (std::size_t i = 0; i < values.size(); ++i) {
        figures[names[i]] = values[i];
    }
    return figures;
}

}  // namespace

ExitStatus replay_task(ReplayArguments const& arguments) {
    auto const task = parse_integer(arguments.task);
    if (!task || *task < 0) {
        throw InputError("a task is a number from the column 'task', not " +
                         excerpt(arguments.task));
    }
    auto const& output = arguments.common.output;
    auto const report =
        experiments::replay({arguments.results, static_cast<parallel::Task>(*task), output,
                             arguments.folder, arguments.in_process, arguments.common.threads},
                            warn);
    say(fmt::format("Task {}: {}", *task, report.setting));
    if (report.failure) {
        say("It failed: " + *report.failure);
    } else {
        say_figures(report);
    }
    if (arguments.common.json) {
        print_json({{"task", *task},
                    {"setting", report.setting},
                    {"failure", report.failure ? Json(*report.failure) : Json()},
                    {"figures", by_name(report.names, report.values)},
                    {"stored", by_name(report.names, report.stored)}});
    }
    return report.failure ? ExitStatus::failed : ExitStatus::done;
}

}  // namespace epitome::cli
