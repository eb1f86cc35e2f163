#include "experiments/plan.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>

#include "config/yaml.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "epitome/core/random.hpp"
#include "plan/read_sweeps.hpp"

namespace epitome::experiments {
namespace {

using config::is_among;
using config::Node;

constexpr double max_settings = 1e6;

struct NamedWorkload {
    std::string_view name;
    Workload (*make)();
};

constexpr std::array<NamedWorkload, 5> workloads = {{{"median", median_workload},
                                                     {"split", split_workload},
                                                     {"trial", trial_workload},
                                                     {"sample", sample_workload},
                                                     {"synthetic", synthetic_workload}}};

/// Quotes matter only in the options of users' code. Elsewhere they are dropped, so that configs
/// which differ in nothing else are stored as the same text.
void drop_quotes(Node& node) {
    node.is_quoted = false;
    if (!same_name(node.key, "options")) {
        std::ranges::for_each(node.children, drop_quotes);
    }
}

/// Checks the top level, drops the entries that only define anchors, and adds the defaults.
/// Returns the result as YAML.
std::string resolve(Node& root, Workload const& workload) {
    auto const known = top_level_keys(workload);
    std::erase_if(root.children, [&](Node const& entry) {
        return entry.is_aliased && !is_among(entry.key, known);
    });
    for (auto const& key : workload.keys) {
        auto const* const entry = root.find(key.name);
        if (entry != nullptr && std::ranges::count(known, key.name) == 0) {
            entry->reject(fmt::format("'{}' belongs under 'instances'", key.name));
        }
    }
    root.check_keys(known);
    for (auto const* const key : {"seed", "repeats"}) {
        if (root.find(key) == nullptr) {
            root.children.push_back({Node::Kind::scalar, root.location, key, "1"});
        }
    }
    drop_quotes(root);
    return config::to_yaml(root);
}

std::string workload_in(Node const& root) {
    auto const names = names_of(workloads);
    if (root.find("workload") == nullptr) {
        // A misspelling of it deserves its own line and a hint.
        for (auto const& entry : root.children) {
            if (std::ranges::count(names, entry.scalar) > 0) {
                std::vector<std::string> const meant = {"workload"};
                entry.reject(unknown_name_message("key", entry.key, meant));
            }
        }
    }
    return root.at("workload").choice("workload", names);
}

bool flag_in(Node const& root, std::string_view key) {
    return root.find(key) != nullptr && root.at(key).flag();
}

double timeout_in(Node const& root) {
    auto const* const timeout = root.find("timeout");
    if (timeout != nullptr && timeout->number() <= 0) {
        timeout->reject("'timeout' is the seconds that a task may take, and must be above 0");
    }
    return timeout != nullptr ? timeout->number() : 0;
}

/// The workload's figures, and then the user's measures.
std::vector<std::string> figures_of(Workload const& workload, Settings const& run,
                                    std::span<Code const> all) {
    auto figures = workload.figures;
    if (workload.chosen_figures != nullptr) {
        std::ranges::move(workload.chosen_figures(run), std::back_inserter(figures));
    }
    auto taken = workload.size_names;
    taken.insert(taken.end(), {"task", "method", "repeat", "seconds", "rank", "peak_mb"});
    taken.insert(taken.end(), figures.begin(), figures.end());
    for (auto const& code : all) {
        if (code.role != Code::Role::measure) {
            continue;
        }
        if (std::ranges::count(taken, code.name) > 0) {
            throw InputError(code.location,
                             fmt::format("the results already have a column '{}'. Give the measure "
                                         "another name, as {{name: mine, python: {}:{}}}",
                                         code.name, code.file, code.function));
        }
        figures.push_back(code.name);
    }
    return figures;
}

/// " key=value" for each key that the config gives, but for the method's name.
std::string given_values(Sweep const& sweep, Settings const& settings) {
    std::string text;
    for (auto const position : sweep.given_keys()) {
        auto const& key = sweep.keys()[position];
        auto const* const value = settings.values()[position];
        bool const follows_files = key.type == Type::paths && value != nullptr &&
                                   value->text.find('{') != std::string::npos &&
                                   key.name != "files";
        if (value != nullptr && key.name != "name" && !follows_files) {
            text += fmt::format(" {}={}", key.type == Type::any ? value->words.front() : key.name,
                                value->text);
        }
    }
    return text;
}

}  // namespace

Shard Shard::parse(std::string_view text) {
    auto const slash = text.find('/');
    auto const index = parse_integer(text.substr(0, slash));
    auto const count =
        slash == std::string_view::npos ? std::nullopt : parse_integer(text.substr(slash + 1));
    if (!index || !count || *count < 1 || *index < 0 || *index > *count) {
        throw InputError(fmt::format("a shard is I/K with I from 0 to K - 1 or from 1 to K, not {}",
                                     excerpt(text)));
    }
    return {static_cast<std::uint64_t>(*index % *count), static_cast<std::uint64_t>(*count)};
}

std::string Shard::text() const {
    return fmt::format("{}/{}", index, count);
}

Plan::Plan(Node root, Shard shard)
    : workload_name_(workload_in(root)),
      workload_(find_by_name(workloads, "workload", workload_name_).make()),
      config_(resolve(root, workload_)),
      code_(take_code(root, workload_)),
      keeps_answers_(flag_in(root, "keep")),
      skips_unfit_(flag_in(root, "skip_unfit")),
      timeout_(timeout_in(root)),
      seed_(root.at("seed").count()),
      repeats_(root.at("repeats").count()),
      shard_(shard),
      instances_(read_instances(root, workload_, code_)),
      methods_(read_methods(root, workload_, code_)),
      figures_(figures_of(workload_, methods_.at(0), code_)) {
    if (repeats_ == 0) {
        root.at("repeats").reject("'repeats' must be at least 1");
    }
    auto const settings = static_cast<double>(instances_.size() * methods_.size());
    double const tasks = settings * static_cast<double>(repeats_);
    if (tasks > max_tasks || settings > max_settings) {
        root.at("repeats").reject(
            fmt::format("this sweep has {} tasks in {} settings; the limits are {} and {}", tasks,
                        settings, max_tasks, max_settings));
    }
    if (std::set(figures_.begin(), figures_.end()).size() < figures_.size()) {
        root.at("measures").reject("a measure is named twice");
    }
    for (std::size_t instance = 0; instance < instances_.size(); ++instance) {
        auto const setting = instances_.at(instance);
        setting_seeds_.push_back(
            derive_key(seed_, instances_.identity(setting, Identity::portable)));
        shard_starts_.push_back(derive_key(seed_, instances_.identity(setting)) % shard_.count);
    }
}

std::uint64_t Plan::first_repeat_in_shard(std::size_t instance) const {
    return (shard_starts_[instance] + shard_.index) % shard_.count;
}

bool Plan::in_shard(Task task) const {
    if (shard_.count == 1) {
        return true;
    }
    auto const at = locate(task);
    return at.repeat % shard_.count == first_repeat_in_shard(at.instance);
}

std::uint64_t Plan::repeats_in_shard(std::size_t instance) const {
    auto const first = first_repeat_in_shard(instance);
    return first < repeats_ ? (repeats_ - first - 1) / shard_.count + 1 : 0;
}

std::uint64_t Plan::tasks_in_shard() const {
    std::uint64_t tasks = 0;
    for (std::size_t instance = 0; instance < instances_.size(); ++instance) {
        tasks += repeats_in_shard(instance) * methods_.size();
    }
    return tasks;
}

std::uint64_t Plan::instance_seed(Coordinates const& at) const {
    return derive_key(setting_seeds_[at.instance], at.repeat);
}

Code const* Plan::code_of(Code::Role role, Settings const& settings) const {
    auto const named = code_in(settings);
    auto const found = std::ranges::find(named, role, &Code::role);
    return found == named.end() ? nullptr : *found;
}

std::vector<Code const*> Plan::code_in(Settings const& settings) const {
    static std::map<std::string_view, Code::Role> const roles = {
        {"name", Code::Role::method},
        {"distance", Code::Role::distance},
        {"generator", Code::Role::generator},
        {"matchers", Code::Role::matcher}};
    std::vector<Code const*> used;
    for (std::size_t k = 0; k < settings.keys().size() && !code_.empty(); ++k) {
        auto const role = roles.find(settings.keys()[k].name);
        auto const* const value = settings.values()[k];
        if (role == roles.end() || value == nullptr) {
            continue;
        }
        for (auto const& name : value->words.empty() ? std::vector{value->text} : value->words) {
            for (auto const& code : code_) {
                if (code.role == role->second && code.name == name) {
                    used.push_back(&code);
                }
            }
        }
    }
    return used;
}

Settings Plan::shown_instance(std::size_t instance) const {
    auto const settings = instances_.at(instance);
    std::vector<Value const*> values(settings.values().begin(), settings.values().end());
    for (std::size_t k = 0; k < values.size(); ++k) {
        bool const is_default = values[k] != nullptr && values[k]->location.file.empty();
        if (is_default && workload_.has_defaults_of_generators &&
            settings.keys()[k].scope == Scope::instance && !settings.has("generator")) {
            values[k] = nullptr;
        }
    }
    return {settings.keys(), std::move(values), settings.location()};
}

std::string Plan::describe_method(std::size_t method) const {
    return methods_.at(method).text("name") + given_values(methods_, methods_.at(method));
}

std::string Plan::describe_instance(std::size_t instance) const {
    return given_values(instances_, shown_instance(instance)).erase(0, 1);
}

std::string Plan::describe(std::size_t instance, std::size_t method) const {
    auto const values = describe_instance(instance);
    return describe_method(method) + (values.empty() ? "" : " on " + values);
}

}  // namespace epitome::experiments
