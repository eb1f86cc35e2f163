#pragma once

#include "experiments/code.hpp"
#include "io/files.hpp"

namespace epitome::experiments {

/// Runs the command in `folder`, with each "{name}" of an argument replaced by its text, or by the
/// path of a .npy file for an array. Other braces stay as they are. Reads the answer from the .npy
/// file that "{output}" stands for. If the command fails, the error ends with its last output.
[[nodiscard]] Reply run_command(Code const& code, io::Path const& folder, Call const& call,
                                Execution const& execution);

}  // namespace epitome::experiments
