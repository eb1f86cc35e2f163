#pragma once

#include <string_view>

namespace epitome {

/// The release, as "major.minor.patch".
[[nodiscard]] std::string_view version();

/// The instruction set that the vector kernels use on this processor, such as "AVX2".
[[nodiscard]] std::string_view vector_target();

}  // namespace epitome
