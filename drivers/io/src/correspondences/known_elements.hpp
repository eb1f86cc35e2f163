/// The names that the inputs use, by which the readers of graphs and attributes find their columns.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "epitome/jobs/named_problem.hpp"

namespace epitome::io {

/// One side's elements. The base of rows is not settled yet, so their sources may be off by one:
/// this guides a reader, and `number_elements` judges what it has read.
class KnownElements {
public:
    [[nodiscard]] static KnownElements sources_of(std::span<NamedInput const> inputs);
    [[nodiscard]] static KnownElements targets_of(std::span<NamedInput const> inputs);

    [[nodiscard]] std::size_t size() const { return indices_.size(); }
    [[nodiscard]] bool are_whole_numbers() const { return are_whole_numbers_ && size() > 0; }

    /// A number below `size()`, if the name is spelt just as in the inputs.
    [[nodiscard]] std::optional<std::size_t> index_of(std::string_view name) const;

    /// The cell as the inputs would spell it: where they have whole numbers, 2.0 is 2.
    [[nodiscard]] std::string spelling_of(std::string_view cell) const;
    [[nodiscard]] bool has(std::string_view cell) const {
        return index_of(spelling_of(cell)).has_value();
    }

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    void add(std::string_view name);

    std::unordered_map<std::string, std::size_t, Hash, std::equal_to<>> indices_;
    bool are_whole_numbers_ = true;
};

}  // namespace epitome::io
