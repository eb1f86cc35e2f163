#include "workloads/median_workload.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "epitome/core/names.hpp"
#include "epitome/jobs/median_job.hpp"
#include "epitome/median/check_options.hpp"
#include "epitome/median/registry.hpp"
#include "workloads/median_data.hpp"
#include "workloads/median_instances.hpp"
#include "workloads/option_keys.hpp"

namespace epitome::experiments {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

struct Trial {
    NumberedProblem const& problem;
    MedianResult const& result;
};

template <double Accuracy::*Score>
double accuracy(Trial const& trial) {
    auto const& truth = trial.problem.reference;
    return truth ? accuracy_of(trial.result.correspondence, *truth).*Score : undefined;
}

struct Measure {
    std::string_view name;
    double (*of)(Trial const&);
};

constexpr std::array measures = {
    Measure{"agreement", accuracy<&Accuracy::recall>},
    Measure{"precision", accuracy<&Accuracy::precision>},
    Measure{"f1", accuracy<&Accuracy::f1>},
    Measure{"lower_bound", [](Trial const& trial) { return trial.result.lower_bound; }},
    Measure{"set_median_sod", [](Trial const& trial) { return trial.result.set_median_sod; }},
    Measure{"optimal", [](Trial const& trial) { return trial.result.optimal ? 1.0 : 0.0; }},
};

std::vector<std::string> measures_in(Settings const& settings) {
    return settings.has("measures") ? settings.names("measures") : std::vector<std::string>();
}

MedianOptions median_options_of(Settings const& method) {
    auto options = request_from<MedianOptions>(method);
    options.method = method.text("name");
    return options;
}

class MedianInstance : public Instance {
public:
    explicit MedianInstance(NumberedProblem problem) : problem_(std::move(problem)) {}

    Outcome run(Settings const& method, std::uint64_t seed, Execution const& execution) override {
        auto options = median_options_of(method);
        options.evolutionary.seed = seed;
        options.execution = execution;
        auto const result = median_of(problem_, options);
        double const least = least_sod(options, result);
        double const gap = result.sod <= least ? 0 : least > 0 ? result.sod / least - 1 : undefined;
        Outcome outcome{result.seconds, {result.sod, gap}};
        for (auto const& name : measures_in(method)) {
            auto const& measure = find_by_name(measures, "measure", name);
            outcome.figures.push_back(measure.of({problem_, result}));
        }
        return outcome;
    }

private:
    /// The optimum where an exact method reaches this size, else the result's lower bound.
    double least_sod(MedianOptions const& options, MedianResult const& result) {
        auto const& inputs = problem_.inputs;
        if (result.optimal ||
            !has_exact_method(options.distance, inputs.sources(), inputs.targets())) {
            return result.lower_bound;
        }
        std::pair const objective(options.distance, options.unmatched_cost);
        if (!optima_.contains(objective)) {
            auto exact = options;
            exact.method = "minimisation";
            exact.min_votes.reset();
            optima_.emplace(objective, median_of(problem_, exact).sod);
        }
        return optima_.at(objective);
    }

    NumberedProblem problem_;
    std::map<std::pair<std::string, std::optional<double>>, double> optima_;
};

std::vector<Key> method_keys() {
    MedianOptions options;
    auto keys = keys_of(options_of(options), Scope::method);
    keys.push_back({.name = "measures",
                    .scope = Scope::run,
                    .type = Type::names,
                    .choices = names_of(measures)});
    return keys;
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
        auto const options = median_options_of(method);
        auto const traits = traits_of_distance(options.distance);
        if (traits.needs_attributes && !shape.has_attributes) {
            method.reject("distance", "the distance " + options.distance +
                                          " needs the generator graphs, or files with "
                                          "'attributes'");
        }
        if (traits.needs_graphs && !shape.has_graphs) {
            method.reject("distance", "the distance " + options.distance +
                                          " needs the generator graphs, or files with "
                                          "'source_graph' and 'target_graph'");
        }
        try {
            check_median_options(options, shape.sources, shape.targets, shape.holds_rankings);
        } catch (InputError const& misfit) {
            method.reject("name", misfit.message().worded(as_key));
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
