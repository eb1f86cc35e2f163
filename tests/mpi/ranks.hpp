#pragma once

#include "parallel/mpi_team.hpp"

namespace epitome::testing {

/// Every rank runs every test, in the same order. Use CHECK, not REQUIRE: a rank that left a test
/// early would leave the others waiting.
[[nodiscard]] parallel::MpiTeam const& team();

}  // namespace epitome::testing
