#include "split/methods/design/rebalancing.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "geometry/vectors.hpp"
#include "split/methods/refined/block.hpp"
#include "split/methods/refined/cutting.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t few_units = 100;

/// Turns the block's distances into the inner products of its units, each taken as the sum of its
/// rows about the block's mean. A part's energy distance to the block is then the squared length of
/// its units' sum, over the square of its rows. Returns the mean squared length of a unit.
double turn_into_products(Block& block) {
    std::size_t const count = block.size();
    double const rows = std::accumulate(block.sizes.begin(), block.sizes.end(), 0.0);
    std::vector<double> means(count);
    double mean = 0;
    for (std::size_t a = 0; a < count; ++a) {
        for (std::size_t b = 0; b < count; ++b) {
            means[a] += double{block.distances[a][b]} * block.sizes[b] / rows;
        }
        mean += means[a] * block.sizes[a] / rows;
    }
    double squares = 0;
    for (std::size_t a = 0; a < count; ++a) {
        auto const row = block.distances[a];
        for (std::size_t b = 0; b < count; ++b) {
            row[b] = static_cast<float>(double{block.sizes[a]} * block.sizes[b] *
                                        (means[a] + means[b] - mean - row[b]));
        }
        squares += row[a];
    }
    return squares / static_cast<double>(count);
}

/// The search in one block. Units go by their places in it, and parts by theirs in `Block::parts`.
class BlockAnnealer {
public:
    BlockAnnealer(Allocation& allocation, Block& block, Random& random)
        : allocation_(allocation),
          block_(block),
          random_(random),
          allowed_(allocation.misses()),
          best_labels_(block.labels) {
        double const square = turn_into_products(block);
        auto const shares = allocation.problem().shares();
        // Weighted so, each part's term is its energy ratio, up to a common factor.
        for (Part const part : block.parts) {
            weights_.push_back(1 / (shares[part] * (1 - shares[part])));
        }
        scale_ = square * std::accumulate(weights_.begin(), weights_.end(), 0.0) /
                 static_cast<double>(weights_.size());
        double const rows = std::accumulate(block.sizes.begin(), block.sizes.end(), 0.0);
        cost_of_a_row_ = scale_ * 4 * static_cast<double>(block.size()) / rows;
        fields_.set_to_zeros(block.parts.size(), block.size());
        for (std::size_t i = 0; i < block.size(); ++i) {
            add_scaled(fields_[block.labels[i]], 1, block.distances[i]);
        }
    }

    /// Tries so many changes among the `free` units, while the heat falls evenly to 0.
    void anneal(std::span<Row const> free, std::size_t steps, double first_heat) {
        for (std::size_t step = 0; step < steps; ++step) {
            double const heat = first_heat * scale_ * static_cast<double>(steps - 1 - step) /
                                static_cast<double>(steps);
            Row const a = free[random_.below(free.size())];
            Row const b = free[random_.below(free.size())];
            // Two units of one part cannot swap, so the first tries a move instead.
            if (block_.labels[a] != block_.labels[b]) {
                try_change(a, block_.labels[b], b, heat * random_.uniform());
            } else if (!allocation_.problem().units().are_rows()) {
                auto const to = static_cast<Part>(random_.below(block_.parts.size()));
                try_change(a, to, a, heat * random_.uniform());
            }
        }
    }

    void return_to_best() {
        for (Row i = 0; i < block_.size(); ++i) {
            allocation_.apply({block_.units[i], block_.parts[best_labels_[i]], block_.units[i]});
        }
    }

private:
    [[nodiscard]] double penalty() const {
        auto const& misses = allocation_.misses();
        return cost_of_a_row_ * static_cast<double>(misses.sizes + misses.strata);
    }

    [[nodiscard]] double energy_change(Row a, Part to, Row b) const {
        Part const from = block_.labels[a];
        auto const& products = block_.distances;
        double square = products[a][a];
        double into = fields_[to][a];
        double out_of = fields_[from][a];
        if (b != a) {
            square += products[b][b] - 2.0 * products[a][b];
            into -= fields_[to][b];
            out_of -= fields_[from][b];
        }
        return weights_[to] * (square + 2 * into) + weights_[from] * (square - 2 * out_of);
    }

    void relabel(Row i, Part to) {
        add_scaled(fields_[block_.labels[i]], -1, block_.distances[i]);
        add_scaled(fields_[to], 1, block_.distances[i]);
        block_.labels[i] = to;
    }

    void try_change(Row a, Part to, Row b, double threshold) {
        Part const from = block_.labels[a];
        double const change = energy_change(a, to, b);
        double const room = threshold + penalty() - change;
        if (to == from || room <= 0) {
            return;
        }
        auto const undo = allocation_.apply({block_.units[a], block_.parts[to], block_.units[b]});
        auto const& misses = allocation_.misses();
        if (misses.apart > allowed_.apart || penalty() >= room) {
            allocation_.apply(undo);
            return;
        }
        relabel(a, to);
        if (b != a) {
            relabel(b, from);
        }
        energy_ += change;
        if (energy_ < best_energy_ && misses.sizes <= allowed_.sizes &&
            misses.strata <= allowed_.strata) {
            best_energy_ = energy_;
            best_labels_ = block_.labels;
        }
    }

    Allocation& allocation_;
    Block& block_;
    Random& random_;
    Misses allowed_;
    AlignedVector<Part> best_labels_;
    std::vector<double> weights_;
    double scale_ = 0;  ///< About what a random change does to the energy.
    double cost_of_a_row_ = 0;
    PaddedMatrix fields_;  ///< The inner product of each part's sum with each unit.
    double energy_ = 0;    ///< Relative to the start.
    double best_energy_ = 0;
};

/// The block's units that may move. Of few units, so many stay that they can stand in about 2,000
/// ways, but no more than three in five.
std::vector<Row> movable_units(Problem const& problem, Block const& block, Random& random) {
    constexpr std::size_t ways = 2048;
    std::vector<Row> free;
    for (Row i = 0; i < block.size(); ++i) {
        if (block.classes[i] != Block::immovable) {
            free.push_back(i);
        }
    }
    if (free.size() <= few_units &&
        (block.size() == problem.units().count() || problem.has_fixed_rows())) {
        std::size_t staying = 0;
        for (std::size_t reached = 1; reached < ways; reached *= problem.parts()) {
            ++staying;
        }
        random.shuffle(free);
        free.resize(free.size() - std::min(staying, (3 * free.size() + 2) / 5));
    }
    return free;
}

/// The share of its size by which a part may be off.
double size_tolerance(Problem const& problem) {
    constexpr double most = 0.03;
    double const mean_group = static_cast<double>(problem.task().points.rows()) /
                              static_cast<double>(problem.units().count());
    return std::min(most, mean_group / 4 / static_cast<double>(std::ranges::max(problem.sizes())));
}

}  // namespace

void rebalance(Allocation& allocation) {
    constexpr std::size_t largest_single_block = 1024;
    constexpr std::size_t usual_block = 256;
    constexpr std::size_t rows_measured = 8192;
    Problem const& problem = allocation.problem();
    auto const& task = problem.task();
    if (task.points.columns() == 0) {
        return;
    }
    Random random(derive_key(task.seed, "rebalance"));
    auto const waiting = stage_of(task.execution, 1, 1);
    auto order = problem.units().shuffled(random.bits(), waiting);
    auto const blocks = order.size() <= largest_single_block
                            ? std::vector{std::span(order)}
                            : cut_into_blocks(problem.units(), order, usual_block, task.seed,
                                              waiting, [](Execution const& /*stage*/) {});
    Block block;
    for (auto const members : blocks) {
        block.load(problem, members, allocation.labels());
        auto const free = movable_units(problem, block, random);
        if (!block.can_change || free.size() < 2) {
            continue;
        }
        block.measure(problem, {}, rows_measured, [&](double) { report_progress(waiting, 1); });
        BlockAnnealer annealer(allocation, block, random);
        // Few units have a rugged landscape, which takes many short and hot runs.
        bool const is_rugged = blocks.size() == 1 && free.size() <= few_units;
        std::size_t const runs = is_rugged ? task.effort * (1 + few_units * 2 / free.size()) : 1;
        std::size_t const sweeps = is_rugged ? 20 : task.effort * (blocks.size() == 1 ? 4 : 1);
        for (std::size_t run = 0; run < runs; ++run) {
            annealer.anneal(free, sweeps * free.size() * free.size(), is_rugged ? 6 : 1);
        }
        annealer.return_to_best();
    }
}

bool has_few_large_groups(Problem const& problem) {
    return !problem.units().are_rows() && problem.units().count() <= few_units &&
           size_tolerance(problem) * static_cast<double>(std::ranges::min(problem.sizes())) >= 1;
}

Labels balance_large_groups(Problem const& problem) {
    auto const order = problem.units().shuffled(derive_key(problem.task().seed, "start"), {1});
    Allocation allocation(problem, problem.deal(order), {}, size_tolerance(problem));
    rebalance(allocation);
    return allocation.labels();
}

}  // namespace epitome::detail
