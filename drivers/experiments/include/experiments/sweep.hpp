#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "config/node.hpp"
#include "experiments/settings.hpp"

namespace epitome::experiments {

/// The distinct values that a config gives one key, in its order. It is null for none.
using Axis = std::shared_ptr<std::vector<Value> const>;

/// Reads one value, a list or a range. Throws InputError at a value that the key does not allow, or
/// that is repeated.
[[nodiscard]] Axis read_axis(Key const& key, config::Node const& node);

enum class Identity {
    whole,
    of_data,   ///< Of the keys of scope data alone.
    portable,  ///< With files named without their folders.
};

/// A numbered sequence of settings that is never stored: the combinations of the axes of each
/// entry, one entry after another. The last key changes fastest.
class Sweep {
public:
    /// One for each key.
    using Axes = std::vector<Axis>;

    Sweep(std::vector<Key> keys, std::size_t max_size);

    /// The axes that `entry` gives, and the defaults of the other keys.
    [[nodiscard]] Axes axes_in(config::Node const& entry) const;

    /// Throws InputError if that makes too many settings.
    void add(Axes axes, Location const& location);

    [[nodiscard]] std::vector<Key> const& keys() const { return keys_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Settings at(std::size_t index) const;

    /// Each setting's index by its identity. Throws InputError if a setting is repeated.
    [[nodiscard]] std::unordered_map<std::string, std::size_t> indices() const;

    /// Such as "m=5 n=10": the values that are not defaults, by key in alphabetical order. Shards
    /// and seeds derive from it, so its form must never change.
    [[nodiscard]] std::string identity(Settings const& settings,
                                       Identity kind = Identity::whole) const;

    /// The positions of the keys that the config gives and that could be axes.
    [[nodiscard]] std::vector<std::size_t> given_keys() const;

    /// The key's values in all entries.
    [[nodiscard]] std::vector<Value const*> values_of(std::size_t key) const;

private:
    struct Entry {
        Axes axes;
        std::unique_ptr<Location> location;  ///< Settings point to it.
        std::size_t first;
    };

    std::vector<Key> keys_;
    Axes defaults_;
    std::vector<std::size_t> alphabetical_;
    std::vector<Entry> entries_;
    std::size_t size_ = 0;
    std::size_t max_size_;
};

}  // namespace epitome::experiments
