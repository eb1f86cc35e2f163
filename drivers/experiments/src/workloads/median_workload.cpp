#include "workloads/median_workload.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/names.hpp"
#include "core/stopwatch.hpp"
#include "epitome/jobs/consensus_job.hpp"
#include "epitome/jobs/median_job.hpp"
#include "epitome/median/graph_pairs.hpp"
#include "epitome/median/registry.hpp"
#include "median/check_options.hpp"
#include "median/job/named_median.hpp"
#include "ranking/inversions.hpp"
#include "settings/option_keys.hpp"
#include "workloads/median_arguments.hpp"
#include "workloads/median_data.hpp"
#include "workloads/median_graphs.hpp"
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
    MedianInstance(NumberedProblem problem, std::uint64_t seed, WholeInputs whole = {})
        : problem_(std::move(problem)), seed_(seed), whole_(std::move(whole)) {}

    /// Lets the matchers give the inputs, if some are named or the graphs came without inputs.
    void prepare(Settings const& instance, OwnFunctions const& own,
                 Execution const& execution) override {
        own_ = &own;
        bool const is_built_in =
            instance.has("generator") && !own.has("generator " + instance.text("generator"));
        if (!instance.has("matchers") && (is_built_in || !problem_.origins.empty())) {
            return;
        }
        if (!problem_.graphs) {
            instance.reject("matchers", "matchers need a generator that returns graphs");
        }
        matched_ = outputs_of(
            instance.has("matchers") ? instance.names("matchers") : MatchOptions().matchers,
            *problem_.graphs, seed_, own, execution);
        problem_.inputs = correspondences_of(matched_, problem_.targets.size());
        problem_.origins.clear();
        for (auto const& output : matched_) {
            problem_.origins.push_back({output.name});
        }
    }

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
        answer.seconds = result.seconds;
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
        return {.values = std::move(values), .objective = sod, .is_optimal = has_min_votes};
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
    [[nodiscard]] MedianResult median_for(Settings const& method, MedianOptions options) const {
        if (!has_own_distance(method)) {
            return median_of(problem_, std::move(options));
        }
        auto const title = "distance " + method.text("distance");
        Execution const execution = options.execution;
        options.execution.threads = 1;  // There is one Python.
        auto const measure = [&](CorrespondenceView a, CorrespondenceView b) {
            OwnCall const call{
                {{"a", array_argument(a, {a.size()})}, {"b", array_argument(b, {b.size()})}}};
            auto const values = own_->call(title, call, execution).numbers.values;
            if (values.size() != 1) {
                throw InputError("the " + title + " must return one number");
            }
            return values.front();
        };
        return median_of(problem_, {measure}, std::move(options));
    }

    /// A row of each-input. The generator graphs keeps no times, so there the matcher runs again.
    Answer answer_of_matcher(Settings const& method, Execution const& execution) {
        auto const& name = method.text("name");
        std::size_t const k =
            matched_.empty()
                ? std::ranges::find(graph_pair_matchers, name) - graph_pair_matchers.begin()
                : std::ranges::find(matched_, name, &MatcherOutput::name) - matched_.begin();
        if (!problem_.graphs || k >= problem_.inputs.size()) {
            throw InputError("the matcher " + name + " is not among this instance's inputs");
        }
        auto answer =
            accept(method, {problem_.inputs[k].begin(), problem_.inputs[k].end()}, execution);
        answer.seconds = matched_.empty() ? run_matchers(*problem_.graphs, {{name}}).front().seconds
                                          : matched_[k].seconds;
        return answer;
    }

    /// An answer is a correspondence, so it is the one-to-one consensus.
    Answer solve_consensus(Settings const& method, Execution const& execution) {
        Stopwatch const clock;
        auto const found = consensus_of(problem_.inputs, whole_, method, true, execution);
        double const seconds = clock.seconds();
        auto answer =
            accept(method, correspondence_of(found, problem_.inputs.sources()), execution);
        answer.seconds = seconds;
        return answer;
    }

    /// A consensus is scored on the pairs that the command keeps, which may be many-to-many.
    [[nodiscard]] std::optional<Accuracy> score(Settings const& method, Answer const& answer,
                                                Execution const& execution) const {
        if (!problem_.reference) {
            return {};
        }
        if (method.text("name") == consensus_method && !method.flag("one_to_one")) {
            return accuracy_of(consensus_of(problem_.inputs, whole_, method, false, execution),
                               *problem_.reference);
        }
        auto scores = accuracy_of(answer.values, *problem_.reference);
        if (std::ranges::count(measures_in(method), "kendall_tau") > 0) {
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

    NumberedProblem problem_;
    std::uint64_t seed_;
    WholeInputs whole_;
    OwnFunctions const* own_ = nullptr;
    std::vector<MatcherOutput> matched_;  ///< Empty unless named matchers gave the inputs.
    std::map<std::string, Baseline> baselines_;
};

std::vector<Key> method_keys() {
    MedianOptions options;
    auto keys = keys_of(options_of(options), Scope::method);
    std::ranges::move(consensus_keys(), std::back_inserter(keys));
    keys.push_back({.name = "measures",
                    .scope = Scope::run,
                    .type = Type::names,
                    .choices = names_of(measures),
                    .only_selects_figures = true});
    return keys;
}

/// For all the matchers of a generator, it is at most so many.
std::int64_t inputs_of(Settings const& instance, std::string_view data) {
    if (instance.has("files")) {
        return inputs_in_median_data(data);
    }
    if (!instance.has("pairs") && !instance.has("matchers")) {
        return instance.integer("m");
    }
    std::set<std::string> names;
    for (auto const& name :
         instance.has("matchers") ? instance.names("matchers") : MatchOptions().matchers) {
        auto const meant = name != "all"  ? std::vector{name}
                           : data.empty() ? matcher_names()
                                          : matchers_that_suit(*unpack_graph_pair(data).graphs);
        names.insert(meant.begin(), meant.end());
    }
    return std::ssize(names);
}

WholeInputs whole_inputs_of(Settings const& instance, std::string_view data) {
    return instance.has("files") ? whole_inputs_in_median_data(data) : WholeInputs();
}

class MedianWorkload : public Workload {
public:
    [[nodiscard]] std::vector<std::string> methods() const override {
        auto names = names_;
        names.emplace_back(consensus_method);
        return names;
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

    [[nodiscard]] std::vector<std::string> size_names() const override {
        return {"sources", "targets", "inputs"};
    }

    [[nodiscard]] Signature signature() const override { return median_signature(); }

    [[nodiscard]] DataSet load(Settings const& instance,
                               Execution const& /*execution*/) const override {
        return instance.has("pairs") ? load_graph_pair(instance) : load_median_data(instance);
    }

    [[nodiscard]] bool applies(Key const& key, Settings const& instance) const override {
        return key.scope == Scope::data || instance.has("generator");
    }

    [[nodiscard]] std::vector<std::int64_t> sizes(Settings const& instance,
                                                  std::string_view data) const override {
        auto const shape = shape_of_instances(instance, data);
        return {static_cast<std::int64_t>(shape.sources), static_cast<std::int64_t>(shape.targets),
                inputs_of(instance, data)};
    }

    /// The inputs, their votes and a search's population take a few times the inputs' own bytes.
    /// All but the Hamming distances also need a table of sources by targets, as far as one fits.
    [[nodiscard]] double memory(std::span<std::int64_t const> sizes,
                                Settings const& method) const override {
        constexpr double largest_table = 1e8;
        auto const sources = static_cast<double>(sizes[0]);
        double const pairs = sources * static_cast<double>(sizes[1]);
        auto const& name = method.text("name");
        bool const has_table =
            !method.text("distance").starts_with("hamming") || name.starts_with("minimisation-");
        double const bytes_of_image = name == consensus_method ? 120
                                      : name == "evolutionary" ? 32
                                                               : 20;
        return sources * (bytes_of_image * static_cast<double>(sizes[2]) + 100) +
               (has_table && pairs <= largest_table ? 8 * pairs : 0);
    }

    void check(Settings const& instance, Settings const& method,
               std::string_view data) const override {
        auto const shape = shape_of_instances(instance, data);
        auto options = median_options_of(method);
        if (options.method == consensus_method) {
            check_consensus(method, sizes(instance, data).back(), whole_inputs_of(instance, data));
        }
        if (std::ranges::count(names_, options.method) == 0) {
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

    [[nodiscard]] std::unique_ptr<Instance> make_instance(Settings const& instance,
                                                          std::uint64_t seed,
                                                          std::string_view data) const override {
        return std::make_unique<MedianInstance>(make_median_problem(instance, seed, data), seed,
                                                whole_inputs_of(instance, data));
    }

    [[nodiscard]] std::unique_ptr<Instance> instance_from(std::span<Numbers const> arrays,
                                                          std::uint64_t seed) const override {
        return std::make_unique<MedianInstance>(median_problem_from(arrays), seed);
    }

private:
    std::vector<std::string> names_ = median_method_names();
};

}  // namespace

std::unique_ptr<Workload> make_median_workload() {
    return std::make_unique<MedianWorkload>();
}

}  // namespace epitome::experiments
