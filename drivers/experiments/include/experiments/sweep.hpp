#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "experiments/axis.hpp"
#include "experiments/settings.hpp"

namespace epitome::experiments {

/// A numbered sequence of settings that is never stored: the combinations of the axes of each
/// entry, one entry after another. The last key changes fastest.
class Sweep {
public:
    /// One for each key; null where the key has no value.
    using Axes = std::vector<std::shared_ptr<Axis const>>;

    Sweep(std::vector<Key> keys, std::size_t max_size);

    /// The axes that `entry` gives, and the defaults of the other keys.
    [[nodiscard]] Axes axes_in(config::Node const& entry) const;

    /// Throws InputError if that makes too many settings, or repeats one.
    void add(Axes axes, Location const& location);

    [[nodiscard]] std::vector<Key> const& keys() const { return keys_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Settings at(std::size_t index) const;

    /// The index of the first equal settings.
    [[nodiscard]] std::optional<std::size_t> find(Settings const& settings) const;

    /// Such as "m=5 n=10": the values that are not defaults, by key in alphabetical order, of one
    /// scope or of all. Shards derive from it, so its form must never change.
    [[nodiscard]] std::string identity(Settings const& settings,
                                       std::optional<Scope> only = std::nullopt) const;

    /// The identity with files named without their folders, from which seeds derive.
    [[nodiscard]] std::string portable_identity(Settings const& settings) const;

    /// The positions of the keys that the config gives and that could be axes.
    [[nodiscard]] std::vector<std::size_t> given_keys() const;

    /// The key's values in all entries.
    [[nodiscard]] std::vector<Value const*> values_of(std::size_t key) const;

private:
    struct Entry {
        Axes axes;
        std::unique_ptr<Location> location;  ///< Settings point to it.
        std::size_t first;

        [[nodiscard]] std::optional<std::size_t> offset_of(Settings const& settings) const;
    };

    std::vector<Key> keys_;
    Axes defaults_;
    std::vector<std::size_t> alphabetical_;
    std::vector<Entry> entries_;
    std::size_t size_ = 0;
    std::size_t max_size_;
};

}  // namespace epitome::experiments
