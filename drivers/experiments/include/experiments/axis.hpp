#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "config/node.hpp"
#include "experiments/settings.hpp"

namespace epitome::experiments {

/// The distinct values that a config gives one key, in its order.
class Axis {
public:
    /// Reads one value, a list or a range. Throws InputError at a value that the key does not
    /// allow, or that is repeated.
    Axis(Key const& key, config::Node const& node);

    [[nodiscard]] std::span<Value const> values() const { return values_; }
    [[nodiscard]] std::optional<std::size_t> position_of(std::string const& text) const;

private:
    void add(Key const& key, Value value);

    std::vector<Value> values_;
    std::unordered_map<std::string, std::size_t> positions_;
};

}  // namespace epitome::experiments
