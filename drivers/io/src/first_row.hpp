/// Whether a table's first row names the columns or is data.
#pragma once

#include <cstddef>

#include "text_sample.hpp"

namespace epitome::io {

struct FirstRow {
    bool is_header = true;
    bool is_in_doubt = false;
};

/// Judges row `i` by how its cells compare with those below them.
[[nodiscard]] FirstRow judge_first_row(TextSample const& sample, std::size_t i);

}  // namespace epitome::io
