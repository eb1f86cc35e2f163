#include "experiments/fitness.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace epitome::experiments {

std::uint64_t Fitness::skipped_in_shard(Plan const& plan) const {
    std::uint64_t tasks = 0;
    for (auto const& [setting, reason] : skipped) {
        tasks += plan.repeats_in_shard(setting.first);
    }
    return tasks;
}

std::string Fitness::size_lines() const {
    std::string lines;
    for (auto const& [instance, numbers] : sizes) {
        lines += fmt::format("{} {}\n", instance, fmt::join(numbers, " "));
    }
    return lines;
}

std::string Fitness::skipped_lines() const {
    std::string lines;
    for (auto [setting, reason] : skipped) {
        std::ranges::replace(reason, '\n', ' ');
        lines += fmt::format("{} {} {}\n", setting.first, setting.second, reason);
    }
    return lines;
}

Fitness Fitness::from_lines(std::string const& sizes, std::string const& skipped) {
    Fitness fitness;
    std::size_t instance = 0;
    std::size_t method = 0;
    std::string rest;
    for (std::istringstream lines(sizes); lines >> instance && std::getline(lines, rest);) {
        std::istringstream numbers(rest);
        fitness.sizes[instance].assign(std::istream_iterator<std::int64_t>(numbers), {});
    }
    for (std::istringstream lines(skipped);
         lines >> instance >> method && std::getline(lines.ignore(), rest);) {
        fitness.skipped[{instance, method}] = rest;
    }
    return fitness;
}

}  // namespace epitome::experiments
