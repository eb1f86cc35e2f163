#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "config/yaml.hpp"
#include "experiments/stored_runs.hpp"
#include "storage/store.hpp"

namespace epitome::experiments {
namespace {

config::Node config_of(SavedRun const& run) {
    return config::parse_yaml(run.manifest().config, "a stored config");
}

/// Of equally wide runs it prefers one that knows its instances' sizes, as version 1 does not.
SavedRun const& widest(std::vector<SavedRun> const& runs) {
    std::map<std::string, std::uint64_t> tasks_by_config;
    return *std::ranges::max_element(runs, {}, [&](SavedRun const& run) {
        auto& tasks = tasks_by_config[run.manifest().config];
        tasks = tasks > 0 ? tasks : Plan(config_of(run)).task_count();
        return std::pair(tasks, !run.manifest().instance_sizes.empty());
    });
}

std::string missing_shards_note(std::vector<SavedRun> const& runs) {
    constexpr std::size_t most_listed = 10;
    std::set<std::string> present;
    for (auto const& run : runs) {
        present.insert(run.manifest().shard);
    }
    std::vector<std::string> missing;
    Shard shard{0, Shard::parse(runs.front().manifest().shard).count};
    for (; shard.index < shard.count && missing.size() < most_listed; ++shard.index) {
        if (!present.contains(shard.text())) {
            missing.push_back(shard.text());
        }
    }
    return missing.empty() ? "" : fmt::format(" (missing shards: {})", fmt::join(missing, ", "));
}

}  // namespace

MergeReport merge_results(std::span<io::Path const> inputs, io::Path const& output,
                          bool allow_partial, Messenger const& warn) {
    auto const runs = open_runs(inputs);
    auto const& model = widest(runs);
    Plan const plan(config_of(model));
    Destination const destination(output, inputs);
    auto manifest = manifest_of(plan, model.manifest().fitness());
    manifest.data_sets = model.manifest().data_sets;
    manifest.code = model.manifest().code;
    manifest.folder = model.manifest().folder;
    for (auto const& run : runs) {
        manifest.provenance.include(run.manifest().provenance);
    }
    Store store(destination, plan, std::move(manifest));
    for (auto const& run : runs) {
        store.adopt(run, warn);
    }
    auto const& progress = store.ledger().progress();
    if (progress.remaining() > 0 && !allow_partial) {
        throw InputError(fmt::format(
            "{} of {} tasks are in none of the inputs{}. Finish the shards, or pass --partial",
            progress.remaining(), progress.tasks, missing_shards_note(runs)));
    }
    store.adopt_own(warn);  // Last, so that a shard that was run anew replaces its old trials.
    store.open();
    return {progress, store.close()};
}

}  // namespace epitome::experiments
