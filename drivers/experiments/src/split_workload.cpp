#include "split_workload.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/detail/stopwatch.hpp"
#include "epitome/split/split.hpp"
#include "split_figures.hpp"
#include "split_instances.hpp"

namespace epitome::experiments {
namespace {

std::vector<Key> split_method_keys() {
    constexpr double largest_whole_real = 0x1p53;
    return {
        {"parts", Scope::method, Type::numbers},
        {"folds", Scope::method, Type::integer, {}, 2, std::numeric_limits<Part>::max()},
        {"keep_duplicates_together", Scope::method, Type::flag, "false"},
        {.name = "effort",
         .scope = Scope::method,
         .type = Type::integer,
         .fallback = "3",
         .least = SplitOptions::min_effort,
         .most = SplitOptions::max_effort,
         .methods = {"refined", "accept-reject", "local-search"}},
        {"split_seed", Scope::method, Type::integer, {}, 0, largest_whole_real},
    };
}

std::vector<double> shares_of(Settings const& method, std::size_t rows) {
    if (method.has("parts") == method.has("folds")) {
        method.reject("folds", "give either 'parts', such as [80, 20], or 'folds', such as 5");
    }
    if (method.has("parts")) {
        return method.numbers("parts");
    }
    auto const folds = static_cast<std::size_t>(method.integer("folds"));
    if (folds > rows) {
        method.reject("folds", fmt::format("cannot make {} folds of {} rows", folds, rows));
    }
    std::vector<double> shares(folds, 1);
    return shares;
}

/// The result refers to `facts`.
SplitOptions split_options_of(Settings const& method, RowFacts const& facts) {
    SplitOptions options{.shares = shares_of(method, facts.rows),
                         .method = method.text("name"),
                         .groups = facts.groups,
                         .strata = facts.strata,
                         .keep_duplicates_together = method.flag("keep_duplicates_together"),
                         .fixed = facts.fixed};
    if (method.has("effort")) {
        options.effort = static_cast<int>(method.integer("effort"));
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
        detail::Stopwatch const clock;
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
