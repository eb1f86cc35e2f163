#include "workloads/median_instances.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "core/names.hpp"
#include "epitome/jobs/median_job.hpp"
#include "epitome/median/generators.hpp"
#include "epitome/median/graph_pairs.hpp"
#include "epitome/ranking/mallows.hpp"
#include "io/median_input.hpp"
#include "settings/option_keys.hpp"
#include "workloads/median_data.hpp"
#include "workloads/median_graphs.hpp"

namespace epitome::experiments {
namespace {

constexpr double most_images = 2e9;

NumberedProblem problem_of(CorrespondenceSet inputs, CorrespondenceView truth = {}) {
    auto sources = ElementNames::counted_from(0, inputs.sources());
    auto targets = ElementNames::counted_from(0, inputs.targets());
    NumberedProblem problem{std::move(inputs), std::move(sources), std::move(targets)};
    if (!truth.empty()) {
        auto& reference = problem.reference.emplace();
        for (Element source = 0; std::cmp_less(source, truth.size()); ++source) {
            if (truth[source] != unmatched) {
                reference.pairs.emplace_back(source, truth[source]);
            }
        }
        reference.size = reference.pairs.size();
    }
    return problem;
}

NumberedProblem uniform(Settings const& instance, std::uint64_t seed) {
    return problem_of(uniform_correspondences(instance.integer("n"), instance.integer("m"), seed));
}

NumberedProblem noisy(Settings const& instance, std::uint64_t seed) {
    auto made = noisy_correspondences(instance.integer("n"), instance.integer("m"), seed,
                                      {instance.real("noise"), instance.real("unmatched")});
    return problem_of(std::move(made.inputs), made.truth);
}

NumberedProblem graphs(Settings const& instance, std::uint64_t seed) {
    auto made = random_graph_pair(
        instance.integer("n"), instance.has("matchers") ? 1 : instance.integer("m"), seed,
        {instance.real("noise"), instance.real("edge_noise"), instance.real("degree"),
         static_cast<std::size_t>(instance.integer("dimension"))});
    auto problem = problem_of(std::move(made.inputs), made.truth);
    problem.graphs = std::make_shared<AttributedGraphs const>(graphs_of(made));
    problem.attributes = std::move(made.target_attributes);
    problem.source_graph = std::move(made.source_graph);
    problem.target_graph = std::move(made.target_graph);
    return problem;
}

MallowsOptions mallows_options_of(Settings const& instance) {
    return {instance.real("dispersion"), instance.real("unmatched"),
            static_cast<std::size_t>(instance.integer("top")), instance.real("tied")};
}

bool are_permutations(MallowsOptions const& options, std::size_t n) {
    return options.missing_share == 0 && options.tie_share == 0 &&
           (options.top == 0 || options.top >= n);
}

NumberedProblem mallows(Settings const& instance, std::uint64_t seed) {
    auto const n = static_cast<std::size_t>(instance.integer("n"));
    auto const options = mallows_options_of(instance);
    auto made = mallows_rankings(n, instance.integer("m"), seed, options);
    std::vector<Correspondence> rows(made.inputs.size());
    for (std::size_t k = 0; are_permutations(options, n) && k < rows.size(); ++k) {
        rows[k] = made.inputs[k].positions(n);
    }
    auto problem = problem_of(CorrespondenceSet::from_rows(rows), made.truth.positions(n));
    if (!are_permutations(options, n)) {
        problem.sources = problem.targets = ElementNames::counted_from(0, n);
        problem.rankings = std::move(made.inputs);
    }
    return problem;
}

struct Generator {
    std::string_view name;
    NumberedProblem (*make)(Settings const&, std::uint64_t);
    std::vector<std::string_view> keys;
    double most_elements = most_images;
    double most_noise = 1;
    bool makes_graphs = false;
};

std::array<Generator, 4> const& generators() {
    static std::array<Generator, 4> const table = {
        {{"uniform", uniform, {"generator", "n", "m"}},
         {"noisy", noisy, {"generator", "n", "m", "noise", "unmatched"}},
         {"mallows",
          mallows,
          {"generator", "n", "m", "dispersion", "unmatched", "top", "tied"},
          100'000},
         {"graphs",
          graphs,
          {"generator", "n", "m", "noise", "edge_noise", "degree", "dimension", "matchers"},
          max_graph_pair_nodes,
          std::numeric_limits<double>::max(),
          true}}};
    return table;
}

Generator const& generator_of(Settings const& instance) {
    return find_by_name(generators(), "generator", instance.text("generator"));
}

/// Refuses each key that is set to other than its default but that `user` would not read.
template <class Takes>
void reject_unused_keys(Settings const& instance, std::string_view user, Takes takes) {
    static auto const keys = median_instance_keys();
    for (auto const& key : keys) {
        auto const* const value = instance.find(key.name);
        if (value != nullptr && value->text != key.fallback && !takes(key)) {
            instance.reject(key.name, fmt::format("'{}' has no effect on {}", key.name, user));
        }
    }
}

bool is_key_of_pairs(Key const& key) {
    io::ReadOptions text;
    auto names = names_of(keys_of(options_of(text), Scope::data));
    names.insert(names.end(), {"pairs", "matchers", "ignore", "base"});
    return std::ranges::count(names, key.name) > 0;
}

/// The arrays are any inputs, any truth, and those of the graphs.
NumberedProblem problem_on_graphs(std::span<Numbers const> arrays) {
    auto const graphs = std::make_shared<AttributedGraphs const>(graphs_from(arrays.subspan(2)));
    auto const& [source, target] = *graphs;
    auto const truth = whole_numbers(arrays[1], "the generator");
    if (!truth.empty() && truth.size() != source.nodes) {
        throw InputError(fmt::format("the generator returned a truth of {} images for {} sources",
                                     truth.size(), source.nodes));
    }
    bool const has_inputs = !arrays[0].values.empty();
    auto images = has_inputs ? Matrix(whole_numbers(arrays[0], "the generator"), arrays[0].shape[0],
                                      source.nodes)
                             : Matrix<Element>(1, source.nodes, unmatched);
    auto problem = problem_of({std::move(images), target.nodes}, truth);
    for (std::size_t k = 0; has_inputs && k < problem.inputs.size(); ++k) {
        problem.origins.push_back({fmt::format("input {}", k + 1)});
    }
    // The targets' numbers are what the distance attribute takes.
    auto const& numbers = arrays[2 + (arrays.size() - 2) / 2 + 1];
    if (!numbers.values.empty()) {
        problem.attributes = {numbers.values, target.nodes, numbers.shape.back()};
    }
    problem.source_graph = source.edges;
    problem.target_graph = target.edges;
    problem.graphs = graphs;
    return problem;
}

MedianShape shape_of_generated(Settings const& instance) {
    if (!instance.has("generator")) {
        instance.reject("generator", "instances need a 'generator', 'files' or 'pairs'");
    }
    auto const& generator = generator_of(instance);
    reject_unused_keys(
        instance, fmt::format("the generator {}", generator.name),
        [&](Key const& key) { return std::ranges::count(generator.keys, key.name) > 0; });
    auto const n = static_cast<std::size_t>(instance.integer("n"));
    if (static_cast<double>(n) > generator.most_elements) {
        instance.reject("n", fmt::format("the generator {} takes an n of at most {}",
                                         generator.name, generator.most_elements));
    }
    if (instance.has("matchers") && instance.has("m")) {
        instance.reject("m", "each of 'matchers' gives one input, so 'm' has no effect");
    }
    if (!instance.has("matchers") &&
        static_cast<double>(n) * static_cast<double>(instance.integer("m")) > most_images) {
        instance.reject("m", fmt::format("n times m may be at most {:.0f}", most_images));
    }
    if (instance.real("noise") > generator.most_noise) {
        instance.reject("noise", "noise is a share of the elements, from 0 to 1");
    }
    if (generator.make == mallows) {
        return {n, n, true, false, false, !are_permutations(mallows_options_of(instance), n)};
    }
    return {n, n, instance.real("unmatched") == 0, generator.makes_graphs, generator.makes_graphs};
}

}  // namespace

std::vector<Key> median_instance_keys() {
    NamedProblem problem;
    io::MedianFiles files;
    auto keys = keys_of(options_of(problem) + options_of(files), Scope::data);
    keys.insert(keys.begin(),
                {{"files", Scope::data, Type::paths}, {"pairs", Scope::data, Type::paths}});
    auto matchers = matcher_names();
    matchers.insert(matchers.begin(), "all");
    keys.insert(
        keys.end(),
        {
            {.name = "generator",
             .scope = Scope::instance,
             .type = Type::text,
             .choices = names_of(generators())},
            {"n", Scope::instance, Type::integer, {}, 1, most_images},
            {"m", Scope::instance, Type::integer, {}, 1, CorrespondenceSet::max_total_weight},
            {"noise", Scope::instance, Type::real, "0.3"},
            {"unmatched", Scope::instance, Type::real, "0", 0, 1},
            {"edge_noise", Scope::instance, Type::real, "0.1", 0, 1},
            {"degree", Scope::instance, Type::real, "4"},
            {"dimension", Scope::instance, Type::integer, "3", 1, 1000},
            {"dispersion", Scope::instance, Type::real, "0.8", 0, 1},
            {"top", Scope::instance, Type::integer, "0", 0, most_images},
            {"tied", Scope::instance, Type::real, "0", 0, 1},
            {.name = "matchers",
             .scope = Scope::instance,
             .type = Type::names,
             .choices = matchers},
        });
    return keys;
}

MedianShape shape_of_instances(Settings const& instance, std::string_view data) {
    if (instance.has("pairs")) {
        reject_unused_keys(instance, "pairs", is_key_of_pairs);
        auto const problem = unpack_graph_pair(data);
        return {.sources = problem.sources.size(),
                .targets = problem.targets.size(),
                .has_graphs = true};
    }
    if (!instance.has("files")) {
        return shape_of_generated(instance);
    }
    reject_unused_keys(instance, "files", [](Key const& key) { return key.scope == Scope::data; });
    return shape_of_median_data(data);
}

NumberedProblem make_median_problem(Settings const& instance, std::uint64_t seed,
                                    std::string_view data) {
    if (instance.has("pairs")) {
        return unpack_graph_pair(data);
    }
    return instance.has("files") ? unpack_median_data(data)
                                 : generator_of(instance).make(instance, seed);
}

NumberedProblem median_problem_from(std::span<Numbers const> arrays) {
    if (arrays.size() > 2) {
        return problem_on_graphs(arrays);
    }
    auto images = whole_numbers(arrays.front(), "the generator");
    auto const rows = arrays.front().shape.front();
    auto const sources = arrays.front().shape.back();
    auto const truth =
        arrays.size() > 1 ? whole_numbers(arrays.back(), "the generator") : Correspondence();
    if (arrays.size() > 1 && truth.size() != sources) {
        throw InputError(fmt::format("the generator returned a truth of {} images for {} sources",
                                     truth.size(), sources));
    }
    auto const targets = std::max<std::int64_t>(static_cast<std::int64_t>(sources),
                                                std::ranges::max(images) + std::int64_t{1});
    auto problem =
        problem_of({{std::move(images), rows, sources}, static_cast<std::size_t>(targets)}, truth);
    for (std::size_t k = 0; k < rows; ++k) {
        problem.origins.push_back({fmt::format("input {}", k + 1)});
    }
    return problem;
}

}  // namespace epitome::experiments
