/// What every reader of a table of correspondences takes and gives.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "io/cell_table.hpp"
#include "io/median_input.hpp"

namespace epitome::io {

/// Where one correspondence stands in a wide table.
enum class Direction { row, column };

/// What the user has said about the table's columns. The rest is recognised.
struct Roles {
    std::optional<std::size_t> source = {};
    std::optional<std::size_t> target = {};
    std::optional<std::size_t> confidence = {};
    std::optional<std::size_t> judge = {};
    std::optional<std::size_t> count = {};
    std::optional<Direction> by = {};
    bool are_columns_picked = false;  ///< Whether the user has listed those to read.
};

[[nodiscard]] inline Message naming_direction() {
    return "Say which with " + mention("by", "row") + " or " + mention("by", "column");
}

[[nodiscard]] inline Message naming_kind() {
    return "Say what it holds with " + mention("as", "ranks") + ", " + mention("as", "scores") +
           " or " + mention("as", "orderings");
}

/// Some columns, and what they were read as. Those that are not set do not count.
struct ColumnUse {
    std::string_view role;
    std::vector<std::optional<std::size_t>> columns = {};
};

/// Notes for the summary how the table was read, and which columns were left out.
void note_reading(CellTable const& table, std::string reading, std::vector<ColumnUse> uses,
                  ReadingNotes& notes);

using Inputs = std::vector<NamedInput>;

[[nodiscard]] inline Inputs only(NamedInput input) {
    Inputs inputs;
    inputs.push_back(std::move(input));
    return inputs;
}

}  // namespace epitome::io
