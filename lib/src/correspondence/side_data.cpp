#include "correspondence/side_data.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "correspondence/image_rows.hpp"

namespace epitome::detail {
namespace {

template <class Named>
Location location_of(Named const& named, std::size_t entry) {
    return {named.name, entry < named.lines.size() ? named.lines[entry] : 0};
}

[[noreturn]] void refuse_unknown(Location where, std::string_view name, std::string_view side,
                                 ElementNames const& known) {
    auto const example = known.size() == 0 ? "" : fmt::format(" (such as '{}')", known[0]);
    throw InputError(std::move(where),
                     fmt::format("unknown element '{}': it is none of the inputs' {}s{}. Correct "
                                 "the name, or give ",
                                 name, side, example) +
                         mention("allow-unknown") + " if it is one that no input matches");
}

/// Tells whether a file counts from 0 where the inputs count from 1, or the reverse.
class CountingCheck {
public:
    void add(std::string_view name) {
        auto const number = whole_number(name);
        all_whole_ = all_whole_ && number;
        least_ = std::min(least_, number.value_or(least_));
        greatest_ = std::max(greatest_, number.value_or(greatest_));
    }

    /// The cause and cure, if the names overshoot `elements` by one and miss their other end.
    [[nodiscard]] std::optional<std::string> fault(ElementNames const& elements,
                                                   std::string_view side) const {
        if (!all_whole_ || least_ > greatest_ || !elements.are_counted() || elements.size() < 2) {
            return std::nullopt;
        }
        auto const first = *elements.number(0);
        auto const last = first + static_cast<std::int64_t>(elements.size()) - 1;
        if (!(first == 1 && least_ == 0 && greatest_ < last) &&
            !(first == 0 && least_ > 0 && greatest_ == last + 1)) {
            return std::nullopt;
        }
        return fmt::format(
            "this seems to count from {}, but the inputs' {}s are {} to {}. Number both alike",
            1 - first, side, first, last);
    }

private:
    bool all_whole_ = true;
    std::int64_t least_ = std::numeric_limits<std::int64_t>::max();
    std::int64_t greatest_ = std::numeric_limits<std::int64_t>::min();
};

/// With `allow_unknown` an edge list may be right as it is, and so gets only a warning.
void check_counting(NamedGraph const& graph, ElementNames const& elements, std::string_view side,
                    bool allow_unknown, std::vector<Message>& warnings) {
    CountingCheck check;
    for (std::size_t i = 0; !graph.nodes && i < graph.edges.size(); ++i) {
        check.add(graph.edges[i].source);
        check.add(graph.edges[i].target);
    }
    for (std::size_t i = 0; graph.nodes && i < graph.nodes->size(); ++i) {
        check.add((*graph.nodes)[i]);
    }
    if (auto const fault = check.fault(elements, side)) {
        if (graph.nodes || !allow_unknown) {
            throw InputError({graph.name}, *fault);
        }
        warnings.emplace_back(fmt::format("{}: {}", graph.name, *fault));
    }
}

std::vector<std::string> row_names(NamedAttributes const& table, NumberedProblem const& problem) {
    if (!table.targets.empty()) {
        if (table.targets.size() != table.values.rows()) {
            throw InputError({table.name}, "the attributes need one name for each row");
        }
        return table.targets;
    }
    if (!problem.targets.are_numbers()) {
        throw InputError({table.name}, "the targets have names, so each row must name its target");
    }
    bool const has_zero = problem.targets.find(0) != unmatched;
    auto const first = static_cast<std::size_t>(problem.base.value_or(has_zero ? 0 : 1));
    std::vector<std::string> names(table.values.rows());
    for (std::size_t i = 0; i < names.size(); ++i) {
        names[i] = std::to_string(first + i);
    }
    return names;
}

void check_declared_nodes(NamedGraph const& graph, ElementNames const& elements,
                          std::string_view side, std::vector<Message>& warnings) {
    std::unordered_set<std::string_view> const nodes(graph.nodes->begin(), graph.nodes->end());
    for (std::size_t i = 0; i < graph.edges.size(); ++i) {
        for (auto const end : {graph.edges[i].source, graph.edges[i].target}) {
            if (!nodes.contains(end)) {
                throw InputError(location_of(graph, i),
                                 fmt::format("an edge ends at '{}', which is not a node", end));
            }
        }
    }
    check_are_nodes(elements, graph, side);
    auto const is_unknown = [&](std::string const& node) {
        return elements.find(node) == unmatched;
    };
    if (auto const one = std::ranges::find_if(*graph.nodes, is_unknown);
        one != graph.nodes->end()) {
        warnings.emplace_back(fmt::format("{}: no input matches {} of its nodes, such as '{}'",
                                          graph.name, nodes.size() - elements.size(), *one));
    }
}

/// Bare edges have no weights, which matters unless those are all alike.
void warn_of_weights(NamedGraph const& graph, std::vector<Message>& warnings) {
    for (auto const& [name, numbers, labels] :
         graph.attributed ? graph.attributed->edge_attributes : graph.edge_attributes) {
        auto const differ = [](double a, double b) { return std::abs(a - b) > 0; };
        if (std::ranges::adjacent_find(numbers, differ) != numbers.end()) {
            warnings.emplace_back(
                Location{graph.name},
                fmt::format("the edges' attribute '{}' counts only under ", name) +
                    mention("distance", "graph"));
        }
    }
}

/// An end that the inputs do not name is `unmatched`.
std::vector<ElementPair> distinct_pairs(PairList const& list, ElementNames const& sources,
                                        ElementNames const& targets) {
    std::vector<std::pair<std::string_view, std::string_view>> distinct;
    distinct.reserve(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) {
        distinct.emplace_back(list[i].source, list[i].target);
    }
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    std::vector<ElementPair> pairs;
    pairs.reserve(distinct.size());
    for (auto const& [source, target] : distinct) {
        pairs.emplace_back(sources.find(source), targets.find(target));
    }
    return pairs;
}

std::vector<ElementPair> distinct_pairs(ImageRows const& rows, ElementNames const& sources,
                                        ElementNames const& targets) {
    std::vector<ElementPair> pairs;
    pairs.reserve(rows.images.columns());
    for (std::int64_t i = 0; std::cmp_less(i, rows.images.columns()); ++i) {
        if (Element const image = rows.images(0, i); image != unmatched) {
            Element const source =
                rows.columns.empty() ? sources.find(i + *rows.base) : sources.find(rows.columns[i]);
            pairs.emplace_back(source, targets.find(image));
        }
    }
    return pairs;
}

}  // namespace

void check_are_nodes(ElementNames const& elements, NamedGraph const& graph, std::string_view side) {
    std::unordered_set<std::string_view> const nodes(graph.nodes->begin(), graph.nodes->end());
    for (Element element = 0; std::cmp_less(element, elements.size()); ++element) {
        if (!nodes.contains(elements[element])) {
            auto const example =
                nodes.empty() ? "" : fmt::format(" (such as '{}')", graph.nodes->front());
            throw InputError({graph.name},
                             fmt::format("the inputs have the {0} '{1}', which is none of this "
                                         "graph's nodes{2}. Is it the {0} graph, and does it name "
                                         "its nodes as the inputs do?",
                                         side, elements[element], example));
        }
    }
}

CorrespondenceSet with_targets(NumberedProblem const& problem, ElementNames const& targets,
                               std::string const& table) {
    auto const& inputs = problem.inputs;
    auto const renumbered = problem.targets.found_in(targets);
    Correspondence images(inputs.images().values().begin(), inputs.images().values().end());
    for (Element& image : images) {
        if (image != unmatched && renumbered[image] == unmatched) {
            throw InputError({table}, fmt::format("no row for '{}', which an input has as a target",
                                                  problem.targets[image]));
        }
        image = image == unmatched ? unmatched : renumbered[image];
    }
    return {{std::move(images), inputs.size(), inputs.sources()},
            targets.size(),
            {inputs.weights().begin(), inputs.weights().end()}};
}

void attach_attributes(NumberedProblem& problem, NamedAttributes const& table, bool allow_unknown) {
    auto const names = row_names(table, problem);
    CountingCheck counting;
    for (auto const& name : names) {
        counting.add(name);
    }
    if (auto const fault = counting.fault(problem.targets, "target")) {
        throw InputError({table.name}, *fault);
    }
    std::unordered_set<std::string_view> seen;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!seen.insert(names[i]).second) {
            throw InputError(location_of(table, i), fmt::format("a second row for '{}'", names[i]));
        }
        if (!allow_unknown && problem.targets.find(names[i]) == unmatched) {
            refuse_unknown(location_of(table, i), names[i], "target", problem.targets);
        }
        if (!std::ranges::all_of(table.values.row(i), [](double x) { return std::isfinite(x); })) {
            throw InputError(location_of(table, i),
                             fmt::format("an attribute of '{}' is not a finite number", names[i]));
        }
    }
    ElementNames targets(names);
    problem.inputs = with_targets(problem, targets, table.name);
    auto const renumbered = problem.targets.found_in(targets);
    for (auto& origin : problem.origins) {
        for (auto& [source, target] : origin.conflicting) {
            target = renumbered[target];
        }
    }
    problem.targets = std::move(targets);
    problem.attributes = Matrix<double>(names.size(), table.values.columns());
    for (std::size_t i = 0; i < names.size(); ++i) {
        auto const row = problem.attributes.row(problem.targets.find(names[i]));
        std::ranges::copy(table.values.row(i), row.begin());
    }
}

EdgeList number_graph(NamedGraph const& graph, ElementNames const& elements, std::string_view side,
                      bool allow_unknown, std::vector<Message>& warnings) {
    check_counting(graph, elements, side, allow_unknown, warnings);
    warn_of_weights(graph, warnings);
    if (graph.nodes) {
        check_declared_nodes(graph, elements, side, warnings);
    }
    EdgeList edges;
    for (std::size_t i = 0; i < graph.edges.size(); ++i) {
        auto const edge = graph.edges[i];
        Element const from = elements.find(edge.source);
        Element const to = elements.find(edge.target);
        if (from != unmatched && to != unmatched) {
            edges.emplace_back(std::min(from, to), std::max(from, to));
        } else if (!graph.nodes && !allow_unknown) {
            refuse_unknown(location_of(graph, i), from == unmatched ? edge.source : edge.target,
                           side, elements);
        }
    }
    if (edges.empty() && graph.edges.size() > 0 && !graph.nodes && elements.size() > 0) {
        throw InputError(
            location_of(graph, 0),
            fmt::format("no edge joins two of the inputs' {0}s (such as '{1}'): the "
                        "first joins '{2}' and '{3}'. Is it the {0} graph, with two "
                        "nodes a row?",
                        side, elements[0], graph.edges[0].source, graph.edges[0].target));
    }
    if (edges.empty()) {
        warnings.emplace_back(fmt::format("{}: no edge joins two of the {}s", graph.name, side));
    }
    std::ranges::sort(edges);
    return edges;
}

Reference number_reference(NamedInput reference, ElementNames const& sources,
                           ElementNames const& targets, std::optional<int> base,
                           std::vector<Message>& warnings) {
    rankings_to_images(reference);
    auto const* const rows = std::get_if<ImageRows>(&reference.content);
    if (rows != nullptr && rows->images.rows() != 1) {
        throw InputError({reference.name},
                         fmt::format("a reference is one correspondence, but this holds {}",
                                     rows->images.rows()));
    }
    settle_reference_base(reference, base);
    auto const numbered = [&](auto const& content) {
        return distinct_pairs(content, sources, targets);
    };
    Reference truth{.pairs = rows != nullptr ? numbered(*rows)
                                             : numbered(std::get<PairList>(reference.content)),
                    .undecided = numbered(reference.undecided)};
    truth.size = truth.pairs.size();
    std::erase_if(truth.pairs, [](ElementPair pair) {
        return pair.first == unmatched || pair.second == unmatched;
    });
    std::ranges::sort(truth.pairs);
    std::erase_if(truth.undecided,
                  [&](ElementPair pair) { return std::ranges::binary_search(truth.pairs, pair); });
    std::ranges::sort(truth.undecided);
    if (truth.pairs.empty()) {
        warnings.emplace_back(fmt::format(
            "{}: no pair of the reference joins a source and a target of the inputs. Are its sides "
            "swapped, or its names spelt another way?",
            reference.name));
    }
    return truth;
}

}  // namespace epitome::detail
