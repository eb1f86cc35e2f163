#pragma once

#include "parallel/world.hpp"

namespace epitome::testing {

/// Every rank runs every test, in the same order. Use CHECK, not REQUIRE: a rank that left a test
/// early would leave the others waiting.
[[nodiscard]] parallel::World const& world();

}  // namespace epitome::testing
