#include <algorithm>

#include "core/names.hpp"
#include "epitome/median/graph_pairs.hpp"
#include "experiments/code.hpp"
#include "io/match_input.hpp"
#include "plan/completion.hpp"

namespace epitome::experiments {
namespace {

using config::Node;
using Names = std::vector<std::string>;

Node scalar_beside(Node const& node, std::string key, std::string text) {
    return {Node::Kind::scalar, node.location, std::move(key), std::move(text)};
}

void expand_table(Node& pairs, io::Path const& base) {
    io::Path const name = pairs.text();
    auto const text = io::read_text(base / name);
    std::vector<Message> warnings;
    io::NameHints const hints{[](auto) { return true; }, [](auto) { return true; }};
    io::CellTable const table({text}, (base / name).string(), {.header = true, .skip_footer = 0},
                              hints, warnings);
    std::vector<std::size_t> columns;
    for (auto const* const heading : {"source", "target", "reference"}) {
        auto const& header = table.header();
        auto const found =
            std::ranges::find_if(header, [&](auto& h) { return same_name(h, heading); });
        if (found != header.end()) {
            columns.push_back(found - header.begin());
        } else if (columns.size() < 2) {
            throw InputError(table.header_location(),
                             "a table of pairs needs the columns source, target and perhaps "
                             "reference, each with a file in each row");
        }
    }
    if (table.rows() == 0) {
        throw InputError({table.name()}, "the table has no pair");
    }
    Node list{Node::Kind::list, pairs.location, pairs.key};
    for (std::size_t row = 0; row < table.rows(); ++row) {
        auto& files = list.children.emplace_back(Node{Node::Kind::list, pairs.location, pairs.key});
        for (auto const column : columns) {
            if (auto const cell = table.cell(row, column); !cell.empty()) {
                files.children.push_back(
                    scalar_beside(pairs, pairs.key, name.parent_path() / cell));
            } else if (files.children.size() < 2) {
                table.refuse(row, "a pair needs both a source and a target");
            }
        }
    }
    pairs = std::move(list);
}

/// What cannot be read is passed over here, and reported with all other faults of the data.
Names matchers_for_pairs(Node const& entry, io::Path const& base) {
    auto names = matcher_names();
    for (auto const& pair : entry.at("pairs").items()) {
        try {
            GraphsToMatch graphs;
            for (auto const& name :
                 entry.find("ignore") ? entry.at("ignore").items() : std::span<Node const>()) {
                graphs.ignore.push_back(name.text());
            }
            io::ReadingNotes notes;
            io::read_graphs(
                {base / pair.items().front().text(),
                 base / pair.items()[std::min<std::size_t>(1, pair.items().size() - 1)].text()},
                graphs, notes);
            auto const suited = matchers_that_suit(*number_graphs(std::move(graphs)).graphs);
            std::erase_if(names,
                          [&](auto const& name) { return std::ranges::count(suited, name) == 0; });
        } catch (InputError const&) {
            continue;
        }
    }
    return names;
}

void add_matchers(Node const& item, Node const& entry, io::Path const& base, Names& names) {
    if (item.kind == Node::Kind::list) {
        for (auto const& child : item.children) {
            add_matchers(child, entry, base, names);
        }
    } else if (item.kind == Node::Kind::map || !same_name(item.text(), "all")) {
        names.push_back(name_of_function(item));
    } else {
        std::ranges::move(entry.find("pairs") != nullptr
                              ? matchers_for_pairs(entry, base)
                              : matchers_that_suit(graphs_of(random_graph_pair(4, 1, 0))),
                          std::back_inserter(names));
    }
}

Names matchers_of(Node const& entry, Node const& method, io::Path const& base) {
    Names names;
    auto const* const generator = entry.find("generator");
    if (auto const* const matchers = entry.find("matchers")) {
        add_matchers(*matchers, entry, base, names);
    } else if (entry.find("pairs") != nullptr) {
        names = matchers_for_pairs(entry, base);
    } else if (generator != nullptr && same_name(generator->scalar, "graphs")) {
        names.assign(graph_pair_matchers.begin(), graph_pair_matchers.end());
    } else {
        method.reject(
            "each-input gives a row for each matcher, so all instances need 'pairs', "
            "'matchers' or the generator graphs");
    }
    return names;
}

void list_matchers(Node& method, std::span<Node const> instances, io::Path const& base) {
    Node list{Node::Kind::list, method.location, "matchers"};
    std::vector<Names> of_entries;
    for (auto const& entry : instances) {
        of_entries.push_back(matchers_of(entry, method, base));
    }
    for (auto const& name : of_entries.front()) {
        auto const has_it = [&](Names const& names) { return std::ranges::count(names, name) > 0; };
        if (std::ranges::all_of(of_entries, has_it) &&
            std::ranges::count(list.children, name, &Node::scalar) == 0) {
            list.children.push_back(scalar_beside(method, list.key, name));
        }
    }
    method.children.push_back(std::move(list));
}

/// Whether the method is known to need a Hamming distance.
bool needs_hamming(Node const& method, Node const& root) {
    return root.find("min_votes") != nullptr || method.find("min_votes") != nullptr ||
           std::ranges::any_of(method.at("name").items(), [](Node const& name) {
               return name.scalar.starts_with("minimisation-");
           });
}

}  // namespace

void expand_graph_pairs(Node& root) {
    auto const base = absolute(io::Path(root.location.file)).parent_path();
    auto const instances = items_under(root, "instances");
    bool are_all_pairs = !instances.empty();
    for (auto& entry : instances) {
        auto* const pairs = entry.find("pairs");
        are_all_pairs = are_all_pairs && pairs != nullptr;
        if (pairs != nullptr && pairs->kind == Node::Kind::scalar) {
            expand_table(*pairs, base);
        }
    }
    for (auto& method : items_under(root, "methods")) {
        auto const* const name = method.kind == Node::Kind::scalar ? &method : method.find("name");
        bool const is_each = name != nullptr && same_name(name->scalar, each_input) &&
                             method.find("python") == nullptr && method.find("command") == nullptr;
        if (name == nullptr || instances.empty() || !(is_each || are_all_pairs)) {
            continue;
        }
        if (method.kind == Node::Kind::scalar) {
            method = {Node::Kind::map,
                      method.location,
                      method.key,
                      {},
                      {scalar_beside(method, "name", method.scalar)}};
        }
        if (is_each && method.find("matchers") == nullptr) {
            list_matchers(method, instances, base);
        }
        if (are_all_pairs && root.find("distance") == nullptr &&
            method.find("distance") == nullptr && !needs_hamming(method, root)) {
            method.children.push_back(scalar_beside(method, "distance", "graph"));
        }
    }
}

}  // namespace epitome::experiments
