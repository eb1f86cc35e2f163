#pragma once

#include <string>
#include <string_view>

#include "io/files.hpp"

namespace epitome::experiments {

/// The names and contents of the modules and packages in `folder` that `source` imports, directly
/// or through one another. It goes by the import statements, and runs nothing.
[[nodiscard]] std::string imported_code(std::string_view source, io::Path const& folder);

}  // namespace epitome::experiments
