#include <algorithm>
#include <filesystem>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "config/yaml.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace epitome::config {
namespace {

using Kind = Node::Kind;

constexpr std::uintmax_t max_file_megabytes = 4;

/// "methods[1].name" gives methods, 1 and name.
std::vector<std::string> steps_of(std::string path) {
    std::ranges::replace(path, '[', '.');
    std::erase(path, ']');
    std::istringstream stream(path);
    std::vector<std::string> steps;
    for (std::string step; std::getline(stream, step, '.');) {
        steps.emplace_back(trimmed(step));
    }
    return steps;
}

Node& item_of(Node& list, std::string const& step, Location const& location) {
    auto const position = parse_integer(step);
    if (position && *position >= 0 && *position < std::ssize(list.children)) {
        return list.children[static_cast<std::size_t>(*position)];
    }
    auto const is_named = [&](Node const& item) {
        auto const* const name = item.kind == Kind::scalar ? &item : item.find("name");
        return name != nullptr && same_name(name->scalar, step);
    };
    if (std::ranges::count_if(list.children, is_named) != 1) {
        throw InputError(location,
                         fmt::format("'{}' names no single item of the list '{}'; give a position "
                                     "from 0 to {}",
                                     step, list.key, std::ssize(list.children) - 1));
    }
    return *std::ranges::find_if(list.children, is_named);
}

Node& child_of(Node& parent, std::string const& step, Location const& location) {
    if (parent.kind == Kind::list) {
        return item_of(parent, step, location);
    }
    if (parent.kind == Kind::scalar && same_name(parent.key, "methods")) {
        parent.children = {{Kind::scalar, parent.location, "name", std::move(parent.scalar)}};
    } else if (parent.kind == Kind::scalar) {
        throw InputError(location, fmt::format("'{}' is a single value here, with no key '{}'",
                                               parent.key, step));
    }
    parent.kind = Kind::map;
    auto* const entry = parent.find(step);
    return entry != nullptr ? *entry
                            : parent.children.emplace_back(Node{.location = location, .key = step});
}

/// Makes a parsed value look as if it stood under `key` at `location`.
void transplant(Node& value, std::string const& key, Location const& location) {
    value.key = key;
    value.location = location;
    for (auto& child : value.children) {
        transplant(child, value.kind == Kind::list ? key : child.key, location);
    }
}

}  // namespace

void apply_override(Node& root, std::string const& assignment) {
    constexpr std::size_t max_steps = 32;
    Location const location{"--set " + assignment};
    auto const equals = assignment.find('=');
    auto const steps = steps_of(assignment.substr(0, equals));
    if (equals == std::string::npos || steps.empty() || steps.size() > max_steps) {
        throw InputError(location, "write it as key.path=value, such as instances.n=[5,10]");
    }
    Node* parent = nullptr;
    Node* target = &root;
    for (auto const& step : steps) {
        parent = std::exchange(target, &child_of(*target, step, location));
    }
    auto value = parse_yaml(assignment.substr(equals + 1), location.file);
    if (value.kind == Kind::nothing && target->kind != Kind::nothing) {
        parent->children.erase(parent->children.begin() + (target - parent->children.data()));
        return;
    }
    transplant(value, target->key, location);
    *target = std::move(value);
}

Node load(io::Path const& path, std::span<std::string const> overrides) {
    std::error_code no_size;
    if (std::filesystem::file_size(path, no_size) > max_file_megabytes * 1'000'000 && !no_size) {
        throw InputError({path.string()},
                         fmt::format("a config may have at most {} MB", max_file_megabytes));
    }
    auto root = parse_yaml(io::read_text(path), path.string());
    if (root.kind != Kind::map) {
        root.reject("a config is a YAML map with the keys workload, instances and methods");
    }
    for (auto const& assignment : overrides) {
        apply_override(root, assignment);
    }
    return root;
}

}  // namespace epitome::config
