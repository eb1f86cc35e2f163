/// What the readers of pair lists and of SSSOM share: they go through a long text in pieces.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "correspondences/formats.hpp"

namespace epitome::io {

/// A text of fewer bytes is read whole.
inline constexpr std::size_t fewest_bytes_in_pieces = 1 << 20;
inline constexpr std::size_t rows_in_piece = 256;

/// The first column with that heading, in any letter case and with blanks for underscores.
[[nodiscard]] std::optional<std::size_t> column_called(std::span<std::string const> header,
                                                       std::string_view name);

/// The confidences in the given rows. A missing cell counts as 1, and a missing column has none.
/// The table may be a piece if `is_piece`; then there is no answer where another piece could change
/// it.
[[nodiscard]] std::optional<std::vector<double>> confidences_in(CellTable const& table,
                                                                std::optional<std::size_t> column,
                                                                std::span<std::size_t const> rows,
                                                                bool is_piece, ReadingNotes& notes);

/// Empty for a missing cell or column. A label is only shown, so bad bytes in it refuse no file.
[[nodiscard]] std::string_view label_in(CellTable const& table, std::size_t row,
                                        std::optional<std::size_t> column);

/// Calls `add_rows` with each piece in `table`, and gives back the memory of the text behind it.
/// Returns false as soon as `add_rows` does, or a piece is wider than the first.
[[nodiscard]] bool add_pieces(CellTable& table, FileBytes const& bytes,
                              std::vector<Message>& warnings,
                              std::function<bool()> const& add_rows);

/// The same for an input, which it searches for NUL bytes as it goes.
[[nodiscard]] bool add_pieces(CellTable& table, InputFile& file, ReadingNotes& notes,
                              std::function<bool()> const& add_rows);

}  // namespace epitome::io
