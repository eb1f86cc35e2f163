#pragma once

namespace epitome::cli {

/// The whole program. Returns its exit status.
[[nodiscard]] int run_main(int argc, char** argv);

}  // namespace epitome::cli
