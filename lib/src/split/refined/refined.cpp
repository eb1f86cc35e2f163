#include "split/refined/refined.hpp"

#include <algorithm>
#include <optional>

#include "epitome/core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "split/constraints/packing.hpp"
#include "split/refined/cutting.hpp"
#include "split/refined/imbalance.hpp"
#include "split/refined/part_weights.hpp"
#include "split/refined/plan.hpp"
#include "split/refined/relay.hpp"
#include "split/refined/springs.hpp"
#include "split/refined/swap_search.hpp"

namespace epitome::detail {
namespace {

/// A cell in hand, from the early stage to the late one.
struct Workspace {
    Cell cell;
    SwapSearch search;
    std::optional<Springs> springs;
    double spring_strength = 0;
    PaddedMatrix fields;
};

class Refiner {
public:
    Refiner(Problem const& problem, Plan const& plan, Landmarks const& landmarks,
            std::span<std::span<Unit> const> cells, Labels& labels)
        : problem_(problem),
          plan_(plan),
          landmarks_(landmarks),
          cells_(cells),
          labels_(labels),
          imbalance_(problem, landmarks),
          weights_(problem.sizes()) {}

    void run(Execution const& execution) {
        std::vector<Workspace> spaces(
            std::min<std::size_t>(plan_.most_cells, 2 * thread_count(execution)));
        run_relay(
            cells_.size(), spaces.size(), execution,
            [&](std::size_t job, std::size_t slot, Pulse const& pulse) {
                begin(job, spaces[slot], pulse);
            },
            [&](std::size_t job, std::size_t slot, Pulse const& pulse) {
                finish(job, spaces[slot], pulse);
            });
    }

private:
    /// Falls evenly to 0 over all but the last tenth of a cell's sweeps.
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

    /// All that needs nothing from other cells.
    void begin(std::size_t job, Workspace& space, Pulse const& pulse) const {
        Cell& cell = space.cell;
        cell.load(problem_, cells_[job], labels_);
        cell.measure(problem_, landmarks_.block(), plan_.cell_rows, pulse);
        if (!cell.can_change) {
            return;
        }
        cell.deal_along_chain(problem_.units());
        if (!problem_.units().are_rows()) {
            constexpr double first_strength = 0.05;
            space.spring_strength = first_strength * cell.weigh_distances();
            space.springs.emplace(problem_, cell);
        }
        space.search.start(cell, weights_.neutral(cell.parts));
        if (space.springs) {
            space.springs->tighten(space.spring_strength, cell, space.search);
        }
        for (std::size_t sweep = 0; sweep < plan_.early_sweeps; ++sweep) {
            space.search.sweep(heat(sweep));
            pulse(share_done(sweep));
        }
    }

    void finish(std::size_t job, Workspace& space, Pulse const& pulse) {
        if (space.cell.can_change) {
            if (plan_.landmarks > 0) {
                imbalance_.fields_on(space.cell, space.fields);
                space.search.add_fields(space.fields);
            }
            if (space.springs) {
                anneal_units(space, pulse);
            } else {
                anneal_rows(space, job + 1 == cells_.size(), pulse);
            }
            space.cell.store(labels_);
        }
        imbalance_.count(space.cell);
    }

    /// In the last cell the worst part's energy is final, so the best labels seen are kept.
    void anneal_rows(Workspace& space, bool is_last, Pulse const& pulse) {
        Cell& cell = space.cell;
        Random random(problem_.task().seed);
        auto energies = space.search.energies();
        auto best_labels = cell.labels;
        double best = weights_.worst(cell.parts, energies);
        for (std::size_t step = 0; step < plan_.rounds * plan_.late_sweeps; ++step) {
            std::size_t const late = step % plan_.late_sweeps;
            bool const shake = step > 0 && late == 0;
            space.search.set_weights(weights_.adapt(cell.parts, energies));
            space.search.sweep(shake ? static_cast<float>(2 * random.uniform())
                                     : heat(plan_.early_sweeps + late));
            energies = space.search.energies();
            if (double const worst = weights_.worst(cell.parts, energies);
                is_last && worst < best) {
                best = worst;
                best_labels = cell.labels;
            }
            pulse(share_done(plan_.early_sweeps + step));
        }
        weights_.settle(cell.parts, energies);
        if (is_last) {
            cell.labels = best_labels;
        }
    }

    /// Tightening the springs step by step restores the counts at the least cost in energy.
    void anneal_units(Workspace& space, Pulse const& pulse) const {
        constexpr int most_steps = 7;
        constexpr int sweeps_per_step = 4;
        for (std::size_t late = 0; late < plan_.late_sweeps; ++late) {
            space.search.sweep(heat(plan_.early_sweeps + late));
            pulse(share_done(plan_.early_sweeps + late));
        }
        for (int step = 0; step < most_steps && !space.springs->at_rest(space.cell); ++step) {
            space.springs->tighten(3 * space.spring_strength, space.cell, space.search);
            space.spring_strength *= 4;
            for (int sweep = 0; sweep < sweeps_per_step && space.search.sweep(0) > 0; ++sweep) {
                pulse(1);
            }
        }
    }

    Problem const& problem_;
    Plan const& plan_;
    Landmarks const& landmarks_;
    std::span<std::span<Unit> const> cells_;
    Labels& labels_;
    Imbalance imbalance_;
    PartWeights weights_;
};

/// Only rows of one stratum can swap, so cells of near rows are no use if they scatter the strata.
bool has_scattered_strata(Problem const& problem, std::size_t cell_units) {
    constexpr std::size_t small_stratum = 40;  // where both kinds of cell did equally well
    std::size_t const rows = problem.units().count();
    if (!problem.units().are_rows() || rows <= cell_units) {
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

Labels refined_labels(Problem const& problem) {
    auto const& [points, sizes, seed, effort, execution] = problem.task();
    Units const& units = problem.units();
    auto order = units.shuffled(seed, stage_of(execution, 0, 0.02));
    if (points.columns() == 0 || units.count() == problem.parts()) {
        return problem.deal(order);
    }
    Plan const plan = plan_for(problem);
    auto const sample = sample_for_landmarks(problem, order);
    Landmarks landmarks;
    auto const choose_landmarks = [&](Execution const& stage) {
        if (plan.landmarks > 0) {
            SplitTask task = problem.task();
            task.execution = stage;
            landmarks = Landmarks(task, sample, plan.landmarks);
        }
    };
    std::vector<std::span<Unit>> cells;
    if (has_scattered_strata(problem, plan.cell_units)) {
        choose_landmarks(execution);
        cells = cut_by_strata(problem.strata(), order, plan.cell_units);
    } else {
        cells = cut_into_cells(units, order, plan.cell_units, seed, stage_of(execution, 0.02, 0.15),
                               choose_landmarks);
    }
    auto labels = problem.deal(order);
    Labels const dealt = units.are_rows() ? Labels() : labels;
    Refiner(problem, plan, landmarks, cells, labels).run(stage_of(execution, 0.15, 1));
    if (!units.are_rows()) {
        refit_gently(problem, dealt, labels);
    }
    return labels;
}

}  // namespace epitome::detail
