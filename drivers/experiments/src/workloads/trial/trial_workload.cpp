/// Simulated trials on a real table: does a design with its analysis keep its level, and how narrow
/// is its interval? docs/reference/effect.md has the keys and the figures.
#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "effect/comparison.hpp"
#include "epitome/jobs/table_options.hpp"
#include "io/read_options.hpp"
#include "settings/option_keys.hpp"
#include "split/job/pair_design.hpp"
#include "workloads/trial/usual_practice.hpp"

namespace epitome::experiments {
namespace {

/// A way to allocate, with the analysis that goes with it.
struct TrialMethod {
    enum class Design { nearly_random, enrolment, fair, shuffle, best_of_shuffles };
    using Analysis = Contrast (UsualPractice::*)(std::span<double const>, LabelsView, Part) const;

    std::string_view name;
    Design design;
    Analysis analysis = nullptr;  ///< Null for that of `effect`.
};

constexpr std::array trial_methods = {
    TrialMethod{"allocate", TrialMethod::Design::nearly_random},
    TrialMethod{"enrolment", TrialMethod::Design::enrolment},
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
          practice_(cohort, settings.numbers("parts")),
          design_{.shares = settings.numbers("parts"),
                  .method = method_.design == TrialMethod::Design::fair
                                ? "fair"
                                : detail::nearly_random_name,
                  .groups = cohort.groups,
                  .strata = cohort.strata,
                  .execution = {1}} {
        design_.counts_groups = !cohort.groups.empty();  // As the rivals' shares do.
        design_.is_allocation = true;
        if (method_.design == TrialMethod::Design::enrolment) {
            steps_.resize(cohort.outcomes.size());
            std::iota(steps_.begin(), steps_.end(), 0);
            coin_.emplace(cohort.covariates, design_);
        }
    }

    [[nodiscard]] Labels allocate(std::uint64_t seed) const {
        Random random(seed);
        if (method_.design == TrialMethod::Design::shuffle) {
            return practice_.randomise(random);
        }
        if (method_.design == TrialMethod::Design::best_of_shuffles) {
            return practice_.rerandomise(random);
        }
        if (coin_) {
            return coin_->draw(Labels(steps_.size(), unassigned), seed, steps_);
        }
        auto design = design_;
        design.seed = seed;
        return split(cohort_.covariates, design).labels;
    }

    /// The share of true nulls rejected, the share of intervals that hold the effect, their median
    /// width, and that over the median width of a t-interval after a shuffle.
    [[nodiscard]] std::vector<double> figures(std::uint64_t seed, Execution const& execution) {
        design_.seed = seed;
        auto const [least, most] = std::ranges::minmax(cohort_.outcomes);
        double const step = (most - least) / 10;  // Arm k adds k steps, where there is an effect.
        auto const trials = static_cast<std::size_t>(settings_.integer("allocations"));
        double rejections = 0;
        double hits = 0;
        std::vector<double> widths;
        std::vector<double> t_widths;
        for (std::size_t trial = 0; trial < trials; ++trial) {
            double const done = static_cast<double>(trial) / static_cast<double>(trials);
            report_progress(execution, done);
            auto const labels = allocate(derive_key(derive_key(seed, "trial"), trial));
            auto treated = cohort_.outcomes;
            std::ranges::transform(treated, labels, treated.begin(),
                                   [&](double outcome, Part arm) { return outcome + arm * step; });
            Random random(derive_key(derive_key(seed, "shuffle"), trial));
            auto const shuffled = practice_.randomise(random);
            for (Part arm = 1; arm < std::ssize(design_.shares); ++arm) {
                auto const [without_effect, found] = analyse({cohort_.outcomes, treated}, labels,
                                                             arm, stage_of(execution, done, done));
                rejections += without_effect.p_value <= 0.05 ? 1 : 0;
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

    void draw_again(detail::PairDesign const& pair, Part arm, Execution const& execution) {
        std::optional<UsualPractice> practice;
        Cohort own;
        if (method_.design == TrialMethod::Design::best_of_shuffles) {
            auto const values = pair.points().values();
            own = {{{values.begin(), values.end()}, pair.points().rows(), pair.points().columns()},
                   pair.entries_of<double>(cohort_.outcomes),
                   pair.groups().empty() ? Labels() : detail::dense_codes(pair.groups()),
                   {}};
            practice.emplace(own, std::array{design_.shares.front(), design_.shares[arm]});
        }
        drawn_.resize(settings_.integer("draws"));
        parallel_for(drawn_.size(), execution, [&](std::size_t draw, int /*thread*/) {
            Random random(derive_key(derive_key(design_.seed, "draw"), draw));
            drawn_[draw] = practice ? practice->rerandomise(random) : pair.draw(draw);
        });
    }

    /// An arm against the first, for each of two outcomes.
    std::array<Contrast, 2> analyse(std::array<std::span<double const>, 2> outcomes,
                                    LabelsView labels, Part arm, Execution const& execution) {
        std::array<Contrast, 2> found;
        if (std::ranges::count(labels, 0) < 2 || std::ranges::count(labels, arm) < 2) {
            constexpr double endless = std::numeric_limits<double>::infinity();
            found.fill({0, 1, -endless, endless});
            return found;
        }
        if (method_.analysis != nullptr) {
            std::ranges::transform(outcomes, found.begin(), [&](auto own) {
                return (practice_.*method_.analysis)(own, labels, arm);
            });
            return found;
        }
        // Two arms always have the same rows, so their trials share one set of further draws.
        bool const needs_draws = drawn_.empty() || design_.shares.size() > 2;
        detail::PairDesign const pair(cohort_.covariates, design_, labels, arm, steps_,
                                      needs_draws);
        if (needs_draws) {
            draw_again(pair, arm, execution);
        }
        std::ranges::transform(outcomes, found.begin(), [&](auto own) {
            detail::ArmComparison const comparison(pair.points(), pair.groups(), pair.arms(),
                                                   pair.entries_of(own),
                                                   detail::Adjustment::curved);
            std::vector<detail::DrawTally> tallies(drawn_.size());
            parallel_for(drawn_.size(), execution, [&](std::size_t draw, int /*thread*/) {
                tallies[draw] = comparison.tally(drawn_[draw]);
            });
            return comparison.by_draws(tallies);
        });
        return found;
    }

    Cohort const& cohort_;
    Settings const& settings_;
    TrialMethod const& method_;
    UsualPractice practice_;
    SplitOptions design_;
    std::vector<std::int32_t> steps_;
    std::optional<detail::BiasedCoin> coin_;
    std::vector<Labels> drawn_;
};

class TrialInstance final : public Instance {
public:
    explicit TrialInstance(Source const& source)
        : cohort_(draw_cohort(source.settings, source.data, source.seed)), seed_(source.seed) {}

    /// The answer is one allocation. The figures rest on many others.
    Answer solve(Settings const& method, Attempt const& attempt) override {
        Stopwatch const clock;
        auto labels = Simulation(cohort_, method).allocate(attempt.seed);
        return {std::move(labels), clock.seconds()};
    }

    std::vector<double> figures(Settings const& method, Answer const& /*answer*/,
                                Execution const& execution) override {
        return Simulation(cohort_, method).figures(seed_, execution);
    }

    [[nodiscard]] Argument argument(std::string_view /*name*/, Settings const& /*method*/,
                                    std::span<std::string const> /*extras*/) const override {
        return matrix_argument(cohort_.covariates);
    }

private:
    Cohort cohort_;
    std::uint64_t seed_;
};

Workload::Sizes sizes_of_cohort(Settings const& instance, std::string_view data) {
    return {std::ssize(draw_cohort(instance, data, 0).outcomes)};
}

void check_trial(Settings const& instance, Settings const& method, std::string_view /*data*/) {
    auto const units = instance.integer(instance.has("clusters") ? "clusters" : "n");
    if (std::ranges::min(part_sizes(units, method.numbers("parts"))) < 2) {
        method.reject("parts", "each arm of a trial needs two rows, or two clusters");
    }
}

double memory_of_trial(Workload::Sizes const& sizes, Settings const& method) {
    return static_cast<double>(sizes.front()) * method.real("draws") * sizeof(Part);
}

}  // namespace

Workload trial_workload() {
    constexpr double most = 100'000;
    Selection selection;
    io::ReadOptions reading;
    return {
        .methods = names_of(trial_methods),
        .keys = Keys{{"files", Scope::data, Type::paths}, {"outcome", Scope::data, Type::text}} +
                keys_of(options_of(selection) + options_of(reading), Scope::data) +
                Keys{{"n", Scope::instance, Type::integer, {}, 4, most},
                     {"clusters", Scope::instance, Type::integer, {}, 4, most},
                     {"parts", Scope::method, Type::numbers, "1,1"},
                     {"allocations", Scope::method, Type::integer, "100", 1, most},
                     {"draws", Scope::method, Type::integer,
                      std::to_string(EffectOptions::usual_draws), EffectOptions::min_draws, most}},
        .figures = {"rejects", "covers", "width", "width_ratio"},
        .size_names = {"rows"},
        .load = load_population,
        .sizes = sizes_of_cohort,
        .check = check_trial,
        .memory = memory_of_trial,
        .make_instance = instance_of<TrialInstance>};
}

}  // namespace epitome::experiments
