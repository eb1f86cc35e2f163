#include "plan/read_sweeps.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/names.hpp"

namespace epitome::experiments {
namespace {

using config::Node;

constexpr std::size_t max_instance_settings = 1'000'000;
constexpr std::size_t max_method_settings = 10'000;

std::vector<Key> keys_of(Workload const& workload, std::initializer_list<Scope> scopes) {
    auto keys = workload.keys;
    std::erase_if(keys, [&](Key const& key) { return std::ranges::count(scopes, key.scope) == 0; });
    return keys;
}

/// Adds a key for each option of users' code in these entries.
void add_option_keys(std::vector<Key>& keys, Node const& entries, Scope scope) {
    for (auto const& entry : entries.items()) {
        for (auto const& given : entry.children) {
            auto const is_it = [&](Key const& key) { return same_name(key.name, given.key); };
            if (given.key.starts_with(option_prefix) && std::ranges::none_of(keys, is_it)) {
                keys.push_back({given.key, scope, Type::any});
            }
        }
    }
}

/// Lets the key called `name` choose the users' code of this role.
void add_choices(std::vector<Key>& keys, std::string_view name, std::span<Code const> all,
                 Code::Role role) {
    auto const key = std::ranges::find(keys, name, &Key::name);
    for (auto const& code : all) {
        if (code.role == role && key != keys.end()) {
            key->choices.push_back(code.name);
        }
    }
}

/// Paths are relative to an entry's file, which is the config also if --set made the entry.
Location location_in_config(Node const& entry, Node const& root) {
    return entry.location.file == root.location.file ? entry.location
                                                     : Location{root.location.file};
}

/// As `Node::check_keys`, but a key that is only in the wrong place is told its right one.
void check_entry(Node const& entry, std::vector<std::string> const& known,
                 Workload const& workload) {
    for (auto const& name : top_level_keys(workload)) {
        auto const* const misplaced = entry.find(name);
        if (misplaced != nullptr && std::ranges::count(known, name) == 0) {
            misplaced->reject(fmt::format("'{}' belongs at the top level, unindented", name));
        }
    }
    for (auto const& name : workload.methods) {
        if (auto const* const as_key = entry.find(name)) {
            as_key->reject(
                fmt::format("'{0}' is a method: write 'name: {0}', and its keys below", name));
        }
    }
    entry.check_keys(known);
}

bool takes(std::string const& method, Key const& key) {
    return key.methods.empty() || std::ranges::count(key.methods, method) > 0;
}

/// The entries, in which each-input has given way to the names of its matchers. Those become
/// choices of the key `name`.
std::vector<Node> with_matchers_as_methods(Node const& methods, Key& name) {
    std::vector<Node> entries(methods.items().begin(), methods.items().end());
    for (auto& entry : entries) {
        auto* const matchers = entry.find("matchers");
        if (matchers == nullptr || !same_name(entry.at("name").scalar, each_input)) {
            continue;
        }
        for (auto const& matcher : matchers->items()) {
            name.choices.push_back(matcher.text());
        }
        matchers->key = "name";
        std::erase_if(entry.children,
                      [](Node const& child) { return same_name(child.scalar, each_input); });
    }
    return entries;
}

/// The axes of one method: its entry's own, then those of the top level that it takes.
Sweep::Axes method_axes(Sweep const& sweep, Sweep::Axes axes, Node const& entry, Node const& name) {
    auto const& keys = sweep.keys();
    axes.front() = read_axis(keys.front(), name);
    auto const method = axes.front()->front().text;
    for (std::size_t k = 1; k < keys.size(); ++k) {
        auto const* const own = entry.find(keys[k].name);
        if (own != nullptr && !takes(method, keys[k])) {
            own->reject(fmt::format("the method '{}' takes no '{}'; that is a key of {}", method,
                                    keys[k].name, fmt::join(keys[k].methods, ", ")));
        }
        if (own != nullptr) {
            axes[k] = read_axis(keys[k], *own);
        } else if (!takes(method, keys[k])) {
            axes[k] = nullptr;
        }
    }
    return axes;
}

}  // namespace

Sweep read_instances(Node const& root, Workload const& workload, std::span<Code const> code) {
    auto keys = keys_of(workload, {Scope::data, Scope::instance});
    add_choices(keys, "generator", code, Code::Role::generator);
    add_choices(keys, "matchers", code, Code::Role::matcher);
    add_option_keys(keys, root.at("instances"), Scope::instance);
    Sweep sweep(std::move(keys), max_instance_settings);
    auto known = names_of(sweep.keys());
    known.emplace_back("options");
    for (auto const& entry : root.at("instances").items()) {
        check_entry(entry, known, workload);
        sweep.add(sweep.axes_in(entry), location_in_config(entry, root));
    }
    if (root.at("instances").items().size() > 1) {
        std::ignore = sweep.indices();
    }
    return sweep;
}

Sweep read_methods(Node const& root, Workload const& workload, std::span<Code const> code) {
    auto keys = keys_of(workload, {Scope::method, Scope::run});
    keys.insert(
        keys.begin(),
        {.name = "name", .scope = Scope::method, .type = Type::text, .choices = workload.methods});
    add_choices(keys, "name", code, Code::Role::method);
    add_choices(keys, "distance", code, Code::Role::distance);
    auto const entries = with_matchers_as_methods(root.at("methods"), keys.front());
    add_option_keys(keys, root.at("methods"), Scope::method);
    std::vector<std::string> known;
    for (auto const& key : keys) {
        if (key.scope == Scope::method) {
            known.push_back(key.name);
        }
    }
    known.insert(known.end(), {"python", "command", "options"});
    Sweep sweep(std::move(keys), max_method_settings);
    auto const shared = sweep.axes_in(root);
    std::set<Axis> used;
    for (auto const& entry : entries) {
        bool const is_bare_name = entry.kind == Node::Kind::scalar;
        if (!is_bare_name) {
            check_entry(entry, known, workload);
        }
        for (auto const& name : (is_bare_name ? entry : entry.at("name")).items()) {
            static_cast<void>(name.text());  // Refuses a list within the list.
            auto axes = method_axes(sweep, shared, entry, name);
            used.insert(axes.begin(), axes.end());
            sweep.add(std::move(axes), location_in_config(entry, root));
        }
    }
    std::ignore = sweep.indices();
    for (std::size_t k = 0; k < shared.size(); ++k) {
        auto const& name = sweep.keys()[k].name;
        if (auto const* const given = root.find(name); given && !used.contains(shared[k])) {
            given->reject(fmt::format(
                "'{0}' has no effect here: each method has its own or takes none. A method's own "
                "is in its entry, and is set by --set methods.NAME.{0}=VALUE",
                name));
        }
    }
    return sweep;
}

std::vector<std::string> top_level_keys(Workload const& workload) {
    auto keys = names_of(keys_of(workload, {Scope::method, Scope::run}));
    keys.insert(keys.begin(), {"workload", "seed", "repeats", "instances", "methods", "keep",
                               "timeout", "skip_unfit"});
    return keys;
}

}  // namespace epitome::experiments
