#include "workloads/trial/trial_workload.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "epitome/effect/effect.hpp"
#include "workloads/trial/usual_practice.hpp"

namespace epitome::experiments {
namespace {

/// A way to allocate, with the analysis that goes with it.
struct TrialMethod {
    enum class Design { fair, shuffle, best_of_shuffles };
    using Analysis = Contrast (UsualPractice::*)(std::span<double const>, LabelsView, Part) const;

    std::string_view name;
    Design design;
    Analysis analysis = nullptr;  ///< Null for the randomisation test.
};

constexpr std::array trial_methods = {
    TrialMethod{"fair", TrialMethod::Design::fair},
    TrialMethod{"rerandomisation", TrialMethod::Design::best_of_shuffles},
    TrialMethod{"t-test", TrialMethod::Design::shuffle, &UsualPractice::t_test},
    TrialMethod{"regression", TrialMethod::Design::shuffle, &UsualPractice::regression},
    TrialMethod{"fair-then-t-test", TrialMethod::Design::fair, &UsualPractice::t_test},
};

/// The trials of one method on one cohort.
class Simulation {
public:
    Simulation(Cohort const& cohort, Settings const& settings)
        : cohort_(cohort),
          settings_(settings),
          method_(find_by_name(trial_methods, "method", settings.text("name"))),
          practice_(cohort, settings.numbers("parts")) {}

    [[nodiscard]] Labels allocate(std::uint64_t seed) const {
        if (method_.design == TrialMethod::Design::fair) {
            SplitOptions design{.shares = settings_.numbers("parts"),
                                .method = "fair",
                                .seed = seed,
                                .groups = cohort_.groups,
                                .strata = cohort_.strata,
                                .execution = {1}};
            design.counts_groups = !cohort_.groups.empty();  // As the rivals' shares do.
            return split(cohort_.covariates, design).labels;
        }
        Random random(seed);
        return method_.design == TrialMethod::Design::shuffle ? practice_.randomise(random)
                                                              : practice_.rerandomise(random);
    }

    /// The share of true nulls rejected, the share of intervals that hold the effect, their median
    /// width, and that over the median width of a t-interval after a shuffle.
    [[nodiscard]] std::vector<double> figures(std::uint64_t seed, Execution const& execution) {
        // Every trial is compared with the same further draws, none of which is a trial itself.
        drawn_.resize(method_.analysis != nullptr ? 0 : settings_.integer("draws"));
        parallel_for(drawn_.size(), stage_of(execution, 0, 0.8),
                     [&](std::size_t draw, int /*thread*/) {
                         drawn_[draw] = allocate(derive_key(derive_key(seed, "draw"), draw));
                     });

        auto const [least, most] = std::ranges::minmax(cohort_.outcomes);
        double const step = (most - least) / 10;  // Arm k adds k steps, where there is an effect.
        auto const trials = static_cast<std::size_t>(settings_.integer("allocations"));
        double rejections = 0;
        double hits = 0;
        std::vector<double> widths;
        std::vector<double> t_widths;
        for (std::size_t trial = 0; trial < trials; ++trial) {
            report_progress(execution,
                            0.8 + 0.2 * static_cast<double>(trial) / static_cast<double>(trials));
            auto const labels = allocate(derive_key(derive_key(seed, "trial"), trial));
            auto treated = cohort_.outcomes;
            std::ranges::transform(treated, labels, treated.begin(),
                                   [&](double outcome, Part arm) { return outcome + arm * step; });
            auto const without_effect = analyse(cohort_.outcomes, labels);
            auto const with_effect = analyse(treated, labels);
            Random random(derive_key(derive_key(seed, "shuffle"), trial));
            auto const shuffled = practice_.randomise(random);
            for (Part arm = 1; arm <= std::ssize(with_effect); ++arm) {
                auto const& found = with_effect[arm - 1];
                rejections += without_effect[arm - 1].p_value <= 0.05 ? 1 : 0;
                hits += found.low <= arm * step && arm * step <= found.high ? 1 : 0;
                widths.push_back(found.high - found.low);
                auto const usual = practice_.t_test(cohort_.outcomes, shuffled, arm);
                t_widths.push_back(usual.high - usual.low);
            }
        }
        auto const count = static_cast<double>(widths.size());
        return {rejections / count, hits / count, median_of(widths),
                median_of(widths) / median_of(t_widths)};
    }

private:
    /// One endless interval in a thousand would make a mean width endless.
    static double median_of(std::vector<double> values) {
        std::ranges::sort(values);
        return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
    }

    [[nodiscard]] std::vector<Contrast> analyse(std::span<double const> outcomes,
                                                LabelsView labels) const {
        RandomisationTest const test(outcomes, labels);
        Matrix<double> tallies(drawn_.size(), test.tally_size());
        for (std::size_t draw = 0; draw < drawn_.size(); ++draw) {
            test.tally(drawn_[draw], tallies.row(draw));
        }
        std::vector<Contrast> contrasts;
        for (Part arm = 1; arm < std::ssize(test.arms()); ++arm) {
            contrasts.push_back(method_.analysis != nullptr
                                    ? (practice_.*method_.analysis)(outcomes, labels, arm)
                                    : test.contrast(arm, tallies));
        }
        return contrasts;
    }

    Cohort const& cohort_;
    Settings const& settings_;
    TrialMethod const& method_;
    UsualPractice practice_;
    std::vector<Labels> drawn_;
};

class TrialInstance final : public Instance {
public:
    TrialInstance(Cohort cohort, std::uint64_t seed) : cohort_(std::move(cohort)), seed_(seed) {}

    /// The answer is one allocation. The figures rest on many others.
    Answer solve(Settings const& method, Attempt const& attempt) override {
        Stopwatch const clock;
        auto labels = Simulation(cohort_, method).allocate(attempt.seed);
        return {std::move(labels), clock.seconds()};
    }

    Answer accept(Settings const& /*method*/, std::vector<std::int32_t> values,
                  Execution const& /*execution*/) override {
        return {std::move(values)};
    }

    std::vector<double> figures(Settings const& method, Answer const& /*answer*/,
                                Execution const& execution) override {
        return Simulation(cohort_, method).figures(seed_, execution);
    }

    [[nodiscard]] Argument argument(std::string_view /*name*/, Settings const& /*method*/,
                                    std::span<std::string const> /*extras*/) const override {
        auto const& points = cohort_.covariates;
        auto const bytes = std::as_bytes(points.values());
        return {.dtype = "<f4",
                .shape = {points.rows(), points.columns()},
                .bytes = std::string(reinterpret_cast<char const*>(bytes.data()), bytes.size())};
    }

private:
    Cohort cohort_;
    std::uint64_t seed_;
};

class TrialWorkload final : public Workload {
public:
    [[nodiscard]] std::vector<std::string> methods() const override {
        return names_of(trial_methods);
    }

    [[nodiscard]] std::vector<Key> keys() const override {
        constexpr double most = 100'000;
        auto all = cohort_keys();
        all.insert(all.end(),
                   {{"parts", Scope::method, Type::numbers, "1,1"},
                    {"allocations", Scope::method, Type::integer, "100", 1, most},
                    {"draws", Scope::method, Type::integer, std::to_string(EffectOptions().draws),
                     EffectOptions::min_draws, most}});
        return all;
    }

    [[nodiscard]] std::vector<std::string> figures(Settings const& /*run*/) const override {
        return {"rejects", "covers", "width", "width_ratio"};
    }

    [[nodiscard]] std::vector<std::string> size_names() const override { return {"rows"}; }
    [[nodiscard]] Signature signature() const override { return {}; }

    [[nodiscard]] DataSet load(Settings const& instance,
                               Execution const& /*execution*/) const override {
        return load_population(instance);
    }

    [[nodiscard]] std::vector<std::int64_t> sizes(Settings const& instance,
                                                  std::string_view data) const override {
        return {std::ssize(draw_cohort(instance, data, 0).outcomes)};
    }

    [[nodiscard]] double memory(std::span<std::int64_t const> sizes,
                                Settings const& method) const override {
        return static_cast<double>(sizes.front()) * method.real("draws") * sizeof(Part);
    }

    void check(Settings const& instance, Settings const& method,
               std::string_view /*data*/) const override {
        auto const units = instance.integer(instance.has("clusters") ? "clusters" : "n");
        if (std::ranges::min(part_sizes(units, method.numbers("parts"))) < 2) {
            method.reject("parts", "each arm of a trial needs two rows, or two clusters");
        }
    }

    [[nodiscard]] std::unique_ptr<Instance> make_instance(Settings const& instance,
                                                          std::uint64_t seed,
                                                          std::string_view data) const override {
        return std::make_unique<TrialInstance>(draw_cohort(instance, data, seed), seed);
    }

    [[nodiscard]] std::unique_ptr<Instance> instance_from(std::span<Numbers const> /*arrays*/,
                                                          std::uint64_t /*seed*/) const override {
        throw InputError("the trial workload has no generators");
    }
};

}  // namespace

std::unique_ptr<Workload> make_trial_workload() {
    return std::make_unique<TrialWorkload>();
}

}  // namespace epitome::experiments
