#include "split/methods/lottery/fair.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/parallel.hpp"
#include "geometry/distances.hpp"
#include "split/constraints/many_strata.hpp"
#include "split/constraints/random_rounding.hpp"
#include "split/constraints/slots.hpp"
#include "split/methods/design/rebalancing.hpp"
#include "split/methods/lottery/groups.hpp"
#include "split/methods/lottery/runs.hpp"
#include "split/methods/refined/block.hpp"
#include "split/methods/refined/cutting.hpp"
#include "split/methods/refined/landmarks.hpp"
#include "split/methods/refined/refined.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t small_table = 100;  // units

/// Rearranges the shuffled `order` so that near units follow each other. Returns features of the
/// rows whose sums are balanced when the parts' energy distances to the whole are small.
Features sort_by_nearness(Problem const& problem, std::span<Unit> order,
                          Execution const& execution) {
    constexpr std::size_t block_units = 512;
    SplitTask task = problem.task();
    if (task.points.columns() == 0) {
        return [](auto rows, PaddedMatrix& out) { out.set_to_zeros(rows.size(), 1); };
    }
    auto const sample = sample_for_landmarks(problem, order);
    Landmarks landmarks;
    auto const blocks = cut_into_blocks(problem.units(), order, block_units, task.seed,
                                        stage_of(execution, 0, 0.6), [&](Execution const& stage) {
                                            task.execution = stage;
                                            landmarks = Landmarks(task, sample, panel_width);
                                        });
    std::vector<PaddedMatrix> scratch(thread_count(execution));
    parallel_for(blocks.size(), stage_of(execution, 0.6, 1), [&](std::size_t block, int thread) {
        std::vector<Unit> const units(blocks[block].begin(), blocks[block].end());
        auto const positions = problem.units().positions(units);
        scratch[thread].reshape(units.size(), units.size());
        squared_distances(positions, PointBlock(positions), scratch[thread].from(0));
        std::ranges::transform(chain_through(scratch[thread]), blocks[block].begin(),
                               [&](Row i) { return units[i]; });
    });
    return [landmarks, points = task.points](std::span<Row const> rows, PaddedMatrix& out) {
        landmarks.embed(points, rows, out);
    };
}

/// `refined`, made to give many different results on a small table too.
///
/// There the search would find the same best partition for nearly every seed, and a randomisation
/// test would have nothing to compare it with. So some units are first fixed where a random split
/// put them. The search then finds the best of about a thousandth of all partitions.
Labels varied_refined_labels(Problem const& problem, RefinedTuning const& tuning) {
    constexpr std::size_t most_fixed = 11;
    Units const& units = problem.units();
    if (units.count() > small_table || problem.has_fixed_rows()) {
        return refined_labels(problem, tuning);
    }
    auto const& task = problem.task();
    auto order = units.shuffled(derive_key(task.seed, "start"), {1});
    auto const dealt = problem.deal(order);
    Random(derive_key(task.seed, "fixed")).shuffle(order);
    order.resize(std::min(most_fixed, (3 * units.count() + 2) / 5));
    auto pins = units.pins();
    for (Unit const unit : order) {
        pins[unit] = dealt[unit];
    }
    auto const fixed = units.labels_of_rows(std::move(pins));
    auto options = problem.options();
    options.fixed = fixed;
    Problem const restricted(task, options);
    return labels_of_units(units,
                           restricted.units().labels_of_rows(refined_labels(restricted, tuning)));
}

/// The quotas with one more column, for the rows that go into slots. Those are, of each stratum, as
/// many for every slot as the parts' quotas allow.
Counts set_slots_aside(Counts const& quotas, SlotCounts const& slots) {
    std::size_t const parts = quotas.columns();
    Counts rest(quotas.rows(), parts + 1);
    for (std::size_t stratum = 0; stratum < quotas.rows(); ++stratum) {
        auto each = std::numeric_limits<std::size_t>::max();
        for (std::size_t part = 0; part < parts; ++part) {
            each = slots[part] > 0 ? std::min(each, quotas(stratum, part) / slots[part]) : each;
        }
        for (std::size_t part = 0; part < parts; ++part) {
            rest(stratum, part) = quotas(stratum, part) - each * slots[part];
            rest(stratum, parts) += each * slots[part];
        }
    }
    return rest;
}

/// A few rows that are left over from rounding are not worth balancing.
bool are_many(std::size_t rows_outside_slots, std::size_t rows_in_slots) {
    return rows_outside_slots * rows_outside_slots > rows_in_slots;
}

/// Labels each free row with its part, or with the number of parts if it goes into a slot.
Labels draw_rows_outside_slots(Problem const& problem, SlotCounts const& slots, Random& random,
                               Execution const& execution) {
    constexpr int passes = 2;
    auto const seed = problem.task().seed;
    auto const sorting = stage_of(execution, 0.1, 0.7);
    auto order = problem.units().shuffled(seed, stage_of(execution, 0, 0.1));
    auto features = has_many_strata(problem) ? sort_by_nearness(problem, order, sorting) : nullptr;
    auto const quotas = set_slots_aside(draw_quotas(problem, order, random), slots);
    auto const totals = part_totals(quotas);
    if (!features && are_many(std::reduce(totals.begin(), totals.end() - 1), totals.back())) {
        features = sort_by_nearness(problem, order, sorting);
    }
    order = free_rows_by_stratum(problem, order);
    auto labels = problem.units().pins();
    draw_in_runs({order, quotas, features, seed, passes}, stage_of(execution, 0.7, 1), labels);
    return labels;
}

/// `refined` searches less where the largest part holds nearly all rows, and so do we. We also
/// leave time for the draw of the rows outside the slots. With unequal parts, what counts is the
/// slot that a small part will draw, which is seldom the worst one.
RefinedTuning tuning_for(Problem const& problem, std::size_t rows_in_slots) {
    constexpr double least_work = 0.2;
    std::size_t const rows = problem.task().points.rows();
    double const small_parts =
        1 - static_cast<double>(std::ranges::max(problem.sizes())) / static_cast<double>(rows);
    double const share_left = are_many(rows - rows_in_slots, rows_in_slots) ? 0.5 : 1;
    return {share_left * std::clamp(4 * small_parts, least_work, 1.0), problem.has_equal_shares()};
}

/// With few columns, near rows are so alike that a longer search gains little on a long table: with
/// two, it would double the time for a tenth of the energy.
int effort_for(SplitTask const& task) {
    constexpr std::size_t long_table = 30'000;
    std::size_t const columns = task.points.columns() + 16 * task.level_columns.size();
    int const spared = task.points.rows() < long_table || columns > 3 ? 0 : columns == 3 ? 1 : 2;
    return std::max(SplitOptions::min_effort, task.effort - spared);
}

/// The number of slots, if the table is a few rows short of that many times its smaller part, and
/// has two parts and no constraints. Otherwise 0.
std::size_t slots_if_short(Problem const& problem) {
    constexpr std::size_t most_slots = 16;
    constexpr std::size_t most_rows = 10'000;  // beyond which one odd row does no harm
    std::size_t const rows = problem.task().points.rows();
    std::size_t const smaller = std::ranges::min(problem.sizes());
    std::size_t const slots = rows / smaller + 1;
    bool const is_plain =
        problem.parts() == 2 && problem.strata().count() == 1 && !problem.has_fixed_rows();
    return is_plain && rows > small_table && slots <= most_slots && rows <= most_rows &&
                   slots * smaller - rows < std::min(slots, smaller / 4)
               ? slots
               : 0;
}

/// Drawing the smaller part's odd row at random would cost much evenness on a small table. So a few
/// random rows stand in two slots instead, which gives every row the same, right chance.
Labels fair_labels_with_repeats(Problem const& problem, std::size_t slots) {
    SplitTask task = problem.task();
    std::size_t const rows = task.points.rows();
    auto const smaller = static_cast<Part>(problem.sizes()[1] < problem.sizes()[0]);
    Random random(derive_key(task.seed, "lottery"));
    auto listed = problem.units().shuffled(task.seed, stage_of(problem.task().execution, 0, 0));
    random.shuffle(listed);
    Labels fixed(slots * problem.sizes()[smaller], unassigned);
    for (std::size_t i = 0; rows + i < fixed.size(); ++i) {
        listed.push_back(listed[i]);
        fixed[i] = static_cast<Part>(2 * i % slots);
        fixed[rows + i] = static_cast<Part>((2 * i + 1) % slots);
    }
    auto const copy = gather(task.points, listed);
    task.points = copy;
    auto const slot_of = fill_slots(task, {.fixed = fixed}, slots, [&](Problem const& slotted) {
        return refined_labels(slotted, tuning_for(problem, rows));
    });
    auto const drawn = static_cast<Part>(random.below(slots));
    Labels labels(rows, 1 - smaller);
    for (std::size_t i = 0; i < listed.size(); ++i) {
        labels[listed[i]] = slot_of[i] == drawn ? smaller : labels[listed[i]];
    }
    return labels;
}

Labels fair_labels_of_rows(Problem const& problem) {
    if (std::size_t const slots = slots_if_short(problem); slots > 0) {
        return fair_labels_with_repeats(problem, slots);
    }
    constexpr double drawing_share = 0.2;
    SplitTask task = problem.task();
    Random random(derive_key(task.seed, "lottery"));
    auto const slots = choose_slots(problem.sizes());
    auto labels = draw_rows_outside_slots(problem, slots, random,
                                          stage_of(problem.task().execution, 0, drawing_share));
    auto const in_slots = static_cast<Part>(problem.parts());
    std::vector<Row> rows;
    std::vector<std::int32_t> strata;
    bool const takes_all = std::ranges::count(labels, in_slots) == std::ssize(labels);
    for (Row row = 0; row < labels.size(); ++row) {
        if (labels[row] == in_slots && !takes_all) {
            rows.push_back(row);
        }
        if (labels[row] == in_slots && problem.strata().count() > 1) {
            strata.push_back(problem.strata().of(row));
        }
    }
    if (!takes_all && rows.empty()) {
        return labels;
    }
    auto const copy = gather(task.points, rows);
    task.points = takes_all ? task.points : copy.view();
    task.execution = stage_of(problem.task().execution, drawing_share, 1);
    task.effort = effort_for(task);
    auto const part_of_slot = draw_slots(slots, random);
    auto const slot_of_row =
        fill_slots(task, {.strata = strata}, part_of_slot.size(), [&](Problem const& slotted) {
            return varied_refined_labels(slotted, tuning_for(problem, task.points.rows()));
        });
    for (std::size_t i = 0; i < slot_of_row.size(); ++i) {
        labels[takes_all ? i : rows[i]] = part_of_slot[slot_of_row[i]];
    }
    return labels;
}

Labels fair_labels_of_many_groups(Problem const& problem) {
    auto const& task = problem.task();
    auto order = problem.units().shuffled(task.seed, task.execution);
    auto const features = sort_by_nearness(problem, order, stage_of(task.execution, 0, 0.5));
    return draw_groups_in_runs(problem, std::move(order), features);
}

}  // namespace

Split fair_split(Problem const& problem) {
    if (problem.has_fixed_rows() && problem.has_equal_shares()) {
        return problem.conclude(refined_labels(problem));
    }
    if (problem.units().are_rows()) {
        return problem.conclude(fair_labels_of_rows(problem));
    }
    auto const balance = [](Problem const& any) {
        return has_few_large_groups(any) ? balance_large_groups(any)
                                         : varied_refined_labels(any, {});
    };
    return draw_groups(problem, balance, fair_labels_of_many_groups);
}

}  // namespace epitome::detail
