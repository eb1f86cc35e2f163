#include "workloads/split_workload.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "epitome/core/stopwatch.hpp"
#include "epitome/jobs/split_job.hpp"
#include "workloads/option_keys.hpp"
#include "workloads/split_figures.hpp"
#include "workloads/split_instances.hpp"

namespace epitome::experiments {
namespace {

std::vector<Key> split_method_keys() {
    constexpr double largest_whole_real = 0x1p53;
    SplitRequest request;
    auto keys = keys_of(options_of(request), Scope::method);
    keys.push_back({"split_seed", Scope::method, Type::integer, {}, 0, largest_whole_real});
    return keys;
}

/// The result refers to `facts`.
SplitOptions split_options_of(Settings const& method, RowFacts const& facts) {
    auto request = request_from<SplitRequest>(method);
    auto& options = request.options;
    options.method = method.text("name");
    options.groups = facts.groups;
    options.strata = facts.strata;
    options.fixed = facts.fixed;
    try {
        options.shares = shares_of(request, facts.rows);
    } catch (InputError const& error) {
        method.reject("folds", error.message().worded(as_key));
    }
    return options;
}

class SplitInstance : public Instance {
public:
    SplitInstance(SplitTable table, std::uint64_t seed)
        : table_(std::move(table)), judge_(table_, seed) {}

    Outcome run(Settings const& method, std::uint64_t seed, Execution const& execution) override {
        auto options = split_options_of(method, table_.facts);
        options.seed = method.has("split_seed") ? method.integer("split_seed") : seed;
        options.execution = execution;
        Stopwatch const clock;
        auto const result = split(table_.points, options);
        return {clock.seconds(),
                judge_.figures(method, result, part_sizes(table_.points.rows(), options.shares),
                               execution)};
    }

private:
    SplitTable table_;
    SplitJudge judge_;
};

class SplitWorkload : public Workload {
public:
    [[nodiscard]] std::vector<std::string> methods() const override { return split_method_names(); }

    [[nodiscard]] std::vector<Key> keys() const override {
        auto all = split_instance_keys();
        std::ranges::move(split_method_keys(), std::back_inserter(all));
        std::ranges::move(split_figure_keys(), std::back_inserter(all));
        return all;
    }

    [[nodiscard]] std::vector<std::string> figures(Settings const& run) const override {
        return split_figure_names(run);
    }

    [[nodiscard]] DataSet load(Settings const& instance,
                               Execution const& /*execution*/) const override {
        return load_split_data(instance);
    }

    void check(Settings const& instance, Settings const& method,
               std::string_view data) const override {
        auto const facts = facts_of_instances(instance, data);
        auto const options = split_options_of(method, facts);
        check_split(facts.rows, options);
        check_split_figures(method, facts, part_sizes(facts.rows, options.shares));
    }

    [[nodiscard]] std::unique_ptr<Instance> make_instance(Settings const& instance,
                                                          std::uint64_t seed,
                                                          std::string_view data) const override {
        return std::make_unique<SplitInstance>(make_split_table(instance, seed, data), seed);
    }
};

}  // namespace

std::unique_ptr<Workload> make_split_workload() {
    return std::make_unique<SplitWorkload>();
}

}  // namespace epitome::experiments
