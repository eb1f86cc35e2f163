/// Medians of generated correspondences and of sets of files: docs/reference/median-workload.md.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "core/names.hpp"
#include "core/stopwatch.hpp"
#include "epitome/jobs/consensus_job.hpp"
#include "epitome/jobs/median_job.hpp"
#include "epitome/median/registry.hpp"
#include "median/check_options.hpp"
#include "median/job/named_median.hpp"
#include "ranking/inversions.hpp"
#include "settings/option_keys.hpp"
#include "workloads/median_arguments.hpp"
#include "workloads/median_instances.hpp"

namespace epitome::experiments {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// What all methods on an instance are judged against, under one objective.
struct Baseline {
    double lower_bound;
    double set_median_sod;
};

struct Trial {
    Answer const& answer;
    Baseline const& baseline;
    std::function<std::optional<Accuracy>()> accuracy;  ///< Empty where there is no truth.

    [[nodiscard]] bool reaches_bound() const {
        constexpr double rounding = 1e-9;
        double const sod = answer.objective;
        double const bound = baseline.lower_bound;
        bool const are_whole = sod == std::floor(sod) && bound == std::floor(bound);
        return sod <= bound * (are_whole ? 1 : 1 + rounding);
    }

    [[nodiscard]] double gap() const {
        if (reaches_bound()) {
            return 0;
        }
        return baseline.lower_bound > 0 ? answer.objective / baseline.lower_bound - 1 : undefined;
    }
};

template <double Accuracy::*Score>
double accuracy(Trial const& trial) {
    auto const scores = trial.accuracy();
    return scores ? *scores.*Score : undefined;
}

struct Measure {
    std::string_view name;
    double (*of)(Trial const&);
};

constexpr std::array measures = {
    Measure{"agreement", accuracy<&Accuracy::recall>},
    Measure{"precision", accuracy<&Accuracy::precision>},
    Measure{"f1", accuracy<&Accuracy::f1>},
    Measure{"kendall_tau",
            [](Trial const& trial) {
                return trial.accuracy().value_or(Accuracy()).kendall_tau.value_or(undefined);
            }},
    Measure{"lower_bound", [](Trial const& trial) { return trial.baseline.lower_bound; }},
    Measure{"set_median_sod", [](Trial const& trial) { return trial.baseline.set_median_sod; }},
    Measure{"optimal",
            [](Trial const& trial) {
                return trial.answer.is_optimal || trial.reaches_bound() ? 1.0 : 0.0;
            }},
};

std::vector<std::string> measures_in(Settings const& settings) {
    return settings.has("measures") ? settings.names("measures") : std::vector<std::string>();
}

bool has_own_distance(Settings const& method) {
    return method.text("distance").find(".py:") != std::string::npos;
}

/// A distance of the user's is not among them.
MedianOptions median_options_of(Settings const& method) {
    MedianOptions options;
    auto declared = options_of(options);
    std::erase_if(declared, [&](Option const& option) {
        return option.name == "distance" && has_own_distance(method);
    });
    set_options(method, declared);
    options.method = method.text("name");
    return options;
}

/// The keys that all methods take define the objective. The others only tune a method.
std::string objective_of(Settings const& method) {
    std::string text;
    for (std::size_t k = 1; k < method.keys().size(); ++k) {
        auto const& key = method.keys()[k];
        if (key.scope == Scope::method && key.methods.empty() && key.type != Type::any) {
            text += method.values()[k] != nullptr ? method.values()[k]->text : "";
            text += ' ';
        }
    }
    return text;
}

class MedianInstance : public Instance {
public:
    explicit MedianInstance(Source const& source)
        : data_(make_median_data(source)), own_(source.own) {}

    Answer solve(Settings const& method, Attempt const& attempt) override {
        if (method.text("name") == consensus_method) {
            return solve_consensus(method, attempt.execution);
        }
        if (std::ranges::count(median_method_names(), method.text("name")) == 0) {
            return answer_of_matcher(method, attempt.execution);
        }
        Answer answer;
        auto options = median_options_of(method);
        options.evolutionary.seed = attempt.seed;
        options.execution = attempt.execution;
        options.with_lower_bound = options.method == "set-median" && !has_exact_median(method);
        if (attempt.wants_history) {
            options.evolutionary.on_iteration = [&](double sod) { answer.history.push_back(sod); };
        }
        auto result = median_for(method, options);
        // These are the very runs from which `baseline` would take it.
        if (options.with_lower_bound || (options.method == "minimisation" && !options.min_votes)) {
            baselines_.try_emplace(objective_of(method), baseline_in(result));
        }
        answer.values = std::move(result.correspondence);
        answer.seconds = seconds_of_matchers() + result.seconds;
        answer.objective = result.sod;
        answer.is_optimal = result.optimal;
        return answer;
    }

    Answer accept(Settings const& method, std::vector<std::int32_t> values,
                  Execution const& execution) override {
        auto options = median_options_of(method);
        // Only exact methods take it, and they are optimal for that objective.
        bool const has_min_votes = std::exchange(options.min_votes, std::nullopt).has_value();
        options.execution = execution;
        options.with_lower_bound = false;
        options.own_method = [&](CorrespondenceSet const&, MedianOptions const&) { return values; };
        double const sod = median_for(method, options).sod;
        return {std::move(values), seconds_of_matchers(), sod, has_min_votes};
    }

    std::vector<double> figures(Settings const& method, Answer const& answer,
                                Execution const& execution) override {
        std::optional<Accuracy> scores;
        Trial const trial{answer, baseline(method, execution), [&] {
                              return scores ? scores : scores = score(method, answer, execution);
                          }};
        std::vector<double> values = {answer.objective, trial.gap()};
        for (auto const& name : measures_in(method)) {
            values.push_back(find_by_name(measures, "measure", name).of(trial));
        }
        return values;
    }

    [[nodiscard]] Argument argument(std::string_view name, Settings const& method,
                                    std::span<std::string const> extras) const override {
        return median_argument(problem_, name, method, extras);
    }

private:
    /// Whoever wants a median of matchers must run them all first.
    [[nodiscard]] double seconds_of_matchers() const {
        return std::accumulate(data_.matcher_seconds.begin(), data_.matcher_seconds.end(), 0.0);
    }

    [[nodiscard]] MedianResult median_for(Settings const& method, MedianOptions options) const {
        if (!has_own_distance(method)) {
            return median_of(problem_, std::move(options));
        }
        auto const title = "distance " + method.text("distance");
        Execution const execution = options.execution;
        options.execution.threads = 1;  // There is one Python.
        auto const measure = [&](CorrespondenceView a, CorrespondenceView b) {
            Call const call{.positional = {{"a", array_argument(a, {a.size()})},
                                           {"b", array_argument(b, {b.size()})}},
                            .passes_seed = false};
            auto const values = own_.at(title)(call, execution).arrays.front().values;
            if (values.size() != 1) {
                throw InputError("the " + title + " must return one number");
            }
            return values.front();
        };
        return median_of(problem_, {measure}, std::move(options));
    }

    /// A row of each-input.
    Answer answer_of_matcher(Settings const& method, Execution const& execution) {
        auto const& name = method.text("name");
        auto const& origins = problem_.origins;
        std::size_t const k =
            std::ranges::find(origins, name, &InputOrigin::name) - origins.begin();
        if (k >= data_.matcher_seconds.size()) {
            throw InputError("the matcher " + name + " is not among this instance's inputs");
        }
        auto answer =
            accept(method, {problem_.inputs[k].begin(), problem_.inputs[k].end()}, execution);
        answer.seconds = data_.matcher_seconds[k];
        return answer;
    }

    /// An answer is a correspondence, so it is the one-to-one consensus.
    Answer solve_consensus(Settings const& method, Execution const& execution) {
        Stopwatch const clock;
        auto const found = consensus_of(problem_.inputs, data_.whole, method, true, execution);
        double const seconds = clock.seconds();
        auto answer =
            accept(method, correspondence_of(found, problem_.inputs.sources()), execution);
        answer.seconds += seconds;
        return answer;
    }

    /// A consensus is scored on the pairs that the command keeps, which may be many-to-many.
    [[nodiscard]] std::optional<Accuracy> score(Settings const& method, Answer const& answer,
                                                Execution const& execution) const {
        if (!problem_.reference) {
            return {};
        }
        if (method.text("name") == consensus_method && !method.flag("one_to_one")) {
            return accuracy_of(consensus_of(problem_.inputs, data_.whole, method, false, execution),
                               *problem_.reference);
        }
        auto scores = accuracy_of(answer.values, *problem_.reference);
        if (method.lists("measures", "kendall_tau")) {
            scores.kendall_tau = detail::kendall_tau(answer.values, *problem_.reference);
        }
        return scores;
    }

    [[nodiscard]] bool has_exact_median(Settings const& method) const {
        return !has_own_distance(method) &&
               has_exact_method(method.text("distance"), problem_.inputs.sources(),
                                problem_.inputs.targets());
    }

    static Baseline baseline_in(MedianResult const& result) {
        return {result.lower_bound, result.set_median_sod};
    }

    /// The bound is the optimum where an exact method reaches this size. Elsewhere it is the one
    /// that comes with the set median, which depends on no seed, no clock and no other method.
    Baseline const& baseline(Settings const& method, Execution const& execution) {
        auto const objective = objective_of(method);
        if (auto const known = baselines_.find(objective); known != baselines_.end()) {
            return known->second;
        }
        auto options = median_options_of(method);
        options.method = has_exact_median(method) ? "minimisation" : "set-median";
        options.min_votes.reset();
        options.evolutionary = {};
        options.execution = execution;
        return baselines_[objective] = baseline_in(median_for(method, options));
    }

    MedianData const data_;
    NumberedProblem const& problem_ = data_.problem;
    OwnFunctions const& own_;
    std::map<std::string, Baseline> baselines_;
};

Workload::Sizes sizes_of_median(Settings const& instance, std::string_view data) {
    auto const shape = shape_of_instances(instance, data);
    std::array const sizes = {shape.sources, shape.targets, shape.inputs};
    return {sizes.begin(), sizes.end()};
}

/// The inputs, their votes and a search's population take a few times the inputs' own bytes.
/// All but the Hamming distances also need a table of sources by targets, as far as one fits.
double memory_of_median(Workload::Sizes const& sizes, Settings const& method) {
    constexpr double largest_table = 1e8;
    auto const sources = static_cast<double>(sizes[0]);
    double const pairs = sources * static_cast<double>(sizes[1]);
    auto const& name = method.text("name");
    bool const has_table =
        !method.text("distance").starts_with("hamming") || name.starts_with("minimisation-");
    double const bytes_of_image = name == consensus_method ? 120 : name == "evolutionary" ? 32 : 20;
    return sources * (bytes_of_image * static_cast<double>(sizes[2]) + 100) +
           (has_table && pairs <= largest_table ? 8 * pairs : 0);
}

void check_median(Settings const& instance, Settings const& method, std::string_view data) {
    auto const shape = shape_of_instances(instance, data);
    auto options = median_options_of(method);
    if (options.method == consensus_method) {
        check_consensus(method, shape.inputs,
                        data.empty() ? WholeInputs() : unpack_median_data(data).whole);
    }
    if (std::ranges::count(median_method_names(), options.method) == 0) {
        options.method = "set-median";  // It takes whatever the distance can measure.
    }
    if (has_own_distance(method) && options.method.starts_with("minimisation")) {
        method.reject("name", "a distance of your own has no exact median; use evolutionary");
    }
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
    if (shape.has_ties_or_gaps && !traits.takes_any_rankings) {
        method.reject("distance", "the distance " + options.distance +
                                      " takes no rankings with ties or unranked items; " +
                                      RankingOptions().distance + " does");
    }
    try {
        check_median_options(options, shape.sources, shape.targets, shape.holds_rankings);
    } catch (InputError const& misfit) {
        method.reject("name", misfit.message().worded(as_key));
    }
}

}  // namespace

Workload median_workload() {
    MedianOptions options;
    auto methods = median_method_names();
    methods.emplace_back(consensus_method);
    return {.methods = methods,
            .keys = median_instance_keys() + keys_of(options_of(options), Scope::method) +
                    consensus_keys() +
                    Keys{{.name = "measures",
                          .scope = Scope::run,
                          .type = Type::names,
                          .choices = names_of(measures),
                          .only_selects_figures = true}},
            .figures = {"sod", "gap"},
            .chosen_figures = measures_in,
            .size_names = {"sources", "targets", "inputs"},
            .signature = {{"input"},
                          {"weights", "targets", "distance", "attributes", "source_graph",
                           "target_graph"},
                          {"reference", "undecided"},
                          true},
            .has_defaults_of_generators = true,
            .load = load_median_data,
            .sizes = sizes_of_median,
            .check = check_median,
            .memory = memory_of_median,
            .make_instance = instance_of<MedianInstance>};
}

}  // namespace epitome::experiments
