#include "storage/renumbering.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "config/yaml.hpp"
#include "plan/data_sets.hpp"

namespace epitome::experiments {
namespace {

std::string difference_between(Plan const& stored, Plan const& plan) {
    if (stored.workload_name() != plan.workload_name()) {
        return fmt::format("its trials are of the workload {}, not {}", stored.workload_name(),
                           plan.workload_name());
    }
    if (stored.seed() != plan.seed()) {
        return fmt::format("its trials have the seed {}, not {}", stored.seed(), plan.seed());
    }
    return "";
}

/// A distance that no config names is in no description, and so would be a hidden cause.
std::string note_of_distance(Settings const& stored, Plan const& plan) {
    auto const now = plan.methods().at(0);
    if (plan.workload_name() != "median" || stored.text("distance") == now.text("distance")) {
        return "";
    }
    for (auto const* const method : {&stored, &now}) {
        if (method->find("distance")->location.file.empty()) {
            return fmt::format(". The distances differ; give every run 'distance: {}'",
                               method->text("distance"));
        }
    }
    return "";
}

class Renumbering {
public:
    Renumbering(Manifest const& stored, io::Path source, Plan const& plan, Manifest const& manifest,
                Repairs repairs)
        : source_(std::move(source)),
          stored_plan_(config::parse_yaml(stored.config, "the config in " + source_.string())),
          plan_(plan),
          fitness_(manifest.fitness()),
          repairs_(std::move(repairs)),
          stored_code_(parse_fingerprints(stored.code)),
          code_(parse_fingerprints(manifest.code)),
          difference_(difference_between(stored_plan_, plan)),
          stored_width_(stored.row_width()) {
        if (difference_.empty()) {
            match_figures(stored);
            match_methods();
            match_instances(stored, manifest);
        }
    }

    Results apply(Results const& stored, Ledger const& known) {
        Results carried;
        auto attachment = stored.attachments.begin();
        for (std::size_t i = 0; i < stored.tasks.size(); ++i) {
            auto const task = new_number(stored.tasks[i]);
            if (!task) {
                refuse(obstacle_);
            }
            bool const has_answer =
                attachment != stored.attachments.end() && attachment->task == stored.tasks[i];
            auto const kept = has_answer ? std::string_view((attachment++)->bytes) : "";
            auto const row = std::span(stored.values).subspan(i * stored_width_, stored_width_);
            if (!known.is_done(*task) && carry_row(*task, row, kept, carried.values)) {
                carried.tasks.push_back(*task);
                if (has_answer) {
                    carried.attachments.push_back({*task, std::string(kept)});
                }
            }
        }
        for (auto const& failure : stored.failures) {
            auto const task = new_number(failure.task);
            if (task && !known.is_done(*task)) {
                carried.failures.push_back({*task, failure.message});
            }
        }
        return carried;
    }

private:
    [[nodiscard]] bool has_changed(std::string const& code_title) const {
        auto const differs = [&](std::string const& title) {
            auto const stored = stored_code_.find(title);
            auto const now = code_.find(title);
            return (stored == stored_code_.end() ? "" : stored->second) !=
                   (now == code_.end() ? "" : now->second);
        };
        // Release 1.1 stored nothing of the imports.
        auto const imports = Code::imports_of(code_title);
        return differs(code_title) || (stored_code_.contains(imports) && differs(imports));
    }

    /// Notes under `index` the title of any changed code that a stored setting names.
    void note_changes(Settings const& stored, std::size_t index,
                      std::map<std::size_t, std::string>& changed) const {
        for (auto const* const code : stored_plan_.code_in(stored)) {
            if (has_changed(code->title())) {
                changed.emplace(index, code->title());
            }
        }
    }

    void match_figures(Manifest const& stored) {
        auto const names = split_at_commas(stored.figures);
        for (auto const& name : names) {
            if (std::ranges::count(plan_.figures(), name) == 0) {
                difference_ =
                    fmt::format("its trials have the figures {}, and this config drops {}",
                                stored.figures, name);
            }
        }
        for (auto const& name : plan_.figures()) {
            auto const found = std::ranges::find(names, name);
            if (found != names.end() && !has_changed("measure " + name)) {
                figures_.emplace_back(found - names.begin());
            } else {
                figures_.emplace_back();
                new_figure_ = new_figure_.empty() ? name : new_figure_;
            }
        }
    }

    void match_methods() {
        auto const indices = plan_.methods().indices();
        auto const& stored = stored_plan_.methods();
        methods_.resize(stored.size());
        for (std::size_t m = 0; m < stored.size(); ++m) {
            auto const method = stored.at(m);
            if (auto const found = indices.find(stored.identity(method)); found != indices.end()) {
                methods_[m] = found->second;
                note_changes(method, found->second, changed_methods_);
            }
        }
    }

    /// A setting is matched by its keys. Failing that, its data may have moved: it is then matched
    /// to a new setting with the same data under the same last names, as seeds derive from those
    /// alone.
    void match_instances(Manifest const& stored, Manifest const& manifest) {
        auto const& before = stored_plan_.instances();
        auto const& now = plan_.instances();
        auto stored_data = parse_fingerprints(stored.data_sets);
        auto data = parse_fingerprints(manifest.data_sets);
        auto unmatched = now.indices();
        instances_.resize(before.size());
        for (std::size_t i = 0; i < before.size(); ++i) {
            auto const setting = before.at(i);
            if (auto const found = unmatched.extract(before.identity(setting))) {
                auto const identity = data_identity(before, setting);
                instances_[i] = {found.mapped(), stored_data[identity] != data[identity]};
                note_changes(setting, found.mapped(), changed_instances_);
            }
        }
        std::map<std::string, std::set<std::size_t>> by_content;
        for (auto const& [identity, index] : unmatched) {
            auto const setting = now.at(index);
            by_content[data[data_identity(now, setting)] +
                       now.identity(setting, Identity::portable)]
                .insert(index);
        }
        for (std::size_t i = 0; i < before.size(); ++i) {
            if (instances_[i].index) {
                continue;
            }
            auto const setting = before.at(i);
            auto& equals = by_content[stored_data[data_identity(before, setting)] +
                                      before.identity(setting, Identity::portable)];
            if (!equals.empty()) {
                instances_[i].index = equals.extract(equals.begin()).value();
                note_changes(setting, *instances_[i].index, changed_instances_);
            }
        }
    }

    /// Appends the trial's row with the plan's figures, unless the trial is to run again.
    bool carry_row(Task task, std::span<double const> row, std::string_view kept,
                   std::vector<double>& values) const {
        auto const drop_or_refuse = [&](std::string const& reason) {
            if (!repairs_.drops_outdated) {
                refuse(
                    reason +
                    "; `epitome run --redo-changed` runs those trials again and keeps the others");
            }
            return false;
        };
        if (!changed_methods_.empty() || !changed_instances_.empty()) {
            auto const at = plan_.locate(task);
            for (auto const& [changed, index] : {std::pair(&changed_methods_, at.method),
                                                 std::pair(&changed_instances_, at.instance)}) {
                if (changed->contains(index)) {
                    return drop_or_refuse(
                        fmt::format("the {} has changed since its trials ran", changed->at(index)));
                }
            }
        }
        std::vector<double> measured;
        if (!new_figure_.empty()) {
            auto const lack = fmt::format("the measure {} is new or has changed", new_figure_);
            if (!repairs_.measure) {
                refuse(
                    lack +
                    ", so the trials have different figures. Run each shard with the same config");
            }
            if (kept.empty()) {
                return drop_or_refuse(lack +
                                      ", and its figures need answers that were not stored "
                                      "with 'keep: true'");
            }
            measured = repairs_.measure(task, kept);
        }
        for (std::size_t figure = 0; figure < figures_.size(); ++figure) {
            values.push_back(figures_[figure] ? row[*figures_[figure]] : measured[figure]);
        }
        values.insert(values.end(), row.end() - values_after_figures, row.end());
        return true;
    }

    /// If there is none, `obstacle_` says why.
    std::optional<Task> new_number(Task stored_task) {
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
        auto const& instance = instances_[at.instance];
        auto const& method = methods_[at.method];
        if (instance.data_has_changed) {
            auto const& sweep = stored_plan_.instances();
            return none(fmt::format("the data of {} has changed since its trials ran",
                                    data_identity(sweep, sweep.at(at.instance))));
        }
        if (!instance.index || !method || at.repeat >= plan_.repeats() ||
            fitness_.skips({*instance.index, 0, *method})) {
            return none(fmt::format(
                "it holds trials that this config leaves out, such as repeat {} of {}{}", at.repeat,
                stored_plan_.describe(at.instance, at.method),
                method ? "" : note_of_distance(stored_plan_.methods().at(at.method), plan_)));
        }
        auto const task = plan_.task_at({*instance.index, at.repeat, *method});
        if (!plan_.in_shard(task)) {
            return none(
                fmt::format("it holds trials of another shard than {}. Shards depend on the paths "
                            "of the data, so "
                            "if that has moved, join them with `epitome merge --partial` and run "
                            "the joined file",
                            plan_.shard().text()));
        }
        return task;
    }

    [[noreturn]] void refuse(std::string const& reason) const {
        throw Misfit({source_.string()}, reason);
    }

    struct InstanceMatch {
        std::optional<std::size_t> index;
        bool data_has_changed = false;
    };

    io::Path source_;
    Plan stored_plan_;
    Plan const& plan_;
    Fitness fitness_;
    Repairs repairs_;
    Fingerprints stored_code_;
    Fingerprints code_;
    std::string difference_;  ///< One that no task survives.
    std::size_t stored_width_;

    /// By the stored plan's numbers.
    std::vector<std::optional<std::size_t>> methods_;
    std::vector<InstanceMatch> instances_;

    /// By the plan's numbers: where a figure stands in a stored row, if it does and still holds.
    std::vector<std::optional<std::size_t>> figures_;
    std::string new_figure_;  ///< The first that a stored row lacks, if there is one.

    /// By the plan's numbers: the title of a setting's code, if that has changed.
    std::map<std::size_t, std::string> changed_methods_;
    std::map<std::size_t, std::string> changed_instances_;

    std::string obstacle_;
};

}  // namespace

double carry_over(SavedRun const& run, Plan const& plan, Manifest const& manifest,
                  Repairs const& repairs, Ledger const& known, Messenger const& warn,
                  ResultsVisitor const& take) {
    auto const open_file = [&](Manifest const& stored, io::Path const& source) {
        auto numbers = std::make_shared<Renumbering>(stored, source, plan, manifest, repairs);
        return [&, numbers](Results const& results, double /*seconds*/) {
            if (auto const carried = numbers->apply(results, known); carried.size() > 0) {
                take(carried, 0);
            }
        };
    };
    return run.read(open_file, warn);
}

}  // namespace epitome::experiments
