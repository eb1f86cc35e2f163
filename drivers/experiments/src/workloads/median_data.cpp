#include "workloads/median_data.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "epitome/jobs/median_job.hpp"
#include "epitome/match/match.hpp"
#include "io/match_input.hpp"
#include "io/median_input.hpp"
#include "median/job/graph_problem.hpp"
#include "settings/option_keys.hpp"
#include "system/fingerprint.hpp"
#include "workloads/bytes.hpp"

namespace epitome {

template <class Archive>
void serialize(Archive& archive, Proposal& pair, unsigned /*version*/) {
    archive& pair.source& pair.target& pair.confidence;
}

template <class Archive>
void serialize(Archive& archive, Attribute& attribute, unsigned /*version*/) {
    archive& attribute.name& attribute.numbers& attribute.labels;
}

template <class Archive>
void serialize(Archive& archive, AttributedGraph& graph, unsigned /*version*/) {
    auto dimensions = graph.positions.columns();
    std::vector<double> positions(graph.positions.values().begin(), graph.positions.values().end());
    archive& graph.nodes& dimensions& positions& graph.node_attributes& graph.edges& graph
        .edge_attributes& graph.directed;
    if constexpr (Archive::is_loading::value) {
        graph.positions = {std::move(positions), graph.nodes, dimensions};
    }
}

}  // namespace epitome

namespace epitome::experiments {

/// The members that release 1.0 had, and that the fingerprint covers.
template <class Archive>
void serialize(Archive& archive, MedianShape& shape, unsigned /*version*/) {
    archive& shape.sources& shape.targets& shape.holds_rankings& shape.has_attributes& shape
        .has_graphs;
}

namespace {

/// What a trial needs of a problem. Of names, only the targets' count, as they may be positions.
struct Packed {
    std::vector<Element> images;  ///< Of rankings: for each, its length, then items and positions.
    std::vector<Weight> weights;
    Weight weight_scale = 1;
    std::int64_t first_target = 0;
    std::vector<std::string> target_names = {};  ///< Empty if counted from `first_target`.
    std::vector<double> attributes = {};
    EdgeList source_graph = {};
    EdgeList target_graph = {};
    bool has_reference = false;
    Reference reference = {};

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive& images& weights& weight_scale& first_target& target_names& attributes&
            source_graph& target_graph& has_reference& reference.pairs& reference.size;
    }
};

template <class T>
std::vector<T> copy_of(std::span<T const> values) {
    return {values.begin(), values.end()};
}

std::vector<Element> entries_of(RankingSet const& rankings) {
    std::vector<Element> numbers;
    for (std::size_t k = 0; k < rankings.size(); ++k) {
        numbers.push_back(static_cast<Element>(rankings[k].size()));
        for (auto const [item, position] : rankings[k].entries()) {
            numbers.insert(numbers.end(), {item, position});
        }
    }
    return numbers;
}

std::vector<Ranking> rankings_from(std::span<Element const> numbers) {
    std::vector<Ranking> rankings;
    for (auto next = numbers.begin(); next != numbers.end();) {
        std::vector<Element> items(*next++);
        std::vector<double> ranks;
        for (Element& item : items) {
            item = *next++;
            ranks.push_back(*next++);
        }
        rankings.push_back(Ranking::from_ranks(items, ranks));
    }
    return rankings;
}

bool holds_rankings(NamedInput const& input) {
    return input.holds_rankings || std::holds_alternative<RankingRows>(input.content);
}

/// Rankings that are all permutations become correspondences, which every method and distance
/// takes.
NumberedProblem numbered(NamedProblem named) {
    if (std::ranges::none_of(named.inputs, holds_rankings) || named.attributes ||
        named.source_graph) {
        return number_elements(std::move(named));
    }
    auto problem = number_rankings(std::move(named));
    if (auto& rankings = problem.rankings; rankings && rankings->all_permutations()) {
        std::vector<Correspondence> rows;
        for (std::size_t k = 0; k < rankings->size(); ++k) {
            rows.push_back((*rankings)[k].positions(rankings->items()));
        }
        problem.inputs = CorrespondenceSet::from_rows(rows, copy_of(rankings->weights()));
        rankings.reset();
    }
    return problem;
}

/// The fingerprint is that of what release 1.0 packed, so that its runs resume.
DataSet pack(NumberedProblem const& problem, WholeInputs const& whole,
             std::vector<Message> warnings) {
    auto const& inputs = problem.inputs;
    auto const& targets = problem.targets;
    bool const is_complete = std::ranges::count(inputs.images().values(), unmatched) == 0;
    MedianShape const shape{problem.sources.size(), targets.size(),
                            is_complete && targets.are_numbers(), problem.attributes.rows() > 0,
                            problem.source_graph && problem.target_graph};
    Packed packed{.images = problem.rankings ? entries_of(*problem.rankings)
                                             : copy_of(inputs.images().values()),
                  .weights = copy_of(inputs.weights()),
                  .weight_scale = problem.weight_scale,
                  .first_target = targets.are_counted() ? *targets.number(0) : 0,
                  .attributes = copy_of(problem.attributes.values()),
                  .source_graph = problem.source_graph.value_or(EdgeList()),
                  .target_graph = problem.target_graph.value_or(EdgeList()),
                  .has_reference = problem.reference.has_value(),
                  .reference = problem.reference.value_or(Reference())};
    for (Element i = 0; !targets.are_counted() && std::cmp_less(i, targets.size()); ++i) {
        packed.target_names.push_back(targets[i]);
    }
    std::ranges::copy(problem.warnings, std::back_inserter(warnings));
    auto const graphs = problem.graphs ? *problem.graphs : AttributedGraphs();
    auto fingerprint = Fingerprint(to_bytes(shape, packed)).text();
    return {to_bytes(shape, problem.rankings.has_value(), inputs.size(), packed,
                     packed.reference.undecided, whole.names, whole.alignments,
                     problem.graphs != nullptr, graphs.source, graphs.target),
            std::move(warnings), std::move(fingerprint)};
}

/// The graphs on the inputs' elements, if both have attributes to add to their edges.
std::unique_ptr<AttributedGraphs> graphs_of(std::optional<NamedGraph> const& source,
                                            std::optional<NamedGraph> const& target,
                                            NumberedProblem const& problem) {
    auto const fits = [](std::optional<NamedGraph> const& graph, ElementNames const& elements) {
        return graph && (graph->attributed || !graph->edge_attributes.empty()) &&
               (graph->attributed ? graph->attributed->nodes : elements.size()) <=
                   max_graph_nodes &&
               graph->edges.size() <= max_graph_edges;
    };
    if (!fits(source, problem.sources) || !fits(target, problem.targets)) {
        return {};
    }
    auto const part = [&](NamedGraph const& graph, ElementNames const& elements, auto const* side) {
        auto const whole = detail::completed(graph, problem.base.value_or(0), elements, side);
        return detail::graph_on(whole, elements);
    };
    return std::make_unique<AttributedGraphs>(part(*source, problem.sources, "source"),
                                              part(*target, problem.targets, "target"));
}

/// The files of this data set that `swap` means. One entry serves all matches of a pattern, so it
/// may name files of the others too. A name with a folder is relative to the config.
std::vector<std::string> files_to_swap(Settings const& instance, io::MedianFiles const& files,
                                       io::ReadingNotes& notes) {
    auto own = files.inputs;
    own.insert(own.end(), files.reference.empty() ? 0 : 1, files.reference);
    auto const paths = instance.paths("swap");
    std::vector<std::string> swapped;
    for (std::size_t k = 0; k < paths.size(); ++k) {
        std::error_code ignored;
        auto const& name = files.swap[k];
        auto const before = swapped.size();
        for (auto const& path : own) {
            if (equivalent(path, paths[k], ignored) || path.filename() == name) {
                swapped.push_back(path.string());
            }
        }
        if (swapped.size() == before && !exists(paths[k], ignored)) {
            notes.warnings.push_back(mention("swap", name) + " names no file of " +
                                     instance.text("files"));
        }
    }
    return swapped;
}

DataSet load_graph_pair(Settings const& instance) {
    auto paths = instance.paths("pairs");
    if (paths.size() != 2 && paths.size() != 3) {
        instance.reject("pairs", "each pair is a source, a target and perhaps a reference");
    }
    paths.resize(3);
    io::MatchFiles files{paths[0], paths[1], paths[2]};
    set_options(instance, options_of(files.text));
    GraphsToMatch graphs{
        .ignore = instance.has("ignore") ? instance.names("ignore") : std::vector<std::string>(),
        .base = instance.has("base") ? static_cast<int>(instance.integer("base")) : 0};
    io::ReadingNotes notes;
    io::read_graphs(files, graphs, notes);
    auto const read = number_graphs(std::move(graphs));
    auto problem =
        problem_of({{1, read.graphs->source.nodes, unmatched}, read.graphs->target.nodes});
    problem.reference = read.reference;
    problem.warnings = read.warnings;
    set_graphs(problem, *read.graphs);
    // The fingerprint is that of all the bytes, as the graphs' attributes matter here.
    auto data = pack(problem, {}, std::move(notes.warnings));
    data.fingerprint.clear();
    return data;
}

}  // namespace

DataSet load_median_data(Settings const& instance) {
    if (instance.has("pairs")) {
        return load_graph_pair(instance);
    }
    if (!instance.has("files")) {
        instance.reject("files", "a reference, attributes and graphs go with 'files'");
    }
    io::ReadingNotes notes;
    NamedProblem named;
    io::MedianFiles files{io::expand_folders(instance.paths("files"), notes)};
    set_options(instance, options_of(named) + options_of(files));
    if (!files.swap.empty()) {
        files.swap = files_to_swap(instance, files, notes);
    }
    files.meaning.wanted = io::Wanted::either;
    io::read_problem(files, named, notes);
    std::vector<NamedInput> lists;
    std::ranges::copy_if(named.inputs, std::back_inserter(lists), [](NamedInput const& input) {
        return std::holds_alternative<PairList>(input.content);
    });
    auto const graphs = std::pair(named.source_graph, named.target_graph);
    auto problem = numbered(std::move(named));
    if (auto const& first = problem.origins.front();
        problem.inputs.size() == 1 && first.count == 1) {
        instance.reject(
            "files", fmt::format("each entry of 'files' is one instance, but {} is a single "
                                 "correspondence. Name a folder, or nest a list: [[a.rdf, b.rdf]]",
                                 first.name));
    }
    problem.graphs = graphs_of(graphs.first, graphs.second, problem);
    return pack(problem, whole_inputs(lists, problem), std::move(notes.warnings));
}

std::optional<bool> starts_with_rankings(Settings const& instance) try {
    io::ReadingNotes notes;
    NamedProblem named;
    io::MedianFiles files{{io::expand_folders(instance.paths("files"), notes).at(0)}};
    set_options(instance, options_of(files.meaning) + options_of(files.text));
    files.meaning.wanted = io::Wanted::either;
    io::read_problem(files, named, notes);
    return !instance.has("swap") && std::ranges::any_of(named.inputs, holds_rankings);
} catch (InputError const&) {
    return std::nullopt;  // The fault is reported with the others, when the data is loaded.
}

MedianShape shape_of_median_data(std::string_view bytes) {
    MedianShape shape;
    from_bytes(bytes, shape, shape.has_ties_or_gaps, shape.inputs);
    return shape;
}

MedianData unpack_median_data(std::string_view bytes) {
    MedianShape shape;
    Packed packed;
    WholeInputs whole;
    bool has_whole_graphs = false;
    AttributedGraphs graphs;
    from_bytes(bytes, shape, shape.has_ties_or_gaps, shape.inputs, packed,
               packed.reference.undecided, whole.names, whole.alignments, has_whole_graphs,
               graphs.source, graphs.target);
    std::optional<RankingSet> rankings;
    if (shape.has_ties_or_gaps) {
        rankings.emplace(rankings_from(std::exchange(packed.images, {})), shape.sources,
                         packed.weights);
    }
    Matrix<Element> images(std::move(packed.images), packed.weights.size(),
                           rankings ? 0 : shape.sources);
    NumberedProblem problem{
        .inputs = {std::move(images), shape.targets, std::move(packed.weights)},
        .sources = ElementNames::counted_from(0, shape.sources),
        .targets = packed.target_names.empty()
                       ? ElementNames::counted_from(packed.first_target, shape.targets)
                       : ElementNames(packed.target_names),
        .weight_scale = packed.weight_scale,
        .rankings = std::move(rankings)};
    number_inputs(problem);
    if (shape.has_attributes) {
        auto const columns = packed.attributes.size() / shape.targets;
        problem.attributes = {std::move(packed.attributes), shape.targets, columns};
    }
    if (shape.has_graphs) {
        problem.source_graph = std::move(packed.source_graph);
        problem.target_graph = std::move(packed.target_graph);
    }
    if (has_whole_graphs) {
        problem.graphs = std::make_shared<AttributedGraphs const>(std::move(graphs));
    }
    if (packed.has_reference) {
        problem.reference = std::move(packed.reference);
    }
    return {std::move(problem), std::move(whole)};
}

NumberedProblem problem_of(CorrespondenceSet inputs, CorrespondenceView truth) {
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

void set_graphs(NumberedProblem& problem, AttributedGraphs graphs) {
    problem.source_graph = graphs.source.edges;
    problem.target_graph = graphs.target.edges;
    problem.graphs = std::make_shared<AttributedGraphs const>(std::move(graphs));
}

void number_inputs(NumberedProblem& problem) {
    for (std::size_t k = 0; k < problem.inputs.size(); ++k) {
        problem.origins.push_back({fmt::format("input {}", k + 1)});
    }
}

}  // namespace epitome::experiments
