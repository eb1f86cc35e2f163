#include "config/node.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"

namespace epitome::config {
namespace {

std::string without_underscores(std::string text) {
    std::erase(text, '_');
    return text;
}

[[noreturn]] void reject_value(Node const& node, std::string_view wanted) {
    auto const has = [&](std::string_view part) {
        return node.scalar.find(part, 1) != std::string::npos;
    };
    std::string_view const hint = has(",") ? "; write a list as [5, 10] and a decimal as 0.5"
                                  : has("..") || has("-") || has(":")
                                      ? "; write a range as {from: 2, to: 50}"
                                      : "";
    node.reject(
        fmt::format("'{}' must be {}, not {}{}", node.key, wanted, excerpt(node.scalar), hint));
}

}  // namespace

bool is_among(std::string_view name, std::span<std::string const> names) {
    return std::ranges::any_of(names, [&](auto const& other) { return same_name(name, other); });
}

Node const* Node::find(std::string_view name) const {
    auto const found = std::ranges::find_if(
        children, [&](Node const& entry) { return same_name(entry.key, name); });
    return kind == Kind::map && found != children.end() ? &*found : nullptr;
}

Node* Node::find(std::string_view name) {
    return const_cast<Node*>(std::as_const(*this).find(name));
}

Node const& Node::at(std::string_view name) const {
    auto const* const entry = find(name);
    if (entry == nullptr) {
        reject(fmt::format("the key '{}' is missing here", name));
    }
    return *entry;
}

void Node::check_keys(std::span<std::string const> known) const {
    if (kind != Kind::map) {
        reject(fmt::format("'{}' must hold keys with values, each as 'key: value'", key));
    }
    for (auto const& entry : children) {
        if (entry.key.find(':') != std::string::npos) {
            entry.reject(fmt::format("put a space after the colon in '{}'", entry.key));
        }
        if (!is_among(entry.key, known)) {
            entry.reject(unknown_name_message("key", entry.key, known));
        }
    }
}

std::span<Node const> Node::items() const {
    if (kind == Kind::nothing || (kind == Kind::list && children.empty())) {
        reject(fmt::format("'{}' has no value", key));
    }
    return kind == Kind::list ? std::span(children) : std::span(this, 1);
}

std::string const& Node::text() const {
    if (kind == Kind::nothing) {
        reject(fmt::format("'{}' has no value", key));
    }
    if (kind != Kind::scalar) {
        reject(fmt::format("'{}' needs a single value here, not a {}", key,
                           kind == Kind::list ? "list" : "map"));
    }
    return scalar;
}

std::string const& Node::choice(std::string_view kind_of_name,
                                std::span<std::string const> choices) const {
    auto const& name = text();
    try {
        return choices[index_of_name(kind_of_name, name, choices)];
    } catch (InputError const& error) {
        reject(error.what());
    }
}

double Node::number() const {
    auto const value = parse_number(without_underscores(text()));
    if (!value || !std::isfinite(*value)) {
        reject_value(*this, "a number");
    }
    return *value == 0 ? 0 : *value;  // Not -0, which would print as another value.
}

std::uint64_t Node::count() const {
    auto const digits = without_underscores(text());
    auto const* const end = digits.data() + digits.size();
    std::uint64_t exact = 0;
    if (auto const read = std::from_chars(digits.data(), end, exact);
        read.ec == std::errc{} && read.ptr == end) {
        return exact;
    }
    double const value = number();
    if (value < 0 || value >= 0x1p64 || value != std::floor(value)) {
        reject_value(*this, "a whole number from 0 to 2^64 - 1");
    }
    return static_cast<std::uint64_t>(value);
}

bool Node::flag() const {
    auto const word = lower_case(text());
    if (word == "true" || word == "yes" || word == "on" || word == "1") {
        return true;
    }
    if (word != "false" && word != "no" && word != "off" && word != "0") {
        reject_value(*this, "true or false");
    }
    return false;
}

void Node::reject(std::string const& message) const {
    throw InputError(location, message);
}

}  // namespace epitome::config
