#include "median_workload.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "epitome/core/detail/names.hpp"
#include "epitome/median/detail/check_options.hpp"
#include "epitome/median/detail/named_median.hpp"
#include "median_data.hpp"
#include "median_instances.hpp"

namespace epitome::experiments {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

struct Trial {
    detail::NumberedProblem const& problem;
    MedianResult const& result;
};

template <double detail::Accuracy::*Score>
double accuracy(Trial const& trial) {
    auto const& truth = trial.problem.reference;
    return truth ? detail::accuracy_of(trial.result.correspondence, *truth).*Score : undefined;
}

struct Measure {
    std::string_view name;
    double (*of)(Trial const&);
};

constexpr std::array measures = {
    Measure{"agreement", accuracy<&detail::Accuracy::recall>},
    Measure{"precision", accuracy<&detail::Accuracy::precision>},
    Measure{"f1", accuracy<&detail::Accuracy::f1>},
    Measure{"lower_bound", [](Trial const& trial) { return trial.result.lower_bound; }},
    Measure{"set_median_sod", [](Trial const& trial) { return trial.result.set_median_sod; }},
    Measure{"optimal", [](Trial const& trial) { return trial.result.optimal ? 1.0 : 0.0; }},
};

std::vector<std::string> measures_in(Settings const& settings) {
    return settings.has("measures") ? settings.names("measures") : std::vector<std::string>();
}

MedianOptions options_of(Settings const& method) {
    auto const real = [&](std::string_view key) {
        return method.has(key) ? std::optional(method.real(key)) : std::nullopt;
    };
    MedianOptions options{.method = method.text("name"),
                          .distance = method.text("distance"),
                          .unmatched_cost = real("unmatched_cost"),
                          .lambda = method.real("lambda")};
    if (method.has("min_votes")) {
        options.min_votes = method.integer("min_votes");
    }
    if (method.has("variant")) {
        options.evolutionary = {.variant = method.text("variant"),
                                .omega = static_cast<int>(method.integer("omega")),
                                .sod_threshold = real("sod_threshold"),
                                .min_gain = real("min_gain"),
                                .time_limit = real("time_limit")};
    }
    if (method.has("iterations")) {
        options.evolutionary.iterations = static_cast<int>(method.integer("iterations"));
    }
    return options;
}

class MedianInstance : public Instance {
public:
    explicit MedianInstance(detail::NumberedProblem problem) : problem_(std::move(problem)) {}

    Outcome run(Settings const& method, std::uint64_t seed, Execution const& execution) override {
        auto options = options_of(method);
        options.evolutionary.seed = seed;
        options.execution = execution;
        auto const result = detail::median_of(problem_, options);
        double const least = least_sod(options, result);
        double const gap = result.sod <= least ? 0 : least > 0 ? result.sod / least - 1 : undefined;
        Outcome outcome{result.seconds, {result.sod, gap}};
        for (auto const& name : measures_in(method)) {
            auto const& measure = detail::find_by_name(measures, "measure", name);
            outcome.figures.push_back(measure.of({problem_, result}));
        }
        return outcome;
    }

private:
    /// The optimum where an exact method reaches this size, else the result's lower bound.
    double least_sod(MedianOptions const& options, MedianResult const& result) {
        auto const& inputs = problem_.inputs;
        if (result.optimal ||
            !detail::has_exact_method(options.distance, inputs.sources(), inputs.targets())) {
            return result.lower_bound;
        }
        std::pair const objective(options.distance, options.unmatched_cost);
        if (!optima_.contains(objective)) {
            auto exact = options;
            exact.method = "minimisation";
            exact.min_votes.reset();
            optima_.emplace(objective, detail::median_of(problem_, exact).sod);
        }
        return optima_.at(objective);
    }

    detail::NumberedProblem problem_;
    std::map<std::pair<std::string, std::optional<double>>, double> optima_;
};

std::vector<Key> method_keys() {
    constexpr double most_iterations = std::numeric_limits<int>::max();
    auto const of_evolutionary = [](Key key) {
        key.methods = {"evolutionary"};
        return key;
    };
    return {
        {.name = "distance",
         .scope = Scope::method,
         .type = Type::text,
         .fallback = "hamming",
         .choices = distance_names()},
        {"lambda", Scope::method, Type::real, "1"},
        {"unmatched_cost", Scope::method, Type::real},
        {.name = "min_votes",
         .scope = Scope::method,
         .type = Type::integer,
         .least = 1,
         .most = CorrespondenceSet::max_total_weight,
         .methods = {"minimisation", "minimisation-dense", "minimisation-hungarian"}},
        of_evolutionary({.name = "variant",
                         .scope = Scope::method,
                         .type = Type::text,
                         .fallback = "default",
                         .choices = {"default", "paper"}}),
        of_evolutionary({"omega", Scope::method, Type::integer, "3", 1, 3}),
        of_evolutionary({"iterations", Scope::method, Type::integer, {}, 0, most_iterations}),
        of_evolutionary({"sod_threshold", Scope::method, Type::real}),
        of_evolutionary({"min_gain", Scope::method, Type::real}),
        of_evolutionary({"time_limit", Scope::method, Type::real}),
        {.name = "measures",
         .scope = Scope::run,
         .type = Type::names,
         .choices = detail::names_of(measures)},
    };
}

class MedianWorkload : public Workload {
public:
    [[nodiscard]] std::vector<std::string> methods() const override {
        return median_method_names();
    }

    [[nodiscard]] std::vector<Key> keys() const override {
        auto all = median_instance_keys();
        std::ranges::move(method_keys(), std::back_inserter(all));
        return all;
    }

    [[nodiscard]] std::vector<std::string> figures(Settings const& run) const override {
        auto names = measures_in(run);
        names.insert(names.begin(), {"sod", "gap"});
        return names;
    }

    [[nodiscard]] DataSet load(Settings const& instance,
                               Execution const& /*execution*/) const override {
        return load_median_data(instance);
    }

    void check(Settings const& instance, Settings const& method,
               std::string_view data) const override {
        auto const shape = shape_of_instances(instance, data);
        auto const options = options_of(method);
        if (options.distance == "attribute" && !shape.has_attributes) {
            method.reject("distance",
                          "the distance attribute needs the generator graphs, or files with "
                          "'attributes'");
        }
        if (options.distance == "structure" && !shape.has_graphs) {
            method.reject("distance",
                          "the distance structure needs the generator graphs, or files with "
                          "'source_graph' and 'target_graph'");
        }
        try {
            detail::check_median_options(options, shape.sources, shape.targets,
                                         shape.holds_rankings);
        } catch (InputError const& misfit) {
            method.reject("name", misfit.what());
        }
    }

    [[nodiscard]] std::unique_ptr<Instance> make_instance(Settings const& instance,
                                                          std::uint64_t seed,
                                                          std::string_view data) const override {
        return std::make_unique<MedianInstance>(make_median_problem(instance, seed, data));
    }
};

}  // namespace

std::unique_ptr<Workload> make_median_workload() {
    return std::make_unique<MedianWorkload>();
}

}  // namespace epitome::experiments
