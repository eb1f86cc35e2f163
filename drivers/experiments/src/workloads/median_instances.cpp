#include "workloads/median_instances.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <set>

#include <fmt/format.h>

#include "core/names.hpp"
#include "epitome/jobs/median_job.hpp"
#include "epitome/median/generators.hpp"
#include "epitome/median/graph_pairs.hpp"
#include "epitome/ranking/mallows.hpp"
#include "io/median_input.hpp"
#include "settings/option_keys.hpp"
#include "workloads/median_graphs.hpp"

namespace epitome::experiments {
namespace {

constexpr double most_images = 2e9;

MedianData uniform(Settings const& instance, std::uint64_t seed) {
    return {
        problem_of(uniform_correspondences(instance.integer("n"), instance.integer("m"), seed))};
}

MedianData noisy(Settings const& instance, std::uint64_t seed) {
    auto made = noisy_correspondences(instance.integer("n"), instance.integer("m"), seed,
                                      {instance.real("noise"), instance.real("unmatched")});
    return {problem_of(std::move(made.inputs), made.truth)};
}

MedianData graphs(Settings const& instance, std::uint64_t seed) {
    auto made = random_graph_pair(
        instance.integer("n"), instance.has("matchers") ? 1 : instance.integer("m"), seed,
        {instance.real("noise"), instance.real("edge_noise"), instance.real("degree"),
         static_cast<std::size_t>(instance.integer("dimension"))});
    auto problem = problem_of(std::move(made.inputs), made.truth);
    set_graphs(problem, graphs_of(made));
    problem.attributes = std::move(made.target_attributes);
    for (std::size_t k = 0; k < problem.inputs.size(); ++k) {
        problem.origins.push_back({graph_pair_matchers[k % graph_pair_matchers.size()]});
    }
    return {std::move(problem), {}, std::move(made.seconds)};
}

MallowsOptions mallows_options_of(Settings const& instance) {
    return {instance.real("dispersion"), instance.real("unmatched"),
            static_cast<std::size_t>(instance.integer("top")), instance.real("tied")};
}

bool are_permutations(MallowsOptions const& options, std::size_t n) {
    return options.missing_share == 0 && options.tie_share == 0 &&
           (options.top == 0 || options.top >= n);
}

MedianData mallows(Settings const& instance, std::uint64_t seed) {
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
    return {std::move(problem)};
}

struct Generator {
    std::string_view name;
    MedianData (*make)(Settings const&, std::uint64_t);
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

/// The arrays are the inputs as rows of images, and perhaps the true correspondence. Those of two
/// graphs may follow, and then the first two may be empty.
NumberedProblem problem_from(std::span<Numbers const> arrays) {
    auto images = whole_numbers(arrays[0], "the generator");
    auto const truth =
        arrays.size() > 1 ? whole_numbers(arrays[1], "the generator") : Correspondence();
    auto const graphs = arrays.size() > 2 ? graphs_from(arrays.subspan(2)) : AttributedGraphs();
    std::size_t const sources = arrays.size() > 2 ? graphs.source.nodes : arrays[0].shape.back();
    std::size_t const targets =
        arrays.size() > 2 ? graphs.target.nodes
                          : std::max<std::int64_t>(static_cast<std::int64_t>(sources),
                                                   std::ranges::max(images) + std::int64_t{1});
    if (!truth.empty() && truth.size() != sources) {
        throw InputError(fmt::format("the generator returned a truth of {} images for {} sources",
                                     truth.size(), sources));
    }
    auto rows = images.empty() ? Matrix<Element>(1, sources, unmatched)
                               : Matrix(std::move(images), arrays[0].shape[0], sources);
    auto problem = problem_of({std::move(rows), targets}, truth);
    number_inputs(problem);
    if (arrays.size() > 2) {
        set_graphs(problem, graphs);
        // The targets' numbers are what the distance attribute takes.
        if (auto const& numbers = arrays[2 + (arrays.size() - 2) / 2 + 1];
            !numbers.values.empty()) {
            problem.attributes = {numbers.values, targets, numbers.shape.back()};
        }
    }
    return problem;
}

std::vector<std::string> matchers_of(Settings const& instance) {
    return instance.has("matchers") ? instance.names("matchers") : MatchOptions().matchers;
}

/// `all` are the matchers for which that name stands.
std::size_t count_matchers(Settings const& instance, std::vector<std::string> const& all) {
    std::set<std::string> names;
    for (auto const& name : matchers_of(instance)) {
        auto const meant = name == "all" ? all : std::vector{name};
        names.insert(meant.begin(), meant.end());
    }
    return names.size();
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
    std::size_t const inputs = instance.has("matchers") ? count_matchers(instance, matcher_names())
                                                        : instance.integer("m");
    bool const is_mallows = generator.make == mallows;
    return {.sources = n,
            .targets = n,
            .holds_rankings = is_mallows || instance.real("unmatched") == 0,
            .has_attributes = generator.makes_graphs,
            .has_graphs = generator.makes_graphs,
            .has_ties_or_gaps = is_mallows && !are_permutations(mallows_options_of(instance), n),
            .inputs = inputs};
}

}  // namespace

Keys median_instance_keys() {
    NamedProblem problem;
    io::MedianFiles files;
    auto matchers = matcher_names();
    matchers.insert(matchers.begin(), "all");
    return Keys{{"files", Scope::data, Type::paths}, {"pairs", Scope::data, Type::paths}} +
           keys_of(options_of(problem) + options_of(files), Scope::data) +
           Keys{{"generator", Scope::instance, Type::text, {}, 0, 0, names_of(generators())},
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
                {"matchers", Scope::instance, Type::names, {}, 0, 0, matchers}};
}

MedianShape shape_of_instances(Settings const& instance, std::string_view data) {
    if (data.empty()) {
        return shape_of_generated(instance);
    }
    auto shape = shape_of_median_data(data);
    if (instance.has("pairs")) {
        reject_unused_keys(instance, "pairs", is_key_of_pairs);
        auto const graphs = unpack_median_data(data).problem.graphs;
        shape.inputs = count_matchers(instance, matchers_that_suit(*graphs));
    } else {
        reject_unused_keys(instance, "files",
                           [](Key const& key) { return key.scope == Scope::data; });
    }
    return shape;
}

MedianData make_median_data(Source const& source) {
    auto const& [instance, seed, data, generated, own, execution] = source;
    auto made = !generated.empty() ? MedianData{problem_from(generated)}
                : data.empty()     ? generator_of(instance).make(instance, seed)
                                   : unpack_median_data(data);
    if (!instance.has("matchers") && !instance.has("pairs") &&
        (generated.empty() || !generated.front().values.empty())) {
        return made;
    }
    auto& problem = made.problem;
    if (!problem.graphs) {
        instance.reject("matchers", "matchers need a generator that returns graphs");
    }
    auto const outputs = outputs_of(matchers_of(instance), *problem.graphs, seed, own, execution);
    problem.inputs = correspondences_of(outputs, problem.targets.size());
    problem.origins.clear();
    MedianData matched{std::move(problem)};
    for (auto const& output : outputs) {
        matched.problem.origins.push_back({output.name});
        matched.matcher_seconds.push_back(output.seconds);
    }
    return matched;
}

}  // namespace epitome::experiments
