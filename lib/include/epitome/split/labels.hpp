#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace epitome {

/// A part's number, counted from 0.
using Part = std::int32_t;

inline constexpr Part unassigned = -1;

/// Each row's part.
using Labels = std::vector<Part>;
using LabelsView = std::span<Part const>;

}  // namespace epitome
