/// An experiment: its tasks, their order and their seeds.
///
/// Tasks are numbered by instance setting, then repeat, then method setting. A task's number
/// changes when the sweep is widened. Its seeds and its shard do not, as they derive from its own
/// parameters alone.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/node.hpp"
#include "experiments/code.hpp"
#include "experiments/sweep.hpp"
#include "experiments/workload.hpp"
#include "parallel/task.hpp"

namespace epitome::experiments {

using parallel::Task;

inline constexpr std::uint64_t max_tasks = 1'000'000'000;

/// A task's row has its figures, and then its seconds, its rank and its peak memory in MB.
inline constexpr std::size_t values_after_figures = 3;

/// One of `count` disjoint shares of the instances.
struct Shard {
    std::uint64_t index = 0;
    std::uint64_t count = 1;

    /// From "I/K". Job arrays count from 0 or from 1, so K/K is the same shard as 0/K.
    [[nodiscard]] static Shard parse(std::string_view text);
    [[nodiscard]] std::string text() const;
};

struct Coordinates {
    std::size_t instance;
    std::uint64_t repeat;
    std::size_t method;
};

class Plan {
public:
    /// Throws InputError at anything that is wrong with the config's keys and values.
    explicit Plan(config::Node root, Shard shard = {});
    Plan(Plan const&) = delete;
    Plan& operator=(Plan const&) = delete;

    /// The resolved config, from which other ranks and later runs make the same plan.
    [[nodiscard]] std::string const& config() const { return config_; }
    [[nodiscard]] std::string const& workload_name() const { return workload_name_; }
    [[nodiscard]] Workload const& workload() const { return workload_; }
    [[nodiscard]] std::uint64_t seed() const { return seed_; }
    [[nodiscard]] std::uint64_t repeats() const { return repeats_; }
    [[nodiscard]] Shard shard() const { return shard_; }
    [[nodiscard]] Sweep const& instances() const { return instances_; }
    [[nodiscard]] Sweep const& methods() const { return methods_; }
    [[nodiscard]] std::vector<std::string> const& figures() const { return figures_; }

    [[nodiscard]] std::span<Code const> code() const { return code_; }
    [[nodiscard]] bool keeps_answers() const { return keeps_answers_; }
    [[nodiscard]] bool skips_unfit() const { return skips_unfit_; }
    /// In seconds; 0 for none.
    [[nodiscard]] double timeout() const { return timeout_; }

    /// The method or the generator of a setting, or null where that is built in.
    [[nodiscard]] Code const* code_of(Code::Role role, Settings const& settings) const;

    /// All the user's code that a setting of an instance or of a method names.
    [[nodiscard]] std::vector<Code const*> code_in(Settings const& settings) const;

    /// An instance setting as the results show it: without the defaults that have no bearing on it.
    [[nodiscard]] Settings shown_instance(std::size_t instance) const;

    [[nodiscard]] std::size_t row_width() const { return figures_.size() + values_after_figures; }

    /// Of all shards together.
    [[nodiscard]] std::uint64_t task_count() const {
        return instances_.size() * repeats_ * methods_.size();
    }
    [[nodiscard]] Coordinates locate(Task task) const {
        auto const instance = task / methods_.size();
        return {instance / repeats_, instance % repeats_, task % methods_.size()};
    }
    [[nodiscard]] Task task_at(Coordinates const& at) const {
        return (at.instance * repeats_ + at.repeat) * methods_.size() + at.method;
    }

    [[nodiscard]] bool in_shard(Task task) const;
    [[nodiscard]] std::uint64_t repeats_in_shard(std::size_t instance) const;
    [[nodiscard]] std::uint64_t tasks_in_shard() const;

    [[nodiscard]] std::uint64_t instance_seed(Coordinates const& at) const;

    /// Such as "hmp parts=80,20".
    [[nodiscard]] std::string describe_method(std::size_t method) const;
    /// Such as "n=1000".
    [[nodiscard]] std::string describe_instance(std::size_t instance) const;
    /// Such as "hmp parts=80,20 on n=1000".
    [[nodiscard]] std::string describe(std::size_t instance, std::size_t method) const;

private:
    /// A setting's repeats are dealt to the shards in turn. A hash of it decides who begins.
    [[nodiscard]] std::uint64_t first_repeat_in_shard(std::size_t instance) const;

    std::string workload_name_;
    Workload workload_;
    std::string config_;
    std::vector<Code> code_;
    bool keeps_answers_;
    bool skips_unfit_;
    double timeout_;
    std::uint64_t seed_;
    std::uint64_t repeats_;
    Shard shard_;
    Sweep instances_;
    Sweep methods_;
    std::vector<std::string> figures_;
    std::vector<std::uint64_t> setting_seeds_;
    std::vector<std::uint64_t> shard_starts_;
};

}  // namespace epitome::experiments
