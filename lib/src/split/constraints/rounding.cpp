#include "split/constraints/rounding.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include <lemon/network_simplex.h>
#include <lemon/static_graph.h>

#include "core/ensure.hpp"

namespace epitome::detail {
namespace {

using Amount = std::int64_t;

Band rounded(double count) {
    constexpr double noise = 1e-7;
    return {static_cast<std::size_t>(count + noise),
            static_cast<std::size_t>(std::ceil(std::max(0.0, count - noise)))};
}

/// What it costs to give a part some rows of a stratum: convex, and least near its share.
class Price {
public:
    Price(std::size_t stratum_size, double share, double actual_share)
        : ideal_(static_cast<double>(stratum_size) * actual_share),
          asked_(rounded(static_cast<double>(stratum_size) * share)),
          actual_(rounded(ideal_)),
          either_(band_of(stratum_size, share, actual_share)) {}

    /// The counts at which the price per row changes, from `least` to `most`. With `far`, also
    /// outside the band, so that a shortfall is spread and not left to one part.
    [[nodiscard]] std::vector<std::size_t> steps(std::size_t least, std::size_t most,
                                                 bool far) const {
        std::vector<std::size_t> counts = {least,       most,          asked_.least,
                                           asked_.most, actual_.least, actual_.most};
        for (std::size_t reach = 1; far && reach < most; reach *= 2) {
            counts.push_back(either_.most + reach);
            counts.push_back(either_.least - std::min(reach, either_.least));
        }
        std::erase_if(counts, [&](auto count) { return count < least || count > most; });
        std::ranges::sort(counts);
        counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
        return counts;
    }

    /// Per row between two neighbouring steps. Each term outweighs those after it.
    [[nodiscard]] Amount per_row(std::size_t from, std::size_t to) const {
        auto const side = [&](Band band) -> Amount {
            return to <= band.least ? -1 : from >= band.most ? 1 : 0;
        };
        double const chi_square = (static_cast<double>(from + to) - 2 * ideal_) / (ideal_ + 1);
        return side(either_) * (Amount{1} << 38) + side(asked_) * (Amount{1} << 28) +
               side(actual_) * (Amount{1} << 22) + std::llround(chi_square * (1 << 12));
    }

private:
    double ideal_;
    Band asked_;
    Band actual_;
    Band either_;
};

/// Strata of one size with the same fixed rows. They are one node, which keeps the network small.
struct Pool {
    std::vector<std::size_t> strata;
    std::size_t free_rows = 0;  ///< Of each stratum.
};

std::vector<Pool> pool_strata(Strata const& strata, Counts const& fixed) {
    std::map<std::vector<std::size_t>, Pool> by_counts;
    for (std::size_t stratum = 0; stratum < strata.count(); ++stratum) {
        std::vector<std::size_t> counts(fixed.row(stratum).begin(), fixed.row(stratum).end());
        counts.push_back(strata.size(stratum) - std::reduce(counts.begin(), counts.end()));
        Pool& pool = by_counts[counts];
        pool.strata.push_back(stratum);
        pool.free_rows = counts.back();
    }
    std::vector<Pool> pools;
    pools.reserve(by_counts.size());
    for (auto& [counts, pool] : by_counts) {
        pools.push_back(std::move(pool));
    }
    return pools;
}

/// Rows flow from the pools, which are the first nodes, to the parts.
struct Network {
    std::vector<Amount> supplies;
    std::vector<std::pair<int, int>> arcs;
    std::vector<Amount> capacities;
    std::vector<Amount> costs;
};

template <class Item>
struct ById {
    using Key = Item;
    using Value = Amount;
    std::span<Amount const> values;
    Value operator[](Key item) const { return values[lemon::StaticDigraph::index(item)]; }
};

std::vector<Amount> cheapest_flow(Network const& network) {
    using Graph = lemon::StaticDigraph;
    Graph graph;
    graph.build(static_cast<int>(network.supplies.size()), network.arcs.begin(),
                network.arcs.end());
    lemon::NetworkSimplex<Graph, Amount> simplex(graph);
    simplex.supplyMap(ById<Graph::Node>{network.supplies})
        .upperMap(ById<Graph::Arc>{network.capacities})
        .costMap(ById<Graph::Arc>{network.costs});
    ensure(simplex.run() == decltype(simplex)::OPTIMAL, "the free rows fill the parts");
    std::vector<Amount> flows(network.arcs.size());
    for (std::size_t arc = 0; arc < flows.size(); ++arc) {
        flows[arc] = simplex.flow(Graph::arc(static_cast<int>(arc)));
    }
    return flows;
}

Network network_of(std::span<Pool const> pools, Strata const& strata, Counts const& fixed,
                   std::span<std::size_t const> sizes, std::span<double const> shares) {
    auto const rows = static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
    bool const any_fixed = std::ranges::max(fixed.values()) > 0;
    Network network;
    network.supplies.resize(pools.size() + sizes.size());
    for (std::size_t node = 0; node < pools.size(); ++node) {
        std::size_t const stratum = pools[node].strata.front();
        std::size_t const copies = pools[node].strata.size();
        network.supplies[node] = static_cast<Amount>(copies * pools[node].free_rows);
        for (std::size_t part = 0; part < sizes.size(); ++part) {
            std::size_t const held = fixed(stratum, part);
            network.supplies[pools.size() + part] += static_cast<Amount>(copies * held);
            Price const price(strata.size(stratum), shares[part],
                              static_cast<double>(sizes[part]) / rows);
            auto const steps = price.steps(held, held + pools[node].free_rows, any_fixed);
            for (std::size_t i = 1; i < steps.size(); ++i) {
                network.arcs.emplace_back(node, pools.size() + part);
                network.capacities.push_back(
                    static_cast<Amount>(copies * (steps[i] - steps[i - 1])));
                network.costs.push_back(price.per_row(steps[i - 1], steps[i]));
            }
        }
    }
    for (std::size_t part = 0; part < sizes.size(); ++part) {
        network.supplies[pools.size() + part] -= static_cast<Amount>(sizes[part]);
    }
    return network;
}

}  // namespace

std::vector<std::size_t> part_totals(Counts const& counts) {
    std::vector<std::size_t> totals(counts.columns());
    for (std::size_t stratum = 0; stratum < counts.rows(); ++stratum) {
        std::ranges::transform(totals, counts.row(stratum), totals.begin(), std::plus());
    }
    return totals;
}

Band band_of(std::size_t stratum_size, double share, double actual_share) {
    auto const size = static_cast<double>(stratum_size);
    return {rounded(size * std::min(share, actual_share)).least,
            rounded(size * std::max(share, actual_share)).most};
}

Counts round_strata(Strata const& strata, Counts const& fixed, std::span<std::size_t const> sizes,
                    std::span<double const> shares) {
    Counts added(strata.count(), sizes.size());
    if (strata.count() == 1) {
        std::ranges::transform(sizes, fixed.row(0), added.row(0).begin(), std::minus());
        return added;
    }
    auto const pools = pool_strata(strata, fixed);
    auto const network = network_of(pools, strata, fixed, sizes, shares);
    auto const flows = cheapest_flow(network);
    // A pool's strata take its rows in turn, so they get equally many, and within one in each part.
    std::vector<std::size_t> turns(pools.size());
    for (std::size_t arc = 0; arc < flows.size(); ++arc) {
        auto const [node, head] = network.arcs[arc];
        auto const& members = pools[node].strata;
        for (Amount row = 0; row < flows[arc]; ++row) {
            ++added(members[turns[node]++ % members.size()], head - pools.size());
        }
    }
    return added;
}

}  // namespace epitome::detail
