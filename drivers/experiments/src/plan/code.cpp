#include "experiments/code.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <tuple>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "epitome/match/match.hpp"

namespace epitome::experiments {
namespace {

using config::is_among;
using config::Node;
using Role = Code::Role;

void remove_key(Node& map, std::string_view key) {
    std::erase_if(map.children, [&](Node const& entry) { return same_name(entry.key, key); });
}

bool names_function(Node const& node) {
    return node.scalar.find(".py") != std::string::npos;
}

/// The name of a column is also that of a Python keyword or attribute.
void check_column_name(std::string const& name, Node const& node) {
    auto const is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter >= 0x80;
    };
    if (name.empty() || !std::ranges::all_of(name, is_plain)) {
        node.reject(
            fmt::format("{} cannot name a column; use letters, digits and _", excerpt(name)));
    }
}

Code python_code(Role role, std::string name, Node const& reference) {
    auto const& text = reference.text();
    auto const colon = text.rfind(':');
    if (colon == std::string::npos || colon + 1 == text.size() ||
        !text.substr(0, colon).ends_with(".py")) {
        reference.reject(fmt::format(
            "name a Python function by its file and its name, as mine.py:greedy, not {}",
            excerpt(text)));
    }
    return {role, std::move(name), reference.location, text.substr(0, colon),
            text.substr(colon + 1)};
}

/// From mine.py:f, or {name: g, python: mine.py:f}. Its name must suit a column.
Code named_function(Role role, Node const& item) {
    if (item.kind == Node::Kind::map) {
        item.check_keys(std::array<std::string, 2>{"name", "python"});
    }
    auto code = python_code(role, name_of_function(item),
                            item.kind == Node::Kind::map ? item.at("python") : item);
    check_column_name(code.name, item);
    return code;
}

Code command_code(std::string name, Node const& command, Node const* options) {
    if (command.kind != Node::Kind::list) {
        command.reject(
            R"(no shell runs a command, so give its words as a list: [./peer, "{input}", "{output}"])");
    }
    Code code{Role::method, std::move(name), command.location};
    for (auto const& word : command.items()) {
        if (word.kind == Node::Kind::map) {
            word.reject(R"(put a word with braces in quotes, as "{input}")");
        }
        code.command.push_back(word.text());
    }
    auto const require = [&](std::string const& placeholder, Node const& place) {
        if (!code.has_placeholder(placeholder)) {
            place.reject(fmt::format("the command of {} has no \"{{{}}}\" among its words",
                                     code.name, placeholder));
        }
    };
    require("output", command);
    for (auto const& option : options != nullptr ? options->children : std::vector<Node>()) {
        require(option.key, option);
    }
    return code;
}

class CodeReader {
public:
    explicit CodeReader(Workload const& workload)
        : built_in_(workload.methods), signature_(workload.signature) {}

    void read_method(Node& entry) {
        auto const* const python = entry.find("python");
        auto const* const command = entry.find("command");
        if (python == nullptr && command == nullptr) {
            refuse_options(entry, "a method with 'python' or 'command'");
            return;
        }
        if (python != nullptr && command != nullptr) {
            command->reject("a method has either 'python' or 'command', not both");
        }
        auto const& name = entry.at("name").text();
        if (name.empty() || name.find('\n') != std::string::npos || is_among(name, built_in_)) {
            entry.at("name").reject(
                fmt::format("a method of your own needs a name of its own, not {}", excerpt(name)));
        }
        add(python != nullptr ? python_code(Role::method, name, *python)
                              : command_code(name, *command, entry.find("options")));
        remove_key(entry, "python");
        remove_key(entry, "command");
        unpack_options(entry);
    }

    void read_generator(Node& entry) {
        if (auto* const python = entry.find("python"); python && !entry.find("generator")) {
            python->key = "generator";
        }
        bool has_own = false;
        for (auto const& generator : items_under(entry, "generator")) {
            if (names_function(generator)) {
                add(python_code(Role::generator, generator.scalar, generator));
                has_own = true;
            }
        }
        if (!has_own) {
            refuse_options(entry, "a generator such as mine.py:instance");
        } else if (auto const* const files = entry.find("files")) {
            files->reject("instances come from a generator or from files, not from both");
        }
        unpack_options(entry);
    }

    /// Leaves the matchers' names in their place.
    void read_matchers(Node& item) {
        if (item.kind == Node::Kind::list) {
            std::ranges::for_each(item.children, [this](Node& child) { read_matchers(child); });
        } else if (item.kind == Node::Kind::map || names_function(item)) {
            auto const name = name_of_function(item);
            if (same_name(name, "all") || is_among(name, matcher_names()) ||
                is_among(name, built_in_)) {
                item.reject(fmt::format("a matcher of your own needs a name of its own, not {}",
                                        excerpt(name)));
            }
            add(named_function(Role::matcher, item));
            item = {Node::Kind::scalar, item.location, item.key, name};
        }
    }

    void read_distances(Node& entry) {
        for (auto const& distance : items_under(entry, "distance")) {
            if (names_function(distance)) {
                add(python_code(Role::distance, distance.scalar, distance));
            }
        }
    }

    void read_measures(Node& root) {
        auto* const measures = root.find("measures");
        std::vector<Node> built_in;
        auto const known_before = all_.size();
        for (auto const& item : items_under(root, "measures")) {
            if (item.kind == Node::Kind::map || names_function(item)) {
                add(named_function(Role::measure, item));
            } else {
                built_in.push_back(item);
            }
        }
        if (all_.size() > known_before) {
            measures->kind = Node::Kind::list;
            measures->children = std::move(built_in);
        }
    }

    [[nodiscard]] std::vector<Code> finish() { return std::move(all_); }

private:
    /// Several entries may name the same code, each with its own options.
    void add(Code code) {
        if (signature_.positional.empty()) {
            throw InputError(code.location, "this workload runs no code of yours");
        }
        auto const is_namesake = [&](Code const& other) {
            return other.role == code.role && same_name(other.name, code.name);
        };
        auto const earlier = std::ranges::find_if(all_, is_namesake);
        if (earlier == all_.end()) {
            all_.push_back(std::move(code));
        } else if (std::tie(earlier->file, earlier->function, earlier->command) !=
                   std::tie(code.file, code.function, code.command)) {
            throw InputError(code.location,
                             fmt::format("an earlier {} has other code; rename one", code.title()));
        }
    }

    static void refuse_options(Node const& entry, std::string_view owner) {
        if (auto const* const options = entry.find("options")) {
            options->reject(fmt::format(
                "'options' goes with {}; the keys of a built-in one stand beside its name", owner));
        }
    }

    void unpack_options(Node& entry) const {
        auto const* const given = entry.find("options");
        if (given == nullptr) {
            return;
        }
        if (given->kind != Node::Kind::map) {
            given->reject("'options' must hold keys with values, as {passes: [1, 2]}");
        }
        auto options = given->children;
        remove_key(entry, "options");
        for (auto& option : options) {
            check_column_name(option.key, option);
            if (option.key == "seed" || option.key == "output" ||
                std::ranges::count(signature_.positional, option.key) > 0) {
                option.reject(fmt::format(
                    "each task supplies '{}', so no option can have that name", option.key));
            }
            option.key.insert(0, option_prefix);
            entry.children.push_back(std::move(option));
        }
    }

    std::vector<std::string> built_in_;
    Signature signature_;
    std::vector<Code> all_;
};

}  // namespace

std::span<Node> items_under(Node& root, std::string_view key) {
    auto* const node = root.find(key);
    if (node == nullptr) {
        return {};
    }
    return node->kind == Node::Kind::list ? std::span(node->children) : std::span(node, 1);
}

std::string name_of_function(Node const& item) {
    if (item.kind == Node::Kind::map && item.find("name") != nullptr) {
        return item.at("name").text();
    }
    auto const& text = (item.kind == Node::Kind::map ? item.at("python") : item).text();
    return text.substr(text.rfind(':') + 1);
}

std::string Code::title() const {
    constexpr std::array roles = {"method", "measure", "generator", "matcher", "distance"};
    return fmt::format("{} {}", roles.at(static_cast<std::size_t>(role)), name);
}

bool Code::has_placeholder(std::string const& key) const {
    return std::ranges::any_of(command, [&](std::string const& word) {
        return word.find('{' + key + '}') != std::string::npos;
    });
}

std::vector<Code> take_code(Node& root, Workload const& workload) {
    CodeReader reader(workload);
    for (auto& entry : items_under(root, "instances")) {
        reader.read_generator(entry);
        if (auto* const matchers = entry.find("matchers")) {
            reader.read_matchers(*matchers);
        }
    }
    for (auto& entry : items_under(root, "methods")) {
        reader.read_method(entry);
        reader.read_distances(entry);
    }
    reader.read_distances(root);
    reader.read_measures(root);
    return reader.finish();
}

}  // namespace epitome::experiments
