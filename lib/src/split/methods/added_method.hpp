#pragma once

#include <string>

#include "epitome/split/registry.hpp"
#include "split/constraints/method.hpp"

namespace epitome::detail {

/// Runs a program's own method. Throws InputError if its answer is no split that `options` allow.
[[nodiscard]] Split run_added_method(std::string const& name, SplitMethod const& method,
                                     SplitTask const& task, SplitOptions const& options);

}  // namespace epitome::detail
