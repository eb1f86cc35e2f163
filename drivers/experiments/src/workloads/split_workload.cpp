/// Splits generated tables or files by each method, and measures the parts.
/// docs/reference/split-workload.md lists its keys.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/stopwatch.hpp"
#include "epitome/jobs/split_job.hpp"
#include "score/measures/shuffles.hpp"
#include "settings/option_keys.hpp"
#include "split/methods/registry.hpp"
#include "workloads/split_figures.hpp"
#include "workloads/split_instances.hpp"

namespace epitome::experiments {
namespace {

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
    /// A file's table is encoded only once a measure or a user's method asks.
    explicit SplitInstance(Source const& source)
        : instance_(source.settings), seed_(source.seed), data_(source.data) {
        if (!source.generated.empty()) {
            table_ = split_table_from(source.generated);
        }
    }

    Answer solve(Settings const& method, Attempt const& attempt) override {
        auto const seed = method.has("split_seed") ? method.integer("split_seed") : attempt.seed;
        if (!instance_.has("generator")) {
            return solve_as_the_command(method, seed, attempt.execution);
        }
        auto options = split_options_of(method, table().facts);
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
        return {answer_under(options).values};
    }

    std::vector<double> figures(Settings const& method, Answer const& answer,
                                Execution const& execution) override {
        SplitFigures known;
        auto const sizes = detail::sizes_of(answer.values);
        auto const asked = asked_sizes(method, answer.values.size());
        double& size_error = known["size_error"];
        for (std::size_t part = 0; part < asked.size(); ++part) {
            auto const size = static_cast<double>(part < sizes.size() ? sizes[part] : 0);
            size_error = std::max(size_error, std::abs(size - static_cast<double>(asked[part])));
        }
        std::vector<double> figures;
        for (auto const& name : split_figure_names(method)) {
            for (bool const may_keep_codes : {true, false}) {
                if (!known.contains(name)) {
                    known.merge(split_figures(table(may_keep_codes), method, answer.values, seed_,
                                              execution)
                                    .value_or(SplitFigures()));
                }
            }
            figures.push_back(known.at(name));
        }
        return figures;
    }

    [[nodiscard]] Argument argument(std::string_view name, Settings const& method,
                                    std::span<std::string const> /*extras*/) const override {
        auto const& facts = table().facts;
        if (name == "input") {
            return matrix_argument(table().points);
        }
        if (name == "sizes") {
            auto const list = fmt::to_string(fmt::join(asked_sizes(method, facts.rows), ","));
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
    [[nodiscard]] SplitTable& table(bool may_keep_codes = false) const {
        if (!table_ || (!may_keep_codes && !table_->levels.empty())) {
            table_ = make_split_table(instance_, seed_, data_, may_keep_codes);
        }
        return *table_;
    }

    [[nodiscard]] std::vector<std::size_t> asked_sizes(Settings const& method,
                                                       std::size_t rows) const {
        return part_sizes(rows, split_options_of(method, table_ ? table_->facts : facts_).shares);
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
        auto request = make_split_request(instance_, seed_, data_, facts_);
        auto const options = split_options_of(method, facts_);
        request.options = options;
        request.options.groups = request.options.strata = request.options.apart = {};
        request.options.seed = seed;
        request.options.execution = execution;
        if (detail::method_of(options).takes_targets && instance_.has("target")) {
            request.selection.target = {instance_.text("target")};
        }
        auto report = run_split(std::move(request));
        check_sizes(report.sizes, facts_.rows, options);
        return {std::move(report.labels), report.seconds};
    }

    Settings const& instance_;
    std::uint64_t seed_;
    std::string_view data_;
    mutable std::optional<SplitTable> table_;
    RowFacts facts_;  ///< Of a file, once a built-in method has split it.
};

Workload::Sizes sizes_of_table(Settings const& instance, std::string_view data) {
    auto const facts = facts_of_instances(instance, data);
    return {static_cast<std::int64_t>(facts.rows), static_cast<std::int64_t>(facts.features)};
}

/// The points, a method's or a measure's copies of them, and some lists with an entry a row.
double memory_of_split(Workload::Sizes const& sizes, Settings const& /*method*/) {
    return static_cast<double>(sizes[0]) * (12 * static_cast<double>(sizes[1]) + 60);
}

void check_split_task(Settings const& instance, Settings const& method, std::string_view data) {
    auto const facts = facts_of_instances(instance, data);
    auto options = split_options_of(method, facts);
    Labels const none;
    if (std::ranges::count(split_method_names(), options.method) == 0) {
        options.own_method = giving(none);
    }
    check_split(facts.rows, options);
    check_split_figures(method, facts, part_sizes(facts.rows, options.shares));
}

}  // namespace

Workload split_workload() {
    constexpr double largest_whole_real = 0x1p53;
    SplitRequest request;
    return {.methods = split_method_names(),
            .keys = split_instance_keys() + keys_of(options_of(request), Scope::method) +
                    Keys{{"split_seed", Scope::method, Type::integer, {}, 0, largest_whole_real}} +
                    split_figure_keys(),
            .chosen_figures = split_figure_names,
            .size_names = {"rows", "features"},
            .signature = {{"input", "sizes"}, {"strata", "groups", "fixed", "target"}},
            .load = load_split_data,
            .sizes = sizes_of_table,
            .check = check_split_task,
            .memory = memory_of_split,
            .make_instance = instance_of<SplitInstance>};
}

}  // namespace epitome::experiments
