/// Columns of free text, such as reviews, which are no features but can hold copies.
#pragma once

#include "table/column_encoder.hpp"

namespace epitome::detail {

/// Whether most of the column's cells are phrases or long codes, and few repeat. `levels` and
/// `present` count its distinct values and its cells; the column may be a sample of them.
[[nodiscard]] bool is_free_text(Column const& column, std::size_t levels, std::size_t present);

inline constexpr std::size_t text_sketch_width = 32;

/// A point of length 1 that lies near those of texts with mostly the same words, whatever their
/// case and punctuation. A text so short that it would recur by chance leaves the zeros as they
/// are.
void sketch_text(std::string_view text, std::span<float> sketch);

}  // namespace epitome::detail
