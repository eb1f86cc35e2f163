#include "storage/survey.hpp"

#include <array>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "epitome/core/version.hpp"
#include "system/system.hpp"

namespace epitome::experiments {
namespace {

std::string node_name() {
    auto const* const name_in_slurm = std::getenv("SLURMD_NODENAME");
    return name_in_slurm != nullptr ? name_in_slurm : host_name();
}

std::string processor_name() {
    std::ifstream processors("/proc/cpuinfo");
    for (std::string line; std::getline(processors, line);) {
        if (line.starts_with("model name")) {
            std::erase(line, ',');
            return std::string(trimmed(line.substr(line.find(':') + 1)));
        }
    }
    return "unknown";
}

std::string utc_now() {
    auto const now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
    return text.data();
}

}  // namespace

Provenance survey(parallel::MpiTeam const& team, int threads) {
    auto const of_all_ranks = [&](std::string const& own) {
        auto const all = team.gather(own);
        return fmt::to_string(fmt::join(std::set(all.begin(), all.end()), ","));
    };
    return {.version = std::string(version()),
            .ranks = team.size(),
            .threads = threads,
            .hosts = of_all_ranks(node_name()),
            .processor = of_all_ranks(processor_name()),
            .vector_target = of_all_ranks(std::string(vector_target())),
            .start_time = utc_now()};
}

}  // namespace epitome::experiments
