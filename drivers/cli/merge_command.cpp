#include <nlohmann/json.hpp>

#include "experiments/merge.hpp"
#include "run_commands.hpp"
#include "run_summary.hpp"

namespace epitome::cli {

ExitStatus merge_shards(MergeArguments const& arguments) {
    auto const& output = arguments.common.output;
    auto const report =
        experiments::merge_results(arguments.inputs, output, arguments.partial, warn);
    say_results(report.overview, report.progress, output);
    if (arguments.common.json) {
        auto summary = progress_json(report.progress);
        summary["results"] = output.string();
        print_json(summary);
    }
    return report.progress.failed > 0 ? ExitStatus::failed : ExitStatus::done;
}

}  // namespace epitome::cli
