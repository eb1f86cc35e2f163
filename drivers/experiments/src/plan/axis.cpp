#include <algorithm>
#include <cmath>
#include <sstream>
#include <unordered_set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "experiments/code.hpp"
#include "experiments/sweep.hpp"

namespace epitome::experiments {
namespace {

using config::Node;
using Kind = Node::Kind;

double checked_number(Key const& key, Node const& node) {
    constexpr double largest_exact_integer = 0x1p53;
    double const number = node.number();
    bool const is_integer = key.type == Type::integer;
    double const most = is_integer ? std::min(key.most, largest_exact_integer) : key.most;
    if (is_integer && number != std::floor(number)) {
        node.reject(fmt::format("'{}' must be a whole number, not {}", key.name, number));
    }
    if (number < key.least) {
        node.reject(fmt::format("'{}' must be at least {}, not {}", key.name, key.least, number));
    }
    if (number > most) {
        node.reject(fmt::format("'{}' must be at most {}, not {}", key.name, most, number));
    }
    return number;
}

std::string checked_word(Key const& key, Node const& node) {
    if (key.type == Type::paths) {
        if (node.text().empty()) {
            node.reject(fmt::format("'{}' has an empty path", key.name));
        }
        // Not lexically_normal: behind a symbolic link, "a/.." is not ".".
        return node.scalar.substr(node.scalar.starts_with("./") ? 2 : 0);
    }
    if (key.choices.empty()) {
        return node.text();
    }
    return node.choice(key.name == "name" ? "method" : key.name, key.choices);
}

/// The items of one value. "80,20" is a list too, as on the command line, unless commas may be
/// part of a name.
std::vector<Node> items_of(Key const& key, Node const& node) {
    if (node.kind == Kind::list && key.type == Type::names) {
        return node.children;
    }
    if (node.kind == Kind::map && key.takes_names) {
        return node.children;
    }
    bool const splits = key.type == Type::numbers || !key.choices.empty();
    if (node.kind != Kind::scalar || !splits || node.scalar.empty()) {
        return {node.items().begin(), node.items().end()};
    }
    std::vector<Node> items;
    std::istringstream stream(node.scalar);
    for (std::string piece; std::getline(stream, piece, ',');) {
        piece.erase(0, key.takes_names ? piece.rfind('=') + 1 : 0);
        items.push_back({Kind::scalar, node.location, node.key, std::string(trimmed(piece))});
    }
    return items;
}

/// The value in JSON. Without quotes, numbers, true and false are not texts.
std::string json_of(Node const& node) {
    std::vector<std::string> items;
    items.reserve(node.children.size());
    for (auto const& child : node.children) {
        items.push_back((node.kind == Kind::map ? json_text(child.key) + ":" : "") +
                        json_of(child));
    }
    if (node.kind == Kind::nothing) {
        return "null";
    }
    if (node.kind != Kind::scalar) {
        auto const list = fmt::to_string(fmt::join(items, ","));
        return node.kind == Kind::list ? '[' + list + ']' : '{' + list + '}';
    }
    auto word = lower_case(node.scalar);
    if (!node.is_quoted && (word == "true" || word == "false")) {
        return word;
    }
    std::erase(word, '_');
    auto const number = node.is_quoted ? std::nullopt : parse_number(word);
    if (!number || !std::isfinite(*number)) {
        return json_text(node.scalar);
    }
    if (auto const integer = parse_integer(word)) {
        return fmt::to_string(*integer);
    }
    auto const digits = fmt::to_string(*number);
    bool const loses_point = word.find('.') != std::string::npos && parse_integer(digits);
    return loses_point ? digits + ".0" : digits;
}

Value option_value(Key const& key, Node const& node) {
    auto const json = json_of(node);
    Value value{json, {}, {key.name.substr(option_prefix.size()), json}, node.location};
    if (json.starts_with('"')) {
        value.text = node.scalar;
    } else if (json == "true" || json == "false") {
        value.numbers = {json == "true" ? 1.0 : 0.0};
    } else if (auto const number = parse_number(json)) {
        value.numbers = {*number};
    }
    return value;
}

Value value_of(Key const& key, Node const& node) {
    Value value{.location = node.location};
    switch (key.type) {
        case Type::integer:
        case Type::real:
            value.numbers = {checked_number(key, node)};
            value.text = fmt::to_string(value.numbers.front());
            break;
        case Type::flag:
            value.text = fmt::to_string(node.flag());
            value.numbers = {node.flag() ? 1.0 : 0.0};
            break;
        case Type::any:
            return option_value(key, node);
        case Type::text:
            value.text = checked_word(key, node);
            break;
        case Type::numbers:
            for (auto const& item : items_of(key, node)) {
                value.numbers.push_back(checked_number(key, item));
            }
            value.text = fmt::to_string(fmt::join(value.numbers, ","));
            break;
        case Type::names:
        case Type::paths:
            for (auto const& item : items_of(key, node)) {
                value.words.push_back(checked_word(key, item));
            }
            value.text = fmt::to_string(fmt::join(value.words, ","));
            break;
    }
    return value;
}

std::span<Node const> items_of_axis(Key const& key, Node const& node) {
    bool const is_list_type = key.type == Type::numbers || key.type == Type::names;
    bool const is_one_value = is_list_type
                                  ? std::ranges::count(node.children, Kind::list, &Node::kind) == 0
                                  : key.type == Type::any && node.kind != Kind::list;
    return is_one_value ? std::span(&node, 1) : node.items();
}

}  // namespace

Axis read_axis(Key const& key, Node const& node) {
    std::vector<Value> values;
    std::unordered_set<std::string> texts;
    auto const add = [&](Value value) {
        if (!texts.insert(value.text).second) {
            throw InputError(value.location, fmt::format("'{}' has the value {} twice", key.name,
                                                         excerpt(value.text)));
        }
        if (values.size() == config::max_range_values) {
            throw InputError(value.location,
                             fmt::format("'{}' has more than {} values", key.name, values.size()));
        }
        values.push_back(std::move(value));
    };
    bool const takes_ranges = key.type == Type::integer || key.type == Type::real;
    for (auto const& item : items_of_axis(key, node)) {
        if (takes_ranges ? item.kind != Kind::map
                         : key.type != Type::any || item.find("from") == nullptr) {
            add(value_of(key, item));
            continue;
        }
        bool const rounds = key.type == Type::integer && item.find("factor") != nullptr;
        for (double const number : config::expand_range(item)) {
            add(value_of(key, {Kind::scalar, item.location, key.name,
                               fmt::to_string(rounds ? std::round(number) : number)}));
        }
    }
    if (key.scope == Scope::run && values.size() > 1) {
        node.reject(fmt::format("'{}' cannot be swept; give it one value", key.name));
    }
    return std::make_shared<std::vector<Value>>(std::move(values));
}

}  // namespace epitome::experiments
