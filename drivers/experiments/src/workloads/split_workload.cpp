#include "workloads/split_workload.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/stopwatch.hpp"
#include "epitome/jobs/split_job.hpp"
#include "settings/option_keys.hpp"
#include "split/methods/registry.hpp"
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
    options.are_folds = request.folds > 0;
    if (options.gap > 0) {
        method.reject("gap",
                      "a run measures splits in which every row has a part, so it takes no gap");
    }
    options.groups = facts.groups;
    options.strata = facts.strata;
    options.apart = facts.apart;
    options.fixed = facts.fixed;
    try {
        options.shares = shares_of(request, facts.rows);
    } catch (InputError const& error) {
        method.reject("folds", error.message().worded(as_key));
    }
    return options;
}

/// Parts of other sizes would make a method look better or worse than it is. Whether a share is
/// rounded up or down is a matter of taste, and groups or fixed rows may leave no exact way.
void check_sizes(std::vector<std::size_t> const& made, std::size_t rows,
                 SplitOptions const& options) {
    auto const asked = part_sizes(rows, options.shares);
    double const whole = std::accumulate(options.shares.begin(), options.shares.end(), 0.0);
    bool const fits = made == asked ||
                      std::ranges::equal(made, options.shares, [&](std::size_t size, double share) {
                          constexpr double rounding = 1e-6;
                          return std::abs(static_cast<double>(size) -
                                          static_cast<double>(rows) * share / whole) < 1 - rounding;
                      });
    if (!fits && detail::method_of(options).added && options.groups.empty() &&
        options.fixed.empty() && !options.keep_duplicates_together) {
        throw InputError(fmt::format("the method {} made parts of {} rows instead of {}",
                                     options.method, fmt::join(made, ", "),
                                     fmt::join(asked, ", ")));
    }
}

/// A method that gives these labels, so that the library checks them.
SplitMethod giving(Labels const& labels) {
    return [&labels](Points, std::span<std::size_t const>, SplitOptions const&) { return labels; };
}

class SplitInstance : public Instance {
public:
    SplitInstance(SplitTable table, std::uint64_t seed) : seed_(seed), table_(std::move(table)) {}
    /// Of a file. It refers to both, and is encoded only once a measure or a user's method asks.
    SplitInstance(Settings const& instance, std::uint64_t seed, std::string_view data)
        : seed_(seed), instance_(&instance), data_(data) {}

    Answer solve(Settings const& method, Attempt const& attempt) override {
        auto const seed = method.has("split_seed") ? method.integer("split_seed") : attempt.seed;
        if (instance_ != nullptr) {
            return solve_as_the_command(method, seed, attempt.execution);
        }
        auto options = split_options_of(method, table_->facts);
        options.seed = seed;
        options.execution = attempt.execution;
        if (detail::method_of(options).takes_targets && !table_->facts.targets.empty()) {
            options.targets = {{table_->facts.targets, table_->facts.targets_are_classes}};
        }
        return answer_under(options);
    }

    Answer accept(Settings const& method, std::vector<std::int32_t> values,
                  Execution const& execution) override {
        auto options = split_options_of(method, table().facts);
        options.own_method = giving(values);
        options.execution = execution;
        return answer_under(options);
    }

    std::vector<double> figures(Settings const& method, Answer const& answer,
                                Execution const& execution) override {
        auto const known = std::exchange(known_figures_, {});
        auto const names = split_figure_names(method);
        std::vector<double> figures;
        for (auto const& name : names) {
            if (auto const found = known.find(name); found != known.end()) {
                figures.push_back(found->second);
            }
        }
        if (figures.size() == names.size()) {
            return figures;
        }
        if (!judge_) {
            judge_.emplace(table(), seed_);
        }
        return judge_->figures(method, answer.values, asked_sizes(method), execution);
    }

    [[nodiscard]] Argument argument(std::string_view name, Settings const& method,
                                    std::span<std::string const> /*extras*/) const override {
        auto const& facts = table().facts;
        auto const& points = table().points;
        if (name == "input") {
            return array_argument(points.values(), {points.rows(), points.columns()});
        }
        if (name == "sizes") {
            auto const list = fmt::to_string(fmt::join(asked_sizes(method), ","));
            return {'[' + list + ']', list};
        }
        if (name == "target") {
            return vector_argument(facts.targets);
        }
        return vector_argument(name == "groups"   ? facts.groups
                               : name == "strata" ? facts.strata
                                                  : facts.fixed);
    }

private:
    [[nodiscard]] SplitTable const& table() const {
        if (!table_) {
            table_ = make_split_table(*instance_, seed_, data_);
        }
        return *table_;
    }

    [[nodiscard]] std::vector<std::size_t> asked_sizes(Settings const& method) const {
        return part_sizes(table().facts.rows, split_options_of(method, table().facts).shares);
    }

    [[nodiscard]] Answer answer_under(SplitOptions const& options) const {
        Stopwatch const clock;
        auto result = split(table().points, options);
        double const seconds = clock.seconds();
        check_sizes(result.sizes, table().facts.rows, options);
        return {std::move(result.labels), seconds};
    }

    Answer solve_as_the_command(Settings const& method, std::uint64_t seed,
                                Execution const& execution) {
        RowFacts facts;
        auto request = make_split_request(*instance_, seed_, data_, facts);
        auto const options = split_options_of(method, facts);
        request.options = options;
        request.options.groups = request.options.strata = request.options.apart = {};
        request.options.seed = seed;
        request.options.execution = execution;
        if (detail::method_of(options).takes_targets && instance_->has("target")) {
            request.selection.target = {instance_->text("target")};
        }
        bool const has_all_columns = request.selection.target.empty();
        auto report = run_split(std::move(request));
        check_sizes(report.sizes, facts.rows, options);
        known_figures_ = {
            {"size_error",
             largest_difference(report.sizes, part_sizes(facts.rows, options.shares))}};
        if (has_all_columns) {
            known_figures_["mean_gap"] = report.mean_gap;
        }
        return {std::move(report.labels), report.seconds};
    }

    std::uint64_t seed_;
    Settings const* instance_ = nullptr;
    std::string_view data_;
    mutable std::optional<SplitTable> table_;
    std::optional<SplitJudge> judge_;
    std::map<std::string, double> known_figures_;  ///< Of the last answer, from its report.
};

class SplitWorkload : public Workload {
public:
    [[nodiscard]] std::vector<std::string> methods() const override { return names_; }

    [[nodiscard]] std::vector<Key> keys() const override {
        auto all = split_instance_keys();
        std::ranges::move(split_method_keys(), std::back_inserter(all));
        std::ranges::move(split_figure_keys(), std::back_inserter(all));
        return all;
    }

    [[nodiscard]] std::vector<std::string> figures(Settings const& run) const override {
        return split_figure_names(run);
    }

    [[nodiscard]] std::vector<std::string> size_names() const override {
        return {"rows", "features"};
    }

    [[nodiscard]] Signature signature() const override {
        return {{"input", "sizes"}, {"strata", "groups", "fixed", "target"}};
    }

    [[nodiscard]] DataSet load(Settings const& instance,
                               Execution const& /*execution*/) const override {
        return load_split_data(instance);
    }

    [[nodiscard]] std::vector<std::int64_t> sizes(Settings const& instance,
                                                  std::string_view data) const override {
        auto const rows = static_cast<std::int64_t>(facts_of_instances(instance, data).rows);
        return {rows, data.empty() ? instance.integer("dimension") : features_in(data)};
    }

    /// The points, a method's or a measure's copies of them, and some lists with an entry a row.
    [[nodiscard]] double memory(std::span<std::int64_t const> sizes,
                                Settings const& /*method*/) const override {
        return static_cast<double>(sizes[0]) * (12 * static_cast<double>(sizes[1]) + 60);
    }

    void check(Settings const& instance, Settings const& method,
               std::string_view data) const override {
        auto const facts = facts_of_instances(instance, data);
        auto options = split_options_of(method, facts);
        Labels const none;
        if (std::ranges::count(names_, options.method) == 0) {
            options.own_method = giving(none);
        }
        check_split(facts.rows, options);
        check_split_figures(method, facts, part_sizes(facts.rows, options.shares));
    }

    [[nodiscard]] std::unique_ptr<Instance> make_instance(Settings const& instance,
                                                          std::uint64_t seed,
                                                          std::string_view data) const override {
        return instance.has("generator")
                   ? std::make_unique<SplitInstance>(make_split_table(instance, seed, data), seed)
                   : std::make_unique<SplitInstance>(instance, seed, data);
    }

    [[nodiscard]] std::unique_ptr<Instance> instance_from(std::span<Numbers const> arrays,
                                                          std::uint64_t seed) const override {
        return std::make_unique<SplitInstance>(split_table_from(arrays), seed);
    }

private:
    std::vector<std::string> names_ = split_method_names();
};

}  // namespace

std::unique_ptr<Workload> make_split_workload() {
    return std::make_unique<SplitWorkload>();
}

}  // namespace epitome::experiments
