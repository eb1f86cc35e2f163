/// Where a table starts, and whether its first row names the columns or is data.
#pragma once

#include <cstddef>
#include <optional>

#include "delimited/text_sample.hpp"
#include "io/read_options.hpp"

namespace epitome::io {

struct TableStart {
    std::size_t row = 0;  ///< Of the sample. The rows above it are titles.
    bool is_header = true;
    bool has_known_headings = false;
    /// A row that was taken for the header but may be data, or the other way round.
    std::optional<std::size_t> doubtful_row = {};
};

/// The user's options decide first, then headings that the caller knows, and then how a row differs
/// from those below it. The sample must have a row.
[[nodiscard]] TableStart find_start(TextSample const& sample, ReadOptions const& options);

/// Whether the header is one cell short, because R writes none above the rows' names.
[[nodiscard]] bool lacks_first_heading(TextSample const& sample, TableStart const& start);

}  // namespace epitome::io
