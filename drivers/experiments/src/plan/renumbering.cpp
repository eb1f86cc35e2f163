#include "plan/renumbering.hpp"

#include <utility>

#include <fmt/format.h>

#include "config/yaml.hpp"
#include "plan/data_sets.hpp"

namespace epitome::experiments {
namespace {

std::string difference_between(Plan const& stored, Manifest const& stored_manifest,
                               Plan const& plan, Manifest const& manifest) {
    if (stored.workload_name() != plan.workload_name()) {
        return fmt::format("its trials are of the workload {}, not {}", stored.workload_name(),
                           plan.workload_name());
    }
    if (stored.seed() != plan.seed()) {
        return fmt::format("its trials have the seed {}, not {}", stored.seed(), plan.seed());
    }
    if (stored_manifest.figures != manifest.figures) {
        return fmt::format("its trials have the figures {}, not {}", stored_manifest.figures,
                           manifest.figures);
    }
    return "";
}

}  // namespace

Renumbering::Renumbering(Manifest const& stored, io::Path source, Plan const& plan,
                         Manifest const& manifest)
    : source_(std::move(source)),
      stored_plan_(config::parse_yaml(stored.config, "the config in " + source_.string())),
      stored_data_(parse_fingerprints(stored.data_sets)),
      plan_(plan),
      data_(parse_fingerprints(manifest.data_sets)),
      difference_(difference_between(stored_plan_, stored, plan, manifest)) {
    for (std::size_t m = 0; difference_.empty() && m < stored_plan_.methods().size(); ++m) {
        methods_.push_back(plan.methods().find(stored_plan_.methods().at(m)));
    }
}

Results Renumbering::apply(Results const& stored, Ledger const& known) {
    auto const width = static_cast<std::ptrdiff_t>(plan_.row_width());
    Results kept;
    auto row = stored.values.begin();
    for (auto const stored_task : stored.tasks) {
        auto const task = new_number(stored_task);
        if (!task) {
            throw Misfit({source_.string()}, obstacle_);
        }
        if (!known.is_done(*task)) {
            kept.tasks.push_back(*task);
            kept.values.insert(kept.values.end(), row, row + width);
        }
        row += width;
    }
    for (auto const& failure : stored.failures) {
        if (auto const task = new_number(failure.task); task && !known.is_done(*task)) {
            kept.failures.push_back({*task, failure.message});
        }
    }
    return kept;
}

std::optional<Task> Renumbering::new_number(Task stored_task) {
    auto const none = [&](std::string reason) {
        obstacle_ = std::move(reason);
        return std::nullopt;
    };
    if (!difference_.empty()) {
        return none(difference_);
    }
    if (stored_task >= stored_plan_.task_count()) {
        return none("it is damaged: a trial's number is not in its own config");
    }
    auto const at = stored_plan_.locate(stored_task);
    select_instance(at.instance);
    if (!instance_ || !methods_[at.method] || at.repeat >= plan_.repeats()) {
        return none(
            fmt::format("it holds trials that this config leaves out, such as repeat {} of {}",
                        at.repeat, stored_plan_.describe(at.instance, at.method)));
    }
    if (!changed_data_.empty()) {
        return none(fmt::format("the data of {} has changed since its trials ran", changed_data_));
    }
    auto const task = plan_.task_at({*instance_, at.repeat, *methods_[at.method]});
    if (!plan_.in_shard(task)) {
        return none(fmt::format("it holds trials of another shard than {}", plan_.shard().text()));
    }
    return task;
}

void Renumbering::select_instance(std::size_t stored_instance) {
    if (std::exchange(stored_instance_, stored_instance) == stored_instance) {
        return;
    }
    auto const& sweep = stored_plan_.instances();
    auto const settings = sweep.at(stored_instance);
    instance_ = plan_.instances().find(settings);
    auto const data = data_identity(sweep, settings);
    changed_data_ = stored_data_[data] != data_[data] ? data : "";
}

}  // namespace epitome::experiments
