/// The `epitome` program as a function, for a program of yours that adds methods, distances or
/// measures to it. Link `epitome::experiments`.
///
///     int main(int argc, char** argv) {
///         epitome::add_median_method("mine", my_method);
///         return epitome::run_program(argc, argv);
///     }
#pragma once

#include "epitome/median/registry.hpp"
#include "epitome/split/registry.hpp"

namespace epitome {

/// Runs any command of `epitome`, and returns its exit status.
///
/// Each rank runs its tasks in a second copy of your program, so that a crash fails one task alone.
/// That copy runs `main` again, which should therefore do nothing but add names before this call,
/// and must pass on its arguments as they are.
[[nodiscard]] int run_program(int argc, char** argv);

}  // namespace epitome
