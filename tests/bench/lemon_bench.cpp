/// The peer of the exact median: one of LEMON's algorithms on the vote graph. Prints JSON.
///
///     lemon_bench (matching | simplex | scaling) CAP_SECONDS N M NOISE MAX_WEIGHT
///
/// Only the algorithm is timed, not counting the votes nor building LEMON's graph. If it runs for
/// CAP_SECONDS of processor time, the program ends by SIGPROF.
#include <algorithm>
#include <cstdio>
#include <map>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <lemon/bits/default_map.h>
#include <sys/time.h>

/// LEMON keeps such values in a map that C++20 cannot compile. Its other map is a plain vector.
template <class Graph, class Item, class Value>
    requires std::is_class_v<Value> || std::is_enum_v<Value>
struct lemon::DefaultMapSelector<Graph, Item, Value> {
    using Map = VectorMap<Graph, Item, Value>;
};

#include <lemon/cost_scaling.h>
#include <lemon/matching.h>
#include <lemon/network_simplex.h>
#include <lemon/smart_graph.h>

#include "measure.hpp"
#include "median_cases.hpp"

using namespace epitome;

namespace {

/// Calls `visit(source, target, votes)` for each pair that has a vote.
template <class Visit>
void for_each_pair(CorrespondenceSet const& inputs, Visit const& visit) {
    std::vector<int> votes(inputs.targets());
    for (int source = 0; std::cmp_less(source, inputs.sources()); ++source) {
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            votes[inputs[k][source]] += static_cast<int>(inputs.weights()[k]);
        }
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            if (Element const target = inputs[k][source]; votes[target] > 0) {
                visit(source, target, std::exchange(votes[target], 0));
            }
        }
    }
}

/// Runs `solve`, which returns the votes of its matching, and prints its time and SOD.
template <class Solve>
void report(CorrespondenceSet const& inputs, double cap, Solve const& solve) {
    auto const microseconds = static_cast<long>(cap * 1e6);
    itimerval const timer{.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
    itimerval const off{};
    Weight votes = 0;
    setitimer(ITIMER_PROF, &timer, nullptr);
    auto const seconds = bench::best_of(1, [&] { votes = solve(); });
    setitimer(ITIMER_PROF, &off, nullptr);
    fmt::print("{{\"cpu\": {}, \"sod\": {}}}\n", seconds.cpu,
               inputs.total_weight() * static_cast<Weight>(inputs.sources()) - votes);
}

template <class Graph>
void add_nodes(Graph& graph, int count) {
    for (int node = 0; node < count; ++node) {
        graph.addNode();
    }
}

void time_matching(CorrespondenceSet const& inputs, double cap) {
    using Graph = lemon::SmartGraph;
    int const n = static_cast<int>(inputs.sources());
    Graph graph;
    add_nodes(graph, 2 * n);
    Graph::EdgeMap<int> gains(graph);
    for_each_pair(inputs, [&](int source, int target, int votes) {
        gains[graph.addEdge(Graph::nodeFromId(source), Graph::nodeFromId(n + target))] = votes;
    });
    report(inputs, cap, [&] {
        lemon::MaxWeightedMatching<Graph> matching(graph, gains);
        matching.run();
        Weight votes = 0;
        for (Graph::EdgeIt edge(graph); edge != lemon::INVALID; ++edge) {
            votes += matching.matching(edge) ? gains[edge] : 0;
        }
        return votes;
    });
}

/// Each source sends one unit to a target: along a voted pair, or through a hub for nothing.
template <class Algorithm>
void time_flow(CorrespondenceSet const& inputs, double cap) {
    using Graph = lemon::SmartDigraph;
    int const n = static_cast<int>(inputs.sources());
    Graph graph;
    add_nodes(graph, 2 * n + 1);
    Graph::ArcMap<int> costs(graph);
    Graph::NodeMap<int> supplies(graph, 0);
    auto const add_arc = [&](int from, int to, int cost) {
        costs[graph.addArc(Graph::nodeFromId(from), Graph::nodeFromId(to))] = cost;
    };
    auto const total = static_cast<int>(inputs.total_weight());
    for_each_pair(inputs, [&](int source, int target, int votes) {
        add_arc(source, n + target, total - votes);
    });
    for (int i = 0; i < n; ++i) {
        add_arc(i, 2 * n, total);
        add_arc(2 * n, n + i, 0);
        supplies[Graph::nodeFromId(i)] = 1;
        supplies[Graph::nodeFromId(n + i)] = -1;
    }
    report(inputs, cap, [&] {
        Algorithm flow(graph);
        flow.costMap(costs).supplyMap(supplies).run();
        return Weight{total} * n - flow.template totalCost<Weight>();
    });
}

}  // namespace

int main(int argc, char** argv) try {
    std::map<std::string_view, void (*)(CorrespondenceSet const&, double)> const algorithms{
        {"matching", time_matching},
        {"simplex", time_flow<lemon::NetworkSimplex<lemon::SmartDigraph>>},
        {"scaling", time_flow<lemon::CostScaling<lemon::SmartDigraph>>}};
    if (argc != 7 || !algorithms.contains(argv[1])) {
        throw InputError("see the head of lemon_bench.cpp for the arguments");
    }
    algorithms.at(argv[1])(bench::median_case({argv + 3, argv + argc}), std::stod(argv[2]));
} catch (std::exception const& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
