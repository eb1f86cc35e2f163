/// Ranks that work in step, and that all stop if one fails.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "epitome/jobs/streamed_split.hpp"
#include "parallel/world.hpp"

namespace epitome::cli {

class Crew {
public:
    /// This process alone.
    Crew() = default;
    /// Refers to the world.
    explicit Crew(parallel::World const& world) : world_(&world) {}

    [[nodiscard]] bool leads() const { return world_ == nullptr || world_->rank() == 0; }

    /// Refers to this crew. Use it only inside `together`.
    [[nodiscard]] Team team() const;

    /// Runs the work on every rank. If it throws on any, all ranks throw what the first of those
    /// did: an InputError, a NeedsWholeTable, or else an EnvironmentError.
    void together(std::function<void()> const& work) const;

private:
    [[nodiscard]] std::vector<std::string> exchange(std::vector<std::string> letters) const;

    parallel::World const* world_ = nullptr;
};

}  // namespace epitome::cli
