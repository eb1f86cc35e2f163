#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "epitome/core/message.hpp"
#include "epitome/table/table.hpp"

namespace epitome {

struct ColumnStrata {
    std::vector<std::int32_t> codes;  ///< Per row, from 0.
    std::optional<Message> warning;   ///< Says so if they are quantiles.
};

/// Each distinct value is a stratum, and so are the missing cells. But if most rows of a column of
/// numbers or dates would then be alone, to no effect, it is cut at its quantiles into up to 20
/// strata of at least 10 rows.
[[nodiscard]] ColumnStrata strata_of(Column const& column);

}  // namespace epitome
