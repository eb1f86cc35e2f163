#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "experiments/status.hpp"
#include "run_commands.hpp"
#include "run_summary.hpp"

namespace epitome::cli {
namespace {

std::string state_of(experiments::Status const& status) {
    if (status.is_running) {
        return status.progress.tasks == 0 ? "starting" : "running";
    }
    if (status.progress.remaining() > 0 || !status.has_results_file) {
        return "stopped";
    }
    return status.progress.failed > 0 ? "failed" : "complete";
}

std::string status_text(experiments::Status const& status) {
    auto const& progress = status.progress;
    auto const left = progress.seconds_left();
    return fmt::format(
        "state      {}\ntasks      {}\ndone       {}\nfailed     {}\nremaining  {}\n"
        "elapsed    {}\ntime left  {}\n",
        state_of(status), progress.tasks, progress.done, progress.failed, progress.remaining(),
        duration_text(progress.elapsed_seconds), left ? duration_text(*left) : "unknown");
}

}  // namespace

ExitStatus show_status(StatusArguments const& arguments) {
    io::check_output(arguments.common.output, experiments::files_of_runs(arguments.results));
    auto const status = experiments::status_of(arguments.results, warn);
    if (arguments.common.writes_result()) {
        io::write_file(arguments.common.output, status_text(status));
    }
    if (arguments.common.json) {
        auto summary = progress_json(status.progress);
        summary["state"] = state_of(status);
        summary["complete"] = state_of(status) == "complete";
        print_json(summary);
    }
    return ExitStatus::done;
}

}  // namespace epitome::cli
