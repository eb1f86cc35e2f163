/// What the data adds to a plan: the sizes of its instances, and which methods cannot take them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "experiments/plan.hpp"

namespace epitome::experiments {

struct Fitness {
    /// By instance setting, for those from files.
    std::map<std::size_t, std::vector<std::int64_t>> sizes;
    /// The reason, by instance setting and method setting.
    std::map<std::pair<std::size_t, std::size_t>, std::string> skipped;

    [[nodiscard]] bool skips(Coordinates const& at) const {
        return skipped.contains({at.instance, at.method});
    }
    [[nodiscard]] std::uint64_t skipped_in_shard(Plan const& plan) const;

    /// Files store each map as lines: the key's numbers and then the value, with spaces.
    [[nodiscard]] std::string size_lines() const;
    [[nodiscard]] std::string skipped_lines() const;
    [[nodiscard]] static Fitness from_lines(std::string const& sizes, std::string const& skipped);
};

}  // namespace epitome::experiments
