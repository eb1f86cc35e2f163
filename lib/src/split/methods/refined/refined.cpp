#include "split/methods/refined/refined.hpp"

#include <algorithm>
#include <optional>
#include <thread>

#include "core/in_order.hpp"
#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "split/constraints/many_strata.hpp"
#include "split/constraints/packing.hpp"
#include "split/methods/refined/cutting.hpp"
#include "split/methods/refined/imbalance.hpp"
#include "split/methods/refined/part_weights.hpp"
#include "split/methods/refined/plan.hpp"
#include "split/methods/refined/size_penalty.hpp"
#include "split/methods/refined/swap_search.hpp"

namespace epitome::detail {
namespace {

/// The state of one block between its two stages.
struct Workspace {
    std::size_t job = 0;
    Block block;
    SwapSearch search;
    std::optional<SizePenalty> penalty;
    double penalty_strength = 0;
    PaddedMatrix fields;
};

class Refiner {
public:
    Refiner(Problem const& problem, Plan const& plan, Landmarks const& landmarks,
            std::span<std::span<Unit> const> blocks, Labels& labels, bool favours_worst_part)
        : problem_(problem),
          plan_(plan),
          landmarks_(landmarks),
          blocks_(blocks),
          labels_(labels),
          imbalance_(problem, landmarks),
          weights_(problem.sizes(), favours_worst_part) {}

    void run(Execution const& execution) {
        auto const progress_of = [&, caller = std::this_thread::get_id()](std::size_t job) {
            return [&execution, job, caller, jobs = blocks_.size()](double share) {
                if (std::this_thread::get_id() == caller) {
                    report_progress(execution,
                                    (static_cast<double>(job) + share) / static_cast<double>(jobs));
                }
            };
        };
        parallel_in_order(
            blocks_.size(), execution, Workspace(),
            [&](std::size_t job, Workspace& space) {
                begin(space.job = job, space, progress_of(job));
            },
            [&](Workspace& space) { finish(space.job, space, progress_of(space.job)); },
            std::min<std::size_t>(plan_.most_blocks, 2 * thread_count(execution)));
    }

private:
    /// The annealing schedule. It falls evenly, and is 0 for the last tenth of a block's sweeps.
    [[nodiscard]] float heat(std::size_t sweep) const {
        constexpr float first_heat = 0.15F;
        std::size_t const sweeps = plan_.early_sweeps + plan_.late_sweeps;
        std::size_t const warm = sweeps - (sweeps + 9) / 10;
        return first_heat * static_cast<float>(warm - std::min(sweep, warm)) /
               static_cast<float>(warm);
    }

    [[nodiscard]] double share_done(std::size_t sweep) const {
        return static_cast<double>(sweep) /
               static_cast<double>(plan_.early_sweeps + plan_.rounds * plan_.late_sweeps);
    }

    /// The first stage does all the work that does not depend on other blocks.
    void begin(std::size_t job, Workspace& space, ProgressCallback const& progress) const {
        Block& block = space.block;
        block.load(problem_, blocks_[job], labels_);
        block.measure(problem_, landmarks_.points(), plan_.block_rows, progress);
        if (!block.can_change) {
            return;
        }
        block.deal_along_chain(problem_.units());
        if (!problem_.units().are_rows()) {
            constexpr double first_strength = 0.05;
            space.penalty_strength = first_strength * block.weigh_distances();
            space.penalty.emplace(problem_, block);
        }
        space.search.start(block, weights_.neutral(block.parts));
        if (space.penalty) {
            space.penalty->increase(space.penalty_strength, block, space.search);
        }
        for (std::size_t sweep = 0; sweep < plan_.early_sweeps; ++sweep) {
            space.search.sweep(heat(sweep));
            progress(share_done(sweep));
        }
    }

    void finish(std::size_t job, Workspace& space, ProgressCallback const& progress) {
        if (space.block.can_change) {
            if (plan_.landmarks > 0) {
                imbalance_.fields_on(space.block, space.fields);
                space.search.add_fields(space.fields);
            }
            if (space.penalty) {
                anneal_units(space, progress);
            } else {
                anneal_rows(space, job + 1 == blocks_.size(), progress);
            }
            space.block.store(labels_);
        }
        imbalance_.count(space.block);
    }

    /// In the last block the parts' energies are final, so the best labels seen are kept.
    void anneal_rows(Workspace& space, bool is_last, ProgressCallback const& progress) {
        Block& block = space.block;
        Random random(problem_.task().seed);
        auto energies = space.search.energies();
        auto best_labels = block.labels;
        double best = weights_.objective(block.parts, energies);
        for (std::size_t step = 0; step < plan_.rounds * plan_.late_sweeps; ++step) {
            std::size_t const late = step % plan_.late_sweeps;
            bool const shake = step > 0 && late == 0;
            space.search.set_weights(weights_.adapt(block.parts, energies));
            space.search.sweep(shake ? static_cast<float>(2 * random.uniform())
                                     : heat(plan_.early_sweeps + late));
            energies = space.search.energies();
            if (double const value = weights_.objective(block.parts, energies);
                is_last && value < best) {
                best = value;
                best_labels = block.labels;
            }
            progress(share_done(plan_.early_sweeps + step));
        }
        weights_.settle(block.parts, energies);
        if (is_last) {
            block.labels = best_labels;
        }
    }

    /// Increasing the penalty step by step restores the row counts at little cost in energy.
    void anneal_units(Workspace& space, ProgressCallback const& progress) const {
        constexpr int most_steps = 7;
        constexpr int sweeps_per_step = 4;
        for (std::size_t late = 0; late < plan_.late_sweeps; ++late) {
            space.search.sweep(heat(plan_.early_sweeps + late));
            progress(share_done(plan_.early_sweeps + late));
        }
        for (int step = 0; step < most_steps && !space.penalty->satisfied(space.block); ++step) {
            space.penalty->increase(3 * space.penalty_strength, space.block, space.search);
            space.penalty_strength *= 4;
            for (int sweep = 0; sweep < sweeps_per_step && space.search.sweep(0) > 0; ++sweep) {
                progress(1);
            }
        }
    }

    Problem const& problem_;
    Plan const& plan_;
    Landmarks const& landmarks_;
    std::span<std::span<Unit> const> blocks_;
    Labels& labels_;
    Imbalance imbalance_;
    PartWeights weights_;
};

/// Only rows of one stratum can swap, so blocks of near rows are no use if they scatter the strata.
bool has_scattered_strata(Problem const& problem, std::size_t block_units) {
    constexpr std::size_t small_stratum = 40;  // where both kinds of block did equally well
    std::size_t const rows = problem.units().count();
    if (!problem.units().are_rows() || rows <= block_units) {
        return false;
    }
    std::size_t in_small_strata = 0;
    for (std::size_t stratum = 0; stratum < problem.strata().count(); ++stratum) {
        std::size_t const size = problem.strata().size(stratum);
        in_small_strata += size <= small_stratum ? size : 0;
    }
    return 2 * in_small_strata > rows;
}

}  // namespace

Labels refined_labels(Problem const& problem, RefinedTuning const& tuning) {
    auto const& [points, sizes, seed, effort, execution, level_columns] = problem.task();
    Units const& units = problem.units();
    auto order = units.shuffled(seed, stage_of(execution, 0, 0.02));
    if (points.columns() == 0 || units.count() == problem.parts()) {
        return problem.deal(order);
    }
    Plan const plan = plan_for(problem, tuning.work);
    auto const sample = sample_for_landmarks(problem, order);
    Landmarks landmarks;
    auto const choose_landmarks = [&](Execution const& stage) {
        if (plan.landmarks > 0) {
            SplitTask task = problem.task();
            task.execution = stage;
            landmarks = Landmarks(task, sample, plan.landmarks);
        }
    };
    std::vector<std::span<Unit>> blocks;
    if (has_scattered_strata(problem, plan.block_units)) {
        choose_landmarks(execution);
        blocks = cut_by_strata(problem.strata(), order, plan.block_units);
    } else {
        blocks = cut_into_blocks(units, order, plan.block_units, seed,
                                 stage_of(execution, 0.02, 0.15), choose_landmarks);
    }
    auto labels = deal_along(problem, order);
    Labels const dealt = units.are_rows() ? Labels() : labels;
    Refiner(problem, plan, landmarks, blocks, labels, tuning.favours_worst_part)
        .run(stage_of(execution, 0.15, 1));
    if (!units.are_rows()) {
        refit_gently(problem, dealt, labels);
    }
    return labels;
}

}  // namespace epitome::detail
